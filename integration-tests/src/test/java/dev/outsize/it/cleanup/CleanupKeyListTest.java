package dev.outsize.it.cleanup;

import static dev.outsize.it.cleanup.CleanupRig.PAST_LEASE;
import static dev.outsize.it.cleanup.CleanupRig.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.CleanupReport;
import dev.outsize.Place;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsResponse;
import software.amazon.awssdk.services.s3.model.ObjectVersion;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The keys that the clean-up keeps in the bucket, to save a HEAD for each live object. */
class CleanupKeyListTest {
    private static final int ITEMS = 40;

    private final CleanupRig rig = new CleanupRig(Place.OBJECTS);

    @BeforeEach
    void makeOnePass() {
        IntStream.range(0, ITEMS).forEach(i -> rig.put(key("customer " + i)));
        rig.cleanUpAfter(PAST_LEASE);
        assertThat(count("HeadObject")).isEqualTo(ITEMS);
        rig.recorder.clear();
    }

    @Test
    void aLaterPassSendsNoHeadAndWritesNothing() {
        List<String> before = lists();

        assertThat(rig.cleanup().run().live().parts()).isEqualTo(ITEMS);

        assertThat(rig.recorder.calls())
                .extracting(call -> call.operation())
                .doesNotContain("HeadObject", "PutObject", "DeleteObjects");
        assertThat(lists()).isNotEmpty().isEqualTo(before);
    }

    @Test
    void anUnusedObjectStillHasItsOwnBackLinkRead() {
        rig.delete(key("customer 1"));
        AttributeValue body = rig.put(key("customer 2"));
        rig.clock.advance(PAST_LEASE);

        CleanupReport report = rig.cleanup().retention(Duration.ZERO).run();

        assertThat(report.deleted().parts()).isEqualTo(2);
        assertThat(report.live().parts()).isEqualTo(ITEMS - 1);
        assertThat(count("HeadObject")).isEqualTo(2);
        assertThat(rig.read(key("customer 2"))).isEqualTo(body);
    }

    @Test
    void aListShowsNoKeyAndGoesWithTheLastObject() {
        assertThat(lists())
                .isNotEmpty()
                .allSatisfy(name -> assertThat(new String(read(name), StandardCharsets.ISO_8859_1))
                        .doesNotContain("customer"));
        IntStream.range(0, ITEMS).forEach(i -> rig.delete(key("customer " + i)));

        assertThat(rig.cleanUpNow().deleted().parts()).isEqualTo(ITEMS);
        assertThat(lists()).isEmpty();
    }

    @Test
    void aDamagedListOnlyCostsRequests() {
        Random random = new Random(1);
        for (String name : lists()) {
            byte[] bytes = read(name);
            IntStream.range(0, 20).forEach(i -> bytes[random.nextInt(bytes.length)] ^= 1);
            rig.s3.putObject(put -> put.bucket(rig.store).key(name), RequestBody.fromBytes(bytes));
        }

        CleanupReport report = rig.cleanup().retention(Duration.ZERO).run();
        assertThat(report.live().parts()).isEqualTo(ITEMS);
        assertThat(count("HeadObject")).isPositive();

        rig.recorder.clear();
        rig.cleanup().run();
        assertThat(count("HeadObject")).isZero();
    }

    @Test
    void aDryRunDeletesNoListHoweverManyItPasses() {
        rig.faults.onResponse(ListObjectVersionsResponse.class, (request, reply) -> {
            if (!reply.prefix().contains("/notes/keys.")) {
                return reply;
            }
            ObjectVersion list = reply.versions().get(0);
            Stream<ObjectVersion> earlier = IntStream.range(0, 1_000)
                    .mapToObj(i -> list.toBuilder()
                            .key(reply.prefix() + "0".repeat(16) + "." + i)
                            .build());
            return reply.toBuilder()
                    .versions(Stream.concat(earlier, reply.versions().stream()).toList())
                    .build();
        });

        assertThat(rig.cleanup().dryRun().run().live().parts()).isEqualTo(ITEMS);

        assertThat(count("DeleteObjects")).isZero();
        assertThat(count("HeadObject")).isZero();
    }

    @Test
    void aResumedRunKeepsTheListOfTheRunBefore() {
        IntStream.range(ITEMS, 2 * ITEMS).forEach(i -> rig.put(key("customer " + i)));
        rig.clock.advance(PAST_LEASE);
        passInTwoRuns(ITEMS + 1);

        assertThat(rig.cleanup().run().live().parts()).isEqualTo(2 * ITEMS);
        assertThat(count("HeadObject")).isZero();
    }

    @Test
    void aRunThatResumesAmongTheNotesKeepsTheLists() {
        passInTwoRuns(ITEMS + 1);

        assertThat(rig.cleanup().run().live().parts()).isEqualTo(ITEMS);
        assertThat(count("HeadObject")).isZero();
    }

    /** The first run has time for one page of so many objects. */
    private void passInTwoRuns(int page) {
        rig.slowPages(page);
        assertThat(rig.cleanup()
                        .skipPartRows()
                        .timeBudget(Duration.ofSeconds(1))
                        .run()
                        .complete())
                .isFalse();
        rig.faults.clear();
        assertThat(rig.cleanup().skipPartRows().run().resumed()).isTrue();
        rig.recorder.clear();
    }

    private long count(String operation) {
        return rig.recorder.calls().stream()
                .filter(call -> call.operation().equals(operation))
                .count();
    }

    private byte[] read(String name) {
        return rig.s3.getObjectAsBytes(get -> get.bucket(rig.store).key(name)).asByteArray();
    }

    private List<String> lists() {
        return rig
                .s3
                .listObjectsV2(list -> list.bucket(rig.store).prefix("outsize/" + rig.table + "/notes/keys."))
                .contents()
                .stream()
                .map(S3Object::key)
                .toList();
    }
}
