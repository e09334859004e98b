package dev.outsize.internal.write;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.plan.Plan;
import dev.outsize.internal.table.Catalog;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.value.ItemAttribute;
import dev.outsize.internal.value.ValueWriter;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Checks a plan against what DynamoDB says of the table. Plans go by a schema's keys until one needs more, so that a client
 * which packs nothing never has to describe its table.
 */
record PlanCheck(Exchange exchange, Table assumed, WriteValues values, Plan plan) {
    /** A string or binary up to this size could be the key of an index that no schema declares. */
    private static final int MAX_INDEX_KEY_BYTES = 2048;

    record Known(Table table, boolean planHolds) {}

    Task<Known> tableAsNeeded(ValueWriter writer) {
        exchange.catalog.keepCurrent(assumed.id(), exchange.dynamo);
        if (plan.packed().isEmpty() && values.blobs().isEmpty()) {
            return Task.of(new Known(assumed, true));
        }
        return (needsFacts(writer) ? exchange.described(assumed) : Task.of(assumed))
                .then(this::withCurrentIndexes)
                .map(known -> new Known(
                        known,
                        known.keys().equals(assumed.keys())
                                && known.takesParts(exchange.settings) == assumed.takesParts(exchange.settings)
                                && plan.packed().stream().allMatch(each -> known.mayPack(each.attribute()))));
    }

    /** Parts need the table's home and true keys, and a class's rule needs its indexes. */
    private boolean needsFacts(ValueWriter writer) {
        return !(assumed instanceof DescribedTable)
                && (plan.packed().stream()
                                .anyMatch(packed -> packed.reused() == null
                                        && (packed.place() != null
                                                || !assumed.rules()
                                                        .byAttribute()
                                                        .containsKey(packed.attribute())))
                        || values.blobs().entrySet().stream()
                                .anyMatch(blob -> !writer.keeps(
                                        new ItemAttribute(assumed, values.planned(), blob.getKey()), blob.getValue())));
    }

    /**
     * A value that could be an index's key must not be packed unawares. If the indexes can't be learnt just now, short binaries stay
     * plain, because an index would take an envelope for their value. Strings need not: DynamoDB refuses an envelope where an index
     * wants a string.
     */
    private Task<Table> withCurrentIndexes(Table table) {
        for (String blob : values.blobs().keySet()) {
            if (!table.mayPack(blob)) {
                throw new ConfigurationException(
                        "Attribute " + Printable.quote(blob) + " of table " + Printable.quote(table.name())
                                + " is a Blob, but an index needs to see it. Delete the index, or store the blob under another name.");
            }
        }
        if (plan.packed().stream().noneMatch(packed -> couldBeKey(packed.value()))) {
            return Task.of(table);
        }
        Catalog catalog = exchange.catalog;
        return (catalog.knowsIndexes(table.id()) ? Task.unit() : catalog.refresh(table.id(), exchange.dynamo))
                .then(waited -> catalog.knowsIndexes(table.id())
                        ? exchange.described(table)
                        : Task.of(table.with(table.rules().withKeys(shortBinaries(table)))));
    }

    private List<String> shortBinaries(Table table) {
        return values.planned().entrySet().stream()
                .filter(each -> each.getValue() != null
                        && each.getValue().b() != null
                        && couldBeKey(each.getValue())
                        && !table.isAmbiguous(each.getKey(), each.getValue())
                        && !values.blobs().containsKey(each.getKey()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static boolean couldBeKey(AttributeValue value) {
        return value.s() != null
                ? value.s().length() <= MAX_INDEX_KEY_BYTES
                : value.b() != null && value.b().asByteArrayUnsafe().length <= MAX_INDEX_KEY_BYTES;
    }
}
