package dev.outsize.it.cleanup;

import static dev.outsize.it.cleanup.CleanupRig.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.Cleanup;
import dev.outsize.CleanupReport;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.Place;
import dev.outsize.RequestRefusedException;
import dev.outsize.Rule;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.ReplicaDescription;

/** Parts that no item of today's table points at, but a backup or an earlier table does. Writers use the real time. */
@ExtendWith(LocalServersExtension.class)
class CleanupBackupTest {
    private static final AttributeValue BODY =
            fromS(IntStream.range(0, 2_000).boxed().toList().toString());

    private final LocalServers servers = LocalServers.shared();
    private final FaultProxy proxy = FaultProxy.forDynamoDb(servers);
    private final Faults faults = new Faults();
    private final DynamoDbClient proxied = proxy.configure(DynamoDbClient.builder())
            .overrideConfiguration(c -> c.addExecutionInterceptor(faults))
            .build();
    private Place place;
    private CleanupRig rig;

    @AfterEach
    void close() {
        proxied.close();
        proxy.close();
    }

    @Test
    void aRestoredBackupIsReadableUntilTheBackupIsDeleted() {
        LocalServers full = LocalServers.sharedFull();
        DynamoDbClient raw = full.dynamoDb();
        String table = full.createTable("id", S, "sort", S);
        String restored = table + "-2";
        OutsizeClient.Builder builder = OutsizeClient.builder()
                .dynamoDbClient(raw)
                .objectStore(S3ObjectStore.create(full.s3(), full.createBucket()))
                .table(table, t -> t.rule("body", Rule.offloaded(1)))
                .table(restored, t -> t.readPartsOf(table));
        DynamoDbClient client = builder.build().dynamoDbClient();
        client.putItem(put -> put.tableName(table).item(CleanupRig.with(KEY, "body", BODY)));
        String backup = raw.createBackup(create -> create.tableName(table).backupName("yearly"))
                .backupDetails()
                .backupArn();
        client.deleteItem(delete -> delete.tableName(table).key(KEY));

        builder.clock(daysLater(1)).build().cleanup(table).run();
        Cleanup later = builder.clock(daysLater(400)).build().cleanup(table);
        CleanupReport report = later.run();

        raw.restoreTableFromBackup(restore -> restore.backupArn(backup).targetTableName(restored));
        assertThat(client.getItem(get -> get.tableName(restored).key(KEY)).item())
                .containsEntry("body", BODY);
        assertThat(report.toString()).contains("kept for backups   1 part, ");
        raw.deleteBackup(delete -> delete.backupArn(backup));
        assertThat(later.run().deleted()).isEqualTo(report.keptForBackups());
    }

    /** The part is marked a day after it is written. */
    @ParameterizedTest
    @CsvSource({
        "OBJECTS,      PT1H, -PT10M,   false",
        "OBJECTS,      PT1H, -PT1M,    true",
        "OBJECTS,      P7D,  PT1M,     true",
        "OBJECTS,      PT1H, PT12H,    true",
        "OBJECTS,      PT1H, P1DT1M,   true",
        "OBJECTS,      PT1H, P1DT10M,  false",
        "PARTS_TABLE, PT1H, -P7D,     false",
        "PARTS_TABLE, P7D,  -PT1M,    true",
        "PARTS_TABLE, PT1H, PT12H,    true",
        "PARTS_TABLE, PT1H, P1DT10M,  false",
        "PART_ROWS,   PT1H, PT12H,    false"
    })
    void aPartStaysForABackupFromItsLifetime(Place where, Duration lease, Duration backupAfterWrite, boolean kept) {
        markedOrphan(where, lease);
        proxy.always("ListBackups", backup(backupAfterWrite, "AVAILABLE"));

        CleanupReport report = cleanup(8).run();

        assertThat(report.keptForBackups().parts()).isEqualTo(kept ? 1 : 0);
        assertThat(rig.stored()).as("the part and its mark").isEqualTo(kept ? 2 : 0);
    }

    @Test
    void noWriterCanHaveALongerLeaseThanTheJobAllowsFor() {
        assertThatThrownBy(
                        () -> OutsizeClient.builder().lease(Duration.ofDays(7).plusMillis(1)))
                .isInstanceOf(ConfigurationException.class);
    }

    @Test
    void everyPageAndKindOfBackupCountsUnlessItIsDeleted() {
        markedOrphan(Place.OBJECTS, Duration.ofHours(1));
        proxy.inject(request -> !request.is("ListBackups")
                ? Fault.none()
                : request.body().contains("page-2") && request.body().contains("\"ALL\"")
                        ? backup(Duration.ZERO, "CREATING")
                        : Fault.reply(200, "{\"BackupSummaries\": [], \"LastEvaluatedBackupArn\": \"page-2\"}"));
        assertThat(cleanup(4).run().keptForBackups().parts()).isOne();

        proxy.reset();
        proxy.always("ListBackups", backup(Duration.ZERO, "DELETED"));
        assertThat(cleanup(4).run().deleted().parts()).isOne();
    }

    @Test
    void aRecoveryPointCountsFromBeforeItsJobMayHaveStarted() {
        markedOrphan(Place.OBJECTS, Duration.ofHours(1));

        assertThat(withRecoveryPoint(Duration.ofHours(-7)).keptForBackups().parts())
                .isOne();
        assertThat(withRecoveryPoint(Duration.ofHours(-9)).deleted().parts()).isOne();
    }

    @Test
    void onlyARetentionOfZeroIgnoresBackupsEvenOfADroppedTable() {
        markedOrphan(Place.OBJECTS, Duration.ofHours(1));
        proxy.always("ListBackups", backup(Duration.ZERO, "AVAILABLE"));

        assertThat(cleanup(99)
                        .retention(Duration.ofDays(90))
                        .run()
                        .keptForBackups()
                        .parts())
                .isOne();
        rig.dropTable();
        Cleanup dropped = cleanup(99).tableDropped("000000000000", "us-east-1");
        assertThat(dropped.run().keptForBackups().parts()).isOne();
        assertThat(dropped.retention(Duration.ZERO).run().deleted().parts()).isOne();
    }

    @Test
    void aListingThatFailsStopsTheRunUnlessItIsDeniedAndThereIsARetention() {
        markedOrphan(Place.PARTS_TABLE, Duration.ofHours(1));
        Cleanup withRetention = cleanup(4).retention(Duration.ofDays(2));

        proxy.always("ListBackups", Fault.error(400, "ValidationException"));
        assertThatThrownBy(withRetention::run).isInstanceOf(RequestRefusedException.class);
        proxy.reset();
        proxy.always("ListBackups", Fault.error(400, "AccessDeniedException"));
        assertThatThrownBy(cleanup(4)::run)
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContaining("Allow dynamodb:ListBackups");
        assertThat(rig.stored()).isEqualTo(2);

        assertThat(withRetention.run().warnings()).anyMatch(warning -> warning.contains("dynamodb:ListBackups"));
        assertThat(rig.stored()).isZero();
    }

    @Test
    void theBackupsOfAReplicaCount() {
        markedOrphan(Place.OBJECTS, Duration.ofHours(1));
        String foreign = "arn:aws:dynamodb:ap-south-1:999999999999:table/" + rig.table;
        faults.onResponse(
                DescribeTableResponse.class,
                (request, response) -> response.toBuilder()
                        .table(response.table().toBuilder()
                                .replicas(
                                        ReplicaDescription.builder()
                                                .regionName("eu-west-1")
                                                .build(),
                                        ReplicaDescription.builder()
                                                .regionName("ap-south-1")
                                                .replicaArn(foreign)
                                                .build())
                                .build())
                        .build());
        proxy.inject(request -> request.is("ListBackups")
                        && request.headers().get("Authorization").contains("/eu-west-1/")
                ? backup(Duration.ZERO, "AVAILABLE")
                : Fault.none());

        CleanupReport report = cleanup(40).run();

        assertThat(report.keptForBackups().parts()).isOne();
        assertThat(report.advice()).anyMatch(advice -> advice.contains("ap-south-1"));
        proxy.reset();
        assertThat(cleanup(40)
                        .recoveryPoints(arn -> arn.contains(":eu-west-1:") ? List.of(Instant.now()) : List.of())
                        .run()
                        .keptForBackups()
                        .parts())
                .isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"PARTS_TABLE", "OBJECTS"})
    void aTableRecreatedBeforeItsFirstCleanupIsRefusedUntilAccepted(Place where) {
        open(where);
        put(KEY, Duration.ofHours(1));
        put(CleanupRig.key("left out"), Duration.ofHours(1));
        Map<String, AttributeValue> saved = rig.rawRow(KEY);
        rig.recreateTable();

        assertThat(cleanup(0).run().underLease().parts()).isEqualTo(2);
        for (Cleanup job : List.of(cleanup(1).dryRun(), cleanup(1), cleanup(4), cleanup(0))) {
            assertThatThrownBy(job::run)
                    .isInstanceOf(RequestRefusedException.class)
                    .hasMessageContainingAll("re-created", "acceptRecreatedTable()");
        }
        assertThat(rig.stored()).as("no mark").isEqualTo(2);

        rig.putRaw(saved);
        assertThat(cleanup(5).acceptRecreatedTable().run().marked().parts()).isOne();
        assertThat(cleanup(8).run().deleted().parts()).isOne();
        assertThat(rig.read(KEY)).isEqualTo(BODY);
    }

    @ParameterizedTest
    @CsvSource({"OBJECTS, PT1M", "OBJECTS, PT1H", "PARTS_TABLE, PT1H"})
    void aPartWrittenInATablesFirstMomentIsItsOwn(Place where, Duration lease) {
        assertThat(markedOrphan(where, lease).marked().parts()).isOne();
    }

    private CleanupReport withRecoveryPoint(Duration fromNow) {
        return cleanup(4)
                .recoveryPoints(arn -> List.of(Instant.now().plus(fromNow)))
                .run();
    }

    private static Fault backup(Duration fromNow, String status) {
        return Fault.reply(
                200,
                "{\"BackupSummaries\": [{\"BackupStatus\": \"" + status + "\", \"BackupCreationDateTime\": "
                        + Instant.now().plus(fromNow).getEpochSecond() + "}]}");
    }

    private CleanupReport markedOrphan(Place where, Duration lease) {
        open(where);
        put(KEY, lease);
        rig.delete(KEY);
        return cleanup(1).writersStopped().run();
    }

    private void open(Place where) {
        place = where;
        rig = new CleanupRig(where);
    }

    private void put(Map<String, AttributeValue> key, Duration lease) {
        client().lease(lease)
                .table(rig.table, t -> t.rule("body", place == Place.OBJECTS ? Rule.offloaded(1) : Rule.split(1)))
                .build()
                .dynamoDbClient()
                .putItem(put -> put.tableName(rig.table).item(CleanupRig.with(key, "body", BODY)));
    }

    private Cleanup cleanup(int daysLater) {
        return client().clock(daysLater(daysLater)).build().cleanup(rig.table);
    }

    private OutsizeClient.Builder client() {
        OutsizeClient.Builder client = OutsizeClient.builder().dynamoDbClient(proxied);
        return switch (place) {
            case PART_ROWS -> client;
            case PARTS_TABLE -> client.table(rig.table, t -> t.partsTable(rig.store));
            case OBJECTS -> client.objectStore(S3ObjectStore.create(rig.s3, rig.store));
        };
    }

    private static Clock daysLater(int days) {
        return Clock.offset(Clock.systemUTC(), Duration.ofDays(days));
    }
}
