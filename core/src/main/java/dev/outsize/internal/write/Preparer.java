package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import static java.util.Objects.requireNonNull;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.plan.Candidate;
import dev.outsize.internal.plan.Plan;
import dev.outsize.internal.plan.Planner;
import dev.outsize.internal.table.Catalog;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.value.ItemAttribute;
import dev.outsize.internal.value.ValueWriter;
import dev.outsize.internal.value.WrittenValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Gets a write ready to commit. Every refusal comes from here, before any part is stored. */
record Preparer(Exchange exchange, ValueWriter writer, Planner.Room room) {
    /** A string or binary up to this size could be the key of an index that no schema declares. */
    private static final int MAX_INDEX_KEY_BYTES = 2048;

    /** The row is the item as it has just been seen, if it has been. */
    Task<Prepared> pack(Write write, @Nullable Map<String, AttributeValue> row) {
        return exchange.table(write.table()).then(table -> pack(WriteExpressions.of(table, write), row));
    }

    /**
     * Packs a write that has not seen its row. An update of incremental values goes by the manifests that the client
     * remembers, and saves the read if they are still the row's. Anything short of a write that is ready to commit is tried
     * again from the row itself.
     */
    Task<Prepared> packFromMemory(Write write) {
        return exchange.table(write.table()).then(table -> {
            WriteExpressions expressions = WriteExpressions.of(table, write);
            Map<String, AttributeValue> row = expressions.remembered(exchange.kept);
            if (row == null || expressions.isLargeUpdate(exchange.settings)) {
                return pack(expressions, null);
            }
            return Evaluation.of(exchange, expressions, row, true)
                    .then(resolution -> resolution.succeeds()
                            ? plan(expressions, resolution).map(Optional::of)
                            : Task.of(Optional.<Prepared>empty()))
                    .recover(OutsizeException.class, perhapsStale -> Task.of(Optional.empty()))
                    .then(packed -> packed
                            // The list may have been erased since, and a new part would store what is remembered of it
                            // again.
                            .filter(ready -> ready.values().stream()
                                    .allMatch(value -> value.parts().isEmpty()))
                            .map(Task::of)
                            .orElseGet(() -> packAfterReading(expressions)));
        });
    }

    /** Packs the writes of a batch or transaction. Their tables are looked up first, so that each is described once. */
    Task<List<Prepared>> packAll(List<Write> writes, Map<Integer, Map<String, AttributeValue>> rows) {
        // Each upload holds several chunks in memory.
        int concurrency = Math.min(Task.cores(), WriteValues.blobBytes(writes) > 0 ? 2 : Integer.MAX_VALUE);
        return exchange.tables(writes.stream().map(Write::table).toList())
                .then(known -> Task.each(
                        IntStream.range(0, writes.size()).boxed().toList(),
                        concurrency,
                        i -> pack(writes.get(i), rows.get(i))));
    }

    /** Reads the row if the expressions need it, and evaluates those that DynamoDB cannot. */
    private Task<Prepared> pack(WriteExpressions write, @Nullable Map<String, AttributeValue> row) {
        if (row != null) {
            return Evaluation.of(exchange, write, row, false).then(resolution -> plan(write, resolution));
        }
        boolean readFirst = write.isLargeUpdate(exchange.settings)
                || (!write.isBlind()
                        && (write.needsRow(exchange.settings)
                                || exchange.lessons.readsFirst(write.table(), write.values())));
        return readFirst ? packAfterReading(write) : plan(write, null);
    }

    private Task<Prepared> packAfterReading(WriteExpressions write) {
        return exchange.currentRow(write.table(), write.write()).then(row -> pack(write, row));
    }

    /** Decides where the values go, makes their envelopes, and puts those into the request. */
    private Task<Prepared> plan(WriteExpressions write, @Nullable Evaluation resolution) {
        exchange.catalog.keepCurrent(write.table().id(), exchange.dynamo);
        NextRow next = NextRow.of(write, resolution, exchange.settings);
        Map<String, AttributeValue> row = resolution == null || resolution.remembered() ? null : resolution.row();
        ValueWriter current = resolution == null ? writer : writer.over(resolution.row(), resolution.readWhole());
        return WriteValues.of(next.table(), exchange.settings, next.values())
                .then(values -> current.plan(next.table(), values.planned(), next.others(), room)
                        .then(plan -> describeIfNeeded(next.table(), values, plan, current)
                                .then(known -> withCurrentIndexes(known, values, plan))
                                .then(known -> holds(plan, next.table(), known)
                                        ? write(known, values, plan, current)
                                                .then(planned -> lists(known, write, next, resolution, current)
                                                        .map(lists -> Stream.concat(planned.stream(), lists.stream())
                                                                .toList()))
                                                .then(written -> Rewrite.of(
                                                                known,
                                                                write,
                                                                resolution,
                                                                plan,
                                                                written,
                                                                values.foreign())
                                                        .filter(packed -> !keepsWhatItLooksInto(packed))
                                                        .map(packed ->
                                                                packed.requireWithin(exchange.settings.maxItemSize()))
                                                        .map(Task::of)
                                                        .orElseGet(() -> packAfterReading(write)))
                                        : pack(WriteExpressions.of(known, write.write()), row))));
    }

    /** A kept pointer's pin lets an envelope through, and DynamoDB would judge that in place of the value. */
    private static boolean keepsWhatItLooksInto(Prepared write) {
        return write.resolution() == null
                && !Collections.disjoint(
                        write.assumptions().pins().keySet(), write.expressions().guarded());
    }

    /** Parts need the table's home and true keys, and a class's rule needs its indexes. */
    private Task<Table> describeIfNeeded(Table table, WriteValues values, Plan plan, ValueWriter current) {
        if (table instanceof DescribedTable
                || (plan.packed().isEmpty() && values.blobs().isEmpty())) {
            return Task.of(table);
        }
        boolean needed = plan.packed().stream().anyMatch(packed -> needsFacts(table, packed))
                || values.blobs().entrySet().stream()
                        .anyMatch(blob -> !current.keeps(
                                new ItemAttribute(table, values.planned(), blob.getKey()), blob.getValue()));
        return needed ? exchange.described(table) : Task.of(table);
    }

    private static boolean needsFacts(Table table, Candidate packed) {
        return packed.reused() == null
                && (packed.tier().isOutOfRow() || !table.rules().byAttribute().containsKey(packed.attribute()));
    }

    /**
     * A value that could be an index's key must not be packed unawares. If the indexes can't be learnt just now, short
     * binaries stay plain, because an index would take an envelope for their value. Strings need not: DynamoDB refuses an
     * envelope where an index wants a string.
     */
    private Task<Table> withCurrentIndexes(Table table, WriteValues values, Plan plan) {
        for (String blob : values.blobs().keySet()) {
            if (!table.mayPack(blob)) {
                throw new ConfigurationException("Attribute " + Printable.quote(blob) + " of table "
                        + Printable.quote(table.name()) + " is a Blob, but an index needs to see it."
                        + " Delete the index, or store the blob under another name.");
            }
        }
        if (plan.packed().stream().noneMatch(packed -> couldBeKey(packed.value()))) {
            return Task.of(table);
        }
        Catalog catalog = exchange.catalog;
        return (catalog.knowsIndexes(table.id()) ? Task.unit() : catalog.refresh(table.id(), exchange.dynamo))
                .then(waited -> catalog.knowsIndexes(table.id())
                        ? exchange.described(table)
                        : Task.of(table.with(table.rules().withKeys(shortBinaries(table, values)))));
    }

    private static List<String> shortBinaries(Table table, WriteValues values) {
        List<String> attributes = new ArrayList<>();
        values.planned().forEach((attribute, value) -> {
            if (value != null
                    && value.b() != null
                    && couldBeKey(value)
                    && !table.isAmbiguous(attribute, value)
                    && !values.blobs().containsKey(attribute)) {
                attributes.add(attribute);
            }
        });
        return attributes;
    }

    private static boolean couldBeKey(AttributeValue value) {
        return value.s() != null
                ? value.s().length() <= MAX_INDEX_KEY_BYTES
                : value.b() != null && value.b().asByteArrayUnsafe().length <= MAX_INDEX_KEY_BYTES;
    }

    /** Whether a plan is also right for the table as it is known now. */
    private boolean holds(Plan plan, Table assumed, Table known) {
        return known.keys().equals(assumed.keys())
                && known.takesParts(exchange.settings) == assumed.takesParts(exchange.settings)
                && plan.packed().stream().allMatch(each -> known.mayPack(each.attribute()));
    }

    /** Blobs go one after the other, so that memory stays bounded. */
    private static Task<List<WrittenValue>> write(Table table, WriteValues values, Plan plan, ValueWriter writer) {
        if (plan.packed().isEmpty() && values.blobs().isEmpty()) {
            return Task.of(List.of());
        }
        Map<String, AttributeValue> key = table.keys().select(values.planned());
        return Task.each(
                        values.blobs().entrySet(),
                        1,
                        blob -> writer.write(new ItemAttribute(table, key, blob.getKey()), blob.getValue()))
                .then(blobs -> Task.each(
                                plan.packed(),
                                Task.cores(),
                                packed -> writer.write(new ItemAttribute(table, key, packed.attribute()), packed))
                        .map(packed ->
                                Stream.concat(blobs.stream(), packed.stream()).toList()));
    }

    private static Task<List<WrittenValue>> lists(
            Table table, WriteExpressions write, NextRow next, @Nullable Evaluation resolution, ValueWriter writer) {
        return Task.each(
                next.lists().entrySet(),
                1,
                list -> writer.write(
                        new ItemAttribute(table, write.write().attributes(), list.getKey()),
                        list.getValue(),
                        requireNonNull(resolution).sparse().get(list.getKey())));
    }
}
