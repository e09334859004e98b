package dev.outsize.internal.table;

import dev.outsize.internal.memory.Slot;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** What a client has learnt from its writes. It only saves requests: forgetting any of it changes no answer. */
public final class Lessons {
    private static final int MAX_ITEMS = 10_000;

    private final Set<Slot> readFirst = new LinkedHashSet<>();
    private volatile boolean anyReadFirst;
    private volatile boolean returnsFailedItems;

    /** Whether the item was last found to have a packed value that expressions use, or a row over its target. */
    public boolean readsFirst(Table table, Map<String, AttributeValue> key) {
        if (!anyReadFirst || !table.keys().isWellFormed(key)) {
            return false;
        }
        Slot slot = slot(table, key);
        synchronized (readFirst) {
            return readFirst.contains(slot);
        }
    }

    public void readFirst(Table table, Map<String, AttributeValue> key, boolean wanted) {
        if ((!wanted && !anyReadFirst) || !table.keys().isWellFormed(key)) {
            return;
        }
        Slot slot = slot(table, key);
        synchronized (readFirst) {
            readFirst.remove(slot);
            if (wanted && readFirst.add(slot) && readFirst.size() > MAX_ITEMS) {
                readFirst.remove(readFirst.iterator().next());
            }
            anyReadFirst = !readFirst.isEmpty();
        }
    }

    /**
     * Whether a failed condition's reply tells the state of the item. DynamoDB sends the row, so an empty reply means that
     * there is none. But some local servers and proxies never send it, so that is believed only once a row has come.
     */
    public boolean tellsOfItem(Map<String, AttributeValue> returned) {
        if (!returned.isEmpty()) {
            returnsFailedItems = true;
        }
        return returnsFailedItems;
    }

    private static Slot slot(Table table, Map<String, AttributeValue> key) {
        return Slot.current(table.id(), table.keys().keyOf(key), "");
    }
}
