package dev.outsize.it.batch;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static dev.outsize.it.batch.Entries.delete;
import static dev.outsize.it.batch.Entries.keyOf;
import static dev.outsize.it.batch.Entries.keysOf;
import static dev.outsize.it.batch.Entries.packed;
import static dev.outsize.it.batch.Entries.put;
import static dev.outsize.it.batch.Entries.puts;
import static dev.outsize.it.batch.Entries.split;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Named.named;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.ItemTooLargeException;
import dev.outsize.RequestRefusedException;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

@ExtendWith(LocalServersExtension.class)
@ParameterizedClass
@EnumSource(Mode.class)
class InvalidBatchTest {
    private static final LocalServers SERVERS = LocalServers.shared();
    private static final DynamoDbClient STOCK =
            SERVERS.configureUnchecked(DynamoDbClient.builder()).build();
    private static final DynamoDbAsyncClient STOCK_ASYNC =
            SERVERS.configureUnchecked(DynamoDbAsyncClient.builder()).build();

    private final BatchRig rig;
    private final DynamoDbClient client;

    InvalidBatchTest(Mode mode) {
        rig = new BatchRig(mode, SERVERS);
        client = rig.client(STOCK, STOCK_ASYNC, builder -> {});
    }

    static Stream<Named<List<WriteRequest>>> invalidWrites() {
        WriteRequest valid = put(packed("a"));
        return Stream.of(
                named("26 entries", puts(split(26, 5_000))),
                named("one key put twice", List.of(valid, valid)),
                named("one key put and deleted", List.of(valid, delete(key("a", "1")))),
                named("no entries", List.of()),
                named("an empty entry", List.of(valid, WriteRequest.builder().build())),
                named("no sort key", List.of(valid, put(Map.of("id", fromS("b"), "c", prose(9_000))))),
                named("a key of the wrong type", List.of(valid, put(item(key("b", "1"), "edition", fromN("1"))))),
                named("a delete with half a key", List.of(valid, delete(Map.of("id", fromS("b"))))));
    }

    @ParameterizedTest
    @MethodSource("invalidWrites")
    void anInvalidWriteFailsAsOnTheStockClientAndWritesNoItem(List<WriteRequest> writes) {
        assertFailsAsStock(through -> through.batchWriteItem(batch -> batch.requestItems(Map.of(rig.table, writes))));
        assertThat(rig.itemRows()).isEmpty();
    }

    static Stream<Named<KeysAndAttributes>> invalidReads() {
        return Stream.of(
                named("101 keys", keysOf(split(101, 1))),
                named("one key twice", keysOf(List.of(key("a", "1"), key("a", "1")))),
                named("no keys", keysOf(List.of())),
                named(
                        "half a key",
                        KeysAndAttributes.builder()
                                .keys(List.of(Map.of("id", fromS("a"))))
                                .build()),
                named(
                        "a broken projection",
                        keysOf(packed(1)).toBuilder()
                                .projectionExpression("v,,")
                                .build()));
    }

    @ParameterizedTest
    @MethodSource("invalidReads")
    void anInvalidReadFailsAsOnTheStockClient(KeysAndAttributes keys) {
        assertFailsAsStock(through -> through.batchGetItem(batch -> batch.requestItems(Map.of(rig.table, keys))));
    }

    @Test
    void aBatchWithNoTableOrAnUnknownOneFailsAsOnTheStockClient() {
        assertFailsAsStock(through -> through.batchWriteItem(batch -> {}));
        assertFailsAsStock(through -> through.batchGetItem(batch -> {}));
        assertFailsAsStock(through ->
                through.batchWriteItem(batch -> batch.requestItems(Map.of("unknown", puts(packed(1))))));
        assertFailsAsStock(through ->
                through.batchGetItem(batch -> batch.requestItems(Map.of("unknown", keysOf(packed(1))))));
    }

    @Test
    void aPartRowCannotBeReadOverwrittenOrDeleted() {
        rig.store(client, packed(1));
        Map<String, AttributeValue> part = keyOf(rig.partRows().get(0));

        for (WriteRequest write : List.of(put(part), delete(part))) {
            assertThatThrownBy(() -> client.batchWriteItem(batch ->
                            batch.requestItems(Map.of(rig.table, List.of(put(packed("new")), write)))))
                    .isInstanceOf(RequestRefusedException.class);
        }
        assertThatThrownBy(() ->
                        client.batchGetItem(batch -> batch.requestItems(Map.of(rig.table, keysOf(List.of(part))))))
                .isInstanceOf(RequestRefusedException.class);
        assertThat(rig.scan(client)).isEqualTo(packed(1));
    }

    @Test
    void oneItemPastTheMaximumFailsTheBatchBeforeAnyPartIsStored() {
        DynamoDbClient small = rig.client(builder -> builder.maxItemSize(200_000));
        List<WriteRequest> writes = List.of(put(packed("a")), put(item(key("b", "1"), "v", noise(200_001))));

        assertThatThrownBy(() -> small.batchWriteItem(batch -> batch.requestItems(Map.of(rig.table, writes))))
                .isInstanceOf(ItemTooLargeException.class);
        assertThat(rig.scan(SERVERS.dynamoDb())).isEmpty();
        assertThat(rig.objectsSent()).isZero();
    }

    @Test
    void aBatchOfTooManyEntriesStoresNoPart() {
        assertThatThrownBy(() ->
                        client.batchWriteItem(batch -> batch.requestItems(Map.of(rig.table, puts(packed(26))))))
                .isInstanceOf(DynamoDbException.class);

        assertThat(rig.partRows()).isEmpty();
        assertThat(rig.objectsSent()).isZero();
    }

    @Test
    void anItemWhosePartsWouldHaveNoValidKeyIsRefusedBeforeAnyIsStored() {
        for (Map<String, AttributeValue> invalid :
                List.of(Map.of("id", fromS("b"), "v", noise(9_000)), item(packed("b"), "edition", fromN("1")))) {
            assertThatThrownBy(() -> client.batchWriteItem(batch ->
                            batch.requestItems(Map.of(rig.table, puts(List.of(packed("a"), invalid))))))
                    .isInstanceOf(DynamoDbException.class)
                    .hasMessageContaining("edition");
        }
        assertThat(rig.scan(SERVERS.dynamoDb())).isEmpty();
        assertThat(rig.objectsSent()).isZero();
    }

    private void assertFailsAsStock(Consumer<DynamoDbClient> call) {
        DynamoDbException stock = catchThrowableOfType(DynamoDbException.class, () -> call.accept(STOCK));

        assertThat(stock).isNotNull();
        assertThatThrownBy(() -> call.accept(client))
                .isExactlyInstanceOf(stock.getClass())
                .extracting(failure ->
                        ((DynamoDbException) failure).awsErrorDetails().errorCode())
                .isEqualTo(stock.awsErrorDetails().errorCode());
    }
}
