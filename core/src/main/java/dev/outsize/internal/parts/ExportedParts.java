package dev.outsize.internal.parts;

import dev.outsize.Place;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.ReservedRange;
import dev.outsize.internal.store.Download;
import dev.outsize.internal.store.PartSource;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.store.rows.PartsTableRows;
import dev.outsize.internal.store.rows.RowReader;
import dev.outsize.internal.store.rows.RowSlot;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Parts as DynamoDB's exports to S3 hold them. Part rows come from the exports' files, and objects from the bucket. The
 * rows of a parts table come from its export if they are there, and otherwise from the parts table itself.
 */
public final class ExportedParts implements PartSource, Closeable {
    private final Stores stores;
    private final SpilledRows rows;

    /** @param file is created to hold the rows, and removed on closing */
    public ExportedParts(Stores stores, Path file) throws IOException {
        this.stores = stores;
        this.rows = new SpilledRows(file);
    }

    /** Whether one of Outsize's rows is keyed as a parts table's are. */
    public static boolean isOfPartsTable(Map<String, AttributeValue> row) {
        return PartsTableRows.KEYS.isWellFormed(row)
                && !PartsTableRows.KEYS.isReserved(row)
                && row.values().stream().noneMatch(value -> value.s() != null && ReservedRange.STRING.contains(value));
    }

    /** Keeps a part row of the table that has these keys. */
    public void addOwn(TableKeys keys, Map<String, AttributeValue> row) throws IOException {
        rows.add(keys.keyOf(row), row);
    }

    public void addOfPartsTable(Map<String, AttributeValue> row) throws IOException {
        rows.add(PartsTableRows.KEYS.keyOf(row), row);
    }

    /** Remembers a key that has no sort key, so that it can't be a part row's. */
    public void addKey(ItemKey key) throws IOException {
        rows.add(key, Map.of());
    }

    public boolean hasKey(ItemKey key) {
        return rows.find(key).isPresent();
    }

    @Override
    public void requireReachable(StoredPart part) {
        if (part.place() != Place.PARTS_TABLE || !isExported(part)) {
            stores.requireReachable(part);
        }
    }

    @Override
    public Task<Unit> fetchEach(List<StoredPart> parts, boolean consistent, Receiver receiver) {
        return Task.each(
                        IntStream.range(0, parts.size()).boxed().toList(),
                        stores.settings().concurrency(),
                        index -> fetch(parts.get(index), consistent).then(stored -> receiver.accept(index, stored)))
                .discard();
    }

    private Task<byte[]> fetch(StoredPart part, boolean consistent) {
        return isExported(part)
                ? Task.blocking(() -> assemble(part))
                : stores.fetch(List.of(part), consistent).map(fetched -> fetched.get(0));
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }

    private boolean isExported(StoredPart part) {
        return switch (part.place()) {
            case PART_ROWS -> true;
            case PARTS_TABLE ->
                part.value().table().options().partsTable() == null
                        ? rows.find(keyOf(part, 0)).isPresent()
                        : IntStream.range(0, part.pieces())
                                .allMatch(index -> rows.find(keyOf(part, index)).isPresent());
            case OBJECTS -> false;
        };
    }

    private byte[] assemble(StoredPart part) {
        Download download = Download.of(List.of(part)).get(0);
        RowSlot.allOf(download, download.item, part.pointer())
                .forEach(slot -> RowReader.accept(
                        slot,
                        rows.find(keyOf(part, slot.index()))
                                .orElseThrow(() -> part.value()
                                        .unreadable(new FormatException(
                                                Reason.MISSING_PART,
                                                RowReader.describe(slot)
                                                        + " is not in the exports that were read. An incremental export has"
                                                        + " only the part rows that changed in its period, and a filter or a projection"
                                                        + " can leave them out.")))));
        return download.bytes();
    }

    private static ItemKey keyOf(StoredPart part, int index) {
        Pointer pointer = part.pointer();
        if (part.isShared()) {
            return PartsTableRows.KEYS.keyOf(PartRow.partsTableKey(pointer.table(), part.item(), pointer.id(), index));
        }
        TableKeys keys = part.value().table().keys();
        return keys.keyOf(keys.reservedKey(part.item().partition(), PartRow.suffix(pointer.id(), index)));
    }
}
