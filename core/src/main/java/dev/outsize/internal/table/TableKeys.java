package dev.outsize.internal.table;

import static java.util.Objects.requireNonNull;

import dev.outsize.ItemSize;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.ReservedRange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** A table's primary key. */
public record TableKeys(
        String partition,
        ScalarAttributeType partitionType,
        @Nullable String sort,
        @Nullable ScalarAttributeType sortType) {

    public static final int MAX_SORT_KEY_BYTES = 1024;

    private static final int MAX_PARTITION_KEY_BYTES = 2048;

    public List<String> names() {
        return sort == null ? List.of(partition) : List.of(partition, sort);
    }

    public boolean includes(String attribute) {
        return attribute.equals(partition) || attribute.equals(sort);
    }

    /** Where part rows can go in the table itself. Empty without a string or binary sort key. */
    public Optional<ReservedRange> reservedRange() {
        if (sortType == ScalarAttributeType.S) {
            return Optional.of(ReservedRange.STRING);
        }
        return sortType == ScalarAttributeType.B ? Optional.of(ReservedRange.BINARY) : Optional.empty();
    }

    /** Whether the row's sort key is in the reserved range. */
    public boolean isReserved(Map<String, AttributeValue> row) {
        AttributeValue value = sort == null ? null : row.get(sort);
        return value != null
                && reservedRange().filter(range -> range.contains(value)).isPresent();
    }

    /** Those of the key attributes that the row has. */
    public Map<String, AttributeValue> select(Map<String, AttributeValue> row) {
        Map<String, AttributeValue> key = new LinkedHashMap<>();
        for (String name : names()) {
            AttributeValue value = row.get(name);
            if (value != null) {
                key.put(name, value);
            }
        }
        return key;
    }

    /** The key attributes, which the row must have. */
    public Map<String, AttributeValue> keyAttributesOf(Map<String, AttributeValue> row) {
        return toMap(keyOf(row));
    }

    public ItemKey keyOf(Map<String, AttributeValue> row) {
        return new ItemKey(require(row, partition), sort == null ? null : require(row, sort));
    }

    /** Like {@link #keyOf}, but refuses a key that DynamoDB would refuse, as its parts could never be cleaned up. */
    public ItemKey storableKeyOf(Map<String, AttributeValue> row) {
        ItemKey key = keyOf(row);
        if (!accepts(key)
                || !isSized(key.partition(), MAX_PARTITION_KEY_BYTES)
                || !isSized(key.sort(), MAX_SORT_KEY_BYTES)) {
            throw Invalid.parameter(
                    "The key " + Printable.key(select(row))
                            + " does not match the schema. Give it the table's key types, 1 to 2,048 bytes of partition key and 1 to 1,024 of sort key.");
        }
        return key;
    }

    /** Whether the row has a key that {@link #storableKeyOf} takes. */
    public boolean isWellFormed(Map<String, AttributeValue> row) {
        try {
            return storableKeyOf(row).encode().length > 0;
        } catch (Invalid | RequestRefusedException malformed) {
            return false;
        }
    }

    /** Whether the key has this table's shape and types. */
    public boolean accepts(ItemKey key) {
        return typeOf(key.partition()) == partitionType && typeOf(key.sort()) == sortType;
    }

    public Map<String, AttributeValue> toMap(ItemKey key) {
        Map<String, AttributeValue> map = new LinkedHashMap<>();
        map.put(partition, key.partition());
        if (sort != null && key.sort() != null) {
            map.put(sort, key.sort());
        }
        return map;
    }

    /** The key of one of Outsize's rows in the item's partition. The table must have a reserved range. */
    public Map<String, AttributeValue> reservedKey(AttributeValue partitionValue, String suffix) {
        return Map.of(
                partition,
                partitionValue,
                requireNonNull(sort),
                reservedRange().orElseThrow().key(suffix));
    }

    private static @Nullable ScalarAttributeType typeOf(@Nullable AttributeValue value) {
        return value == null ? null : ScalarAttributeType.fromValue(value.type().name());
    }

    private static AttributeValue require(Map<String, AttributeValue> row, String name) {
        AttributeValue value = row.get(name);
        if (value == null) {
            throw Invalid.parameter(
                    "Missing the key " + Printable.quote(name)
                            + " in the item. Give it a value, and make sure that the schema declares the table's whole primary key.");
        }
        return value;
    }

    private static boolean isSized(@Nullable AttributeValue value, int most) {
        return value == null || (ItemSize.of(value) > 0 && ItemSize.of(value) <= most);
    }
}
