package dev.outsize.internal.read;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.expression.KeyCondition;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.Projection;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.table.DeclaredTable;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.table.TableFacts;
import dev.outsize.internal.table.TableKeys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.Select;

/**
 * Rewrites a query or scan so that Outsize can tell items from its own rows, and gives the caller only the items.
 *
 * <p>A query of the table is narrowed, and meets no part row. A scan with no filter has DynamoDB drop them. A scan with
 * a filter lets them through, since only then can they be taken out of the scanned count. An index that copies part
 * rows may not project their attributes, so there they are known by their keys.
 */
final class PageView {
    final Table table;
    final PageRequest sent;
    final Projection projection;
    final RowFilter rowFilter;
    private final boolean droppedByServer;

    PageView(Table table, PageRequest given) {
        this.table = table;
        Placeholders placeholders = new Placeholders(
                Objects.requireNonNullElse(given.names(), Map.of()),
                Objects.requireNonNullElse(given.values(), Map.of()));
        TableFacts facts = table instanceof DescribedTable described ? described.facts() : null;
        // DynamoDB refuses a query whose filter names what the index does not project, but it takes such a scan.
        Set<String> projected = facts == null || given.index() == null || given.keyCondition() != null
                ? null
                : facts.narrowIndexes().get(given.index());
        this.rowFilter = new RowFilter(
                table,
                given.filter(),
                placeholders,
                given.keyCondition() != null && given.index() == null ? "" : " OR begins_with(#o9999, :o9999)",
                projected);

        // A schema that declares no sort key may simply have left it out.
        boolean sortKeyUnknown = table.keys().sort() == null && table instanceof DeclaredTable;
        boolean readsTable = given.index() == null;
        boolean scansRows = readsTable
                && given.keyCondition() == null
                && (sortKeyUnknown || table.keys().reservedRange().isPresent());
        boolean indexMayCopyRows = given.index() != null && table.mayCopyRows(given.index());
        List<String> indexKeys = facts == null || given.index() == null
                ? null
                : facts.copyingIndexes().get(given.index());

        String keyCondition = given.keyCondition();
        if (keyCondition != null
                && (given.index() == null || table.keys().names().equals(indexKeys))) {
            keyCondition = KeyCondition.narrow(keyCondition, table.keys(), placeholders);
        }
        Set<String> needed = new LinkedHashSet<>(table.keys().names());
        if (given.projection() != null || given.countsOnly()) {
            needed.addAll(rowFilter.needed());
        }
        String filter = rowFilter.sent();
        this.droppedByServer = scansRows && filter == null;
        if (scansRows) {
            String kind = placeholders.addName(PartRow.KIND);
            if (filter == null) {
                filter = "attribute_not_exists(" + kind + ")";
            } else {
                filter += " OR attribute_exists(" + kind + ")";
                needed.add(PartRow.KIND);
            }
        } else if (readsTable && sortKeyUnknown) {
            needed.add(PartRow.KIND);
        } else if (filter != null
                && indexMayCopyRows
                && indexKeys != null
                && (keyCondition == null || !indexKeys.contains(table.keys().sort()))) {
            // A query's filter may not name a key of the index, but such a query meets no part row.
            filter += " OR begins_with("
                    + placeholders.addName(requireNonNull(table.keys().sort())) + ", "
                    + placeholders.addValue(
                            table.keys().reservedRange().orElseThrow().start()) + ")";
        }
        boolean mustSeeRows = indexMayCopyRows || needed.contains(PartRow.KIND) || rowFilter.isGuarded();
        boolean countsHere = mustSeeRows && given.countsOnly() && given.projection() == null;
        this.projection = countsHere
                ? Projection.onlyOf(needed, placeholders)
                : Projection.of(given.projection(), needed, placeholders);
        this.sent = new PageRequest(
                given.index(),
                keyCondition,
                filter,
                projection.sent(),
                countsHere ? Select.SPECIFIC_ATTRIBUTES.toString() : given.select(),
                placeholders.names(keyCondition, filter, projection.sent()),
                placeholders.values(keyCondition, filter),
                given.limit(),
                given.startKey(),
                given.consistent());
    }

    /** Whether the page has nothing to judge, unpack or trim. */
    boolean isAnswered(PageReply<?> page) {
        if (!rowFilter.isSent()
                || projection.sent() != null
                || !table.options().foreign().isEmpty()) {
            return false;
        }
        for (Map<String, AttributeValue> row : page.rows()) {
            if (StoredRow.hasEnvelopes(row)) {
                return false;
            }
        }
        return true;
    }

    /** The page as if Outsize's own rows were not there.  */
    <R> PageReply<R> withoutOwnRows(PageReply<R> page) {
        List<Map<String, AttributeValue>> items = new ArrayList<>(page.rows());
        items.removeIf(row -> row.containsKey(PartRow.KIND) || table.keys().isReserved(row));

        int dropped = page.rows().size() - items.size();
        int count = page.count() - dropped;
        return new PageReply<>(
                page.response(),
                items,
                count,
                droppedByServer ? count : page.scanned() - dropped,
                skipParts(page.lastKey()));
    }

    /** Part rows come last in their partition, so a cursor among them can leap over the rest unread. */
    private Map<String, AttributeValue> skipParts(Map<String, AttributeValue> lastKey) {
        TableKeys keys = table.keys();
        if (sent.index() != null || sent.keyCondition() != null || !keys.isReserved(lastKey)) {
            return lastKey;
        }
        Map<String, AttributeValue> beyond = new LinkedHashMap<>(lastKey);
        beyond.put(
                requireNonNull(keys.sort()), keys.reservedRange().orElseThrow().end());
        return beyond;
    }
}
