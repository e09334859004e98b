package dev.outsize.internal.table;

import dev.outsize.ConfigurationException;
import dev.outsize.ItemSize;
import dev.outsize.Place;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Disguise;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Printable;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What the client knows about a table at one moment.
 */
public sealed interface Table permits DeclaredTable, DescribedTable {
    /** The name or ARN by which the caller addressed it. */
    String id();

    String name();

    TableKeys keys();

    Rules rules();

    TableOptions options();

    Table with(Rules other);

    /** Whether part rows may be in this index. */
    boolean mayCopyRows(String index);

    /** The row size above which a write has to make room. */
    default int rowTarget() {
        return rules().packsOnOverflow()
                        && rules().byAttribute().values().stream().noneMatch(rule -> rule.kind() == Packing.Kind.LARGE)
                ? ItemSize.LIMIT
                : options().rowTarget();
    }

    /** Whether values can leave their rows, as far as is known. */
    default boolean takesParts(Settings settings) {
        return settings.bucket() != null
                || options().partsTable() != null
                || (keys().reservedRange().isPresent()
                        && (options().indexCostAccepted()
                                || !(this instanceof DescribedTable described)
                                || (!described.facts().hasLocalIndex()
                                        && described.facts().copyingIndexes().isEmpty())));
    }

    /** Where the rule sends a value that leaves its row. */
    default Place placeFor(Packing rule, Settings settings) {
        return rule.kind() == Packing.Kind.SPLIT || settings.bucket() == null ? placeOfRows() : Place.OBJECTS;
    }

    /** Where a copy of the part would go today. */
    default Place placeLike(Pointer part) {
        return part.place().isTable() ? placeOfRows() : Place.OBJECTS;
    }

    private Place placeOfRows() {
        return options().partsTable() == null ? Place.PART_ROWS : Place.PARTS_TABLE;
    }

    /** Whether a stored value is in the form that the attribute had before Outsize. */
    default boolean isForeign(String attribute, AttributeValue stored) {
        ForeignForm form = options().foreign().get(attribute);
        return form != null && form.matches(stored);
    }

    /** Whether a stored value is an envelope of its item, readable or not. */
    default boolean isPacked(String attribute, @Nullable AttributeValue stored) {
        return stored != null
                && Envelope.resembles(stored)
                && !keys().includes(attribute)
                && !Disguise.isCopy(stored, this::mayReadPartsOf, rules().of(attribute) != null);
    }

    default boolean mayReadPartsOf(String writer) {
        return writer.equals(name()) || options().readablePartsOf().contains(writer);
    }

    /** Whether a reader would take this value, stored plain, for something else. */
    default boolean isAmbiguous(String attribute, AttributeValue value) {
        return Envelope.resembles(value) || isForeign(attribute, value);
    }

    default boolean mayPack(String attribute) {
        return !keys().includes(attribute) && !rules().neverPacked().containsKey(attribute);
    }

    /** Whether a row may hold the attribute packed. An index's key may have been packed before there was an index. */
    default boolean mayBePacked(String attribute) {
        return !keys().includes(attribute)
                && rules().neverPacked().getOrDefault(attribute, Rules.KEY).equals(Rules.KEY);
    }

    /** Refuses a key that belongs to Outsize's own rows. */
    default void requireOrdinary(Map<String, AttributeValue> key) {
        if (keys().isReserved(key)) {
            throw new RequestRefusedException("The sort key of " + describe(key)
                    + " is in the range that Outsize keeps for part rows. Use a lower key.");
        }
    }

    /** Names an item in a message. */
    default String describe(Map<String, AttributeValue> row) {
        return "item " + Printable.key(keys().select(row)) + " in table " + Printable.quote(name());
    }

    static void requireRoomForRows(String name, TableKeys keys) {
        if (keys.reservedRange().isEmpty()) {
            throw new ConfigurationException("Table " + Printable.quote(name)
                    + " has no string or binary sort key, so it cannot hold part rows. Give it a parts table, with"
                    + " .table(name, t -> t.partsTable(...)) on the builder, or use @Offloaded or @Large with an object"
                    + " store.");
        }
    }
}
