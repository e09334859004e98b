package dev.outsize.it.cleanup;

import static dev.outsize.it.cleanup.CleanupRig.KEY;
import static dev.outsize.it.cleanup.CleanupRig.PAST_LEASE;
import static dev.outsize.it.cleanup.CleanupRig.RETENTION;
import static dev.outsize.it.cleanup.CleanupRig.key;
import static dev.outsize.it.cleanup.CleanupRig.with;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.CleanupReport;
import dev.outsize.OutsizeClient;
import dev.outsize.Place;
import dev.outsize.Rule;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexDescription;
import software.amazon.awssdk.services.dynamodb.model.IndexStatus;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** The clean-up on tables that have the parts index. */
class CleanupIndexTest {
    private static CleanupRig indexed(Place place) {
        return new CleanupRig(place, S, S, true);
    }

    private static List<ScanRequest> tableScans(CleanupRig rig) {
        return rig.recorder.calls().stream()
                .map(call -> call.request())
                .filter(ScanRequest.class::isInstance)
                .map(ScanRequest.class::cast)
                .filter(scan -> scan.indexName() == null && scan.projectionExpression() != null)
                .toList();
    }

    @Test
    void aPassCostsAFiftiethOfTheScan() {
        CleanupRig rig = indexed(Place.PART_ROWS);
        AttributeValue text = fromS("x".repeat(2_000));
        for (int batch = 0; batch < 40; batch++) {
            int first = batch * 25;
            rig.raw.batchWriteItem(write -> write.requestItems(Map.of(
                    rig.table,
                    IntStream.range(first, first + 25)
                            .mapToObj(i -> WriteRequest.builder()
                                    .putRequest(put -> put.item(with(key("plain " + i), "text", text)))
                                    .build())
                            .toList())));
        }
        DynamoDbClient writer = OutsizeClient.builder()
                .dynamoDbClient(rig.raw)
                .clock(rig.clock)
                .table(rig.table, table -> table.rule("body", Rule.split()))
                .build()
                .dynamoDbClient();
        IntStream.range(0, 10)
                .forEach(i -> writer.putItem(
                        put -> put.tableName(rig.table).item(with(key("large " + i), "body", rig.noise(100_000)))));

        CleanupReport withIndex = rig.cleanUpAfter(PAST_LEASE);

        describeIndexes(rig, indexes -> List.of());
        CleanupReport without = rig.cleanup().run();

        assertThat(withIndex.live())
                .isEqualTo(without.live())
                .extracting(CleanupReport.Amount::parts)
                .isEqualTo(10L);
        assertThat(withIndex.units()).isLessThanOrEqualTo(without.units() / 50);
        assertThat(withIndex.scanUnits()).isZero();
        assertThat(withIndex.advice()).isEmpty();
        assertThat(without.scanUnits()).isGreaterThan(0.9 * without.units());
        assertThat(without.advice()).singleElement().asString().contains(rig.table, "read units", "createPartsIndex");
        assertThat(without.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"PART_ROWS, S, S", "PART_ROWS, N, B", "PART_ROWS, B, S", "PARTS_TABLE, N, S"})
    void shortRunsInShardsMarkAndDeleteEveryOrphanAndNothingElse(
            Place place, ScalarAttributeType partitionType, ScalarAttributeType sortType) {
        CleanupRig rig = new CleanupRig(place, partitionType, sortType, true);
        Map<Map<String, AttributeValue>, AttributeValue> items = new HashMap<>();
        for (int i = 0; i < 6; i++) {
            Map<String, AttributeValue> key = Map.of(
                    "id",
                    switch (partitionType) {
                        case N ->
                            AttributeValue.fromN(
                                    List.of("1.50", "-1E+30", "0.0000001").get(i % 3));
                        case B -> CleanupRig.binary(new byte[] {(byte) -(i % 3)});
                        default -> fromS("p" + i % 3);
                    },
                    "sort",
                    sortType == S ? fromS("s" + i) : CleanupRig.binary(new byte[] {(byte) i}));
            items.put(key, rig.put(key, 20_000));
        }
        int before = rig.stored();
        items.replaceAll((key, old) -> rig.put(key, 20_000));
        rig.slowPages(2);

        int runs = 0;
        for (Duration wait : List.of(PAST_LEASE, RETENTION.plusDays(1))) {
            rig.clock.advance(wait);
            for (int shard = 0; shard < 2; shard++) {
                while (!rig.cleanup()
                        .shard(shard, 2)
                        .timeBudget(Duration.ofSeconds(1))
                        .run()
                        .complete()) {
                    assertThat(++runs).isLessThan(200);
                }
            }
        }

        assertThat(runs).isGreaterThan(2);
        assertThat(rig.stored()).isEqualTo(before);
        assertThat(tableScans(rig)).isEmpty();
        items.forEach((key, body) -> assertThat(rig.read(key)).isEqualTo(body));
    }

    @ParameterizedTest
    @EnumSource(names = {"PART_ROWS", "PARTS_TABLE"})
    void aMarkThatOnlyTheIndexStillShowsDeletesNothing(Place place) {
        CleanupRig rig = indexed(place);
        Map<String, AttributeValue> row = rig.orphan(KEY);
        rig.cleanUpAfter(PAST_LEASE);
        List<Map<String, AttributeValue>> marked = rig.rows();
        rig.putRaw(row);
        assertThat(rig.cleanUpAfter(RETENTION).unmarked().parts()).isEqualTo(1);
        rig.delete(KEY);

        showInIndex(rig, marked);
        CleanupReport unmarked = rig.cleanup().run();
        rig.faults.clear();
        assertThat(rig.cleanup().run().marked().parts()).isEqualTo(1);
        showInIndex(rig, marked);
        CleanupReport markedAgain = rig.cleanup().run();

        assertThat(List.of(unmarked, markedAgain)).allSatisfy(report -> {
            assertThat(report.waiting().parts()).isEqualTo(1);
            assertThat(report.deleted().parts()).isZero();
        });
        assertThat(rig.stored()).isEqualTo(2);
    }

    @Test
    void rowsThatTheIndexLacksWaitForALaterPass() {
        CleanupRig rig = indexed(Place.PART_ROWS);
        rig.put(KEY, 20_000);
        List<Map<String, AttributeValue>> old = rig.rows();
        AttributeValue body = rig.put(KEY, 20_000);
        rig.clock.advance(PAST_LEASE);

        showInIndex(rig, old.subList(1, old.size()));
        rig.cleanup().retention(Duration.ZERO).run();
        assertThat(rig.stored()).isEqualTo(old.size() + 1);
        rig.faults.clear();
        rig.cleanup().retention(Duration.ZERO).run();

        assertThat(rig.stored()).isEqualTo(old.size());
        assertThat(rig.read(KEY)).isEqualTo(body);
    }

    @Test
    void anItemThatOnlyAStaleReadLacksKeepsItsPart() {
        CleanupRig rig = indexed(Place.PART_ROWS);
        AttributeValue body = rig.put(KEY);
        rig.clock.advance(PAST_LEASE);
        rig.faults.onResponse(
                BatchGetItemResponse.class,
                (request, reply) -> ((BatchGetItemRequest) request)
                                .requestItems()
                                .get(rig.table)
                                .consistentRead()
                        ? reply
                        : reply.toBuilder().responses(Map.of()).build());

        assertThat(rig.cleanup().retention(Duration.ZERO).run().live().parts()).isEqualTo(1);
        assertThat(rig.read(KEY)).isEqualTo(body);
    }

    @ParameterizedTest
    @CsvSource({"CREATING, false", "CREATING, true", "ACTIVE, true"})
    void anIndexThatIsBackfillingIsNotUsed(IndexStatus status, boolean backfilling) {
        CleanupRig rig = indexed(Place.PART_ROWS);
        rig.orphans(2);
        describeIndexes(
                rig,
                indexes -> List.of(indexes.get(0).toBuilder()
                        .indexStatus(status)
                        .backfilling(backfilling)
                        .build()));

        CleanupReport report = rig.cleanUpAfter(PAST_LEASE);

        assertThat(report.marked().parts()).isEqualTo(2);
        assertThat(tableScans(rig)).hasSize(1);
        assertThat(report.advice()).singleElement().asString().contains("finished building");
    }

    @Test
    void aRoleThatMayNotReadTheIndexScansAsBefore() {
        CleanupRig rig = indexed(Place.PART_ROWS);
        rig.orphans(2);
        rig.faults.onRequest(ScanRequest.class, scan -> {
            if (scan.indexName() != null) {
                throw DynamoDbException.builder()
                        .statusCode(400)
                        .awsErrorDetails(AwsErrorDetails.builder()
                                .errorCode("AccessDeniedException")
                                .build())
                        .build();
            }
            return scan;
        });

        CleanupReport report = rig.cleanUpAfter(PAST_LEASE);

        assertThat(report.marked().parts()).isEqualTo(2);
        assertThat(report.advice()).singleElement().asString().contains("dynamodb:Scan");
    }

    @Test
    void aRunWithStoppedWritersScansTheTable() {
        CleanupRig rig = indexed(Place.PART_ROWS);
        rig.orphans(2);
        showInIndex(rig, List.of());

        CleanupReport report = rig.cleanUpNow();

        assertThat(report.deleted().parts()).isEqualTo(2);
        assertThat(report.scanUnits()).isPositive();
    }

    @Test
    void aPartitionTooLargeToSortInMemoryIsReadFromTheTable() {
        CleanupRig rig = indexed(Place.PART_ROWS);
        rig.put(KEY, 20_000);
        AttributeValue body = rig.put(KEY, 20_000);
        rig.orphans(2);
        rig.clock.advance(PAST_LEASE);
        rig.slowPages(1);
        // The index seems to hold this partition's rows without end.
        rig.faults.onResponse(QueryResponse.class, (request, reply) -> {
            if (((QueryRequest) request).indexName() == null || reply.items().size() < 6) {
                return reply;
            }
            Map<String, AttributeValue> row = reply.items().get(0);
            return reply.toBuilder()
                    .items(Collections.nCopies(20_000, row))
                    .lastEvaluatedKey(Map.of("id", row.get("id")))
                    .build();
        });

        CleanupReport report = rig.cleanup().retention(Duration.ZERO).run();

        assertThat(report.deleted().parts()).isEqualTo(3);
        assertThat(report.live().parts()).isEqualTo(1);
        assertThat(rig.recorder.calls())
                .anyMatch(call -> call.request() instanceof QueryRequest query
                        && query.keyConditionExpression().contains(">"));
        assertThat(rig.stored()).isEqualTo(3);
        assertThat(rig.read(KEY)).isEqualTo(body);
    }

    /** Makes the index lag: a scan of it gives these rows, whatever the table holds. */
    private static void showInIndex(CleanupRig rig, List<Map<String, AttributeValue>> rows) {
        rig.faults.onResponse(
                ScanResponse.class,
                (request, reply) -> request instanceof ScanRequest scan
                                && scan.indexName() != null
                                && scan.tableName().equals(rig.store)
                        ? reply.toBuilder().items(rows).build()
                        : reply);
    }

    private static void describeIndexes(CleanupRig rig, UnaryOperator<List<GlobalSecondaryIndexDescription>> change) {
        rig.faults.onResponse(
                DescribeTableResponse.class,
                (request, reply) -> reply.toBuilder()
                        .table(reply.table().toBuilder()
                                .globalSecondaryIndexes(
                                        change.apply(reply.table().globalSecondaryIndexes()))
                                .build())
                        .build());
    }
}
