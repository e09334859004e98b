package dev.outsize.it.cleanup;

import static dev.outsize.it.cleanup.CleanupRig.KEY;
import static dev.outsize.it.cleanup.CleanupRig.PAST_LEASE;
import static dev.outsize.it.cleanup.CleanupRig.RETENTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.Cleanup;
import dev.outsize.CleanupException;
import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.Amount;
import dev.outsize.Job;
import dev.outsize.Place;
import dev.outsize.internal.transport.Meter;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsRequest;

/** The rate, the time budget, resuming and shards. */
@ExtendWith(LocalServersExtension.class)
class CleanupPaceTest {
    private static final Duration BUDGET = Duration.ofSeconds(30);

    @ParameterizedTest
    @EnumSource
    void runsThatAreAlwaysOutOfTimeJudgeEachPartOnceAndWhole(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.put(KEY, 20_000);
        rig.delete(KEY);
        rig.orphans(2);
        Amount marked = rig.cleanUpAfter(PAST_LEASE).marked();
        int stored = rig.stored();
        rig.slowPages(1);

        List<CleanupReport> reports = pass(rig.cleanup().timeBudget(BUDGET));

        assertThat(reports)
                .hasSizeGreaterThan(2)
                .allMatch(report -> report.strayMarks() == 0 && report.skipped().isEmpty());
        assertThat(reports.stream().map(CleanupReport::waiting).reduce(Amount::plus))
                .hasValue(marked);
        assertThat(reports.subList(1, reports.size())).allMatch(CleanupReport::resumed);
        assertThat(rig.stored()).isEqualTo(stored);
        assertThat(rig.noteRowsInTable()).isZero();

        rig.clock.advance(RETENTION);
        assertThat(pass(rig.cleanup().timeBudget(BUDGET)).get(0).resumed()).isFalse();
        assertThat(rig.stored()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"B, B", "N, S"})
    void keepsItsPlaceAndHoldsInATableOfAnyKeyTypes(ScalarAttributeType partition, ScalarAttributeType sort) {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS, partition, sort);
        for (int i = 1; i <= 2; i++) {
            rig.orphan(Map.of(
                    "id", partition == ScalarAttributeType.N ? AttributeValue.fromN(i + ".0") : rig.noise(2_048),
                    "sort", sort == ScalarAttributeType.S ? AttributeValue.fromS("1") : rig.noise(1_024)));
        }
        rig.holds().place("audit", "");
        assertThat(rig.cleanUpNow().held().parts()).isEqualTo(2);
        rig.holds().release("audit");
        rig.slowPages(1);

        assertThat(pass(rig.atOnce().timeBudget(BUDGET))).hasSizeGreaterThan(1);

        assertThat(rig.stored()).isZero();
        assertThat(rig.noteRowsInTable()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aKilledRunIsResumedFromItsLastCheckpoint(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphans(6);
        rig.clock.advance(PAST_LEASE);
        rig.slowPages(2);
        Cleanup killed = rig.cleanup().onProgress(progress -> {
            if (progress.examined() >= 4) {
                throw new IllegalStateException("killed");
            }
        });
        assertThatThrownBy(killed::run).hasMessage("killed");

        CleanupReport rest = rig.cleanup().run();

        assertThat(rest.resumed()).isTrue();
        assertThat(rest.waiting().parts() + rest.marked().parts()).isBetween(1L, 5L);
        assertThat(rig.cleanup().run().waiting().parts()).isEqualTo(6);
    }

    @Test
    void aRunWithTheWritersStoppedDoesNotRelyOnAnOrdinaryRunsPass() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);
        rig.orphans(3);
        rig.slowPages(2);
        assertThat(rig.cleanup().timeBudget(BUDGET).run().complete()).isFalse();

        assertThat(rig.cleanUpNow().deleted().parts()).isEqualTo(3);
        assertThat(rig.noteRowsInTable()).isZero();
    }

    @Test
    void aDryRunKeepsNoPlace() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphans(2);
        rig.slowPages(1);

        assertThat(rig.atOnce().dryRun().timeBudget(BUDGET).run().complete()).isFalse();

        assertThat(rig.versions()).hasSize(2);
        assertThat(rig.noteRowsInTable()).isZero();
    }

    @Test
    void aStoreThatAlwaysFailsHoldsNoOtherUp() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.faults.onRequest(ScanRequest.class, scan -> {
            throw DynamoDbException.builder().message("Denied").statusCode(400).build();
        });

        for (int run = 0; run < 2; run++) {
            rig.orphan(KEY);
            assertThatThrownBy(rig::cleanUpNow)
                    .isInstanceOfSatisfying(
                            CleanupException.class,
                            failure -> assertThat(failure.report().complete()).isFalse());
            assertThat(rig.stored()).isZero();
        }
        assertThat(rig.atOnce().skipPartRows().run().complete()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void shardsShareTheWorkWithNoGapOrOverlap(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphans(12);
        rig.clock.advance(PAST_LEASE);
        rig.slowPages(3);

        List<CleanupReport> reports = IntStream.range(0, 3)
                .mapToObj(shard -> rig.cleanup().shard(shard, 3).run())
                .toList();

        assertThat(reports)
                .allMatch(report ->
                        report.marked().parts() < 12 && report.waiting().parts() == 0);
        assertThat(rig.stored()).isEqualTo(24);
    }

    @Test
    void aShardListsOnlyItsOwnObjects() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphans(12);
        String folder = "outsize/" + rig.table + "/";
        rig.slowPages(1);

        rig.atOnce().skipPartRows().shard(1, 4).run();

        // The first request only checks that the bucket is the table's.
        assertThat(rig.recorder.requests(ListObjectVersionsRequest.class).stream()
                        .skip(1))
                .filteredOn(list -> list.prefix().equals(folder))
                .isNotEmpty()
                .allSatisfy(list -> assertThat(list.keyMarker()).isBetween(folder + "4", folder + "8"));
    }

    @ParameterizedTest
    @EnumSource
    void twoJobsAtOnceLeaveExactlyTheLiveParts(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphans(8);
        AttributeValue live = rig.put(KEY);

        CompletableFuture<CleanupReport> other = CompletableFuture.supplyAsync(rig::cleanUpNow);
        rig.cleanUpNow();
        other.join();

        assertThat(rig.stored()).isOne();
        assertThat(rig.read(KEY)).isEqualTo(live);
    }

    @Test
    void aLimitShortensScansAndDeletesAndCoversEveryUnit() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);
        rig.put(KEY, 300_000);
        rig.delete(KEY);
        List<Job.Progress> seen = new ArrayList<>();
        Meter charged = new Meter();
        rig.faults.onResponse(SdkResponse.class, (request, response) -> {
            Object consumed =
                    response.getValueForField("ConsumedCapacity", Object.class).orElse(List.of());
            (consumed instanceof List<?> each ? each : List.of(consumed))
                    .forEach(one -> charged.add((ConsumedCapacity) one));
            return response;
        });
        long start = System.nanoTime();

        CleanupReport report =
                rig.atOnce().maxUnitsPerSecond(150).onProgress(seen::add).run();

        assertThat(report.units())
                .isGreaterThan(300)
                .isEqualTo(charged.units())
                .isLessThanOrEqualTo(150 * (System.nanoTime() - start) / 1e9);
        assertThat(seen.get(seen.size() - 1))
                .returns(1L, Job.Progress::examined)
                .returns(report.units(), Job.Progress::units);
        assertThat(rig.recorder.requests(ScanRequest.class))
                .extracting(ScanRequest::limit)
                .startsWith(1, 2, 4);
        assertThat(rig.recorder.requests(BatchWriteItemRequest.class))
                .allMatch(write -> write.requestItems().get(rig.table).size() * 8 <= 150);
        assertThat(rig.stored()).isZero();
    }

    private static List<CleanupReport> pass(Cleanup job) {
        List<CleanupReport> reports = new ArrayList<>();
        do {
            assertThat(reports).as("runs without an end").hasSizeLessThan(40);
            reports.add(job.run());
        } while (!reports.get(reports.size() - 1).complete());
        return reports;
    }
}
