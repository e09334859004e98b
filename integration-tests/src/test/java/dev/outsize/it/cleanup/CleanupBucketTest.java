package dev.outsize.it.cleanup;

import static dev.outsize.it.cleanup.CleanupRig.KEY;
import static dev.outsize.it.cleanup.CleanupRig.PAST_LEASE;
import static dev.outsize.it.cleanup.CleanupRig.RETENTION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.Amount;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.Place;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** Versions, unfinished uploads, and the requests that objects take. */
@ExtendWith(LocalServersExtension.class)
class CleanupBucketTest {
    private final CleanupRig rig = new CleanupRig(Place.OBJECTS);

    @Test
    void freesEveryVersionAndLeavesNoDeleteMarker() {
        rig.enableVersioning();
        rig.orphan(KEY);
        String name = rig.objects().get(0);
        var object = rig.s3.getObjectAsBytes(get -> get.bucket(rig.store).key(name));
        rig.s3.putObject(
                put -> put.bucket(rig.store)
                        .key(name)
                        .metadata(object.response().metadata()),
                RequestBody.fromBytes(object.asByteArray()));
        rig.cleanUpAfter(PAST_LEASE);
        rig.clock.advance(RETENTION);
        rig.slowPages(1);

        assertThat(rig.cleanup().run().deleted()).isEqualTo(new Amount(1, 2L * object.asByteArray().length));

        assertThat(rig.versions()).singleElement().asString().startsWith("notes/table.");
    }

    @Test
    void findsAPartAndItsSidecarBehindDeleteMarkers() {
        rig.enableVersioning();
        rig.orphan(CleanupRig.key("k".repeat(2_048)));
        rig.objects().forEach(this::hide);

        assertThat(rig.cleanUpAfter(PAST_LEASE).marked().parts()).isOne();
        assertThat(rig.cleanUpAfter(RETENTION).deleted().parts()).isOne();
        assertThat(rig.versions()).hasSize(1);
    }

    @Test
    void aHiddenPartThatIsInUseStaysRecoverable() {
        rig.enableVersioning();
        rig.put(KEY);
        rig.objects().forEach(this::hide);

        assertThat(rig.cleanUpNow().live().parts()).isOne();
        assertThat(rig.versions()).hasSize(3);
    }

    @Test
    void aHiddenMarkDoesNotCount() {
        rig.enableVersioning();
        rig.orphan(KEY);
        rig.cleanUpAfter(PAST_LEASE);
        hide(rig.objects().get(1));

        assertThat(rig.cleanUpAfter(RETENTION).marked().parts()).isOne();
        rig.cleanUpAfter(RETENTION);
        assertThat(rig.versions()).hasSize(1);
    }

    @Test
    void keepsAPartOfWhichOneVersionHasNoBackLink() {
        rig.enableVersioning();
        rig.orphan(KEY);
        rig.putObject(rig.objects().get(0), "mine");

        assertThat(rig.cleanUpNow().skipped()).containsOnlyKeys(SkipReason.BAD_BACK_LINK);
        assertThat(rig.versions()).hasSize(3);
    }

    @Test
    void abortsAnUploadOnceTheDeadlineInItsNameHasPassed() {
        rig.put(KEY);
        String part = rig.objects().get(0);
        String foreign = "outsize/" + rig.table + "/mine";
        List.of(part, foreign)
                .forEach(name -> rig.s3.createMultipartUpload(
                        create -> create.bucket(rig.store).key(name)));

        assertThat(rig.cleanUpAfter(PAST_LEASE.minusMillis(1)).abortedUploads()).isZero();
        rig.holds().place("audit", "");
        assertThat(rig.cleanUpAfter(Duration.ofMillis(1)).abortedUploads()).isZero();
        rig.holds().release("audit");
        assertThat(rig.cleanup().dryRun().run().abortedUploads()).isOne();
        assertThat(rig.cleanup().run().abortedUploads()).isOne();

        assertThat(rig.s3.listMultipartUploads(list -> list.bucket(rig.store)).uploads())
                .extracting(MultipartUpload::key)
                .containsExactly(foreign);
        assertThat(rig.objects()).containsExactly(part);
    }

    @Test
    void readsOneBackLinkForAllTheLivePartsOfAnItemButEachOfAnUnusedOne() {
        Map<String, AttributeValue> row = new HashMap<>(KEY);
        for (int i = 0; i < 5; i++) {
            rig.put(KEY);
            row.put("copy" + i, rig.rawRow(KEY).get("body"));
            rig.clock.advance(Duration.ofSeconds(1));
        }
        rig.put(KEY);
        rig.putRaw(row);

        CleanupReport report = rig.cleanUpNow();

        assertThat(report.live().parts()).isEqualTo(5);
        assertThat(report.deleted().parts()).isOne();
        assertThat(rig.recorder.requests(HeadObjectRequest.class)).hasSize(2);
    }

    private void hide(String name) {
        rig.s3.deleteObject(delete -> delete.bucket(rig.store).key(name));
    }
}
