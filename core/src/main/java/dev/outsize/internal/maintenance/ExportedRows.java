package dev.outsize.internal.maintenance;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.ReservedRange;
import dev.outsize.internal.parts.ExportedParts;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.table.Catalog;
import dev.outsize.internal.table.DeclaredTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/**
 * Unpacks the rows of DynamoDB's exports to S3, without their table. An item's part rows may come before or after it, so
 * every row is {@linkplain #offer offered} before any is {@linkplain #read read}.
 */
public final class ExportedRows implements Closeable {
    private final Engine engine;
    private final String table;
    private final String partitionKey;
    private final @Nullable String sortKey;
    private final Stores stores;
    private final ExportedParts parts;

    ExportedRows(Engine engine, String table, String partitionKey, @Nullable String sortKey, Path spill)
            throws IOException {
        this.engine = engine;
        this.table = table;
        this.partitionKey = partitionKey;
        this.sortKey = sortKey;
        this.stores = new Stores(engine, new Meter());
        this.parts = new ExportedParts(stores, spill);
    }

    /** Keeps the row if it is a part row. One that a projection has cut short must not hide another export's copy. */
    public void offer(Map<String, AttributeValue> row) throws IOException {
        if (!row.containsKey(PartRow.DATA) || !row.containsKey(PartRow.LINK)) {
            return;
        }
        if (ExportedParts.isOfPartsTable(row)) {
            parts.addOfPartsTable(row);
        } else if (isReserved(row)) {
            parts.addOwn(keysOf(row), row);
        } else if (row.containsKey(PartRow.KIND)) {
            throw wrongSortKey();
        }
    }

    /**
     * Whether a row of a full export is one of the user's items. A projection can leave Outsize's rows with nothing but
     * their keys, so this refuses a row that shows the sort key to be misnamed or left out.
     */
    public boolean isItem(Map<String, AttributeValue> row) throws IOException {
        if (row.containsKey(PartRow.KIND) || isReserved(row)) {
            return false;
        } else if (row.size() == 2 && row.values().stream().anyMatch(ExportedRows::isOwnSortKey)) {
            throw wrongSortKey();
        } else if (sortKey == null && row.size() == 1) {
            requireNoBareTwin(row);
            parts.addKey(keysOf(row).keyOf(row));
        }
        return true;
    }

    /**
     * Refuses an item that shares its key with a row that has nothing else. Such a row is a part row without its sort key.
     * It may come after its item, so ask once {@link #isItem} has seen every row.
     */
    public void requireOwnKey(Map<String, AttributeValue> row) {
        if (sortKey == null && row.size() > 1) {
            requireNoBareTwin(row);
        }
    }

    /** The row's primary key. It refuses a row that shows the keys' names to be wrong. */
    public Map<String, AttributeValue> keyOf(Map<String, AttributeValue> row) {
        return keysOf(row).select(row);
    }

    /** Whether the row's keys are those of a row of Outsize's own. */
    public boolean isReserved(Map<String, AttributeValue> keys) {
        return keysOf(keys).isReserved(keys);
    }

    /** Reads the rows side by side, and gives their items in order. */
    public List<WholeItem> read(List<Map<String, AttributeValue>> rows) {
        Catalog catalog = engine.catalog();
        return engine.settings()
                .runner()
                .run(Task.each(
                        rows,
                        engine.settings().concurrency(),
                        row -> WholeItem.read(
                                new DeclaredTable(
                                        table, table, keysOf(row), catalog.rules(table), catalog.options(table)),
                                row,
                                parts,
                                stores)));
    }

    /** The read units used on a parts table. */
    public double units() {
        return stores.meter().units();
    }

    @Override
    public void close() throws IOException {
        parts.close();
    }

    private void requireNoBareTwin(Map<String, AttributeValue> row) {
        if (parts.hasKey(keysOf(row).keyOf(row))) {
            throw new ConfigurationException("Several rows of the export have the key " + Printable.key(keyOf(row))
                    + ", so its table has a sort key. Give its sortKeyName. A projection must include both keys.");
        }
    }

    private static boolean isOwnSortKey(AttributeValue value) {
        return Stream.of(ReservedRange.values())
                .anyMatch(range -> range.suffix(value).isPresent());
    }

    private ConfigurationException wrongSortKey() {
        return new ConfigurationException("The export has part rows, so its table has a sort key, and "
                + (sortKey == null ? "none was named" : Printable.quote(sortKey) + " is not it")
                + ". Give the right sortKeyName.");
    }

    private TableKeys keysOf(Map<String, AttributeValue> row) {
        return new TableKeys(
                partitionKey, typeOf(partitionKey, row), sortKey, sortKey == null ? null : typeOf(sortKey, row));
    }

    private static ScalarAttributeType typeOf(String key, Map<String, AttributeValue> row) {
        AttributeValue value = row.get(key);
        if (value == null || (value.s() == null && value.n() == null && value.b() == null)) {
            throw new ConfigurationException("A row of the export has no string, number or binary called "
                    + Printable.quote(key)
                    + ". Check the keys' names, and that any projection includes both keys. The row has "
                    + row.keySet().stream()
                            .sorted()
                            .limit(20)
                            .map(Printable::quote)
                            .collect(Collectors.joining(", ")) + ".");
        }
        return ScalarAttributeType.fromValue(value.type().name());
    }
}
