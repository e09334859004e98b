package dev.outsize.internal.read;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.expression.Projection;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.value.SparseList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A row as DynamoDB returned it.
 *
 * @param key holds the item's key, which the row itself may lack
 */
public record StoredRow(
        Table table, Map<String, AttributeValue> key, Map<String, AttributeValue> row, Projection projection) {

    public static StoredRow whole(Table table, Map<String, AttributeValue> key, Map<String, AttributeValue> row) {
        return new StoredRow(table, key, row, Projection.EVERYTHING);
    }

    /** Just these attributes of a row, which has its key. */
    public static StoredRow only(Table table, Map<String, AttributeValue> row, Predicate<String> wanted) {
        Map<String, AttributeValue> some = new HashMap<>(row);
        some.keySet().removeIf(wanted.negate());
        return whole(table, row, some);
    }

    /** The row with values that have been unpacked already, so that they are not fetched again. */
    public StoredRow knowing(Map<String, AttributeValue> values) {
        Map<String, AttributeValue> known = new LinkedHashMap<>(row);
        // A look-alike would be taken for an envelope again.
        values.forEach((attribute, value) -> known.computeIfPresent(
                attribute, (same, stored) -> table.isAmbiguous(attribute, value) ? stored : value));
        return new StoredRow(table, key, known, projection);
    }

    /** Gives the elements of an excerpt the indexes that they have in their list. */
    AttributeValue inPlace(PackedValue packed, AttributeValue read, Settings settings) {
        return needOf(packed)
                .map(need -> SparseList.of(
                                PackedValue.parse(
                                        table,
                                        key,
                                        packed.attribute(),
                                        requireNonNull(row.get(packed.attribute())),
                                        settings.maxItemSize()),
                                need,
                                packed,
                                read)
                        .value())
                .orElse(read);
    }

    private Optional<SparseList.Need> needOf(PackedValue value) {
        return SparseList.isList(value.envelope())
                ? projection.indexesOf(value.attribute()).map(SparseList.Need::elements)
                : Optional.empty();
    }

    /** The envelopes that the caller wants unpacked. Of an incremental list, that may be an excerpt. */
    List<PackedValue> packed(Settings settings) {
        List<PackedValue> packed = new ArrayList<>(0);
        row.forEach((attribute, value) -> {
            if (table.isPacked(attribute, value) && projection.includes(attribute)) {
                PackedValue whole = PackedValue.parse(table, key, attribute, value, settings.maxItemSize());
                packed.add(needOf(whole)
                        .map(need -> SparseList.excerpt(whole, need))
                        .orElse(whole));
            }
        });
        return packed;
    }

    /** Whether the caller may get a blob's handle. */
    boolean hasBlobs() {
        for (Map.Entry<String, AttributeValue> attribute : row.entrySet()) {
            if (table.rules().isBlob(attribute.getKey())
                    && projection.includes(attribute.getKey())
                    && Envelope.mayPoint(attribute.getValue())) {
                return true;
            }
        }
        return false;
    }

    /** Whether the row can go to the caller as it is. */
    boolean isAsWanted() {
        return projection.sent() == null && isPlain();
    }

    boolean isPlain() {
        return table.options().foreign().isEmpty() && !hasEnvelopes(row);
    }

    public static boolean hasEnvelopes(Map<String, AttributeValue> row) {
        for (AttributeValue value : row.values()) {
            if (Envelope.resembles(value)) {
                return true;
            }
        }
        return false;
    }

    static boolean hasPointers(Map<String, AttributeValue> row) {
        return row.values().stream().anyMatch(Envelope::mayPoint);
    }
}
