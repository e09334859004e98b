package dev.outsize.internal.store.rows;

import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.store.Download;
import dev.outsize.internal.task.Backoff;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Batches;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;

/** Fetches the rows of many parts from one table, in shared batches. */
public record RowReader(RowParts store) {
    /** Consistent reads of a missing row. The waits between them give a global table's replication a moment. */
    private static final int CONSISTENT_ATTEMPTS = 4;

    List<Download.Request> requests(List<Download> downloads, boolean consistent) {
        List<RowSlot<Download>> rows = downloads.stream()
                .flatMap(each -> RowSlot.allOf(each, each.item, each.part.pointer()))
                .toList();
        return RowSlot.batches(rows, Batches.MAX_READS).stream()
                .map(batch -> new Download.Request(
                        Task.defer(() -> readRows(batch, consistent ? 1 : 0)),
                        batch.stream().map(RowSlot::owner).toList()))
                .toList();
    }

    /** Attempt 0 is eventually consistent, at half the price. */
    private Task<Unit> readRows(List<RowSlot<Download>> slots, int attempt) {

        // Two attributes may hold one pointer, and DynamoDB refuses a batch that repeats a key.
        Map<ItemKey, List<RowSlot<Download>>> awaited = new LinkedHashMap<>();
        slots.forEach(slot -> awaited.computeIfAbsent(store.keys.keyOf(store.keyOf(slot)), key -> new ArrayList<>())
                .add(slot));
        KeysAndAttributes wanted = KeysAndAttributes.builder()
                .keys(awaited.values().stream()
                        .map(same -> store.keyOf(same.get(0)))
                        .toList())
                .consistentRead(attempt > 0)
                .build();
        Consumer<Map<String, AttributeValue>> onRow =
                row -> Objects.requireNonNullElse(awaited.remove(store.keys.keyOf(row)), List.<RowSlot<Download>>of())
                        .forEach(slot -> accept(slot, row));
        return store.read(wanted, onRow).then(answered -> {
            List<RowSlot<Download>> missing =
                    awaited.values().stream().flatMap(List::stream).toList();
            if (missing.isEmpty()) {
                return Task.unit();
            } else if (attempt == CONSISTENT_ATTEMPTS) {
                throw missing.get(0).owner().part.value().missing(describe(missing.get(0)));
            }
            return (attempt == 0 ? Task.unit() : Backoff.after(attempt)).then(waited -> readRows(missing, attempt + 1));
        });
    }

    public static void accept(RowSlot<Download> slot, Map<String, AttributeValue> row) {
        AttributeValue data = row.get(PartRow.DATA);
        byte[] bytes = data == null || data.b() == null ? new byte[0] : data.b().asByteArrayUnsafe();
        slot.owner().part.value().requireLength(describe(slot), slot.length(), bytes.length);
        slot.owner().requireOwn(describe(slot), row);
        System.arraycopy(bytes, 0, slot.owner().bytes(), slot.offset(), bytes.length);
    }

    public static String describe(RowSlot<Download> slot) {
        return "Part row " + (slot.index() + 1) + " of " + slot.pointer().rows() + " (id "
                + slot.pointer().id().hex() + ")";
    }
}
