package dev.outsize.internal.write;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Codec;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.plan.Footprint;
import dev.outsize.internal.plan.Plan;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.DeclaredTable;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Rules;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.table.TableOptions;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.value.WrittenValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** Prepares writes of one item, with no server. Its packed values are compressed in the row. */
final class Writes {
    static final Map<String, AttributeValue> KEY = Map.of("pk", fromS("a"));
    static final AttributeValue LIST = fromL(List.of(fromS("word ".repeat(500))));
    static final String APPEND = "SET v = list_append(v, :more)";

    private static final Rules RULES = Rules.of("v", new Packing(Packing.Kind.COMPRESSED, Codec.GZIP, 0));
    private static final Table TABLE = new DeclaredTable(
            "items",
            "items",
            new TableKeys("pk", ScalarAttributeType.S, null, null),
            RULES,
            new TableOptions(RULES, List.of(), 300 << 10, 256 << 10, null, false, false, Set.of(), Map.of()));
    private static final Map<String, AttributeValue> VALUES =
            Map.of(":more", fromL(List.of(fromS("x"))), ":open", fromS("open"), ":one", fromN("1"));

    private Writes() {}

    static Map<String, AttributeValue> row(AttributeValue v, String state) {
        return Map.of("pk", fromS("a"), "v", v, "st", fromS(state));
    }

    static Envelope packed(AttributeValue value, int nonce) {
        return Runner.shared()
                .run(Frames.compress(Payload.of(value, 1 << 20), Codec.GZIP, Frames.Effort.ALWAYS))
                .withNonce(nonce)
                .orElseThrow()
                .inline();
    }

    /** {@code row} is null if it has not been read. If its {@code v} is packed, that holds {@link #LIST}. */
    static Prepared prepare(String update, String condition, Map<String, AttributeValue> row) {
        Map<String, AttributeValue> used = new HashMap<>(VALUES);
        used.keySet().removeIf(name -> !(update + condition).contains(name));
        WriteExpressions write = WriteExpressions.of(
                TABLE, new Write(Write.Kind.UPDATE, "items", KEY, update, condition, null, used, null), true);
        Evaluation evaluation = row == null ? null : Evaluation.begin(write, row, false);
        List<WrittenValue> values = new ArrayList<>();
        if (evaluation != null && evaluation.succeeds()) {
            evaluation = evaluation.with(write, evaluation.packed().isEmpty() ? Map.of() : Map.of("v", LIST), Map.of());
            evaluation
                    .results()
                    .forEach((attribute, result) -> values.add(new WrittenValue(
                            new PackedValue(TABLE, KEY, attribute, packed(result.orElseThrow(), 7)),
                            List.of(),
                            null,
                            true)));
        }
        Footprint size = Footprint.of(KEY);
        return Rewrite.of(write, Basis.FIRST, evaluation, new Plan(List.of(), size, size), values, Map.of())
                .orElseThrow();
    }
}
