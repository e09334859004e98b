package dev.outsize.it.load;

import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.UnreadableValueException;
import dev.outsize.it.Rig;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.Gate;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The limits that all of a client's calls share, counted at a proxy that keeps each request in flight for a moment. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharedLimitsTest {
    private static final AttributeValue LARGE = noise(500_000);
    private static final Fault SLOW = Fault.delay(Duration.ofMillis(50));

    private final Rig rig = new Rig();
    private final FaultProxy s3 = FaultProxy.forS3(Rig.SERVERS);
    private final S3Client objects = s3.configure(S3Client.builder()).build();

    @AfterEach
    void close() {
        objects.close();
        s3.close();
    }

    private OutsizeClient.Builder sync() {
        return rig.withoutStore()
                .objectStore(S3ObjectStore.create(objects, rig.bucket))
                .table(rig.table, table -> table.rule("v", Rule.offloaded(100)));
    }

    private OutsizeAsyncClient.Builder async() {
        return OutsizeAsyncClient.builder()
                .dynamoDbClient(Rig.SERVERS.dynamoDbAsync())
                .objectStore(S3ObjectStore.create(objects, rig.bucket))
                .table(rig.table, table -> table.rule("v", Rule.offloaded(100)));
    }

    private static Map<String, AttributeValue> item(int edition, AttributeValue value) {
        Map<String, AttributeValue> item = new HashMap<>(key("a", Integer.toString(edition)));
        item.put("v", value);
        return item;
    }

    private static <T> List<T> together(int calls, IntFunction<CompletableFuture<T>> call) {
        return IntStream.range(0, calls).mapToObj(call).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }

    private static <T> List<T> onThreads(int calls, Supplier<T> call) {
        return together(calls, n -> CompletableFuture.supplyAsync(call, work -> new Thread(work).start()));
    }

    @Test
    void syncCallersShareTheLimitOnRequestsForObjects() {
        DynamoDbClient client = sync().maxRequestsInFlight(5).build().dynamoDbClient();
        IntStream.range(0, 8).forEach(n -> rig.put(client, item(n, noise(2_000))));
        s3.always("GetObject", SLOW);

        assertThat(onThreads(
                        6, () -> client.scan(scan -> scan.tableName(rig.table)).count()))
                .containsOnly(8);

        assertThat(s3.mostInFlight()).isBetween(2, 5);
    }

    @Test
    void aValueIsUnpackedWhileTheRestOfItsPageIsStillOnItsWay() {
        DynamoDbClient writer = sync().build().dynamoDbClient();
        rig.put(writer, item(1, noise(2_000)));
        rig.put(writer, item(2, noise(2_000)));
        S3Client direct = Rig.SERVERS.s3();
        S3Object altered =
                direct.listObjectsV2(list -> list.bucket(rig.bucket)).contents().get(0);
        direct.putObject(
                put -> put.bucket(rig.bucket).key(altered.key()),
                RequestBody.fromBytes(new byte[altered.size().intValue()]));
        String id = altered.key().substring(altered.key().lastIndexOf('/') + 1);
        Gate gate = new Gate();
        s3.inject(request -> request.target().contains(id) ? Fault.none() : Fault.hold(gate));

        assertThatThrownBy(() -> async().build()
                        .dynamoDbAsyncClient()
                        .scan(scan -> scan.tableName(rig.table))
                        .join())
                .hasCauseInstanceOf(UnreadableValueException.class);
    }

    @Test
    void callersShareTheLimitOnRequestsForPartRows() {
        rig.put(rig.client(Rule.split()), item(1, LARGE));
        try (FaultProxy proxy = FaultProxy.forDynamoDb(Rig.SERVERS);
                DynamoDbClient rows = proxy.configure(DynamoDbClient.builder()).build()) {
            DynamoDbClient client = OutsizeClient.builder()
                    .dynamoDbClient(rows)
                    .maxRequestsInFlight(2)
                    .build()
                    .dynamoDbClient();
            Gate gate = new Gate();
            proxy.always("BatchGetItem", Fault.hold(gate));
            CompletableFuture<List<AttributeValue>> holders = CompletableFuture.supplyAsync(
                    () -> onThreads(2, () -> rig.get(client).get("v")));
            gate.awaitArrivals(2);

            assertThatThrownBy(() -> client.getItem(get -> get.tableName(rig.table)
                            .key(key("a", "1"))
                            .overrideConfiguration(call -> call.apiCallTimeout(Duration.ofMillis(700)))))
                    .isInstanceOf(ApiCallTimeoutException.class);

            assertThat(proxy.requests("BatchGetItem")).hasSize(2);
            proxy.reset();
            assertThat(client.batchGetItem(get -> get.requestItems(Map.of(
                                    rig.table,
                                    KeysAndAttributes.builder()
                                            .keys(List.of(key("b", "1")))
                                            .build())))
                            .unprocessedKeys())
                    .as("the caller's own batch needs no permit")
                    .isEmpty();
            gate.release();
            assertThat(holders.join()).containsExactly(LARGE, LARGE);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1, true", "1600000, 3, true", "1, 1, false", "1600000, 3, false"})
    void readsShareAMemoryBudgetAndSoDoWrites(long budget, int fitting, boolean reads) {
        DynamoDbAsyncClient client = async().maxBytesInFlight(budget).build().dynamoDbAsyncClient();
        rig.put(sync().build().dynamoDbClient(), item(0, LARGE));
        s3.inject(request -> SLOW);

        List<Boolean> right = together(
                10,
                n -> reads
                        ? client.getItem(get -> get.tableName(rig.table).key(key("a", "0")))
                                .thenApply(reply -> LARGE.equals(reply.item().get("v")))
                        : client.putItem(put -> put.tableName(rig.table).item(item(n, LARGE)))
                                .thenApply(reply -> !reply.hasAttributes()));

        assertThat(right).containsOnly(true);
        assertThat(s3.mostInFlight()).isBetween(1, fitting);
    }

    @Test
    @Timeout(value = 15, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aStalledWriteThatIsLargerThanTheBudgetHoldsUpNoNeighbour() {
        DynamoDbAsyncClient client = async().maxBytesInFlight(4_000_000).build().dynamoDbAsyncClient();
        Gate gate = new Gate();
        s3.once("PutObject", Fault.hold(gate));
        CompletableFuture<?> stalled =
                client.putItem(put -> put.tableName(rig.table).item(item(1, noise(5_000_000))));
        gate.awaitArrival();

        client.putItem(put -> put.tableName(rig.table).item(item(0, LARGE))).join();
        assertThat(client.getItem(get -> get.tableName(rig.table).key(key("a", "0")))
                        .join()
                        .item())
                .containsEntry("v", LARGE);

        assertThat(stalled).isNotDone();
        gate.release();
        stalled.join();
    }

    @Test
    @Timeout(value = 15, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aWriteThatHoldsTheWholeBudgetCanReadAndSoCanItsListenerAndItsCallback() {
        rig.put(sync().build().dynamoDbClient(), item(0, LARGE));
        AtomicReference<DynamoDbAsyncClient> client = new AtomicReference<>();
        Supplier<AttributeValue> get = () -> client.get()
                .getItem(request -> request.tableName(rig.table).key(key("a", "0")))
                .join()
                .item()
                .get("v");
        List<AttributeValue> seen = new CopyOnWriteArrayList<>();
        client.set(async().maxBytesInFlight(1)
                .itemAlarmAt(0.001)
                .onSizeAlarm(alarm -> seen.add(get.get()))
                .build()
                .dynamoDbAsyncClient());

        client.get()
                .putItem(put -> put.tableName(rig.table).item(item(0, LARGE)).returnValues(ReturnValue.ALL_OLD))
                .thenAccept(reply -> seen.addAll(List.of(reply.attributes().get("v"), get.get())))
                .join();

        assertThat(seen).containsExactly(LARGE, LARGE, LARGE);
    }
}
