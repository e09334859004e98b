package dev.outsize.internal.store;

import dev.outsize.Place;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.maintenance.Inspection.Placement;

/** One part of a value in a row. A pointer alone cannot find its part: that also takes the table and the item's key. */
public record StoredPart(PackedValue value, Pointer pointer) {
    public Place place() {
        return pointer.place();
    }

    public Placement placement() {
        return switch (pointer.place()) {
            case PART_ROWS -> Placement.PART_ROWS;
            case PARTS_TABLE -> Placement.PARTS_TABLE;
            case OBJECTS -> pointer.isBlob() ? Placement.BLOB : Placement.OBJECT;
        };
    }

    /** The number of rows or objects that it takes. */
    public int pieces() {
        return pointer.place() == Place.OBJECTS ? 1 : pointer.rows();
    }

    /** Whether it is in a store that tables share, and that a restore of the table does not bring back. */
    public boolean isShared() {
        return place().isShared();
    }

    /** Whether it is in a shared store under another table's name, as it is after a restore or a copy. */
    public boolean isBorrowed() {
        return isShared() && !pointer.table().equals(value.table().name());
    }

    public ItemKey item() {
        return value.table().keys().keyOf(value.key());
    }

    /** Fails unless a client with these settings has the store of the part, and may read it. */
    public void requireReachable(Settings settings) {
        Table table = value.table();
        String writer = pointer.table();
        if (isBorrowed() && !table.options().readablePartsOf().contains(writer)) {
            String quoted = Printable.quote(writer);
            throw value.unreadable(new FormatException(
                    Reason.OTHER_TABLE,
                    "Its parts belong to table " + quoted
                            + ". If this table was restored or copied from that one,"
                            + " give the builder .table(name, t -> t.readPartsOf(" + quoted
                            + ")), and write the items"
                            + " again before that table's clean-up removes the parts."));
        }
        boolean hasStore = switch (place()) {
            case PART_ROWS -> table.keys().reservedRange().isPresent();
            case PARTS_TABLE -> table.options().partsTable() != null;
            case OBJECTS -> settings.bucket() != null;
        };
        if (!hasStore) {
            throw value.unreadable(
                    isShared()
                            ? new FormatException(Reason.NO_STORE, "The value " + missingStore())
                            : FormatException.damaged(
                                    Reason.MISSING_PART,
                                    "The value is in part rows, which this table's keys cannot hold"));
        }
    }

    /** The end of a sentence about a value whose part is in a shared store that this client lacks. */
    public String missingStore() {
        return pointer.place() == Place.OBJECTS
                ? "is in an object store. Give the builder the writer's objectStore."
                : "is in a parts table. Give the builder the writer's partsTable.";
    }
}
