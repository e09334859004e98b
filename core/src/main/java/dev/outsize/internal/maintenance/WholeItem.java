package dev.outsize.internal.maintenance;

import static java.util.Objects.requireNonNull;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.PartSource;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.value.ValueReader;
import dev.outsize.maintenance.ItemJob;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A row as an export gives it: with its values unpacked, and with each blob's location in place of its bytes. */
public record WholeItem(Map<String, AttributeValue> attributes, List<ItemJob.Problem> problems) {

    /** An item that has problems has no attributes, so that half of one can never be written. */
    static Task<WholeItem> read(Table table, Map<String, AttributeValue> row, PartSource parts, Stores stores) {
        Map<String, AttributeValue> item = new LinkedHashMap<>(row);
        List<ItemJob.Problem> problems = new ArrayList<>();
        List<String> packed = row.keySet().stream()
                .filter(name -> table.isPacked(name, row.get(name)))
                .sorted()
                .toList();
        return Task.each(
                        packed,
                        1,
                        name -> Task.defer(() -> value(
                                        PackedValue.parse(
                                                table,
                                                row,
                                                name,
                                                requireNonNull(row.get(name)),
                                                Pointer.MAX_BLOB_BYTES),
                                        parts,
                                        stores))
                                .map(value -> {
                                    item.put(name, value);
                                    return Unit.UNIT;
                                })
                                .recover(UnreadableValueException.class, damage -> {
                                    problems.add(new ItemJob.Problem(
                                            damage.key(),
                                            Optional.of(name),
                                            damage.reason().name(),
                                            String.valueOf(damage.getMessage())));
                                    return Task.unit();
                                }))
                .map(done -> new WholeItem(problems.isEmpty() ? item : Map.of(), problems));
    }

    private static Task<AttributeValue> value(PackedValue value, PartSource parts, Stores stores) {
        if (value.envelope().isBlob()) {
            // The location is worked out from the key and the settings, so only the object can show that it is right.
            return stores.requireParts(value)
                    .map(present -> location(value.parts().get(0), stores));
        }
        try {
            value.envelope().requireAtMost(stores.settings().maxItemSize());
        } catch (FormatException tooLarge) {
            throw value.unreadable(tooLarge);
        }
        return ValueReader.uncached(parts, value, false);
    }

    private static AttributeValue location(StoredPart blob, Stores stores) {
        Pointer pointer = blob.pointer();
        return fromM(Map.of(
                "location", fromS(stores.locate(blob)),
                "contentType", fromS(pointer.contentType()),
                "size", fromN(Long.toString(pointer.storedLength())),
                "sha256", fromS(pointer.hash().hex())));
    }
}
