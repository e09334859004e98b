package dev.outsize.internal.write;

import dev.outsize.ItemSize;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Guards;
import dev.outsize.internal.expression.Operand;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.expression.UpdateExpression.Action;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.value.ItemAttribute;
import dev.outsize.internal.value.KeptPointers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A write's condition and update, parsed, and sorted by what they need to know of the row.
 *
 * @param values a put's item, or the key and the values that an update assigns whole
 * @param guarded the attributes that are looked into, and may be packed
 * @param edits the actions that work out a value which could be packed, by the attribute that they change
 * @param mayGrow whether the client may read the row in order to pack what the update makes of it
 */
record WriteExpressions(
        Table table,
        Write write,
        Placeholders placeholders,
        @Nullable ConditionExpression condition,
        @Nullable UpdateExpression update,
        Map<String, AttributeValue> values,
        Set<String> guarded,
        Map<String, List<Action>> edits,
        boolean mayGrow) {

    static WriteExpressions of(Table table, Write write, boolean packs) {
        table.requireOrdinary(write.attributes());
        write.requireValid();
        Placeholders placeholders = write.placeholders();
        Guards guards = new Guards(table, placeholders);
        ConditionExpression condition = write.condition() == null ? null : ConditionExpression.parse(write.condition());
        UpdateExpression update = write.update() == null ? null : UpdateExpression.parse(write.update());
        Set<String> inspected = condition == null ? new LinkedHashSet<>() : condition.inspected(placeholders);
        Map<String, AttributeValue> values = write.attributes();
        Map<String, List<Action>> edits = new LinkedHashMap<>();
        boolean marksRow = values.containsKey(PartRow.KIND);
        if (update != null) {
            values = new LinkedHashMap<>();
            for (Action action : update.actions()) {
                String target = action.target().attribute(placeholders);
                AttributeValue assigned = action.assigned(placeholders);
                marksRow |= target.equals(PartRow.KIND) && action.operand() != null;
                if (assigned != null) {
                    values.put(target, assigned);
                } else if (action.edits(placeholders)) {
                    guards.requireOpen(target);
                    edits.computeIfAbsent(target, first -> new ArrayList<>()).add(action);
                    action.inputs(placeholders).forEach(inspected::add);
                }
            }
            values.putAll(write.attributes());
        }
        if (marksRow) {
            throw new RequestRefusedException("The attribute name " + Printable.quote(PartRow.KIND)
                    + " marks Outsize's own rows, so " + table.describe(values) + " cannot have it. Rename it.");
        }
        return new WriteExpressions(
                table,
                write,
                placeholders,
                condition,
                update,
                values,
                guards.among(inspected),
                edits,
                packs
                        && update != null
                        && !table.rules().isEmpty()
                        && !table.options().strictExpressions());
    }

    Guards guards() {
        return new Guards(table, placeholders);
    }

    /** Whether DynamoDB's answer is right whatever the row holds. */
    boolean isBlind() {
        return guarded.isEmpty() && edits.isEmpty();
    }

    boolean mayAddToRow() {
        return mayGrow && !edits.isEmpty();
    }

    /** The same write, on the table as it is known now. */
    WriteExpressions on(Table known) {
        return new WriteExpressions(known, write, placeholders, condition, update, values, guarded, edits, mayGrow);
    }

    /** Where the client remembers something of the item, unless its key is malformed. */
    Optional<Slot> slot(Slot.Topic topic) {
        return table.keys().isWellFormed(values)
                ? Optional.of(Slot.of(topic, table.id(), table.keys().keyOf(values), ""))
                : Optional.empty();
    }

    /** Whether a guarded commit is so likely to fail, or to store a value wrongly, that the row should be read first. */
    boolean needsRow() {
        Set<String> ruled = table.rules().byAttribute().keySet();
        return write.intent() != null
                || !Collections.disjoint(ruled, guarded)
                || !Collections.disjoint(ruled, edits.keySet())
                || copied().anyMatch(operand -> operand instanceof Operand.Value value
                        && Envelope.resembles(placeholders.value(value.placeholder())))
                || (mayAddToRow()
                        && ItemSize.of(Objects.requireNonNullElse(write.values(), Map.<String, AttributeValue>of()))
                                > table.rowTarget());
    }

    /** The key and the remembered manifests, if those are all that an update's expressions need to know. Otherwise null. */
    @Nullable
    Map<String, AttributeValue> remembered(KeptPointers kept) {
        if (edits.isEmpty() || !table.keys().isWellFormed(values)) {
            return null;
        }
        Set<String> needed = new HashSet<>(edits.keySet());
        edits.values()
                .forEach(actions ->
                        actions.forEach(action -> action.inputs(placeholders).forEach(needed::add)));
        if (condition != null) {
            needed.addAll(condition.inspected(placeholders));
        }
        Map<String, AttributeValue> row = new HashMap<>(write.attributes());
        for (String attribute : needed) {
            Packing rule = table.rules().of(attribute);
            Envelope latest = rule != null && rule.incremental()
                    ? kept.latest(new ItemAttribute(table, values, attribute))
                    : null;
            if (latest == null || !guarded.contains(attribute)) {
                return null;
            }
            row.put(attribute, latest.toValue());
        }
        return row;
    }

    private Stream<Operand> copied() {
        return edits.values().stream().flatMap(List::stream).flatMap(Action::copied);
    }
}
