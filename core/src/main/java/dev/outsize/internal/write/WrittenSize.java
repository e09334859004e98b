package dev.outsize.internal.write;

import dev.outsize.ItemSize;
import dev.outsize.ItemTooLargeException;
import dev.outsize.internal.alarm.Alarms;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.WrittenBytes;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.Sizes;
import dev.outsize.internal.format.Utf8;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.plan.Footprint;
import dev.outsize.internal.value.WrittenValue;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The size of what a write leaves, for the maximum, the alarms and the metrics. */
record WrittenSize(Prepared write) {
    /** It takes this many updates that are not large, each of another attribute, to fill an item. */
    private static final int SMALL_UPDATES_PER_ITEM = 128;

    /** Whether an update stores so much that it must look at the rest of its item, which could pass the maximum. */
    boolean isLargeUpdate(long maximum) {
        Map<String, AttributeValue> given = write.given().values();
        if (write.expressions().update() == null
                || given == null
                || write.values().isEmpty()) {
            return false;
        }
        long kept = write.plan().packed().stream()
                .filter(packed -> packed.reused() != null)
                .mapToLong(packed -> packed.payload().length())
                .sum();
        long large = maximum / SMALL_UPDATES_PER_ITEM + kept;
        return WrittenBytes.of(given, large) > large;
    }

    /** Refuses an update that takes its item past the maximum. One that makes such an item smaller is welcome. */
    Prepared requireWithin(long maximum) {
        Map<String, AttributeValue> row = write.rowBefore();
        if (write.fails() || write.expressions().update() == null) {
            return write;
        }
        Footprint item = item();
        if (item.total() > maximum && item.total() > Footprint.unpacked(row).total()) {
            throw new ItemTooLargeException("The update would take the "
                    + write.table().describe(write.given().attributes()) + " to " + Printable.bytes(item.total())
                    + ", over this client's maximum of " + Printable.bytes(maximum)
                    + ". Nothing was written. Its largest attributes would be " + item.describeLargest()
                    + ". Raise maxItemSize on every client's builder, or store less in one item.");
        }
        return write;
    }

    /**
     * Raises the alarms and records the metrics of a committed write.
     *
     * @param writeUnits the table's own share for this row, or zero if that is not known
     */
    void report(Exchange exchange, double writeUnits) {
        if (write.given().kind() != Write.Kind.KEY_ONLY) {
            // A put is charged for the larger of the old item and the new, and the new one is known exactly.
            report(exchange, row(), item(), write.given().kind() == Write.Kind.UPDATE ? writeUnits : 0);
        }
    }

    /** The same, for an update that returned the whole new row. */
    void report(Exchange exchange, Map<String, AttributeValue> row, Map<String, AttributeValue> item) {
        report(exchange, Footprint.of(row), Footprint.of(item), 0);
    }

    private void report(Exchange exchange, Footprint row, Footprint item, double writeUnits) {
        WriteExpressions expressions = write.expressions();
        if (!expressions.isBlind()) {
            boolean overTarget = expressions.mayAddToRow()
                    && Math.max((double) row.total(), (writeUnits - 1) * Sizes.WRITE_UNIT)
                            > write.table().rowTarget();
            expressions.slot(Slot.Topic.READ_FIRST).ifPresent(slot -> {
                if (overTarget || write.isPinned()) {
                    exchange.memory.remember(
                            slot, true, exchange.settings.clock().instant());
                } else {
                    exchange.memory.forget(slot);
                }
            });
        }
        int alarms =
                Alarms.check(exchange.settings, write.table(), write.given().attributes(), row, item, writeUnits);
        if (exchange.metrics.isOn()) {
            exchange.metrics.written(item(), row(), write.values(), alarms);
        }
    }

    /** The planner only estimates a manifest, and has not seen the incremental lists that an update edits. */
    private Footprint row() {
        return with(write.plan().row(), WrittenValue::isStamped, envelope -> ItemSize.of(envelope.toValue()));
    }

    /** An edited list counts whole, however small the edit. So do the values that an update leaves alone, if it read them. */
    private Footprint item() {
        Map<String, AttributeValue> row = write.rowBefore();
        Footprint planned = write.plan().item();
        Footprint written = with(
                planned,
                each -> !planned.byAttribute().containsKey(each.value().attribute()) && each.isStamped(),
                Envelope::length);
        UpdateExpression update = write.expressions().update();
        if (row.isEmpty() || update == null) {
            return written;
        }
        Map<String, Long> sizes = new HashMap<>(Footprint.unpacked(row).byAttribute());
        update.actions().stream()
                .filter(action -> action.operand() == null && action.target().isTopLevel())
                .forEach(action -> sizes.remove(
                        action.target().attribute(write.expressions().placeholders())));
        sizes.putAll(written.byAttribute());
        return new Footprint(sizes);
    }

    private Footprint with(Footprint planned, Predicate<WrittenValue> measured, ToLongFunction<Envelope> size) {
        if (write.values().isEmpty()) {
            return planned;
        }
        Map<String, Long> sizes = new HashMap<>(planned.byAttribute());
        write.values().stream()
                .filter(measured)
                .map(WrittenValue::value)
                .forEach(each ->
                        sizes.put(each.attribute(), Utf8.length(each.attribute()) + size.applyAsLong(each.envelope())));
        return new Footprint(sizes);
    }
}
