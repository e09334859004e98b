package dev.outsize.internal.read;

import dev.outsize.UnreadableValueException;
import dev.outsize.internal.blob.BlobHandle;
import dev.outsize.internal.blob.BlobTokens;
import dev.outsize.internal.blob.BytesContent;
import dev.outsize.internal.blob.Content;
import dev.outsize.internal.blob.StoredContent;
import dev.outsize.internal.exchange.AssumedKeys;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.foreign.ForeignValues;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.DeclaredTable;
import dev.outsize.internal.table.Rules;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Turns stored rows into the items that the caller wrote. Every get of a packed value passes through here, and streams
 * would cost more than inflating a small one, so that path uses loops.
 */
public final class Unpacker {

    private Unpacker() {}

    public static Task<Map<String, AttributeValue>> unpack(Exchange exchange, StoredRow row, Reading reading) {
        return unpack(exchange, List.of(row), reading).map(items -> items.get(0));
    }

    /** Fetches the parts of all the rows together. A row with nothing to change is returned as it is. */
    public static Task<List<Map<String, AttributeValue>>> unpack(
            Exchange exchange, List<StoredRow> rows, Reading reading) {
        boolean plain = true;
        Set<String> unsure = new LinkedHashSet<>();
        for (StoredRow row : rows) {
            plain = plain && row.isPlain();
            // A blob's handle names its object by the item's key long after this call, when no failure could correct
            // it.
            if (!plain && row.table() instanceof DeclaredTable && row.hasBlobs()) {
                unsure.add(row.table().id());
            }
        }
        if (plain) {
            return Task.of(
                    rows.stream().map(row -> row.projection().trim(row.row())).toList());
        }
        return Task.each(unsure, 1, id -> exchange.catalog.describedIfPossible(id, exchange.dynamo))
                .then(described -> fetch(
                        exchange,
                        described.isEmpty()
                                ? rows
                                : in(described.stream().collect(Collectors.toMap(Table::id, table -> table)), rows),
                        reading))
                .recover(
                        SdkException.class,
                        failure -> AssumedKeys.recover(
                                exchange,
                                rows.stream().map(StoredRow::table).toList(),
                                failure,
                                described -> fetch(exchange, in(described, rows), reading)));
    }

    private static List<StoredRow> in(Map<String, Table> described, List<StoredRow> rows) {
        return rows.stream()
                .map(row -> new StoredRow(
                        described.getOrDefault(row.table().id(), row.table()), row.key(), row.row(), row.projection()))
                .toList();
    }

    private static Task<List<Map<String, AttributeValue>>> fetch(
            Exchange exchange, List<StoredRow> rows, Reading reading) {
        return Task.compute(() -> packedIn(rows, exchange.settings)).then(packed -> {
            List<PackedValue> eager = new ArrayList<>();
            packed.forEach(eager::addAll);
            List<PackedValue> blobs = new ArrayList<>();
            eager.removeIf(value -> value.isLazy() && blobs.add(value));
            long allowance = allowanceAfter(eager, rows.size(), exchange.settings);
            return exchange.withMemory(
                    heapBytes(eager),
                    () -> (blobs.isEmpty()
                                    ? exchange.read(eager, reading)
                                    : exchange.claim(blobs).then(claimed -> exchange.read(eager, reading)))
                            .then(values -> Task.compute(
                                    () -> assemble(exchange, rows, packed, values.iterator(), allowance))));
        });
    }

    private static List<List<PackedValue>> packedIn(List<StoredRow> rows, Settings settings) {
        List<List<PackedValue>> packed = new ArrayList<>(rows.size());
        for (StoredRow row : rows) {
            packed.add(row.packed(settings));
        }
        return packed;
    }

    /**
     * As {@link #unpack(Exchange, List, Reading)}, for the rows of a page. Where the client has a handler for unreadable
     * items, it is told of each, and that row's answer is empty.
     */
    static Task<List<Optional<Map<String, AttributeValue>>>> unpackPage(
            Exchange exchange, List<StoredRow> rows, Reading reading) {
        Task<List<Optional<Map<String, AttributeValue>>>> together = unpack(exchange, rows, reading)
                .map(items -> items.stream().map(Optional::of).toList());
        Consumer<UnreadableValueException> handler = exchange.settings.unreadableItemHandler();
        return handler == null
                ? together
                : together.recover(
                        UnreadableValueException.class,
                        first -> new SoundItems(exchange, handler, first).among(rows, reading));
    }

    /** How many of the rows, and at least one, can be unpacked together within this many bytes. */
    static int fitting(List<StoredRow> rows, long bytes, Settings settings) {
        long total = 0;
        for (int i = 0; i < rows.size(); i++) {
            total += heapBytesIfSound(rows.get(i), settings);
            if (total > bytes && i > 0) {
                return i;
            }
        }
        return rows.size();
    }

    /** The heap that the rows' values take once they are unpacked. */
    static long unpackedBytes(List<StoredRow> rows, Settings settings) {
        return rows.stream().mapToLong(row -> heapBytesIfSound(row, settings)).sum();
    }

    /** A damaged envelope is reported when its row is unpacked. */
    private static long heapBytesIfSound(StoredRow row, Settings settings) {
        try {
            return heapBytes(row.packed(settings));
        } catch (UnreadableValueException damaged) {
            return 0;
        }
    }

    /**
     * What is left for foreign values once the packed ones are in memory.
     *
     * <p>An update sees only its own values, so a series of them can grow an item past any allowance, and the client
     * that accepted them must still read it. So in a single item, values that this client has a rule for are limited
     * only by the heap.
     */
    private static long allowanceAfter(List<PackedValue> packed, int items, Settings settings) {
        boolean ownWritesAreFree =
                items == 1 && length(packed) < Runtime.getRuntime().maxMemory() / 2;
        long left = settings.readAllowance();
        for (PackedValue value : packed) {
            left -= ownWritesAreFree && hasRule(value) ? 0 : length(value);
        }
        if (left < 0) {
            throw packed.get(0)
                    .unreadable(new FormatException(
                            UnreadableValueException.Reason.OVER_MAXIMUM,
                            "The values to be read claim " + Printable.bytes(length(packed)) + " together, more than "
                                    + Settings.MAXIMA_PER_READ
                                    + " times this client's maximum. Raise maxItemSize on the"
                                    + " builder, or read fewer items or attributes at once."));
        }
        return left;
    }

    private static boolean hasRule(PackedValue value) {
        Rules rules = value.table().rules();
        return rules.otherwise() != null || rules.byAttribute().containsKey(value.attribute());
    }

    private static long length(List<PackedValue> packed) {
        long length = 0;
        for (PackedValue value : packed) {
            length += length(value);
        }
        return length;
    }

    private static long length(PackedValue value) {
        return value.isLazy() ? 0 : value.envelope().length();
    }

    private static List<Map<String, AttributeValue>> assemble(
            Exchange exchange,
            List<StoredRow> rows,
            List<List<PackedValue>> packed,
            Iterator<AttributeValue> values,
            long allowance) {
        Settings settings = exchange.settings;
        ForeignValues foreign = new ForeignValues(settings, allowance);
        List<Map<String, AttributeValue>> items = new ArrayList<>(rows.size());
        for (int i = 0; i < rows.size(); i++) {
            StoredRow row = rows.get(i);
            Map<String, AttributeValue> item = new LinkedHashMap<>(row.row());
            for (PackedValue value : packed.get(i)) {
                item.put(
                        value.attribute(),
                        value.isLazy()
                                ? BlobTokens.issue(new BlobHandle(StoredContent.of(value, settings), settings.runner()))
                                : forMapper(
                                        value,
                                        row.inPlace(value, foreign.unpacked(value, values.next()), settings),
                                        settings));
            }
            row.row().forEach((attribute, stored) -> {
                if (row.table().isForeign(attribute, stored) && row.projection().includes(attribute)) {
                    item.put(attribute, foreign.read(row.table(), row.key(), attribute, stored));
                }
            });
            items.add(row.projection().trim(item));
        }
        return items;
    }

    /** A blob's converter refuses what looks like an envelope, since that is what a stock client would give it. */
    private static AttributeValue forMapper(PackedValue packed, AttributeValue value, Settings settings) {
        return packed.table().rules().isBlob(packed.attribute()) && value.b() != null && Envelope.resembles(value)
                ? BlobTokens.issue(new BlobHandle(
                        new BytesContent(value.b().asByteArrayUnsafe(), Content.UNKNOWN_TYPE), settings.runner()))
                : value;
    }

    private static long heapBytes(List<PackedValue> packed) {
        long bytes = 0;
        for (PackedValue value : packed) {
            bytes += value.heapBytes();
        }
        return bytes;
    }
}
