package dev.outsize.internal.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.internal.format.Invalid;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class StatementParserTest {
    private static final List<String> SOUND = List.of(
            "SELECT a . b [ 0 ] , c FROM t . i WHERE ( p = 'x' OR p IN [ 'y' , ? ] ) AND NOT s BETWEEN 1 AND 2 AND begins_with ( s , 'x' ) ORDER BY p DESC",
            "UPDATE t SET a = list_append ( a , [ 1 ] ) , b = b - 1 SET c = set_add ( c , << 'x' >> ) REMOVE d WHERE p = ? AND size ( a ) > 1 RETURNING ALL NEW *",
            "INSERT INTO t VALUE { 'p' : ? , 'm' : { 'l' : [ NULL , TRUE , - 1e3 ] } }",
            "EXISTS ( SELECT * FROM t WHERE p = ? AND \"a\"\"b\" IS NOT MISSING )");

    @Test
    void aMangledStatementIsParsedOrRefusedAndItsTextReachesNoExpression() {
        List<String> words = new ArrayList<>(List.of(String.join(" ", SOUND).split(" ")));
        words.addAll(List.of("'", "\"", "/*", "--", "\0", "#0", ":0", "1e999", "9999999999", "\"x) OR (\""));
        Random random = new Random(21);
        int parsed = 0;
        for (int i = 0; i < 30_000; i++) {
            List<String> text =
                    new ArrayList<>(List.of(SOUND.get(i % SOUND.size()).split(" ")));
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.size());
                text.set(
                        at,
                        (random.nextBoolean() ? text.get(at) + " " : "")
                                + (random.nextInt(4) == 0 ? "" : words.get(random.nextInt(words.size()))));
            }
            try {
                Statement statement = StatementParser.parse(String.join(" ", text), List.of(AttributeValue.fromS("v")));
                List<String> queries = new KeyRanges(statement, List.of("p"), List.of("s"))
                        .queries()
                        .orElse(List.of());
                String expressions = queries + " " + Spelling.text(statement.where()) + " " + statement.update();
                assertThat(expressions.replaceAll(
                                "[#:]\\w+|\\[\\d+]|[a-z]+(_[a-z]+)+|size|contains|null|AND|OR|NOT|IN|BETWEEN|SET|ADD|REMOVE|DELETE",
                                ""))
                        .as("%s", text)
                        .matches("[-+ ,.()<=>\\[\\]]*");
                parsed++;
            } catch (Invalid refused) {
                assertThat(refused.problem()).hasSizeLessThan(400);
            }
        }
        assertThat(parsed).isBetween(5_000, 20_000);
    }
}
