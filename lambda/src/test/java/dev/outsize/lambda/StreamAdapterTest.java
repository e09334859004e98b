package dev.outsize.lambda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBool;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNul;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import com.amazonaws.services.lambda.runtime.events.DynamodbEvent;
import com.amazonaws.services.lambda.runtime.events.KinesisEvent;
import dev.outsize.ConfigurationException;
import dev.outsize.RequestRefusedException;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.ReservedRange;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

@ExtendWith(LocalServersExtension.class)
class StreamAdapterTest {
    private static final Map<String, AttributeValue> KEY = Shop.key("a");

    private final Shop shop = new Shop();
    private final LocalServers servers = shop.servers;
    private final StreamAdapter adapter = StreamAdapter.create(shop.reader().build());

    @ParameterizedTest
    @EnumSource
    void givesWholeOldAndNewItems(Source source) {
        var first = shop.put("a");
        var firstRow = shop.row("a");
        var second = shop.put("a");
        var secondRow = shop.row("a");

        List<ItemChange> changes = source.changes(
                adapter,
                source.record(shop.table, "INSERT", KEY, null, firstRow),
                source.record(shop.table, "MODIFY", KEY, firstRow, secondRow),
                source.record(shop.table, "REMOVE", KEY, secondRow, null));

        assertThat(firstRow).isNotEqualTo(first);
        assertThat(changes).extracting(ItemChange::type).containsExactly(ItemChange.Type.values());
        assertThat(changes).extracting(change -> change.oldItem().orElse(null)).containsExactly(null, first, second);
        assertThat(changes).extracting(change -> change.newItem().orElse(null)).containsExactly(first, second, null);
        ItemChange change = changes.get(0);
        assertThat(change.keys()).isEqualTo(KEY);
        assertThat(change.eventId()).isEqualTo("e1");
        assertThat(change.sequenceNumber()).isEqualTo("100");
        assertThat(change.time()).isEqualTo(Instant.ofEpochSecond(1_700_000_000));
    }

    @ParameterizedTest
    @EnumSource
    void keepsEveryTypeOfValue(Source source) {
        SdkBytes likeBase64 = SdkBytes.fromUtf8String("QUJD");
        List<AttributeValue> values = List.of(
                fromS(""),
                fromS("\"é\n😀"),
                fromN("12345678901234567890123456789012345678"),
                fromB(likeBase64),
                fromB(SdkBytes.fromUtf8String("")),
                fromBool(false),
                fromNul(true),
                fromL(List.of()),
                fromM(Map.of()),
                fromSs(List.of("a", "b")),
                fromNs(List.of("1", "0.10")),
                fromBs(List.of(likeBase64)));
        Map<String, AttributeValue> item = new HashMap<>(KEY);
        values.forEach(value -> item.put("value " + item.size(), value));
        AttributeValue nested = fromL(values);
        for (int depth = 0; depth < 30; depth++) {
            nested = fromM(Map.of("S", nested));
        }
        item.put("nested", nested);

        assertThat(source.changes(adapter, source.record(shop.table, "INSERT", KEY, null, item))
                        .get(0)
                        .newItem())
                .contains(item);
    }

    @ParameterizedTest
    @EnumSource
    void takesEachRecordsTableFromTheEvent(Source source) {
        String other = servers.createTable("id", ScalarAttributeType.B, "sort", ScalarAttributeType.B);
        var otherKey = Map.of(
                "id", fromB(SdkBytes.fromUtf8String("b")), "sort", fromB(SdkBytes.fromByteArray(new byte[] {-1, 0})));
        var item = shop.put("a");
        var otherItem = new HashMap<>(item);
        otherItem.putAll(otherKey);
        shop.writer()
                .build()
                .dynamoDbClient()
                .putItem(put -> put.tableName(other).item(otherItem));
        List<String> records = new ArrayList<>(List.of(source.record(shop.table, "INSERT", KEY, null, shop.row("a"))));
        for (var row : servers.dynamoDb().scan(scan -> scan.tableName(other)).items()) {
            records.add(source.record(other, "INSERT", keys(row), null, row));
        }

        List<ItemChange> changes = source.changes(adapter, records.toArray(String[]::new));

        assertThat(changes).extracting(ItemChange::tableName).containsExactly(shop.table, other);
        assertThat(changes).extracting(change -> change.newItem().orElseThrow()).containsExactly(item, otherItem);
    }

    @ParameterizedTest
    @EnumSource
    void leavesOutPartsMarksAndNotesWithOrWithoutImages(Source source) {
        shop.put("a");
        shop.put("a");
        shop.reader().build().cleanup(shop.table).writersStopped().run();
        shop.reader().build().holds(shop.table).place("audit", "A backup is kept");
        var rows = servers.dynamoDb().scan(scan -> scan.tableName(shop.table)).items();
        List<String> records = new ArrayList<>();
        for (var row : rows) {
            records.add(source.record(shop.table, "INSERT", keys(row), null, row));
            records.add(source.record(shop.table, "REMOVE", keys(row), row, null));
            records.add(source.record(shop.table, "REMOVE", keys(row), null, null));
        }

        assertThat(rows).hasSizeGreaterThanOrEqualTo(5);
        assertThat(source.changes(adapter, records.toArray(String[]::new)))
                .extracting(ItemChange::keys)
                .containsExactly(KEY, KEY, KEY);
    }

    @ParameterizedTest
    @EnumSource
    void keepsAnItemWithAValueThatLooksLikeTheKeyOfANote(Source source) {
        AttributeValue lookalike = ReservedRange.STRING.key("note#hold.audit");
        String unsorted = servers.createTable("id", ScalarAttributeType.S);
        var item = Map.of("id", fromS("a"), "comment", lookalike);
        var keys = Map.of("id", lookalike, "sort", fromS("1"));

        List<ItemChange> changes = source.changes(
                adapter,
                source.record(unsorted, "INSERT", Map.of("id", fromS("a")), null, item),
                source.record(shop.table, "INSERT", keys, null, keys),
                source.record(unsorted, "REMOVE", Map.of("id", lookalike), null, null));

        assertThat(changes).extracting(change -> change.newItem().orElse(null)).containsExactly(item, keys, null);
    }

    @ParameterizedTest
    @EnumSource
    void anImageThatTheStreamLacksIsNotTakenForAMissingItem(Source source) {
        ItemChange change = source.changes(adapter, source.record(shop.table, "MODIFY", KEY, null, KEY))
                .get(0);

        assertThat(change.newItem()).contains(KEY);
        assertThatThrownBy(change::oldItem)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("carries no old images");
    }

    @ParameterizedTest
    @EnumSource
    void anItemWhosePartsAreGoneFailsOnlyWhenItIsAskedFor(Source source) {
        shop.put("a");
        var oldRow = shop.row("a");
        var current = shop.put("a");
        shop.reader()
                .build()
                .cleanup(shop.table)
                .writersStopped()
                .retention(Duration.ZERO)
                .run();

        ItemChange change = source.changes(adapter, source.record(shop.table, "MODIFY", KEY, oldRow, shop.row("a")))
                .get(0);

        assertThat(change.newItem()).contains(current);
        assertThatThrownBy(change::oldItem).isInstanceOf(UnreadableValueException.class);
    }

    @ParameterizedTest
    @EnumSource
    void tellsAnExpiryFromADeletion(Source source) {
        String deleted = source.record(shop.table, "REMOVE", KEY, KEY, null);
        String expired =
                deleted.replace("null", "{\"type\": \"Service\", \"principalId\": \"dynamodb.amazonaws.com\"}");

        assertThat(source.changes(adapter, deleted, expired))
                .extracting(ItemChange::expired)
                .containsExactly(false, true);
    }

    @ParameterizedTest
    @EnumSource(Source.class)
    void aRecordNeedsNoTime(Source source) {
        String record = source.record(shop.table, "INSERT", KEY, null, KEY)
                .replaceFirst("\"ApproximateCreationDateTime\": \\d+,", "");

        assertThat(source.changes(adapter, record).get(0).time()).isNull();
    }

    @Test
    void readsKinesisTimesInMicroseconds() {
        String record = Source.KINESIS
                .record(shop.table, "INSERT", KEY, null, KEY)
                .replace(
                        "1700000000000", "1700000000000123, \"ApproximateCreationDateTimePrecision\": \"MICROSECOND\"");

        assertThat(Source.KINESIS.changes(adapter, record).get(0).time())
                .isEqualTo(Instant.ofEpochSecond(1_700_000_000, 123_000));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DYNAMODB_STREAMS | /stream/      | /index/         | not that of a table's stream
            DYNAMODB_STREAMS | "INSERT"      | "UPSERT"        | eventName is not
            DYNAMODB_STREAMS | "Keys"        | "Other"         | it has no Keys
            DYNAMODB_STREAMS | {"S": "a"}    | {}              | no known type
            DYNAMODB_STREAMS | {"S": "a"}    | null            | no value for an attribute
            KINESIS          | "tableName"   | "table"         | it has no tableName
            KINESIS          | "Keys":       | "Keys"          | is not JSON
            KINESIS          | {"S": "a"}    | {"V": "a"}      | no known type
            KINESIS          | {"S": "a"}    | {"N": 1}        | wrong kind of JSON value
            KINESIS          | {"S": "a"}    | {"B": "/w=="}   | not in Base64 twice
            KINESIS          | 1700000000000 | 1e400           | not a whole number
            """)
    void refusesARecordThatIsNotDynamoDbs(Source source, String good, String bad, String reason) {
        String record = source.record(shop.table, "INSERT", KEY, null, KEY);

        assertThatThrownBy(() -> source.changes(adapter, record, record.replace(good, bad)))
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContainingAll("Record 2 of the event's 2", reason);
    }

    @Test
    void refusesKinesisDataOfAnyOtherShape() {
        for (String data : List.of(
                "", "7", "null", "[]", "{", "{}", "plain text", "[".repeat(500_000), "{\"a\":".repeat(100_000))) {
            assertThatThrownBy(() -> Source.KINESIS.changes(adapter, data)).isInstanceOf(RequestRefusedException.class);
        }
    }

    @Test
    void refusesAnEventOfAnotherKind() {
        assertThatThrownBy(() -> adapter.changes(new DynamodbEvent())).hasMessageContaining("has no Records");
        assertThatThrownBy(() -> adapter.changes(new KinesisEvent())).hasMessageContaining("has no Records");
    }

    private static Map<String, AttributeValue> keys(Map<String, AttributeValue> row) {
        return Map.of("id", row.get("id"), "sort", row.get("sort"));
    }
}
