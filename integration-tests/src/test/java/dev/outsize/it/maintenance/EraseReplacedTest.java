package dev.outsize.it.maintenance;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Blob;
import dev.outsize.BlobConverter;
import dev.outsize.OutsizeClient;
import dev.outsize.OutsizeException;
import dev.outsize.Rule;
import dev.outsize.it.Rig;
import dev.outsize.it.Rig.Place;
import dev.outsize.maintenance.Maintenance;
import dev.outsize.maintenance.Receipt;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.Gate;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

@ExtendWith(LocalServersExtension.class)
class EraseReplacedTest {
    private static final Map<String, AttributeValue> KEY = key("a", "1");
    private static final Clock YESTERDAY = Clock.offset(Clock.systemUTC(), Duration.ofDays(-1));
    private static final AttributeValue SECRET = noise(900);

    private final Rig rig = new Rig();
    private final String parts = Rig.SERVERS.createTable("pk", ScalarAttributeType.S, "sk", ScalarAttributeType.S);
    private Place place = Place.OBJECT;

    @ParameterizedTest
    @EnumSource(names = {"PART_ROWS", "PARTS_TABLE", "OBJECT"})
    void replacedValuesGoAndTheItemStaysWithItsBlob(Place where) {
        place = where;
        Rig.SERVERS
                .s3()
                .putBucketVersioning(put -> put.bucket(rig.bucket).versioningConfiguration(c -> c.status("Enabled")));
        DynamoDbClient writer = writer().clock(YESTERDAY).build().dynamoDbClient();
        rig.put(writer, item(item("v", SECRET), "photo", blob(noise(901))));
        rig.put(writer, item(item("v", noise(902)), "photo", blob(noise(903))));
        rig.put(writer, item(key("a", "2"), "v", noise(904)));
        rig.put(writer, item(key("a", "2"), "v", noise(905)));
        // By the writer's clock, the parts are older than the table.
        builder().build().cleanup(rig.table).acceptRecreatedTable().run();
        Map<String, AttributeValue> row = rig.get(Rig.RAW);

        Receipt receipt = maintenance().eraseReplaced(KEY);

        assertThat(List.of(receipt.items(), receipt.keptItems(), receipt.rows() + receipt.objects()))
                .as("two parts, and their marks")
                .containsExactly(0L, 1L, 4L);
        assertThat(receipt.repeatAfter()).isEmpty();
        assertThat(Stream.of(SECRET, noise(901))).noneMatch(this::isStored);
        assertThat(Rig.SERVERS
                        .s3()
                        .listObjectVersions(list -> list.bucket(rig.bucket))
                        .deleteMarkers())
                .as("no version is merely hidden")
                .isEmpty();
        assertThat(isStored(noise(904))).as("another item's").isTrue();
        assertThat(rig.get(Rig.RAW)).isEqualTo(row);
        assertThat(read()).isEqualTo(item(item("v", noise(902)), "photo", noise(903)));

        assertThat(maintenance().eraseReplaced(Map.of("id", fromS("a"))).keptItems())
                .isEqualTo(2);
        assertThat(isStored(noise(904))).isFalse();
        assertThat(maintenance().verify().run().affected()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"PART_ROWS", "PARTS_TABLE", "OBJECT"})
    void droppedElementsGoAndAWriterThatRemembersTheListGoesOn(Place where) {
        place = where;
        DynamoDbClient writer = writer().clock(YESTERDAY).build().dynamoDbClient();
        List<AttributeValue> list = listWithTheSecretDropped(writer);

        assertThat(maintenance().eraseReplaced(KEY).repeatAfter()).isEmpty();

        assertThat(isStored(SECRET)).isFalse();
        assertThat(read()).containsEntry("list", fromL(list));
        IntStream.range(0, 12).forEach(i -> append(writer, list, noise(700 + i)));
        assertThat(read()).containsEntry("list", fromL(list));
        assertThat(isStored(SECRET)).isFalse();
    }

    @Test
    void anAppendThatOvertakesTheErasureIsKept() {
        DynamoDbClient writer = writer().clock(YESTERDAY).build().dynamoDbClient();
        List<AttributeValue> list = listWithTheSecretDropped(writer);
        try (FaultProxy proxy = FaultProxy.forDynamoDb(Rig.SERVERS);
                DynamoDbClient held = proxy.configure(DynamoDbClient.builder()).build()) {
            Gate gate = new Gate();
            proxy.once("UpdateItem", Fault.hold(gate));
            CompletableFuture<Receipt> erasure = CompletableFuture.supplyAsync(() -> builder()
                    .dynamoDbClient(held)
                    .build()
                    .maintenance(rig.table)
                    .eraseReplaced(KEY));
            gate.awaitArrival();
            append(writer, list, fromS("late"));
            gate.release();
            erasure.join();
        }

        assertThat(read()).containsEntry("list", fromL(list));
        assertThat(isStored(SECRET)).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"PART_ROWS", "PARTS_TABLE", "OBJECT"})
    void aWriteUnderWayKeepsItsPartEvenAfterALaterWriteHasLanded(Place where) {
        place = where;
        try (FaultProxy proxy = FaultProxy.forDynamoDb(Rig.SERVERS);
                DynamoDbClient held = proxy.configure(DynamoDbClient.builder()).build()) {
            Gate gate = new Gate();
            proxy.once("PutItem", Fault.hold(gate));
            CompletableFuture<Void> slow = CompletableFuture.runAsync(
                    () -> rig.put(writer().dynamoDbClient(held).build().dynamoDbClient(), item("v", noise(901))));
            gate.awaitArrival();
            rig.put(writer().build().dynamoDbClient(), item("v", noise(902)));

            Receipt receipt = maintenance().eraseReplaced(KEY);
            gate.release();
            slow.join();

            assertThat(read()).isEqualTo(item("v", noise(901)));
            assertThat(receipt.repeatAfter()).isPresent();
        }
    }

    @Test
    void aRecentValueGoesOnceItsLeaseIsOverOrTheWritersAreStopped() {
        DynamoDbClient writer = writer().build().dynamoDbClient();
        rig.put(writer, item("v", SECRET));
        rig.put(writer, item("v", noise(901)));

        Instant time = maintenance().eraseReplaced(KEY).repeatAfter().orElseThrow();
        Receipt later = builder()
                .clock(Clock.fixed(time.plusMillis(1), ZoneOffset.UTC))
                .build()
                .maintenance(rig.table)
                .eraseReplaced(KEY);
        assertThat(later.objects()).isOne();
        assertThat(later.repeatAfter()).isEmpty();

        rig.put(writer, item("v", noise(902)));
        assertThat(maintenance().eraseReplacedWithWritersStopped(KEY).repeatAfter())
                .isEmpty();
        assertThat(rig.objects()).hasSize(1);
        assertThat(read()).isEqualTo(item("v", noise(902)));
    }

    @Test
    void aRowThatHidesWhatItHoldsLosesNothing() {
        rig.put(writer().build().dynamoDbClient(), item("v", noise(901)));
        byte[] envelope = rig.get(Rig.RAW).get("v").b().asByteArray();
        byte[] damaged = envelope.clone();
        damaged[damaged.length - 1] ^= 1;

        for (Map<String, AttributeValue> row : List.of(
                item("v", fromB(SdkBytes.fromByteArray(damaged))),
                item("v", fromS(Base64.getEncoder().encodeToString(envelope))))) {
            rig.put(Rig.RAW, row);
            assertThatThrownBy(() -> maintenance().eraseReplacedWithWritersStopped(KEY))
                    .isInstanceOf(OutsizeException.class)
                    .hasMessageContaining("Nothing was erased");
            assertThat(rig.objects()).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"aws_dbe_head", "*amzn-ddb-map-desc*"})
    void anEncryptedPointerLosesNothing(String marker) {
        rig.put(writer().clock(YESTERDAY).build().dynamoDbClient(), item("v", noise(901)));
        byte[] ciphertext = noise(200).b().asByteArray();
        ciphertext[0] = ciphertext[1] = (byte) 0xff;
        rig.put(Rig.RAW, item(item("v", fromB(SdkBytes.fromByteArray(ciphertext))), marker, noise(100)));

        assertThatThrownBy(() -> maintenance().eraseReplaced(KEY))
                .isInstanceOf(OutsizeException.class)
                .hasMessageContainingAll("Nothing was erased", "encrypted");
        assertThat(rig.objects()).hasSize(1);
    }

    private List<AttributeValue> listWithTheSecretDropped(DynamoDbClient writer) {
        List<AttributeValue> list = new ArrayList<>(List.of(SECRET, noise(800), noise(801)));
        rig.put(writer, item("list", fromL(list)));
        append(writer, list, noise(802));
        writer.updateItem(update -> update.tableName(rig.table)
                .key(KEY)
                .updateExpression("REMOVE #list[0]")
                .expressionAttributeNames(Map.of("#list", "list")));
        list.remove(0);
        builder().build().cleanup(rig.table).retention(Duration.ZERO).run();
        assertThat(isStored(SECRET)).as("in a segment that is in use").isTrue();
        return list;
    }

    private void append(DynamoDbClient writer, List<AttributeValue> list, AttributeValue element) {
        writer.updateItem(update -> update.tableName(rig.table)
                .key(KEY)
                .updateExpression("SET #list = list_append(#list, :more)")
                .expressionAttributeNames(Map.of("#list", "list"))
                .expressionAttributeValues(Map.of(":more", fromL(List.of(element)))));
        list.add(element);
    }

    /** Noise is stored as it is, so its bytes can be looked for. */
    private boolean isStored(AttributeValue value) {
        Stream<byte[]> rows = Stream.of(rig.table, parts)
                .flatMap(table -> Rig.RAW.scanPaginator(scan -> scan.tableName(table)).items().stream())
                .flatMap(row -> row.values().stream())
                .filter(each -> each.b() != null)
                .map(each -> each.b().asByteArray());
        Stream<byte[]> objects = rig.objects().stream()
                .map(name -> Rig.SERVERS
                        .s3()
                        .getObjectAsBytes(get -> get.bucket(rig.bucket).key(name))
                        .asByteArray());
        String wanted = value.b().asString(ISO_8859_1).substring(0, 100);
        return Stream.concat(rows, objects).anyMatch(bytes -> new String(bytes, ISO_8859_1).contains(wanted));
    }

    private static AttributeValue blob(AttributeValue bytes) {
        return new BlobConverter().transformFrom(Blob.fromBytes(bytes.b().asByteArray(), "image/png"));
    }

    private Map<String, AttributeValue> read() {
        return rig.get(builder().build().dynamoDbClient());
    }

    private Maintenance maintenance() {
        return builder().build().maintenance(rig.table);
    }

    private OutsizeClient.Builder builder() {
        return place == Place.PARTS_TABLE ? rig.builder().tableDefaults(t -> t.partsTable(parts)) : rig.builder();
    }

    private OutsizeClient.Builder writer() {
        Rule rule = place == Place.OBJECT ? Rule.offloaded(100) : Rule.split(100);
        return builder()
                .table(
                        rig.table,
                        t -> t.rule("v", rule).rule("list", rule.incremental()).rule("photo", Rule.blob()));
    }
}
