package dev.outsize.it.limits;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import dev.outsize.ItemTooLargeException;
import dev.outsize.Rule;
import dev.outsize.SizeAlarm;
import dev.outsize.TableSettings;
import dev.outsize.UnreadableValueException;
import dev.outsize.it.Rig;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Whatever a write accepts, the same client reads, and it accepts whatever the stock client does. */
class AcceptedWritesTest {
    private static final int MAXIMUM = 100_000;

    private final Rig rig = new Rig();

    @Test
    void numbersThatGrowPastWhatAReadUnpacksAreRefused() {
        DynamoDbClient client =
                splitting(table -> IntStream.range(0, 5).forEach(i -> table.rule("v" + i, Rule.split())));
        Map<String, AttributeValue> item = new HashMap<>(key("a", "1"));
        IntStream.range(0, 5).forEach(i -> item.put("v" + i, fromL(Collections.nCopies(700, fromN("1E+125")))));

        assertThatThrownBy(() -> rig.put(client, item))
                .isInstanceOf(ItemTooLargeException.class)
                .hasMessageContaining("maxItemSize");
        rig.assertNothingWritten();

        item.remove("v4");
        rig.put(client, item);
        assertThat(rig.get(client).get("v3").l()).hasSize(700).containsOnly(fromN("1" + "0".repeat(125)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUpdateThatTakesItsItemPastTheMaximumIsRefused(boolean classLevel) {
        DynamoDbClient client =
                splitting(classLevel ? table -> table.largeByDefault().rowTarget(1_000) : AcceptedWritesTest::splitSix);
        update(client, "SET v0 = :v", noise(45_000));
        assertThat(rig.alarms).isEmpty();
        update(client, "SET v1 = :v", noise(45_001));
        assertThat(rig.alarms).map(SizeAlarm::kind).containsExactly(SizeAlarm.Kind.ITEM);
        List<Map<String, AttributeValue>> before = rig.rows();

        assertThatThrownBy(() -> update(client, "SET v2 = :v", noise(45_002)))
                .isInstanceOf(ItemTooLargeException.class)
                .hasMessageContainingAll("maxItemSize", "v2");
        assertThat(rig.rows()).isEqualTo(before);

        update(client, "SET v1 = :v", noise(50_000));
        update(client, "SET v2 = :v REMOVE v0", noise(45_002));
        assertThat(rig.get(splitting(table -> {}))).containsOnlyKeys("id", "edition", "v1", "v2");
    }

    @Test
    void anItemThatIsFarPastTheMaximumStaysReadableAndCanShrink() {
        Map<String, AttributeValue> item = new HashMap<>(key("a", "1"));
        IntStream.range(0, 6).forEach(i -> item.put("v" + i, noise(90_000 + i)));
        rig.put(rig.client(AcceptedWritesTest::splitSix), item);
        DynamoDbClient client = splitting(AcceptedWritesTest::splitSix);

        assertThat(rig.get(client)).isEqualTo(item);
        assertThat(client.scan(scan -> scan.tableName(rig.table)).items()).containsExactly(item);
        assertThatThrownBy(() -> rig.get(splitting(table -> {})))
                .isInstanceOfSatisfying(
                        UnreadableValueException.class,
                        refusal ->
                                assertThat(refusal.reason()).isEqualTo(UnreadableValueException.Reason.OVER_MAXIMUM));
        update(client, "SET v0 = :v", noise(50_000));
        assertThat(rig.get(client)).containsEntry("v0", noise(50_000));
    }

    private static void splitSix(TableSettings table) {
        IntStream.range(0, 6).forEach(i -> table.rule("v" + i, Rule.split()));
    }

    private void update(DynamoDbClient client, String expression, AttributeValue value) {
        client.updateItem(update -> update.tableName(rig.table)
                .key(key("a", "1"))
                .updateExpression(expression)
                .expressionAttributeValues(Map.of(":v", value)));
    }

    @ParameterizedTest
    @MethodSource
    void halfAnEmojiStaysPlainWhereTheRowHasRoom(Rule rule) {
        String cut = prose(20_000).s() + "\uD83D";
        DynamoDbClient client = rig.client(
                table -> table.rule("v", rule).rule("w", Rule.split()).rowTarget(5_000));

        for (AttributeValue value :
                List.of(fromS(cut), fromL(List.of(fromS(cut))), fromM(Map.of("k", fromS(cut))), fromSs(List.of(cut)))) {
            Map<String, AttributeValue> item = item(item("v", value), "w", noise(9_000));
            rig.put(client, item);

            assertThat(rig.placeOf("w")).isEqualTo(Rig.Place.PART_ROWS);
            Map<String, AttributeValue> read = rig.get(client);
            rig.put(Rig.RAW, item);
            assertThat(read).isEqualTo(rig.get(Rig.RAW));
        }
    }

    static Stream<Rule> halfAnEmojiStaysPlainWhereTheRowHasRoom() {
        return Stream.of(Rule.compressed(), Rule.split(), Rule.offloaded(), Rule.large());
    }

    private DynamoDbClient splitting(Consumer<TableSettings> settings) {
        return rig.withoutStore()
                .maxItemSize(MAXIMUM)
                .table(rig.table, settings)
                .build()
                .dynamoDbClient();
    }
}
