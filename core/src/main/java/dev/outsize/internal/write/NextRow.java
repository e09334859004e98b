package dev.outsize.internal.write;

import dev.outsize.Codec;
import dev.outsize.ItemSize;
import dev.outsize.Place;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.plan.ChangeRecord;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Rules;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.value.SparseList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What the planner is to know of the row that a write leaves.
 *
 * @param table with a rule for each packed value that is edited
 * @param values the key, and the values that may be packed
 * @param lists the edited lists that are incremental. They skip the planner and always get a manifest, whose stamps make an
 *     append safe to retry however short the list is.
 * @param others the row's other attributes, as far as they are known
 * @param key the update's own, if there are lists
 */
record NextRow(
        Table table,
        Map<String, AttributeValue> values,
        Map<String, AttributeValue> lists,
        Map<String, AttributeValue> others,
        Map<String, AttributeValue> key) {
    static NextRow of(WriteExpressions write, @Nullable Evaluation evaluation, Settings settings, boolean tidies) {
        Table table = write.table();
        UpdateExpression update = write.update();
        if (evaluation == null || update == null || !evaluation.succeeds()) {
            return new NextRow(table, write.values(), Map.of(), Map.of(), Map.of());
        }
        Map<String, AttributeValue> values = new LinkedHashMap<>(write.values());
        Map<String, AttributeValue> lists = new LinkedHashMap<>();
        Map<String, AttributeValue> others = new HashMap<>(evaluation.row());
        others.keySet().removeAll(values.keySet());
        update.actions().forEach(action -> others.remove(action.target().attribute(write.placeholders())));
        for (Map.Entry<String, Optional<AttributeValue>> result :
                evaluation.results().entrySet()) {
            result.getValue()
                    .ifPresent(value -> (value.hasL()
                                            && isIncremental(result.getKey(), write.table(), evaluation, settings)
                                    ? lists
                                    : values)
                            .put(result.getKey(), value));
            table = withRuleFor(result.getKey(), evaluation.row().get(result.getKey()), table);
        }
        Map<String, AttributeValue> row = new HashMap<>(others);
        row.putAll(values);
        long size = ItemSize.of(row);
        if (tidies && write.mayGrow() && (size > table.rowTarget() || ChangeRecord.isTooLarge(table, row, size))) {
            // The row needs room, which the values that this update leaves alone may have to give.
            others.forEach((attribute, stored) -> {
                if (!write.table().isAmbiguous(attribute, stored)
                        && !write.table().rules().isBlob(attribute)) {
                    values.put(attribute, stored);
                }
            });
            others.keySet().removeAll(values.keySet());
        }
        return new NextRow(table, values, lists, others, write.write().attributes());
    }

    /** Under a class's rule, a list stays plain until the planner has had to move it out. */
    private static boolean isIncremental(String attribute, Table table, Evaluation evaluation, Settings settings) {
        Packing rule = table.rules().of(attribute);
        return rule != null
                && rule.incremental()
                && !settings.readOnly()
                && table.mayPack(attribute)
                && (table.rules().byAttribute().containsKey(attribute)
                        || Envelope.ifSound(evaluation.row().get(attribute))
                                .filter(SparseList::isList)
                                .isPresent());
    }

    /** A client that has no rule for a packed value leaves it where its writer put it, and where its readers can reach it. */
    private static Table withRuleFor(String attribute, @Nullable AttributeValue stored, Table table) {
        if (stored == null
                || !Envelope.resembles(stored)
                || table.rules().otherwise() != null
                || table.rules().byAttribute().containsKey(attribute)) {
            return table;
        }
        Envelope envelope;
        try {
            envelope = Envelope.salvage(stored);
        } catch (FormatException overwritten) {
            return table;
        }
        Codec codec = envelope.codec() == Codec.NONE ? Codec.DEFAULT : envelope.codec();
        Packing rule = envelope.parts().stream()
                .findFirst()
                .map(part -> new Packing(
                        part.place() == Place.OBJECTS ? Packing.Kind.OFFLOADED : Packing.Kind.SPLIT, codec, 0))
                .orElse(new Packing(Packing.Kind.COMPRESSED, codec, 0));
        return table.with(table.rules().and(Rules.of(attribute, rule)));
    }
}
