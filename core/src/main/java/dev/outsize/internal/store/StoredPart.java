package dev.outsize.internal.store;

import dev.outsize.Place;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Pointer;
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
}
