package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.read.StoredRow;
import static java.util.Objects.requireNonNull;

import dev.outsize.ItemSize;
import dev.outsize.ItemTooLargeException;
import dev.outsize.internal.alarm.Alarms;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.Sizes;
import dev.outsize.internal.format.Utf8;
import dev.outsize.internal.plan.Candidate;
import dev.outsize.internal.plan.Footprint;
import dev.outsize.internal.plan.Plan;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.value.WrittenValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A write that is ready to commit once its parts are stored.
 *
 * @param sent the request that commits it
 * @param resolution null if the row has not been seen
 * @param computed the attributes that the commit sets to values which the client has worked out
 * @param fails whether the client has found that the write fails, so that {@code sent} cannot succeed
 */
record Prepared(
        Table table,
        WriteExpressions expressions,
        Write sent,
        Plan plan,
        List<WrittenValue> values,
        @Nullable Evaluation resolution,
        Assumptions assumptions,
        Set<String> computed,
        boolean fails) {
    /** The write as the caller made it. */
    Write given() {
        return expressions.write();
    }

    static List<WrittenValue> valuesOf(List<Prepared> writes) {
        return writes.stream().flatMap(write -> write.values.stream()).toList();
    }

    @SuppressWarnings("ReferenceEquality") // Comparing the items would take as long as sending them.
    boolean isAsGiven() {
        return sent == given();
    }

    ItemKey key() {
        return table.keys().keyOf(given().attributes());
    }

    /** The parts that must be committed within their lease. */
    List<PartId> leasedParts() {
        return values.isEmpty()
                ? List.of()
                : values.stream().flatMap(value -> value.leased().stream()).toList();
    }

    /** Whether the commit carries something that the client worked out from the row, and must not be applied twice. */
    boolean isPinned() {
        return resolution != null
                && (!computed.isEmpty() || !resolution.packed().isEmpty());
    }

    boolean isFromMemory() {
        return resolution != null && resolution.remembered();
    }

    /** Whether the row holds a stamp or a part that only this write can have put there. */
    boolean showsIn(Map<String, AttributeValue> row) {
        return values.stream()
                .anyMatch(each -> each.showsIn(row.get(each.value().attribute())));
    }

    StoredRow stored(Map<String, AttributeValue> row) {
        return StoredRow.whole(table, given().attributes(), row);
    }

    /** The row with the values that this write has stored or read put back, which saves fetching them. */
    Map<String, AttributeValue> withKnownValues(Map<String, AttributeValue> row) {
        Map<String, AttributeValue> restored = new LinkedHashMap<>(row);
        Map<String, Envelope> envelopes = new HashMap<>();
        values.forEach(
                each -> envelopes.put(each.value().attribute(), each.value().envelope()));
        for (Candidate packed : plan.packed()) {
            AttributeValue envelope =
                    requireNonNull(envelopes.get(packed.attribute())).toValue();
            // A look-alike would be taken for an envelope again.
            if (envelope.equals(row.get(packed.attribute()))
                    && !table.isAmbiguous(packed.attribute(), packed.value())) {
                // Decoding normalises numbers, as DynamoDB would.
                restored.put(packed.attribute(), packed.payload().toValue());
            }
        }
        if (resolution != null) {
            for (String attribute : resolution.readWhole()) {
                AttributeValue read = requireNonNull(resolution.item().item().get(attribute));
                if (Objects.equals(resolution.row().get(attribute), row.get(attribute))
                        && !table.isAmbiguous(attribute, read)) {
                    restored.put(attribute, read);
                }
            }
        }
        return restored;
    }

    /**
     * Remembers the pointers, raises the alarms and records the metrics of a committed write.
     *
     * @param writeUnits the table's own share for this row, or zero if that is not known
     */
    void report(Exchange exchange, double writeUnits) {
        if (given().kind() != Write.Kind.KEY_ONLY) {
            // A put is charged for the larger of the old item and the new, and the new one is known exactly.
            report(exchange, writtenRow(), writtenItem(), given().kind() == Write.Kind.UPDATE ? writeUnits : 0);
        }
    }

    /** The planner only estimates a manifest, and has not seen the incremental lists that an update edits. */
    private Footprint writtenRow() {
        return with(plan.row(), WrittenValue::isStamped, envelope -> ItemSize.of(envelope.toValue()));
    }

    /** An edited list counts whole, however small the edit. So do the values that an update leaves alone, if it read them. */
    private Footprint writtenItem() {
        Footprint written = with(
                plan.item(),
                each -> !plan.item().byAttribute().containsKey(each.value().attribute()) && each.isStamped(),
                Envelope::length);
        UpdateExpression update = expressions.update();
        if (resolution == null || update == null) {
            return written;
        }
        Map<String, Long> sizes =
                new HashMap<>(Footprint.unpacked(resolution.row()).byAttribute());
        update.actions().stream()
                .filter(action -> action.operand() == null && action.target().isTopLevel())
                .forEach(action -> sizes.remove(action.target().attribute(expressions.placeholders())));
        sizes.putAll(written.byAttribute());
        return new Footprint(sizes);
    }

    /** Refuses an update that takes its item past the maximum. One that makes such an item smaller is welcome. */
    Prepared requireWithin(long maximum) {
        if (resolution == null || fails || expressions.update() == null) {
            return this;
        }
        Footprint item = writtenItem();
        if (item.total() > maximum
                && item.total() > Footprint.unpacked(resolution.row()).total()) {
            throw new ItemTooLargeException("The update would take the " + table.describe(given().attributes()) + " to "
                    + Printable.bytes(item.total()) + ", over this client's maximum of " + Printable.bytes(maximum)
                    + ". Nothing was written. Its largest attributes would be " + item.describeLargest()
                    + ". Raise maxItemSize on every client's builder, or store less in one item.");
        }
        return this;
    }

    private Footprint with(Footprint planned, Predicate<WrittenValue> measured, ToLongFunction<Envelope> size) {
        if (values.stream().noneMatch(measured)) {
            return planned;
        }
        Map<String, Long> sizes = new HashMap<>(planned.byAttribute());
        values.stream()
                .filter(measured)
                .map(WrittenValue::value)
                .forEach(each ->
                        sizes.put(each.attribute(), Utf8.length(each.attribute()) + size.applyAsLong(each.envelope())));
        return new Footprint(sizes);
    }

    /** The same, for an update that returned the whole new row. */
    void report(Exchange exchange, Map<String, AttributeValue> row, Map<String, AttributeValue> item) {
        report(exchange, Footprint.of(row), Footprint.of(item), 0);
    }

    private void report(Exchange exchange, Footprint row, Footprint item, double writeUnits) {
        if (!expressions.isBlind()) {
            boolean overTarget = !expressions.edits().isEmpty()
                    && expressions.mayGrow(exchange.settings)
                    && Math.max((double) row.total(), (writeUnits - 1) * Sizes.WRITE_UNIT)
                            > table.options().rowTarget();
            exchange.lessons.readFirst(table, expressions.values(), overTarget || isPinned());
        }
        for (WrittenValue each : values) {
            exchange.kept.committed(each);
        }
        int alarms = Alarms.check(exchange.settings, table, given().attributes(), row, item, writeUnits);
        if (exchange.metrics.isOn()) {
            exchange.metrics.written(writtenItem(), writtenRow(), values, alarms);
        }
    }
}
