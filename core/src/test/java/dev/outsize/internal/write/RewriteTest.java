package dev.outsize.internal.write;

import static dev.outsize.internal.write.Writes.APPEND;
import static dev.outsize.internal.write.Writes.LIST;
import static dev.outsize.internal.write.Writes.packed;
import static dev.outsize.internal.write.Writes.prepare;
import static dev.outsize.internal.write.Writes.row;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Evaluator;
import dev.outsize.internal.format.PartRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class RewriteTest {
    private static final Map<String, AttributeValue> PACKED =
            row(packed(LIST, 1).toValue(), "open");

    @Test
    void aWriteThatLooksIntoNothingIsSentAsItIs() {
        Prepared prepared = prepare("ADD hits :one", "hits > :one", null);
        assertThat(prepared.sent()).isSameAs(prepared.given());
    }

    @Test
    void whatAnUnreadWriteLooksIntoIsGuarded() {
        Prepared write = prepare(APPEND, "st = :open", null);
        assertThat(write.sent().update()).isEqualTo(APPEND);
        assertThat(write.assumptions().guarded()).containsExactlyInAnyOrder("v", "st");
        assertThat(write.isPinned()).isFalse();
        assertThat(write.asksForRow()).isTrue();
    }

    @Test
    void anEditOfAPackedValueIsPinnedAndACounterBesideItStaysDynamoDbs() {
        Prepared write = prepare(APPEND + " ADD hits :one", null, PACKED);
        assertThat(write.evaluation().results().get("v").orElseThrow().l())
                .containsExactly(LIST.l().get(0), fromS("x"));
        assertThat(write.sent().update()).doesNotContain("list_append").endsWith("ADD hits :one");
        assertThat(write.assumptions().pins()).isEqualTo(Map.of("v", Optional.of(PACKED.get("v"))));
        assertThat(write.sent().values()).doesNotContainKey(":more");
    }

    @Test
    void aWriteThatIsKnownToFailCanSucceedOnNoRow() {
        Prepared write = prepare(APPEND, "size(v) > :one", PACKED);
        assertThat(write.fails()).isTrue();
        assertThat(write.values()).isEmpty();
        for (Map<String, AttributeValue> row :
                List.of(PACKED, Map.<String, AttributeValue>of(), Map.of(PartRow.KIND, fromS("p")))) {
            assertThat(new Evaluator(row, write.sent().placeholders())
                            .holds(ConditionExpression.parse(write.sent().condition())
                                    .root()))
                    .isFalse();
        }
    }
}
