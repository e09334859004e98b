package dev.outsize.internal.store.rows;

import static java.util.Objects.requireNonNull;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.OutsizeException;
import dev.outsize.Place;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Note;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.ReservedRange;
import dev.outsize.internal.store.Doubt;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.Notes;
import dev.outsize.internal.store.Ownership;
import dev.outsize.internal.store.Spared;
import dev.outsize.internal.store.StoreAccess;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.TableNames;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Part rows in the table itself. They are restored with it, so they are its own whichever table wrote them. */
public final class OwnRows extends RowParts {

    private final ReservedRange range;

    public OwnRows(StoreAccess access, String tableId, TableKeys keys) {
        super(access, tableId, keys);
        this.range = keys.reservedRange().orElseThrow();
    }

    @Override
    public Place place() {
        return Place.PART_ROWS;
    }

    @Override
    boolean isNote(Map<String, AttributeValue> row) {
        return addressOf(row)
                .filter(address -> address.sort().startsWith(PartRow.NOTE_PREFIX))
                .isPresent();
    }

    @Override
    String filter(Placeholders placeholders) {
        return "attribute_exists(" + placeholders.addName(PartRow.KIND) + ")";
    }

    @Override
    boolean owns(AttributeValue partition) {
        return true;
    }

    @Override
    Optional<Address> addressOf(Map<String, AttributeValue> row) {
        ItemKey key = keys.keyOf(row);
        return range.suffix(requireNonNull(key.sort())).map(sort -> new Address(key.partition(), sort));
    }

    @Override
    Map<String, AttributeValue> key(AttributeValue partition, String sort) {
        return keys.reservedKey(partition, sort);
    }

    @Override
    ItemKey checkedKey(BackLink link, ListedPart<Address> part, Ownership owner) {
        ItemKey key = owner.keyIn(link);
        Doubt.unless(
                part.address().equals(new Address(key.partition(), part.id().hex())), SkipReason.BAD_BACK_LINK);
        return key;
    }

    @Override
    public String name() {
        return TableNames.nameOf(id);
    }

    @Override
    Map<String, AttributeValue> rowKey(String writer, ItemKey item, PartId partId, int index) {
        return key(item.partition(), PartRow.suffix(partId, index));
    }

    @Override
    public Notes notes() {
        return new RowNotes(
                access.dynamo(),
                access.meter(),
                id,
                false,
                keys.names(),
                Note.ownPartition(keys.partitionType()),
                name -> range.key(PartRow.NOTE_PREFIX + name),
                sort -> range.suffix(sort).orElseThrow().substring(PartRow.NOTE_PREFIX.length()));
    }

    @Override
    public Task<Long> erase(ItemKey key, boolean wholePartition, Spared spared) {
        // A mark has no back-link. It sorts after its part's rows, so by then the part is known to be this item's.
        Set<String> ids = new HashSet<>();
        return new RowRange(access, id, keys, key.partition(), "#sort >= :sort", range.start()).delete(row -> {
            String suffix = range.suffix(requireNonNull(row.get(keys.sort()))).orElse("");
            String part = suffix.substring(0, Math.min(suffix.length(), PartId.CHARACTERS));
            return PartId.parse(part).isPresent()
                    && (wholePartition || ids.contains(part) || (linksTo(row, key) && ids.add(part)))
                    && !spared.keeps(part);
        });
    }

    private boolean linksTo(Map<String, AttributeValue> row, ItemKey key) {
        try {
            return PartRow.linkOf(row).filter(link -> link.key().equals(key)).isPresent();
        } catch (FormatException unreadable) {
            throw new OutsizeException(
                    "The partition of item " + Printable.key(keys.select(keys.toMap(key))) + " in table "
                            + Printable.quote(name()) + " has a part row whose back-link"
                            + " cannot be read, so it may be this item's. Erase the whole partition, or"
                            + " delete that row by hand and erase the item again.",
                    unreadable);
        }
    }
}
