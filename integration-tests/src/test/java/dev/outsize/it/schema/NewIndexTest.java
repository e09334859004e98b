package dev.outsize.it.schema;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.B;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.TableSettings;
import dev.outsize.it.Rig;
import dev.outsize.it.Rig.Place;
import dev.outsize.it.simulation.SimulatedClock;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.Gate;
import dev.outsize.testkit.LocalServers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;
import software.amazon.awssdk.enhanced.dynamodb.TableMetadata;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.Select;

/** Someone else adds an index while clients run. It runs on moto, which can add an index to a table. */
@SuppressWarnings("unchecked") // The SDK's builders take varargs of consumers.
class NewIndexTest {
    private static final AttributeValue TEXT = prose(1_500);
    private static final AttributeValue BYTES = fromB(SdkBytes.fromUtf8String(TEXT.s()));

    private final LocalServers servers = LocalServers.sharedFull();
    private final Rig rig = new Rig(servers);
    private final SimulatedClock clock = new SimulatedClock();
    private final FaultProxy proxy = FaultProxy.forDynamoDb(servers);
    private final DynamoDbClient proxied =
            proxy.configure(DynamoDbClient.builder()).build();
    private final DynamoDbClient client = started(NewIndexTest::rules).dynamoDbClient();

    @AfterEach
    void close() {
        proxied.close();
        proxy.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunningClientsWritesReachTheIndexWithinMinutes(boolean binary) {
        AttributeValue value = binary ? BYTES : TEXT;
        rig.put(client, item("v", value));
        assertThat(rig.placeOf("v")).isEqualTo(Place.IN_ROW);

        addIndex("v", binary ? B : S);
        clock.advance(Duration.ofMinutes(2));
        rig.put(client, item("v", value));

        assertThat(indexed(value)).containsExactly(item("v", value));
    }

    @Test
    void anAsyncClientNoticesTheIndexToo() {
        DynamoDbAsyncClient async = OutsizeAsyncClient.builder()
                .dynamoDbClient(servers.dynamoDbAsync())
                .clock(clock)
                .table(rig.table, NewIndexTest::rules)
                .build()
                .dynamoDbAsyncClient();
        async.putItem(put -> put.tableName(rig.table).item(item("v", BYTES))).join();

        addIndex("v", B);
        clock.advance(Duration.ofMinutes(2));
        async.updateItem(update -> update.tableName(rig.table)
                        .key(key("a", "1"))
                        .updateExpression("SET v = :v")
                        .expressionAttributeValues(Map.of(":v", BYTES)))
                .join();

        assertThat(indexed(BYTES)).containsExactly(item("v", BYTES));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRestartedClientsFirstWriteReachesTheIndex(boolean binary) {
        AttributeValue value = binary ? BYTES : TEXT;
        addIndex("v", binary ? B : S);

        rig.put(client, item("v", value));

        assertThat(indexed(value)).containsExactly(item("v", value));
    }

    @Test
    void aRestartedClientReadsAndFiltersWhatWasPackedBefore() {
        rig.put(client, item("v", TEXT));
        addIndex("v", S);

        for (Consumer<TableSettings> rules :
                List.<Consumer<TableSettings>>of(table -> table.rule("v", Rule.compressed()), table -> {})) {
            DynamoDbClient restarted = started(rules).dynamoDbClient();

            assertThat(rig.get(restarted)).isEqualTo(item("v", TEXT));
            assertThat(restarted
                            .scan(scan -> scan.tableName(rig.table)
                                    .filterExpression("v = :v")
                                    .expressionAttributeValues(Map.of(":v", TEXT)))
                            .items())
                    .containsExactly(item("v", TEXT));
        }
    }

    @Test
    void aMigrationBringsWhatWasPackedBeforeIntoTheIndex() {
        rig.put(client, item("v", BYTES));
        addIndex("v", B);
        assertThat(indexed(BYTES)).isEmpty();

        assertThat(started(NewIndexTest::rules)
                        .maintenance(rig.table)
                        .pack()
                        .run()
                        .problems())
                .isEmpty();

        assertThat(indexed(BYTES)).containsExactly(item("v", BYTES));
    }

    @Test
    void packingGoesOnOnceTheIndexIsDeleted() {
        addIndex("v", B);
        rig.put(client, item("v", BYTES));
        servers.dynamoDb()
                .updateTable(update -> update.tableName(rig.table)
                        .globalSecondaryIndexUpdates(index -> index.delete(delete -> delete.indexName("added"))));
        clock.advance(Duration.ofMinutes(2));

        // A write that packs a short string waits for the new facts.
        rig.put(client, item("summary", TEXT));
        rig.put(client, item("v", BYTES));

        assertThat(rig.placeOf("v")).isEqualTo(Place.IN_ROW);
    }

    @Test
    void aBlobIsRefusedAsTheKeyOfAnIndexAndOtherWritesGoOn() {
        addIndex("v", B);
        DynamoDbClient blobs = rig.client(Rule.blob());

        assertThatThrownBy(() -> rig.put(blobs, item("v", BYTES)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("\"v\"", "index");
        rig.assertNothingWritten();
        rig.put(blobs, item("title", TEXT));
        assertThat(rig.get(blobs)).isEqualTo(item("title", TEXT));
    }

    @Test
    void aNewIndexThatCopiesPartRowsCountsOnlyItems() {
        rig.put(client, item("body", noise(9_000)));
        addIndex("edition", S);

        assertThat(client.scan(scan ->
                                scan.tableName(rig.table).indexName("added").select(Select.COUNT))
                        .count())
                .isEqualTo(1);
    }

    @Test
    void callsGoOnWhileDescribeTableHangsAndShortBinariesStayPlain() {
        rig.put(client, item("v", BYTES));
        addIndex("v", B);
        Gate gate = new Gate();
        proxy.reset();
        proxy.always("DescribeTable", Fault.hold(gate));
        clock.advance(Duration.ofMinutes(2));

        rig.put(client, item("body", noise(9_000)));
        gate.awaitArrival();
        assertThat(rig.get(client)).isEqualTo(item("body", noise(9_000)));
        rig.put(client, item("v", BYTES));

        assertThat(indexed(BYTES)).containsExactly(item("v", BYTES));
        assertThat(proxy.requests("DescribeTable")).hasSize(1);
        gate.release();
    }

    @ParameterizedTest
    @ValueSource(strings = {"AccessDeniedException", "ThrottlingException"})
    void aRefusedDescribeTableFailsNoWriteAndIsTriedAgainLater(String code) {
        proxy.always("DescribeTable", Fault.error(400, code));

        rig.put(client, item("v", TEXT));
        assertThat(rig.placeOf("v")).isEqualTo(Place.IN_ROW);
        rig.put(client, item("v", BYTES));
        assertThat(rig.placeOf("v")).isEqualTo(Place.PLAIN);

        proxy.reset();
        clock.advance(Duration.ofMinutes(1));
        rig.put(client, item("v", BYTES));
        assertThat(rig.placeOf("v")).isEqualTo(Place.IN_ROW);
    }

    @Test
    void aTableIsDescribedAtMostOnceAMinuteAndNotForGets() {
        for (int i = 0; i < 3; i++) {
            rig.put(client, item("v", BYTES));
            clock.advance(Duration.ofSeconds(20));
        }
        clock.advance(Duration.ofDays(1));
        rig.get(client);

        assertThat(proxy.requests("DescribeTable")).hasSize(1);
    }

    private static void rules(TableSettings table) {
        table.rule("v", Rule.compressed())
                .rule("summary", Rule.compressed())
                .rule("body", Rule.split())
                .schema(TableSchema.documentSchemaBuilder()
                        .addIndexPartitionKey(TableMetadata.primaryIndexName(), "id", AttributeValueType.S)
                        .addIndexSortKey(TableMetadata.primaryIndexName(), "edition", AttributeValueType.S)
                        .build());
    }

    private OutsizeClient started(Consumer<TableSettings> rules) {
        return rig.builder()
                .dynamoDbClient(proxied)
                .clock(clock)
                .table(rig.table, rules)
                .build();
    }

    private void addIndex(String attribute, ScalarAttributeType type) {
        servers.dynamoDb()
                .updateTable(update -> update.tableName(rig.table)
                        // moto forgets the definitions that an update leaves out.
                        .attributeDefinitions(Stream.of("id", "edition", attribute)
                                .distinct()
                                .map(name -> AttributeDefinition.builder()
                                        .attributeName(name)
                                        .attributeType(name.equals(attribute) ? type : S)
                                        .build())
                                .toList())
                        .globalSecondaryIndexUpdates(index -> index.create(create -> create.indexName("added")
                                .keySchema(key -> key.attributeName(attribute).keyType(KeyType.HASH))
                                .projection(projection -> projection.projectionType(ProjectionType.ALL)))));
    }

    private List<Map<String, AttributeValue>> indexed(AttributeValue value) {
        return servers.dynamoDb()
                .query(query -> query.tableName(rig.table)
                        .indexName("added")
                        .keyConditionExpression("v = :v")
                        .expressionAttributeValues(Map.of(":v", value)))
                .items();
    }
}
