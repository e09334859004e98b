package dev.outsize.it.cleanup;

import static dev.outsize.it.cleanup.CleanupRig.KEY;
import static dev.outsize.it.cleanup.CleanupRig.PAST_LEASE;
import static dev.outsize.it.cleanup.CleanupRig.RETENTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.Amount;
import dev.outsize.ConfigurationException;
import dev.outsize.Place;
import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.PartRow;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsRequest;

/** The three rules, in each place that parts can be. */
@ExtendWith(LocalServersExtension.class)
class CleanupTest {
    private static final Duration MOMENT = Duration.ofMillis(1);

    @ParameterizedTest
    @EnumSource
    void orphansGoAndLiveDataStays(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.put(KEY, 250_000);
        rig.orphan(CleanupRig.key("b"));
        long orphanBytes = rig.storedBytes();
        AttributeValue current = rig.put(KEY, 30_000);
        long liveBytes = rig.storedBytes() - orphanBytes;

        CleanupReport report = rig.cleanUpNow();

        assertThat(report.deleted().bytes()).isEqualTo(orphanBytes);
        assertThat(report.deleted().parts()).isEqualTo(place == Place.PARTS_TABLE ? 17 : 2);
        assertThat(report.live().bytes()).isEqualTo(liveBytes).isEqualTo(rig.storedBytes());
        assertThat(report.skipped()).isEmpty();
        assertThat(rig.read(KEY)).isEqualTo(current);
    }

    @ParameterizedTest
    @EnumSource
    void waitsOutTheLeaseAndThenTheRetention(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphan(KEY);
        Amount part = new Amount(1, rig.storedBytes());

        assertThat(rig.cleanUpAfter(PAST_LEASE.minus(MOMENT)).underLease()).isEqualTo(part);
        assertThat(rig.stored()).isEqualTo(1);
        assertThat(rig.cleanUpAfter(MOMENT).marked()).isEqualTo(part);
        assertThat(rig.cleanUpAfter(RETENTION.minus(MOMENT)).waiting()).isEqualTo(part);
        assertThat(rig.stored()).isEqualTo(2);
        assertThat(rig.cleanUpAfter(MOMENT).deleted()).isEqualTo(part);
        assertThat(rig.stored()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aCommitThatLandsLateFindsItsPart(Place place) {
        CleanupRig rig = new CleanupRig(place);
        Map<String, AttributeValue> commit = rig.orphan(KEY);

        assertThat(rig.cleanup().retention(Duration.ZERO).run().underLease().parts())
                .isOne();

        rig.putRaw(commit);
        assertThat(rig.read(KEY).b().asByteArray()).hasSize(2_000);
    }

    @ParameterizedTest
    @EnumSource
    void anOldPartThatWasJustReplacedGetsItsWholeRetention(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.put(KEY);
        rig.clock.advance(Duration.ofDays(365));
        rig.delete(KEY);

        CleanupReport report = rig.cleanup().run();

        assertThat(report.marked().parts()).isOne();
        assertThat(report.deleted()).isEqualTo(Amount.ZERO);
    }

    @ParameterizedTest
    @EnumSource
    void aPartFoundInUseLosesItsMark(Place place) {
        CleanupRig rig = new CleanupRig(place);
        Map<String, AttributeValue> row = rig.orphan(KEY);
        rig.cleanUpAfter(PAST_LEASE);
        rig.putRaw(row);

        CleanupReport report = rig.cleanUpAfter(RETENTION);

        assertThat(report.unmarked().parts()).isOne();
        assertThat(report.live()).isEqualTo(report.unmarked());
        assertThat(rig.stored()).isOne();
        rig.delete(KEY);
        assertThat(rig.cleanup().run().marked().parts()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void readsTheItemConsistentlyAndAgainBeforeDeleting(Place place) {
        CleanupRig rig = new CleanupRig(place);
        Map<String, AttributeValue> row = rig.orphan(KEY);
        rig.faults.onResponse(BatchGetItemResponse.class, (request, response) -> {
            rig.putRaw(row);
            return response;
        });

        assertThat(rig.cleanUpNow().live().parts()).isOne();

        assertThat(rig.stored()).isOne();
        assertThat(rig.recorder.requests(BatchGetItemRequest.class))
                .hasSize(2)
                .allMatch(get -> get.requestItems().get(rig.table).consistentRead());
    }

    @Test
    void theRetentionCountsFromTheReadNotFromTheStartOfTheRun() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);
        rig.orphan(KEY);
        rig.faults.onRequest(BatchGetItemRequest.class, slow -> {
            rig.clock.advance(RETENTION);
            return slow;
        });
        rig.cleanUpAfter(PAST_LEASE);
        rig.faults.clear();

        assertThat(rig.cleanUpAfter(MOMENT).waiting().parts()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void aDryRunWritesNothingAndReportsWhatARunThenDoes(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphan(CleanupRig.key("due"));
        Map<String, AttributeValue> back = rig.orphan(CleanupRig.key("back"));
        rig.cleanUpAfter(PAST_LEASE);
        rig.putRaw(back);
        rig.orphan(CleanupRig.key("unmarked"));
        rig.clock.advance(RETENTION);
        rig.recorder.clear();

        CleanupReport dry = rig.cleanup().dryRun().run();

        assertThat(rig.recorder.operations())
                .isSubsetOf(
                        "DescribeTable",
                        "Scan",
                        "BatchGetItem",
                        "ListObjectVersions",
                        "HeadObject",
                        "GetObject",
                        "GetItem",
                        "Query",
                        "ListMultipartUploads",
                        "ListBackups",
                        "DescribeContinuousBackups");
        assertThat(List.of(dry.deleted(), dry.marked(), dry.unmarked())).allMatch(amount -> amount.parts() == 1);
        assertThat(dry.toString().replace(" (dry run: nothing was written)", ""))
                .isNotEqualTo(dry.toString())
                .isEqualTo(rig.cleanup().run().toString());
    }

    @ParameterizedTest
    @CsvSource({
        "PART_ROWS, S, S",
        "PART_ROWS, B, B",
        "PART_ROWS, N, S",
        "PARTS_TABLE, S, B",
        "PARTS_TABLE, N, N",
        "PARTS_TABLE, B,",
        "OBJECTS, S, S",
        "OBJECTS, B, B",
        "OBJECTS, N, N",
        "OBJECTS, N,"
    })
    void worksWithTheLongestKeysAndWithUnnormalisedNumbers(
            Place place, ScalarAttributeType partition, ScalarAttributeType sort) {
        CleanupRig rig = new CleanupRig(place, partition, sort);
        Map<String, AttributeValue> id = Map.of("id", keyValue(rig, partition, 2_048));
        Map<String, AttributeValue> key = sort == null ? id : CleanupRig.with(id, "sort", keyValue(rig, sort, 1_024));
        rig.put(key);
        int onePart = rig.stored();
        AttributeValue current = rig.put(key);

        assertThat(rig.cleanUpAfter(PAST_LEASE).marked().parts()).isOne();
        assertThat(rig.cleanUpAfter(RETENTION).deleted().parts()).isOne();

        assertThat(rig.stored()).isEqualTo(onePart);
        assertThat(rig.read(key)).isEqualTo(current);
    }

    @ParameterizedTest
    @EnumSource
    void aPartAndItsMarkMayBeOnDifferentPages(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.put(KEY, 20_000);
        rig.delete(KEY);
        rig.orphan(CleanupRig.key("b"));
        if (place == Place.OBJECTS) {
            rig.faults.onRequest(
                    ListObjectVersionsRequest.class,
                    list -> list.toBuilder().maxKeys(1).build());
        } else {
            rig.faults.onRequest(
                    ScanRequest.class, scan -> scan.toBuilder().limit(1).build());
        }

        Amount marked = rig.cleanUpAfter(PAST_LEASE).marked();

        assertThat(rig.cleanUpAfter(MOMENT).waiting()).isEqualTo(marked);
        assertThat(rig.cleanUpAfter(RETENTION).deleted()).isEqualTo(marked);
        assertThat(rig.stored()).isZero();
    }

    @Test
    void takesManyItemsInBatchesAndLeavesTheDataOutOfItsScan() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);
        IntStream.range(0, 130).forEach(i -> rig.put(CleanupRig.key("item " + i)));
        IntStream.range(0, 40).forEach(i -> rig.delete(CleanupRig.key("item " + i)));

        CleanupReport report = rig.cleanUpNow();

        assertThat(report.deleted().parts()).isEqualTo(40);
        assertThat(report.live().parts()).isEqualTo(90).isEqualTo(rig.stored());
        assertThat(rig.recorder.requests(BatchGetItemRequest.class)).hasSizeBetween(3, 4);
        assertThat(rig.recorder.requests(ScanRequest.class)).isNotEmpty().allSatisfy(scan -> {
            assertThat(scan.projectionExpression()).isNotNull();
            assertThat(scan.expressionAttributeNames()).doesNotContainValue(PartRow.DATA);
        });
    }

    @Test
    void theNewestOfSeveralMarksCounts() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(KEY);
        String part = rig.objects().get(0);
        rig.cleanUpAfter(PAST_LEASE);
        rig.putObject(part + ".mark-0", "");
        rig.putObject(part + ".mark-999", "");

        assertThat(rig.cleanUpAfter(MOMENT).waiting().parts()).isOne();
        assertThat(rig.cleanUpAfter(RETENTION).deleted().parts()).isOne();
        assertThat(rig.stored()).isZero();
    }

    @Test
    void aMarkRowThatAnotherRunWroteFirstStays() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);
        rig.orphan(KEY);
        AttributeValue earlier = AttributeValue.fromN("5");
        rig.faults.onRequest(PutItemRequest.class, mark -> {
            rig.putRow(CleanupRig.with(mark.item(), Marks.TIME, earlier));
            return mark;
        });

        assertThat(rig.cleanUpAfter(PAST_LEASE).marked().parts()).isOne();
        assertThat(rig.rows().get(1)).containsEntry(Marks.TIME, earlier);
    }

    @Test
    void aSidecarWhosePartNeverArrivedGoesAfterLeaseAndRetention() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(CleanupRig.key("k".repeat(2_048)));
        String part = rig.objects().get(0);
        rig.s3.deleteObject(delete -> delete.bucket(rig.store).key(part));

        assertThat(rig.cleanUpAfter(MOMENT).underLease().parts()).isOne();
        assertThat(rig.objects()).containsExactly(part + ".link");
        rig.cleanUpAfter(PAST_LEASE);
        rig.cleanUpAfter(RETENTION);
        assertThat(rig.objects()).isEmpty();
    }

    @Test
    void refusesANegativeRetention() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);

        assertThatThrownBy(() -> rig.cleanup().retention(MOMENT.negated())).isInstanceOf(ConfigurationException.class);
    }

    private static AttributeValue keyValue(CleanupRig rig, ScalarAttributeType type, int bytes) {
        return switch (type) {
            case S -> AttributeValue.fromS("é/\n".repeat(bytes / 4));
            case B -> rig.noise(bytes);
            default -> AttributeValue.fromN("1.0");
        };
    }
}
