package dev.outsize.it.cleanup;

import static dev.outsize.it.cleanup.CleanupRig.KEY;
import static dev.outsize.it.cleanup.CleanupRig.PAST_LEASE;
import static dev.outsize.it.cleanup.CleanupRig.RETENTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.Cleanup;
import dev.outsize.CleanupException;
import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.Retention;
import dev.outsize.CleanupReport.Retention.Basis;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.ConfigurationException;
import dev.outsize.Holds;
import dev.outsize.Holds.Hold;
import dev.outsize.OutsizeClient;
import dev.outsize.Place;
import dev.outsize.RequestRefusedException;
import dev.outsize.Rule;
import dev.outsize.internal.format.Note;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeContinuousBackupsRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeContinuousBackupsResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;

/** The default retention, holds, and tables that are re-created or dropped. */
@ExtendWith(LocalServersExtension.class)
class CleanupSafeguardTest {
    private static final String ACCOUNT = "000000000000";
    private static final String REGION = "us-east-1";

    @ParameterizedTest
    @CsvSource({
        "false, 35, 2, DEFAULT",
        "true, 1, 2, DEFAULT",
        "true, 7, 7, RECOVERY_WINDOW",
        "true, , 35, RECOVERY_WINDOW"
    })
    void theDefaultRetentionOfObjectsCoversTheRecoveryWindow(boolean enabled, Integer window, int days, Basis basis) {
        LocalServers servers = LocalServers.sharedFull();
        String table = servers.createTable("id", ScalarAttributeType.S, "sort", ScalarAttributeType.S);
        servers.dynamoDb()
                .updateContinuousBackups(update -> update.tableName(table)
                        .pointInTimeRecoverySpecification(recovery -> recovery.pointInTimeRecoveryEnabled(enabled)));
        Faults faults = new Faults();
        // The server keeps the status, but not the period.
        faults.onResponse(DescribeContinuousBackupsResponse.class, (request, response) -> {
            var backups = response.continuousBackupsDescription();
            return response.toBuilder()
                    .continuousBackupsDescription(backups.toBuilder()
                            .pointInTimeRecoveryDescription(backups.pointInTimeRecoveryDescription().toBuilder()
                                    .recoveryPeriodInDays(window)
                                    .build())
                            .build())
                    .build();
        });
        ManualClock clock = new ManualClock();
        try (DynamoDbClient dynamoDb = servers.configure(DynamoDbClient.builder())
                .overrideConfiguration(c -> c.addExecutionInterceptor(faults))
                .build()) {
            OutsizeClient client = OutsizeClient.builder()
                    .dynamoDbClient(dynamoDb)
                    .clock(clock)
                    .objectStore(S3ObjectStore.create(servers.s3(), servers.createBucket()))
                    .table(table, t -> t.rule("body", Rule.offloaded(1)))
                    .build();
            client.dynamoDbClient()
                    .putItem(put -> put.tableName(table)
                            .item(CleanupRig.with(
                                    KEY,
                                    "body",
                                    AttributeValue.fromS(IntStream.range(0, 2_000)
                                            .boxed()
                                            .toList()
                                            .toString()))));
            dynamoDb.deleteItem(delete -> delete.tableName(table).key(KEY));
            clock.advance(PAST_LEASE);

            assertThat(client.cleanup(table).run().retentions())
                    .isEqualTo(Map.of(
                            Place.PART_ROWS, new Retention(RETENTION, Basis.DEFAULT),
                            Place.OBJECTS, new Retention(Duration.ofDays(days), basis)));
            clock.advance(Duration.ofDays(days).minusMillis(1));
            assertThat(client.cleanup(table).run().waiting().parts()).isOne();
            clock.advance(Duration.ofMillis(1));
            assertThat(client.cleanup(table).run().deleted().parts()).isOne();
        }
    }

    @Test
    void anUnreadableRecoveryWindowStopsARunThatHasNoRetentionOfItsOwn() {
        CleanupRig rig = new CleanupRig(Place.PARTS_TABLE);
        rig.faults.onRequest(DescribeContinuousBackupsRequest.class, request -> {
            throw DynamoDbException.builder().message("Denied").statusCode(400).build();
        });

        assertThatThrownBy(rig.cleanup()::run)
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContainingAll("dynamodb:DescribeContinuousBackups", "Denied");
        assertThat(rig.cleanup().retention(Duration.ofDays(3)).run().toString())
                .contains("3 days for the parts table (as given)");
    }

    @ParameterizedTest
    @EnumSource
    void aHoldStopsDeletionButNotMarking(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphan(KEY);
        Hold hold = new Hold("audit-1", "For the audit: 100% é & more=\n", rig.clock.instant());
        rig.holds().place(hold.name(), hold.reason());
        rig.holds().place("audit-10", "");

        assertThat(rig.holds().release("audit-10")).isTrue();
        assertThat(rig.holds().list()).containsExactly(hold);
        assertThat(rig.cleanUpAfter(PAST_LEASE).marked().parts()).isOne();
        CleanupReport held = rig.cleanUpAfter(RETENTION);
        assertThat(held.held().parts()).isOne();
        assertThat(held.holds()).containsExactly(hold);
        assertThat(held.skipped()).isEmpty();
        assertThat(rig.stored()).isEqualTo(2);

        assertThat(rig.holds().release(hold.name())).isTrue();
        assertThat(rig.holds().release(hold.name())).isFalse();
        assertThat(rig.cleanup().run().deleted().parts()).isOne();
        assertThat(rig.noteRowsInTable()).isZero();
    }

    @Test
    void aHoldPlacedDuringARunByAClientWithoutTheBucketIsHeeded() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(KEY);
        rig.faults.onResponse(BatchGetItemResponse.class, (request, response) -> {
            OutsizeClient.builder()
                    .dynamoDbClient(rig.raw)
                    .build()
                    .holds(rig.table)
                    .place("late", "");
            return response;
        });

        assertThat(rig.cleanUpNow().held().parts()).isOne();
        assertThat(rig.objects()).as("the part and its mark").hasSize(2);
    }

    @Test
    void aHoldThatCannotBeReadOrLookedForKeepsEverything() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(KEY);
        AtomicInteger queries = new AtomicInteger();
        rig.faults.onRequest(QueryRequest.class, query -> {
            if (queries.incrementAndGet() > 1) {
                throw DynamoDbException.builder()
                        .message("Denied")
                        .statusCode(400)
                        .build();
            }
            return query;
        });
        for (String when : List.of("Checking", "Opening")) {
            assertThatThrownBy(rig::cleanUpNow)
                    .isInstanceOf(CleanupException.class)
                    .hasMessageContaining(when);
        }
        assertThat(rig.stored()).isOne();

        rig.faults.clear();
        rig.putObject("outsize/" + Note.folder(rig.table) + "hold.damaged", "%");
        assertThat(rig.cleanUpNow().held().parts()).isOne();
    }

    @Test
    void refusesAHoldWithABadNameOrOnAMistypedTable(LocalServers servers) {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        Holds mistyped = OutsizeClient.builder()
                .dynamoDbClient(rig.raw)
                .objectStore(S3ObjectStore.create(servers.s3(), rig.store))
                .build()
                .holds(rig.table + "x");

        for (String name : List.of("", "a/b", "..", "a".repeat(101))) {
            assertThatThrownBy(() -> rig.holds().place(name, "")).isInstanceOf(ConfigurationException.class);
        }
        assertThatThrownBy(() -> rig.holds().place("a", "x".repeat(501))).isInstanceOf(ConfigurationException.class);
        assertThatThrownBy(() -> mistyped.place("a", "")).isInstanceOf(ResourceNotFoundException.class);
        assertThat(rig.objects()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"PARTS_TABLE", "OBJECTS"})
    void aRecreatedTableIsRefusedUntilAcceptedAndThenOldMarksDoNotCount(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphan(KEY);
        rig.cleanUpAfter(PAST_LEASE);
        rig.recreateTable();
        rig.clock.advance(RETENTION);

        assertThat(rig.cleanup().acceptRecreatedTable().dryRun().run().waiting().parts())
                .isOne();
        assertThatThrownBy(rig::cleanUpNow)
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContaining("acceptRecreatedTable()");
        assertThat(rig.cleanup().acceptRecreatedTable().run().waiting().parts()).isOne();
        assertThat(rig.cleanUpAfter(RETENTION.minusMillis(1)).waiting().parts()).isOne();
        rig.clock.advance(Duration.ofMillis(1));
        assertThat(rig.cleanup().acceptRecreatedTable().run().deleted().parts()).isOne();
    }

    @Test
    void withoutATableIdTheCreationTimeTells() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.faults.onResponse(
                DescribeTableResponse.class,
                (request, response) -> response.toBuilder()
                        .table(response.table().toBuilder().tableId(null).build())
                        .build());
        rig.put(KEY);
        rig.cleanUpNow();
        assertThat(rig.cleanUpNow().live().parts()).isOne();
        rig.recreateTable();

        assertThatThrownBy(rig::cleanUpNow).hasMessageContaining("re-created");
    }

    @Test
    void aTableRecreatedDuringARunStopsIt() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.put(KEY);
        rig.faults.onRequest(HeadObjectRequest.class, head -> {
            rig.recreateTable();
            return head;
        });

        assertThatThrownBy(rig::cleanUpNow)
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContaining("during");
        assertThat(rig.stored()).isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"PARTS_TABLE", "OBJECTS"})
    void aDroppedTablesPartsGoByTheUsualRules(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.put(KEY);
        Cleanup job = rig.cleanup().tableDropped(ACCOUNT, REGION);
        assertThatThrownBy(job::run).isInstanceOf(RequestRefusedException.class).hasMessageContaining("exists");
        rig.dropTable();

        assertThatThrownBy(rig.atOnce().tableDropped(ACCOUNT, "eu-west-1")::run)
                .hasMessageContaining("Use a client for that Region");
        assertThat(rig.atOnce().tableDropped("999999999999", REGION).run().skipped())
                .containsOnlyKeys(SkipReason.OTHER_TABLE);
        assertThat(job.run().underLease().parts()).isOne();
        rig.clock.advance(PAST_LEASE);
        assertThat(job.run().marked().parts()).isOne();
        rig.clock.advance(Duration.ofDays(34));
        assertThat(job.run().waiting().parts()).isOne();
        rig.clock.advance(Duration.ofDays(1));
        rig.holds().place("backup", "");
        assertThat(job.run().held().parts()).isOne();
        rig.holds().release("backup");
        assertThat(job.run().deleted().parts()).isOne();
        assertThat(rig.stored()).isZero();
    }

    @Test
    void aTableIsNotTakenForDroppedByCredentialsOfAnotherAccount() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.put(KEY);
        rig.dropTable();
        rig.faults.onRequest(DescribeTableRequest.class, describe -> {
            if (describe.tableName().equals("arn:aws:dynamodb:us-east-1:000000000000:table/" + rig.table)) {
                throw DynamoDbException.builder()
                        .message("Denied")
                        .statusCode(400)
                        .build();
            }
            return describe;
        });

        assertThatThrownBy(rig.atOnce().tableDropped(ACCOUNT, REGION)::run).hasMessageContaining("Check the account");
        assertThatThrownBy(() -> rig.cleanup().tableDropped("12", REGION)).isInstanceOf(ConfigurationException.class);
        assertThat(rig.stored()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void anExpiredItemKeepsItsPartsForAsLongAsItIsThere(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.put(KEY);
        rig.putRaw(CleanupRig.with(rig.rawRow(KEY), "expiresAt", AttributeValue.fromN("1700000000")));

        assertThat(rig.cleanUpNow().live().parts()).isOne();
        rig.raw.deleteItem(delete -> delete.tableName(rig.table).key(KEY));
        assertThat(rig.cleanUpNow().deleted().parts()).isOne();
    }
}
