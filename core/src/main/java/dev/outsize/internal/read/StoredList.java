package dev.outsize.internal.read;

import static java.util.Objects.requireNonNull;

import dev.outsize.OutsizeException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Ledger;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.value.SparseList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;

/** One list attribute at one moment, however it is stored. Parts never change, so its elements can be fetched later, a few at a time. */
public final class StoredList {
    private final Exchange exchange;
    private final Table table;
    private final Map<String, AttributeValue> row;
    private final String attribute;

    /** Null unless the list is incremental. Otherwise {@link #whole} has it all. */
    private final @Nullable Manifest manifest;

    private final List<AttributeValue> whole;

    private StoredList(
            Exchange exchange,
            Table table,
            Map<String, AttributeValue> row,
            String attribute,
            @Nullable Manifest manifest,
            List<AttributeValue> whole) {
        this.exchange = exchange;
        this.table = table;
        this.row = row;
        this.attribute = attribute;
        this.manifest = manifest;
        this.whole = whole;
    }

    /** The request's projection must be the attribute. */
    public static Task<StoredList> read(Exchange exchange, GetItemRequest request, String attribute) {
        return exchange.table(request.tableName(), request.key()).then(table -> {
            table.requireOrdinary(request.key());
            return exchange.dynamo.getItem(request).then(reply -> {
                Map<String, AttributeValue> row = new HashMap<>(reply.item());
                row.putAll(request.key());
                Envelope list = Envelope.ifSound(row.get(attribute))
                        .filter(SparseList::isList)
                        .orElse(null);
                if (list != null) {
                    exchange.kept.sawInRow(PackedValue.parse(
                            table, row, attribute, requireNonNull(row.get(attribute)), Integer.MAX_VALUE));
                    return Task.of(new StoredList(exchange, table, row, attribute, (Manifest) list.body(), List.of()));
                }
                return Unpacker.unpack(exchange, StoredRow.only(table, row, attribute::equals), Reading.EVENTUAL)
                        .map(item -> {
                            AttributeValue value = item.get(attribute);
                            if (value != null && !value.hasL() && value.nul() == null) {
                                throw new OutsizeException(
                                        "Attribute " + Printable.quote(attribute) + " of " + table.describe(row)
                                                + " is not a list. Read it with a get, or write a list there.");
                            }
                            return new StoredList(
                                    exchange, table, row, attribute, null, value == null ? List.of() : value.l());
                        });
            });
        });
    }

    public int size() {
        return manifest == null ? whole.size() : (int) manifest.size();
    }

    public @Nullable Ledger ledger() {
        return manifest == null ? null : manifest.ledger();
    }

    /** The bounds are cut to the list's. */
    public Task<List<AttributeValue>> range(long from, long to) {
        int end = (int) Math.max(0, Math.min(size(), to));
        int first = (int) Math.min(end, Math.max(0, from));
        if (manifest == null || first == end) {
            return Task.of(manifest == null ? whole.subList(first, end) : List.of());
        }
        return exchange.open(table, row, attribute, SparseList.Need.range(first, end), Integer.MAX_VALUE)
                .map(sparse -> sparse.range(first, end));
    }

    /** Where the segment ends that holds this element or follows it. Reading up to there fetches no segment twice. */
    public int endOfSegment(int index) {
        int end = manifest == null ? 0 : manifest.head().count();
        for (Manifest.Segment segment : manifest == null ? List.<Manifest.Segment>of() : manifest.segments()) {
            end += segment.live();
            if (end > index) {
                return end;
            }
        }
        return size();
    }
}
