package dev.outsize.internal.cleanup;

import static java.util.Objects.requireNonNull;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.OutsizeException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Batches;
import dev.outsize.internal.transport.Meter;
import dev.outsize.internal.value.Layers;
import dev.outsize.internal.value.RowEnvelopes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;

/** Finds out which parts items point at. */
final class Items {
    private final Owner owner;
    private final Batches batches;
    private final Meter meter;
    private final Layers layers;
    private final Coverage coverage;

    /** A row of 100 KB, until a read has shown better. */
    private volatile double unitsPerItem = 25;

    Items(Owner owner, Run run) {
        this.owner = owner;
        this.batches = run.stores().batches();
        this.meter = run.pace().meter();
        this.layers = new Layers(run.stores());
        this.coverage = run.tally().coverage();
    }

    /**
     * What one item points at.
     *
     * @param doubt set if the item may have an envelope that cannot be read
     * @param unopened values in parts so short that they may be {@linkplain Layers envelopes themselves}
     */
    record Pointers(Set<PartId> ids, @Nullable SkipReason doubt, List<PackedValue> unopened) {
        static final Pointers NONE = new Pointers(Set.of(), null, List.of());
    }

    /** What reading an item has lately cost. */
    double unitsPerItem() {
        return unitsPerItem;
    }

    /** Reads items. It answers for every key, or fails. */
    Task<Map<ItemKey, Pointers>> read(Set<ItemKey> keys, boolean consistent, ReplySize size) {
        Map<ItemKey, Pointers> found = new ConcurrentHashMap<>();
        keys.forEach(key -> found.put(key, Pointers.NONE));
        Table table = owner.table();
        if (table == null || keys.isEmpty()) {
            return Task.of(found);
        }

        double before = meter.units();
        // Items with similar keys tend to be alike, so the first requests are a fair sample only in a mixed order.
        List<ItemKey> mixed = new ArrayList<>(keys);
        Collections.shuffle(mixed, new Random(0));
        return readFrom(0, mixed, table, consistent, size, found).map(answered -> {
            unitsPerItem = (meter.units() - before) / keys.size();
            return found;
        });
    }

    /** Sends one request at a time, since each reply may take much of the heap. */
    private Task<Unit> readFrom(
            int start,
            List<ItemKey> keys,
            Table table,
            boolean consistent,
            ReplySize size,
            Map<ItemKey, Pointers> found) {
        if (start == keys.size()) {
            return Task.unit();
        }
        TableKeys schema = table.keys();
        List<ItemKey> some = keys.subList(start, start + size.next(keys.size() - start));
        KeysAndAttributes wanted = KeysAndAttributes.builder()
                .keys(some.stream().map(schema::toMap).toList())
                .consistentRead(consistent)
                .build();
        Consumer<Map<String, AttributeValue>> onRow = row -> {
            size.saw(row);
            // If this were let pass, the item that was asked for would look deleted.
            if (found.replace(schema.keyOf(row), pointersIn(table, row)) == null) {
                throw new OutsizeException("DynamoDB answered with the key " + Printable.key(schema.select(row))
                        + ", which was not asked for.");
            }
        };
        return batches.read(owner.id(), wanted, onRow)
                // Opening the values that are in the rows costs no request, and frees their bytes.
                .then(answered -> Task.each(
                        some, 1, key -> open(found, key, value -> value.parts().isEmpty())))
                .then(opened -> readFrom(start + some.size(), keys, table, consistent, size, found));
    }

    /** Adds the parts that an item reaches through the chosen ones of its unopened values. */
    Task<Unit> open(Map<ItemKey, Pointers> found, ItemKey key, Predicate<PackedValue> chosen) {
        Pointers known = requireNonNull(found.get(key));
        List<PackedValue> values = known.unopened().stream().filter(chosen).toList();
        if (values.isEmpty()) {
            return Task.unit();
        }
        return Task.each(values, 1, layers::inside).map(opened -> {
            Set<PartId> ids = new HashSet<>(known.ids());
            opened.forEach(each -> addPointers(each.inner(), ids));
            boolean whole = opened.stream().allMatch(Layers.Found::whole);
            found.put(
                    key,
                    new Pointers(
                            ids,
                            whole || known.doubt() != null ? known.doubt() : SkipReason.UNREADABLE_ITEM,
                            known.unopened().stream().filter(chosen.negate()).toList()));
            return Unit.UNIT;
        });
    }

    private Pointers pointersIn(Table table, Map<String, AttributeValue> row) {
        RowEnvelopes held = RowEnvelopes.of(table, row);
        List<PackedValue> envelopes = held.envelopes();
        Set<PartId> ids = new HashSet<>();
        addPointers(envelopes, ids);
        return new Pointers(
                ids,
                held.doubt(),
                envelopes.stream()
                        .filter(value -> Layers.mayHideParts(value.envelope()))
                        .toList());
    }

    private void addPointers(List<PackedValue> envelopes, Set<PartId> ids) {
        for (PackedValue value : envelopes) {
            for (StoredPart part : value.parts()) {
                ids.add(part.pointer().id());
                coverage.saw(part);
            }
        }
    }
}
