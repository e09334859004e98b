package dev.outsize.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.outsize.UnreadableValueException;
import dev.outsize.internal.blob.StoredContent;
import dev.outsize.internal.exchange.WrittenBytes;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.PartSource;
import dev.outsize.internal.table.Cap;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.BlobBucket;
import dev.outsize.internal.value.ValueReader;
import dev.outsize.maintenance.ItemJob;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * An item on its way from a source to a sink, with its values unpacked.
 *
 * @param attributes has a description of each blob in the blob's place, as an export shows it
 * @param storage rules that would store the packed values as they were
 * @param origin names its line, or is empty
 * @param problems if there are any, there are no attributes, so that half an item can never be written
 */
public record WholeItem(
        Map<String, AttributeValue> attributes,
        Map<String, BlobContent> blobs,
        Map<String, Packing> storage,
        String origin,
        List<ItemJob.Problem> problems) {
    /** The most bytes that the items of one step take together, unless it is a single item. */
    public static final long STEP_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 24);

    public static WholeItem bad(String cause, String message) {
        return new WholeItem(
                Map.of(),
                Map.of(),
                Map.of(),
                "",
                List.of(new ItemJob.Problem(Map.of(), Optional.empty(), cause, message)));
    }

    /** About how many bytes the row takes once its values are read. */
    public static long unpackedSize(Map<String, AttributeValue> row) {
        return WrittenBytes.of(row, Long.MAX_VALUE)
                + row.values().stream()
                        .flatMap(value -> Envelope.ifSound(value).stream())
                        .filter(envelope -> !envelope.isBlob())
                        .mapToLong(envelope -> Math.min(envelope.length(), Integer.MAX_VALUE))
                        .sum();
    }

    static Task<WholeItem> read(Table table, Map<String, AttributeValue> row, PartSource parts, Stores stores) {
        List<String> packed = row.keySet().stream()
                .filter(name -> table.isPacked(name, row.get(name)))
                .sorted()
                .toList();
        WholeItem item =
                new WholeItem(new LinkedHashMap<>(row), new TreeMap<>(), new TreeMap<>(), "", new ArrayList<>());
        return Task.each(
                        packed,
                        1,
                        name -> Task.defer(() -> item.unpack(
                                        PackedValue.parse(
                                                table,
                                                row,
                                                name,
                                                requireNonNull(row.get(name)),
                                                Pointer.MAX_BLOB_BYTES),
                                        parts,
                                        stores))
                                .map(value -> {
                                    item.attributes.put(name, value);
                                    return Unit.UNIT;
                                })
                                .recover(UnreadableValueException.class, damage -> {
                                    item.problems.add(problemOf(damage));
                                    return Task.unit();
                                }))
                .map(done -> item.problems.isEmpty()
                        ? item
                        : new WholeItem(Map.of(), Map.of(), Map.of(), "", item.problems));
    }

    public static ItemJob.Problem problemOf(UnreadableValueException damage) {
        return new ItemJob.Problem(
                damage.key(),
                Optional.of(damage.attribute()),
                damage.reason().name(),
                String.valueOf(damage.getMessage()));
    }

    private Task<AttributeValue> unpack(PackedValue value, PartSource parts, Stores stores) {
        if (value.envelope().isBlob()) {
            // The location is worked out from the key and the settings, so only the object can show that it is right.
            return stores.requireParts(value).map(present -> {
                StoredContent stored = StoredContent.of(value, stores.settings());
                Pointer pointer = value.envelope().parts().get(0);
                BlobContent blob = new BlobContent(
                        new BlobBucket.Head(pointer.storedLength(), pointer.contentType()),
                        pointer.hash(),
                        stored::read,
                        stored::check);
                blobs.put(value.attribute(), blob);
                return blob.describedAt(stores.locate(value.parts().get(0)));
            });
        }
        try {
            value.envelope().requireAtMost(stores.settings().maxItemSize());
        } catch (FormatException tooLarge) {
            throw value.unreadable(tooLarge);
        }
        storage.put(value.attribute(), ruleOf(value.envelope()));
        return ValueReader.uncached(parts, value, false);
    }

    private static Packing ruleOf(Envelope envelope) {
        boolean inObjects =
                envelope.parts().stream().anyMatch(part -> !part.place().isTable());
        Packing.Kind kind = inObjects ? Packing.Kind.OFFLOADED : Packing.Kind.SPLIT;
        return envelope.body()
                .match(
                        inline -> new Packing(Packing.Kind.COMPRESSED, envelope.codec(), 0),
                        pointer -> new Packing(kind, envelope.codec(), 0),
                        manifest -> new Packing(
                                kind,
                                envelope.codec(),
                                (int) Math.min(Packing.DEFAULT_THRESHOLD, manifest.storedLength() / 2),
                                true,
                                Cap.NONE));
    }
}
