package dev.outsize.internal.value;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.Table;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * One attribute of one item.
 *
 * @param row holds the item's key
 */
public record ItemAttribute(Table table, Map<String, AttributeValue> row, String name) {
    public static ItemAttribute of(PackedValue value) {
        return new ItemAttribute(value.table(), value.key(), value.attribute());
    }

    public ItemKey key() {
        return table.keys().keyOf(row);
    }

    public PackedValue holding(Envelope envelope) {
        return new PackedValue(table, row, name, envelope);
    }

    Slot slot(Slot.Topic topic) {
        return Slot.of(topic, table.id(), key(), name);
    }
}
