package dev.outsize;

/** Where the parts of a value are kept once it has left its row. */
public enum Place {
    /** Rows in the table itself. */
    PART_ROWS,
    /** Rows in its parts table. */
    PARTS_TABLE,
    /** Objects in its bucket. */
    OBJECTS;

    /** Whether other tables may have parts here too. Such a place outlives the table, and is not restored with it. */
    public boolean isShared() {
        return this != PART_ROWS;
    }

    /** Whether it is a DynamoDB table, whose requests use capacity units. */
    public boolean isTable() {
        return this != OBJECTS;
    }
}
