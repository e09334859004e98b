package dev.outsize.it.cleanup;

import static dev.outsize.it.cleanup.CleanupRig.KEY;
import static dev.outsize.it.cleanup.CleanupRig.PAST_LEASE;
import static dev.outsize.it.cleanup.CleanupRig.RETENTION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.Amount;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.Place;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.PartRow;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.ReplicaDescription;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** Any doubt keeps the part. */
@ExtendWith(LocalServersExtension.class)
class CleanupDoubtTest {

    @ParameterizedTest
    @EnumSource
    void aPointerCountsInAnyAttributeAndAsAString(Place place) {
        CleanupRig rig = new CleanupRig(place);
        AttributeValue envelope = rig.orphan(KEY).get("body");
        String text = Base64.getEncoder().encodeToString(envelope.b().asByteArray());

        for (AttributeValue pointer : List.of(envelope, AttributeValue.fromS(text))) {
            rig.putRaw(CleanupRig.with(KEY, "renamed", pointer));
            assertThat(rig.cleanUpNow().live().parts()).isOne();
        }
        assertThat(rig.stored()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"9, UNKNOWN_FORMAT", "30, UNREADABLE_ITEM"})
    void anEnvelopeThatCannotBeReadKeepsItsItemsParts(int changedByte, SkipReason reason) {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        byte[] envelope = rig.orphan(KEY).get("body").b().asByteArray();
        envelope[changedByte] ^= 0x40;
        rig.putRaw(CleanupRig.with(KEY, "body", CleanupRig.binary(envelope)));

        assertKept(rig, reason);
    }

    @ParameterizedTest
    @EnumSource(names = {"PARTS_TABLE", "OBJECTS"})
    void keepsThePartsOfAnotherAccountRegionOrTable(Place place) {
        for (UnaryOperator<BackLink> change : List.<UnaryOperator<BackLink>>of(
                link -> new BackLink("999999999999", link.region(), link.table(), link.key(), "body"),
                link -> new BackLink(link.account(), "eu-north-1", link.table(), link.key(), "body"),
                link -> new BackLink(link.account(), link.region(), "other", link.key(), "body"))) {
            CleanupRig rig = new CleanupRig(place);
            rig.orphan(KEY);
            rig.relink(change);

            assertKept(rig, SkipReason.OTHER_TABLE);
        }
    }

    @Test
    void aReplicasPartsAreTheTablesOwn() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(KEY);
        rig.relink(link -> new BackLink(link.account(), "eu-north-1", link.table(), link.key(), "body"));
        ReplicaDescription replica =
                ReplicaDescription.builder().regionName("eu-north-1").build();
        rig.faults.onResponse(
                DescribeTableResponse.class,
                (request, response) -> response.toBuilder()
                        .table(response.table().toBuilder().replicas(replica).build())
                        .build());

        assertThat(rig.cleanUpNow().deleted().parts()).isOne();
    }

    @Test
    void rowsRestoredWithTheTableAreItsOwn() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);
        rig.put(KEY);
        rig.relink(link -> new BackLink("999999999999", "eu-north-1", "original", link.key(), "body"));

        assertThat(rig.cleanUpNow().live().parts()).isOne();
        rig.delete(KEY);
        assertThat(rig.cleanUpNow().deleted().parts()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void keepsAPartWhoseBackLinkLeadsElsewhere(Place place) {
        AttributeValue id = KEY.get("id");
        CleanupRig rig = new CleanupRig(place);
        rig.put(KEY);
        for (ItemKey wrong : List.of(
                new ItemKey(AttributeValue.fromS("another"), KEY.get("sort")),
                new ItemKey(id, AttributeValue.fromN("1")),
                new ItemKey(id, AttributeValue.fromS("")),
                new ItemKey(id, null))) {
            rig.relink(link -> new BackLink(link.account(), link.region(), link.table(), wrong, "body"));

            assertKept(rig, SkipReason.BAD_BACK_LINK);
        }
    }

    @Test
    void keepsRowsThatDisagreeOnTheirBackLink() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);
        rig.put(KEY, 20_000);
        ItemKey sibling = new ItemKey(KEY.get("id"), AttributeValue.fromS("2"));
        rig.relink(link -> new BackLink(link.account(), link.region(), link.table(), sibling, "body"));

        assertKept(rig, SkipReason.BAD_BACK_LINK);
    }

    @ParameterizedTest
    @EnumSource(names = {"PART_ROWS", "PARTS_TABLE"})
    void keepsRowsOfALaterFormat(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphan(KEY);
        Map<String, AttributeValue> row = rig.rows().get(0);

        rig.putRow(CleanupRig.with(row, PartRow.LINK, CleanupRig.binary(new byte[] {2, 0, 0})));
        assertKept(rig, SkipReason.UNKNOWN_FORMAT);
        rig.putRow(CleanupRig.with(row, PartRow.KIND, AttributeValue.fromS("novel")));
        assertKept(rig, SkipReason.UNKNOWN_FORMAT);
    }

    @ParameterizedTest
    @EnumSource
    void aMarkThatCannotBeReadKeepsThePart(Place place) {
        CleanupRig rig = new CleanupRig(place);
        rig.orphan(KEY);
        rig.cleanUpAfter(PAST_LEASE);
        if (place == Place.OBJECTS) {
            rig.putObject(rig.objects().get(0) + ".mark-soon", "");
        } else {
            rig.putRow(CleanupRig.with(rig.rows().get(1), Marks.TIME, AttributeValue.fromS("soon")));
        }

        assertKept(rig, SkipReason.UNREADABLE_MARK);
    }

    @Test
    void leavesObjectsThatOutsizeDidNotName() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(KEY);
        String part = rig.objects().get(0);
        rig.cleanUpAfter(PAST_LEASE);
        List<String> foreign = List.of(
                "outsize/" + rig.table + "/notes + é.txt",
                part + "-copy",
                part + ".bak",
                "outsize/" + rig.table + "2/x");
        foreign.forEach(name -> rig.putObject(name, "mine"));

        CleanupReport report = rig.cleanUpAfter(RETENTION);

        assertThat(report.deleted().parts()).isOne();
        assertThat(report.skipped()).isEqualTo(Map.of(SkipReason.FOREIGN_NAME, new Amount(3, 12)));
        assertThat(rig.objects()).containsExactlyInAnyOrderElementsOf(foreign);
    }

    @Test
    void keepsAnObjectWithNoBackLink() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        rig.orphan(KEY);
        rig.putObject(rig.objects().get(0), "mine");

        assertKept(rig, SkipReason.BAD_BACK_LINK);
    }

    @Test
    void leavesAnItemThatOnlyLooksLikeAPartRow() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);
        rig.putRaw(CleanupRig.with(KEY, PartRow.KIND, PartRow.PART));

        assertKept(rig, SkipReason.FOREIGN_NAME);
    }

    @ParameterizedTest
    @EnumSource(names = {"PARTS_TABLE", "OBJECTS"})
    void ignoresAnotherTableThatSharesTheStore(Place place, LocalServers servers) {
        CleanupRig rig = new CleanupRig(place);
        String other = servers.createTable("id", ScalarAttributeType.S, "sort", ScalarAttributeType.S);
        rig.writerOf(other).putItem(put -> put.tableName(other).item(CleanupRig.with(KEY, "body", rig.noise(2_000))));
        rig.orphan(KEY);

        CleanupReport report = rig.cleanUpNow();

        assertThat(report.deleted().parts()).isOne();
        assertThat(report.skipped()).isEmpty();
        assertThat(rig.stored()).isOne();
    }

    private static void assertKept(CleanupRig rig, SkipReason reason) {
        int before = rig.stored();

        CleanupReport report = rig.cleanUpNow();

        assertThat(report.skipped()).containsOnlyKeys(reason);
        assertThat(report.toString()).contains(reason.name());
        assertThat(rig.stored()).isEqualTo(before);
    }
}
