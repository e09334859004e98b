package dev.outsize.it;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;

import dev.outsize.ItemSize;
import dev.outsize.Rule;
import dev.outsize.TableSettings;
import dev.outsize.testkit.LocalServersExtension;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;

@ExtendWith(LocalServersExtension.class)
class OverflowTest {
    private static final int REST_OF_ROW = (int) ItemSize.of(item("v", noise(0)));

    private final Rig rig = new Rig();
    private final DynamoDbClient client = rig.client(TableSettings::packOnOverflow);

    private double update(String expression, AttributeValue value) {
        return client.updateItem(update -> update.tableName(rig.table)
                        .key(Data.key("a", "1"))
                        .updateExpression(expression)
                        .expressionAttributeValues(Map.of(":v", value))
                        .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL))
                .consumedCapacity()
                .capacityUnits();
    }

    @ParameterizedTest
    @CsvSource({"409600,PLAIN", "409601,OBJECT"})
    void onlyARowThatDynamoDbWouldRefuseIsPacked(int size, Rig.Place place) {
        rig.put(client, item("v", noise(size - REST_OF_ROW)));

        assertThat(rig.placeOf("v")).isEqualTo(place);
        assertThat(rig.get(client)).isEqualTo(item("v", noise(size - REST_OF_ROW)));
    }

    @Test
    void aListThatOutgrowsItsRowBecomesCheapToAppendTo() {
        List<AttributeValue> list = new ArrayList<>(List.of(prose(400_000)));
        rig.put(client, item(item("summary", prose(5_000)), "v", fromL(list)));
        List<Double> units = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            list.add(prose(1_000 + i));
            units.add(update("SET v = list_append(v, :v)", fromL(List.of(prose(1_000 + i)))));
        }

        assertThat(units.get(3)).isGreaterThan(399).isLessThan(402);
        assertThat(units.get(7)).isLessThan(5);
        assertThat(rig.get(client)).isEqualTo(item(item("summary", prose(5_000)), "v", fromL(list)));
    }

    @Test
    void anUpdateThatOverflowsMovesTheLargeValuesAndNotOnlyItsOwn() {
        rig.put(client, item("v", noise(408_000)));

        update("SET note = :v", prose(3_000));

        assertThat(List.of(rig.placeOf("v"), rig.placeOf("note"))).containsExactly(Rig.Place.OBJECT, Rig.Place.PLAIN);
    }

    @Test
    void aCounterCanOverflowTheRow() {
        rig.put(client, item("v", noise(409_600 - REST_OF_ROW)));

        update("ADD hits :v", AttributeValue.fromN("1"));

        assertThat(rig.get(client))
                .isEqualTo(item(item("hits", AttributeValue.fromN("1")), "v", noise(409_600 - REST_OF_ROW)));
    }

    @Test
    void anEditLeavesAValueWhereAWriterWithNoBucketPutIt() {
        rig.put(rig.client(Rule.split()), item("v", AttributeValue.fromM(Map.of("a", noise(500_000)))));

        update("SET v.b = :v", prose(10));

        assertThat(rig.placeOf("v")).isEqualTo(Rig.Place.PART_ROWS);
    }

    @Test
    void aRowOfManySmallValuesIsMadeToFit() {
        Map<String, AttributeValue> item = new HashMap<>(Data.key("a", "1"));
        IntStream.range(0, 140).forEach(i -> item.put("v" + i, noise(3_000 + i)));

        rig.put(client, item);

        assertThat(rig.get(client)).isEqualTo(item);
    }

    @Test
    void anotherDefaultOverrulesIt() {
        rig.put(
                rig.builder()
                        .tableDefaults(TableSettings::packOnOverflow)
                        .table(rig.table, TableSettings::largeByDefault)
                        .build()
                        .dynamoDbClient(),
                item("v", prose(350_000)));

        assertThat(rig.placeOf("v")).isEqualTo(Rig.Place.IN_ROW);
    }
}
