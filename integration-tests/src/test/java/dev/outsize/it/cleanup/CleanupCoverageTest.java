package dev.outsize.it.cleanup;

import static dev.outsize.Place.OBJECTS;
import static dev.outsize.Place.PARTS_TABLE;
import static dev.outsize.Place.PART_ROWS;
import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.Cleanup;
import dev.outsize.CleanupException;
import dev.outsize.CleanupReport;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.it.Rig;
import dev.outsize.testkit.LocalServersExtension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** A job that was given other stores than the writers have. */
@ExtendWith(LocalServersExtension.class)
class CleanupCoverageTest {
    private final Rig rig = new Rig();

    @Test
    void aJobWithTheWritersStoresHasNoWarning() {
        rig.put(rig.client(Rule.offloaded()), item("v", noise(5_000)));

        CleanupReport report = cleanup(rig.builder()).run();

        assertThat(report.notSearched()).containsExactly(PARTS_TABLE);
        assertThat(report.warnings()).isEmpty();
    }

    @Test
    void aJobThatSearchedNothingSaysSoAndEndsALoopOnComplete() {
        String table = Rig.SERVERS.createTable("id", S);

        CleanupReport report = rig.withoutStore().build().cleanup(table).run();

        assertThat(report.complete()).isTrue();
        assertThat(report.notSearched()).containsExactly(PARTS_TABLE, OBJECTS);
        assertThat(report.toString()).contains("not searched", "Nothing was searched");
    }

    @Test
    void itemsThatPointIntoAStoreThatTheClientLacksFailTheRun() {
        putInBoth(Rig.SERVERS.createTable("pk", S, "sk", S));

        assertThat(failed(cleanup(rig.withoutStore())).failures())
                .hasSize(2)
                .anyMatch(failure -> failure.contains("objectStore"))
                .anyMatch(failure -> failure.contains("partsTable"));
    }

    @Test
    void anotherBucketThanTheWritersFailsTheRunBeforeItWrites() {
        rig.put(rig.client(Rule.offloaded()), item("v", noise(5_000)));
        Rig other = new Rig(rig.table);

        CleanupReport report = failed(cleanup(other.builder()));

        assertThat(report.complete()).isFalse();
        assertThat(report.notSearched()).contains(OBJECTS);
        assertThat(report.failures()).singleElement().asString().contains("are not in", other.bucket);
        assertThat(other.objects()).isEmpty();
    }

    @Test
    void anotherPartsTableThanTheWritersFailsTheRun() {
        putInBoth(Rig.SERVERS.createTable("pk", S, "sk", S));
        String other = Rig.SERVERS.createTable("pk", S, "sk", S);

        CleanupReport report = failed(cleanup(rig.builder().tableDefaults(t -> t.partsTable(other))));

        assertThat(report.notSearched()).containsExactly(PARTS_TABLE);
        assertThat(report.failures()).singleElement().asString().contains("are not in", other);
    }

    @Test
    void aHealthyTableWithUnusedStoresHasNoWarning() {
        String parts = Rig.SERVERS.createTable("pk", S, "sk", S);
        rig.put(rig.client(Rule.split()), item("v", noise(5_000)));
        OutsizeClient client =
                rig.builder().tableDefaults(t -> t.partsTable(parts)).build();

        assertThat(client.cleanup(rig.table).run().warnings()).isEmpty();
        assertThat(client.maintenance(rig.table).checkStores()).isEmpty();
    }

    @Test
    void theLossOfTheOnlyPartInUseDoesNotStopTheRun() {
        DynamoDbClient client = rig.client(Rule.offloaded());
        rig.put(client, item("v", noise(5_000)));
        List<String> replaced = rig.objects();
        rig.put(client, item("v", noise(6_000)));
        rig.objects().stream()
                .filter(object -> !replaced.contains(object))
                .forEach(object -> Rig.SERVERS
                        .s3()
                        .deleteObject(delete -> delete.bucket(rig.bucket).key(object)));

        assertThat(cleanup(rig.builder()).writersStopped().run().marked().parts())
                .isEqualTo(1);
    }

    @Test
    void skippedPartRowsThatAreInUseAreAWarning() {
        rig.put(
                rig.client(t -> t.rule("v", Rule.split()).rule("w", Rule.offloaded())),
                item(item("v", noise(5_000)), "w", noise(5_000)));

        CleanupReport report =
                cleanup(rig.builder()).writersStopped().skipPartRows().run();

        assertThat(report.notSearched()).containsExactly(PART_ROWS, PARTS_TABLE);
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("skipPartRows"));
    }

    @Test
    void aPartsTableWithOtherKeysIsNamed() {
        String wrong = Rig.SERVERS.createTable("id", S);
        OutsizeClient client =
                rig.withoutStore().tableDefaults(t -> t.partsTable(wrong)).build();

        assertThatThrownBy(() -> client.maintenance(rig.table).checkStores())
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(wrong);
        assertThatThrownBy(() -> client.cleanup(rig.table).run())
                .isInstanceOfSatisfying(
                        CleanupException.class,
                        failure -> assertThat(failure.report().failures())
                                .anyMatch(line -> line.contains(wrong)
                                        && line.contains("is not keyed on the strings \"pk\" and \"sk\"")));
    }

    @Test
    void theJobsOwnNotesDoNotMakeABucketLookUsed() {
        Rig other = new Rig(rig.table);
        cleanup(other.builder()).run();
        rig.put(rig.client(Rule.offloaded()), item("v", noise(5_000)));

        assertThat(other.builder().build().maintenance(rig.table).checkStores())
                .singleElement()
                .asString()
                .contains("are not in", other.bucket);
        assertThat(rig.builder().build().maintenance(rig.table).checkStores()).isEmpty();
    }

    private void putInBoth(String parts) {
        rig.put(
                rig.client(t ->
                        t.rule("v", Rule.offloaded()).rule("w", Rule.split()).partsTable(parts)),
                item(item("v", noise(5_000)), "w", noise(5_000)));
    }

    private static CleanupReport failed(Cleanup job) {
        return assertThrows(CleanupException.class, job::run).report();
    }

    private Cleanup cleanup(OutsizeClient.Builder client) {
        return client.build().cleanup(rig.table);
    }
}
