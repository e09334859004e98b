package dev.outsize.internal.expression;

import static dev.outsize.internal.expression.Samples.ITEM;
import static dev.outsize.internal.expression.Samples.PLACEHOLDERS;
import static dev.outsize.internal.expression.Samples.assertInvalid;
import static dev.outsize.internal.expression.Samples.list;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import dev.outsize.internal.table.TableKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

class UpdateTest {
    private static final TableKeys KEYS = new TableKeys("pk", ScalarAttributeType.S, null, null);

    /** dynalite removes one element after the other, so that later indexes shift. */
    @Test
    void everyIndexNamesAnElementOfTheOldList() {
        assertThat(after("REMOVE l[0], l[2], l[9]")).containsEntry("l", list(1, 3));
        assertThat(after("REMOVE l[0] SET l[1] = :7")).containsEntry("l", list(7, 2, 3));
    }

    @Test
    void elementsPastTheEndAreAppendedInTheOrderOfTheirIndexes() {
        assertThat(after("SET l[90] = :7, l[10] = :1")).containsEntry("l", list(0, 1, 2, 3, 1, 7));
    }

    @Test
    void everyOperandReadsTheOldItem() {
        assertThat(after("SET l = #m.l, #m.l = l, x = if_not_exists(y, n), y = :1"))
                .containsEntry("l", list(7))
                .containsEntry("x", fromN("10"))
                .containsEntry("m", fromM(Map.of("n", fromN("1.5"), "l", list(0, 1, 2, 3))));
    }

    @Test
    void listsAreJoinedAtEitherEnd() {
        assertThat(after("SET l = list_append(:l, l), m = list_append(l, if_not_exists(gone, :l))"))
                .containsEntry("l", list(7, 0, 1, 2, 3))
                .containsEntry("m", list(0, 1, 2, 3, 7));
    }

    @Test
    void arithmeticIsExact() {
        assertThat(after("SET x = m.n - :tenth, y = (big + :1) ADD m.z :7, n :tenth"))
                .containsEntry("x", fromN("1.4"))
                .containsEntry("y", fromN("1" + "0".repeat(38)))
                .containsEntry("n", fromN("10.1"));
    }

    @Test
    void setsGoByValueAndVanishWhenEmpty() {
        assertThat(after("ADD ns :ns, fresh :ba DELETE ss :ba, gone :ns"))
                .containsEntry("ns", fromNs(List.of("1", "2", "3")))
                .containsEntry("fresh", fromSs(List.of("b", "a")))
                .doesNotContainKeys("ss", "gone");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "SET",
                "SET n",
                "SET n = :1 SET s = :a",
                "SET n = :1,",
                "SET n = :1 + :1 + :1",
                "SET n = size(l)",
                "ADD n n",
                "ADD l :l",
                "DELETE n :1",
                "SET pk = :a",
                "SET m = :1, m.n = :1",
                "SET m.n = :1 REMOVE m[0]",
                "SET n = :1 REMOVE n",
                "SET x = gone",
                "SET gone.x = :1",
                "REMOVE gone.x",
                "SET l.x = :1",
                "SET l[9].x = :1",
                "SET x = s + :1",
                "SET x = list_append(s, :l)",
                "SET x = list_append(l, :1)",
                "ADD ss :ns",
                "DELETE ns :ba",
                "ADD s :1",
                "SET x = big - :tenth",
                "SET x = if_not_exists(:1, :1)",
                "SET m.name = :1"
            })
    void isRefused(String update) {
        assertInvalid(() -> after(update));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        SET a = :a                        | false
        SET a = if_not_exists(a, :a)      | false
        SET a = if_not_exists(a, :1) + :1 | false
        ADD a :1                          | false
        REMOVE a                          | false
        SET a = b                         | true
        SET a = if_not_exists(b, :a)      | true
        SET a = b.c + :1                  | true
        ADD a :ns                         | true
        REMOVE a[0]                       | true
        """)
    void wholeValuesAndCountersAreLeftToDynamoDb(String update, boolean edits) {
        assertThat(UpdateExpression.parse(update).actions().get(0).edits(PLACEHOLDERS))
                .isEqualTo(edits);
    }

    private static Map<String, AttributeValue> after(String text) {
        UpdateExpression update = UpdateExpression.parse(text);
        new Validator(PLACEHOLDERS).check(update, KEYS);
        Map<String, AttributeValue> item = new HashMap<>(ITEM);
        update.actions().stream()
                .collect(Collectors.groupingBy(action -> action.target().attribute(PLACEHOLDERS)))
                .forEach((attribute, actions) -> item.compute(
                        attribute, (same, old) -> Updater.apply(actions, new Evaluator(ITEM, PLACEHOLDERS))));
        return item;
    }
}
