package dev.outsize.it.incremental;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;

import dev.outsize.Codec;
import dev.outsize.ItemTooLargeException;
import dev.outsize.Rule;
import dev.outsize.UnreadableValueException;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Manifest.Segment;
import dev.outsize.internal.format.ValueType;
import dev.outsize.it.Rig;
import dev.outsize.testkit.RequestRecorder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/** What an incremental list does when its segments are damaged, and when it reaches the client's maximum. */
class DamagedSegmentTest {
    private static final Rule ROWS = Rule.split(0).incremental();

    private final Rig rig = new Rig();
    private final List<AttributeValue> list = new ArrayList<>();

    enum Damage {
        MISSING,
        ALTERED,
        SWAPPED,
        REPEATED
    }

    @ParameterizedTest
    @CsvSource({
        "MISSING, false",
        "ALTERED, false",
        "SWAPPED, false",
        "REPEATED, false",
        "MISSING, true",
        "ALTERED, true",
        "SWAPPED, true",
        "REPEATED, true"
    })
    void damageFailsAReadASliceAndAMergeUntilAPutRepairsIt(Damage damage, boolean inObjects) {
        DynamoDbClient client = rig.client(inObjects ? Rule.offloaded(0).incremental() : ROWS);
        appendElements(client, 3);
        switch (damage) {
            case MISSING -> delete(1, inObjects);
            case ALTERED -> {
                byte[] bytes = read(1, inObjects);
                bytes[20] ^= 1;
                overwrite(1, inObjects, bytes);
            }
            case SWAPPED -> {
                byte[] second = read(1, inObjects);
                overwrite(1, inObjects, read(2, inObjects));
                overwrite(2, inObjects, second);
            }
            case REPEATED -> overwrite(1, inObjects, read(0, inObjects));
        }
        Reason reason = damage == Damage.MISSING ? Reason.MISSING_PART : Reason.ALTERED_PART;

        DynamoDbClient reader = rig.client(table -> {});
        assertUnreadable(() -> rig.get(reader), reason);
        assertUnreadable(() -> project(reader, "v[1]"), reason);
        assertThat(project(reader, "v[0]")).isEqualTo(list.subList(0, 1));

        assertUnreadable(() -> appendElements(client, 20), reason);
        AttributeValue before = stored();
        assertThat(manifest().size()).isEqualTo(list.size());
        assertUnreadable(() -> appendElements(client, 1), reason);
        assertThat(stored()).isEqualTo(before);

        rig.put(client, item("v", fromL(list)));
        assertThat(rig.get(reader).get("v").l()).isEqualTo(list);
    }

    @Test
    void aManifestThatCannotBeRightIsRefusedBeforeAnySegmentIsFetched() {
        DynamoDbClient client = rig.client(ROWS);
        appendElements(client, 1);
        Manifest sound = manifest();
        Segment only = sound.segments().get(0);
        Map<List<Segment>, Reason> claims = Map.of(
                List.of(only, only), Reason.CORRUPT_ENVELOPE,
                List.of(new Segment(only.part(), only.length(), Integer.MAX_VALUE, 0, 0)), Reason.CORRUPT_ENVELOPE,
                List.of(new Segment(only.part(), Integer.MAX_VALUE, Integer.MAX_VALUE, 0, 0)), Reason.OVER_MAXIMUM);

        claims.forEach((segments, reason) -> {
            AttributeValue claim = new Manifest(sound.stamps(), 0, sound.head(), segments, sound.tail(), null)
                    .envelope(Codec.GZIP, ValueType.L)
                    .toValue();
            rig.put(Rig.RAW, item("v", claim));
            RequestRecorder sent = rig.record();

            assertUnreadable(() -> rig.get(client), reason);
            assertUnreadable(() -> project(client, "v[2000000000]"), reason);
            assertThat(sent.operations()).containsExactly("GetItem", "GetItem");
            assertUnreadable(() -> appendElements(client, 1), reason);
            assertThat(stored()).isEqualTo(claim);
        });
    }

    @Test
    void appendsStopAtTheMaximumAndTheSameClientReadsAllThatItAccepted() {
        int maximum = 1 << 20;
        DynamoDbClient client = rig.builder()
                .maxItemSize(maximum)
                .table(rig.table, table -> table.rule("v", Rule.split().incremental()))
                .build()
                .dynamoDbClient();
        assertThatThrownBy(() -> append(client, zeros(maximum))).isInstanceOf(ItemTooLargeException.class);
        rig.assertNothingWritten();

        // Each of these takes four bytes more for its type and length, and a null takes one. Keys and names take 12.
        append(client, zeros(maximum / 2 - 4 - 12));
        append(client, zeros(maximum / 2 - 5));
        append(client, AttributeValue.fromNul(true));
        List<Map<String, AttributeValue>> full = rig.rows();

        for (AttributeValue more : List.of(AttributeValue.fromNul(true), zeros(maximum))) {
            assertThatThrownBy(() -> append(client, more))
                    .isInstanceOf(ItemTooLargeException.class)
                    .hasMessageContaining("maxItemSize");
        }
        assertThat(rig.rows()).isEqualTo(full);
        assertThat(rig.get(client).get("v").l()).isEqualTo(list);
        assertThat(client.scan(scan -> scan.tableName(rig.table)).items()).containsExactly(item("v", fromL(list)));
    }

    @Test
    void droppingTheOldestElementMakesRoomInAFullList() {
        int maximum = 1 << 20;
        DynamoDbClient client = rig.builder()
                .maxItemSize(maximum)
                .table(rig.table, table -> table.rule("v", Rule.offloaded().incremental()))
                .build()
                .dynamoDbClient();
        list.addAll(Collections.nCopies(4, zeros(maximum / 4 - 100)));
        rig.put(client, item("v", fromL(list)));
        client.updateItem(
                update -> update.tableName(rig.table).key(key("a", "1")).updateExpression("REMOVE v[0]"));
        list.remove(0);
        assertThat(manifest().segments().get(0).dropped()).isOne();

        AttributeValue before = stored();
        assertThatThrownBy(() -> append(client, zeros(maximum / 2))).isInstanceOf(ItemTooLargeException.class);
        assertThat(stored()).isEqualTo(before);

        append(client, zeros(maximum / 4));
        assertThat(rig.get(client).get("v").l()).isEqualTo(list);
    }

    @ParameterizedTest
    @EnumSource(names = {"ALL_OLD", "ALL_NEW", "UPDATED_OLD", "UPDATED_NEW"})
    void anAppendReturnsTheElementsThatItDidNotFetch(ReturnValue wanted) {
        DynamoDbClient client = rig.client(ROWS);
        appendElements(client, 3);
        List<AttributeValue> expected = new ArrayList<>(list);
        if (wanted.name().endsWith("NEW")) {
            expected.add(zeros(1));
        }

        Map<String, AttributeValue> returned = client.updateItem(update -> update.tableName(rig.table)
                        .key(key("a", "1"))
                        .updateExpression("SET v = list_append(v, :x)")
                        .expressionAttributeValues(Map.of(":x", fromL(List.of(zeros(1)))))
                        .returnValues(wanted))
                .attributes();

        assertThat(returned.get("v").l()).isEqualTo(expected);
    }

    @Test
    void aFilterSeesTheElementsThatTheProjectionLeavesOut() {
        DynamoDbClient client = rig.client(ROWS);
        appendElements(client, 3);

        assertThat(client.scan(scan -> scan.tableName(rig.table)
                                .projectionExpression("v[1]")
                                .filterExpression("contains(v, :last) AND size(v) = :three")
                                .expressionAttributeValues(
                                        Map.of(":last", list.get(2), ":three", AttributeValue.fromN("3"))))
                        .items())
                .containsExactly(Map.of("v", fromL(list.subList(1, 2))));
    }

    @Test
    void withoutAnIncrementalRuleAListIsWrittenInFormatOne() {
        for (Rule rule : List.of(Rule.split(0), Rule.offloaded(0))) {
            DynamoDbClient client = rig.client(rule);
            list.add(noise(2_000));
            rig.put(client, item("v", fromL(list)));
            assertThat(stored().b().asByteArray()[9]).isOne();
            appendElements(client, 1);
            assertThat(stored().b().asByteArray()[9]).isOne();
        }
    }

    /** The elements differ but are equally long, so only a hash can tell their segments apart. */
    private void appendElements(DynamoDbClient client, int count) {
        for (int i = 0; i < count; i++) {
            byte[] bytes = new byte[100];
            new Random(list.size()).nextBytes(bytes);
            append(client, fromB(SdkBytes.fromByteArray(bytes)));
        }
    }

    private void append(DynamoDbClient client, AttributeValue element) {
        client.updateItem(update -> update.tableName(rig.table)
                .key(key("a", "1"))
                .updateExpression("SET v = list_append(if_not_exists(v, :none), :x)")
                .expressionAttributeValues(Map.of(":none", fromL(List.of()), ":x", fromL(List.of(element)))));
        list.add(element);
    }

    private List<AttributeValue> project(DynamoDbClient client, String path) {
        return client.getItem(get -> get.tableName(rig.table).key(key("a", "1")).projectionExpression(path))
                .item()
                .get("v")
                .l();
    }

    private static AttributeValue zeros(int length) {
        return fromB(SdkBytes.fromByteArray(new byte[length]));
    }

    private static void assertUnreadable(ThrowingCallable call, Reason reason) {
        assertThatThrownBy(call).isInstanceOfSatisfying(UnreadableValueException.class, error -> {
            assertThat(error.reason()).isEqualTo(reason);
            assertThat(error.key()).isEqualTo(key("a", "1"));
        });
    }

    private AttributeValue stored() {
        return rig.get(Rig.RAW).get("v");
    }

    private Manifest manifest() {
        return (Manifest) Envelope.parse(stored()).body();
    }

    private String objectOf(int segment) {
        String id = manifest().parts().get(segment).id().hex();
        return rig.objects().stream()
                .filter(name -> name.endsWith(id))
                .findAny()
                .orElseThrow();
    }

    private Map<String, AttributeValue> rowOf(int segment) {
        String id = manifest().parts().get(segment).id().hex();
        return rig.partRows().stream()
                .filter(row -> row.get("edition").s().contains(id))
                .findAny()
                .orElseThrow();
    }

    private byte[] read(int segment, boolean inObjects) {
        return inObjects
                ? Rig.SERVERS
                        .s3()
                        .getObjectAsBytes(get -> get.bucket(rig.bucket).key(objectOf(segment)))
                        .asByteArray()
                : rowOf(segment).get("outsize:data").b().asByteArray();
    }

    private void overwrite(int segment, boolean inObjects, byte[] bytes) {
        if (inObjects) {
            Rig.SERVERS
                    .s3()
                    .putObject(put -> put.bucket(rig.bucket).key(objectOf(segment)), RequestBody.fromBytes(bytes));
        } else {
            rig.put(Rig.RAW, item(rowOf(segment), "outsize:data", fromB(SdkBytes.fromByteArray(bytes))));
        }
    }

    private void delete(int segment, boolean inObjects) {
        if (inObjects) {
            Rig.SERVERS.s3().deleteObject(delete -> delete.bucket(rig.bucket).key(objectOf(segment)));
        } else {
            Rig.RAW.deleteItem(delete -> delete.tableName(rig.table)
                    .key(key("a", rowOf(segment).get("edition").s())));
        }
    }
}
