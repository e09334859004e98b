package dev.outsize.internal.table;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Printable;
import java.util.Collections;

/** A table of which DynamoDB has told the keys, indexes and home. Only such a table can be given parts. */
public record DescribedTable(String id, String name, Rules rules, TableOptions options, TableFacts facts)
        implements Table {
    @Override
    public TableKeys keys() {
        return facts.keys();
    }

    @Override
    public boolean mayCopyRows(String index) {
        return keys().reservedRange().isPresent()
                && (facts.copyingIndexes().containsKey(index)
                        || !facts.indexes().containsKey(index));
    }

    public BackLink backLink(ItemKey key, String attribute) {
        return new BackLink(facts.account(), facts.region(), name, key, attribute);
    }

    @Override
    public DescribedTable with(Rules other) {
        return new DescribedTable(id, name, other, options, facts);
    }

    public DescribedTable with(TableOptions other) {
        return new DescribedTable(id, name, rules, other, facts);
    }

    /** Refuses a table in which part rows have no room, or would cost more than its settings accept. */
    public void requireFitForPartRows() {
        Table.requireRoomForRows(name, keys());
        if (options.indexCostAccepted()) {
            return;
        }
        if (facts.hasLocalIndex()) {
            throw costly("a local secondary index, so part rows would count towards its 10 GB a partition");
        } else if (!facts.copyingIndexes().isEmpty()) {
            throw costly("an index keyed only on the table's keys, "
                    + Printable.quote(Collections.min(facts.copyingIndexes().keySet()))
                    + ", which would copy every part row");
        }
    }

    private ConfigurationException costly(String reason) {
        return new ConfigurationException("Table " + Printable.quote(name) + " has " + reason
                + ". Give it a parts table or use an object store, or accept that with .table(name, t ->"
                + " t.acceptIndexCost()) on the builder.");
    }
}
