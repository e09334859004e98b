package dev.outsize.internal.write;

import static java.util.Objects.requireNonNull;

import dev.outsize.Codec;
import dev.outsize.ItemSize;
import dev.outsize.Place;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Ledger;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.plan.ChangeRecord;
import dev.outsize.internal.table.Cap;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Rules;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.value.ListChange;
import dev.outsize.internal.value.SparseList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What the planner is to know of the row that a write leaves.
 *
 * @param table with a rule for each packed value that is edited
 * @param values the key, and the values that may be packed
 * @param lists the incremental lists that are edited or have a cap. They skip the planner and always get a manifest, whose stamps make an
 *     append safe to retry however short the list is.
 * @param others the row's other attributes, as far as they are known
 *
 */
record NextRow(
        Table table,
        Map<String, AttributeValue> values,
        Map<String, NextList> lists,
        Map<String, AttributeValue> others) {

    private static final AttributeValue LONGEST_NUMBER = AttributeValue.fromN("9".repeat(38));

    record NextList(AttributeValue value, ListChange change) {}

    static NextRow of(WriteExpressions write, @Nullable Evaluation evaluation, Settings settings, boolean tidies) {
        Table table = write.table();
        UpdateExpression update = write.update();
        Map<String, AttributeValue> values = new LinkedHashMap<>(write.values());
        Map<String, NextList> lists = new LinkedHashMap<>();
        write.values().forEach((attribute, value) -> {
            if (value != null
                    && value.hasL()
                    && write.table().rules().capOf(attribute).isSet()
                    && !settings.readOnly()
                    && write.table().mayPack(attribute)) {
                lists.put(attribute, new NextList(requireNonNull(values.remove(attribute)), ListChange.WHOLE));
            }
        });
        if (evaluation == null || update == null || !evaluation.succeeds()) {
            return new NextRow(table, values, lists, Map.of());
        }
        Map<String, AttributeValue> others = new HashMap<>(evaluation.row());
        others.keySet().removeAll(write.values().keySet());
        for (UpdateExpression.Action action : update.actions()) {
            String target = action.target().attribute(write.placeholders());
            boolean arithmetic = action.operand() != null
                    && !write.values().containsKey(target)
                    && !write.edits().containsKey(target);
            others.compute(target, (same, old) -> arithmetic ? LONGEST_NUMBER : null);
        }
        for (Map.Entry<String, Optional<AttributeValue>> result :
                evaluation.results().entrySet()) {
            String attribute = result.getKey();
            List<Long> keys = write.write().isListCallOn(attribute)
                    ? requireNonNull(write.write().intent()).keys()
                    : List.of();
            AttributeValue value = result.getValue().orElse(null);
            if (value != null
                    && value.hasL()
                    && isIncremental(attribute, write.table(), evaluation, settings, !keys.isEmpty())) {
                AttributeValue stored = evaluation.row().get(attribute);
                long size = Envelope.ifSound(stored)
                        .filter(SparseList::isList)
                        .map(list -> ((Manifest) list.body()).size())
                        .orElse(0L);
                long dropped = Math.min(
                        size, ListUse.dropped(requireNonNull(write.edits().get(attribute)), write.placeholders()));
                lists.put(
                        attribute,
                        new NextList(value, new ListChange(Ledger.in(stored).orElse(null), dropped, keys)));
            } else if (!keys.isEmpty()) {
                throw new RequestRefusedException(
                        "Only an incremental list can remember an idempotency key, and this client does not store attribute "
                                + Printable.quote(attribute) + " as one. Give it a rule with incremental = true.");
            } else if (value != null) {
                values.put(attribute, value);
            }
            table = withRuleFor(result.getKey(), evaluation.row().get(attribute), table, settings);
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
        return new NextRow(table, values, lists, others);
    }

    /** Under a class's rule, a list stays plain until the planner has had to move it out, or an append has a key. */
    private static boolean isIncremental(
            String attribute, Table table, Evaluation evaluation, Settings settings, boolean keyed) {
        Packing rule = table.rules().of(attribute);
        return rule != null
                && rule.incremental()
                && !settings.readOnly()
                && table.mayPack(attribute)
                && (keyed
                        || table.rules().byAttribute().containsKey(attribute)
                        || Envelope.ifSound(evaluation.row().get(attribute))
                                .filter(SparseList::isList)
                                .isPresent());
    }

    /** A client that has no rule for a packed value leaves it where its writer put it, and where its readers can reach it. */
    private static Table withRuleFor(
            String attribute, @Nullable AttributeValue stored, Table table, Settings settings) {
        if (stored == null
                || !Envelope.resembles(stored)
                || (table.rules().otherwise() != null && !table.rules().packsOnOverflow())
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
        if (table.rules().packsOnOverflow()) {
            boolean wouldMove = settings.bucket() != null
                    && envelope.parts().stream().anyMatch(part -> part.place().isTable());
            return wouldMove
                    ? table.with(table.rules()
                            .and(Rules.of(
                                    attribute,
                                    new Packing(
                                            Packing.Kind.SPLIT,
                                            codec,
                                            Packing.DEFAULT_THRESHOLD,
                                            envelope.body() instanceof Manifest,
                                            Cap.NONE))))
                    : table;
        }
        Packing rule = envelope.parts().stream()
                .findFirst()
                .map(part -> new Packing(
                        part.place() == Place.OBJECTS ? Packing.Kind.OFFLOADED : Packing.Kind.SPLIT, codec, 0))
                .orElse(new Packing(Packing.Kind.COMPRESSED, codec, 0));
        return table.with(table.rules().and(Rules.of(attribute, rule)));
    }
}
