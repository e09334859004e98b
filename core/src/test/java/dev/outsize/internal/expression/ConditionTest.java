package dev.outsize.internal.expression;

import static dev.outsize.internal.expression.Samples.ITEM;
import static dev.outsize.internal.expression.Samples.PLACEHOLDERS;
import static dev.outsize.internal.expression.Samples.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionTest {
    private final Evaluator item = new Evaluator(ITEM, PLACEHOLDERS);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n = :ten",
                "ss = :ba",
                "#m.l = :l",
                "gone <> :1",
                "gone <> lost",
                "s <> :1",
                "n BETWEEN :7 AND :ten",
                "n IN (:a, :ten)",
                "m.l[0] = :7",
                "contains(s, :bab)",
                "contains(b, :b)",
                "contains(l, :1)",
                "contains(ns, :1)",
                "contains(ss, :a)",
                "attribute_type(l, :L)",
                "attribute_not_exists(l[4])",
                "attribute_not_exists(s.x)",
                "size(l) > size(m)",
                "n = :1 AND n = :7 OR n = :ten",
                "NOT n = :1 and not (n = :7)",
                "(n) = (:ten)",
                "((n) = :ten OR n = :1)",
                "(size(m.l)) = :1"
            })
    void holds(String condition) {
        assertThat(item.holds(checked(condition))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gone = lost",
                "gone < :1",
                "s < :1",
                "s >= :1",
                "l <= m",
                "n BETWEEN :1 AND gone",
                "gone IN (:1)",
                "size(n) = :1",
                "size(gone) < :1",
                "begins_with(b, :a)",
                "begins_with(l, :a)",
                "contains(m, :a)",
                "contains(n, :1)",
                "contains(ss, :ba)",
                "attribute_type(gone, :N)",
                "NOT n = :ten OR n = :1",
                "n = :1 AND (n = :7 OR n = :ten)"
            })
    void fails(String condition) {
        assertThat(item.holds(checked(condition))).isFalse();
    }

    /** As measured on DynamoDB by others. dynalite orders by UTF-16 too, and moto counts code points. */
    @Test
    void aStringsSizeIsInUtf16UnitsButItsOrderIsThatOfUtf8() {
        assertThat(item.holds(checked("size(s) = :7 AND wide < :emoji"))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "n",
                "n =",
                "n = :1 AND",
                "n = :1) OR (n = :7",
                "((n = :1))",
                "n = n",
                "n == :1",
                "name = :1",
                "m.Size = :1",
                "#gone = :1",
                "n = :gone",
                "l < :l",
                "n BETWEEN :7 AND :1",
                "n BETWEEN :1 AND :a",
                "begins_with(s, :1)",
                "attribute_type(n, :a)",
                "attribute_exists(:1)",
                "attribute_exists(n, s)",
                "size(n)",
                "size(:1) = :1",
                "SIZE(s) = :1",
                "list_append(l, :l) = :l",
                "n + :1 = :7",
                "l[-1] = :1",
                "l[99999999999] = :1",
                "ss = :empty",
                "n IN ()"
            })
    void isRefused(String condition) {
        assertInvalid(() -> checked(condition));
    }

    @Test
    void deepOrHugeExpressionsAreRefused() {
        assertInvalid(() -> checked("(".repeat(2_000) + "n = :1" + ")".repeat(2_000)));
        assertInvalid(() -> checked("NOT ".repeat(1_000) + "n = :1"));
        assertInvalid(() -> checked("size(".repeat(600) + "n" + ")".repeat(600) + " = :1"));
        assertInvalid(() -> checked("n = :1 OR ".repeat(1_000_000) + "n = :1"));
        assertInvalid(() -> checked("m" + ".m".repeat(32) + " = :1"));
        assertThat(item.holds(checked("NOT (".repeat(148) + "n = :ten" + ")".repeat(148))))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        attribute_exists(a) AND a <> :1 AND a = :null AND a IN (:1, :7) AND attribute_type(a, :N) | ''
        a = :a                                                                                   | a
        a.x = :1 OR attribute_exists(#m[0])                                                      | a m
        size(a) > :1 AND b = c                                                                   | a b c
        contains(a, :1) AND attribute_type(b, :L)                                                | a b
        """)
    void onlyTermsThatAnEnvelopeCouldChangeInspectTheirAttributes(String condition, String inspected) {
        assertThat(String.join(" ", ConditionExpression.parse(condition).inspected(PLACEHOLDERS)))
                .isEqualTo(inspected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        n = :1 AND contains(s, :a)         | FALSE
        n = :ten OR contains(s, :a)        | TRUE
        n = :ten AND NOT contains(s, :a)   | OPEN
        NOT (n = :ten OR size(s) = :1)     | FALSE
        """)
    void plainAttributesCanSettleTheAnswer(String condition, Evaluator.Truth truth) {
        assertThat(item.judge(checked(condition), Set.of("s"))).isEqualTo(truth);
    }

    private static Condition checked(String text) {
        Condition condition = ConditionExpression.parse(text).root();
        new Validator(PLACEHOLDERS).check(condition);
        return condition;
    }
}
