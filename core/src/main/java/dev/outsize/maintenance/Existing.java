package dev.outsize.maintenance;

/** What an import does with an item that the table has already. */
public enum Existing {
    /** It stays as it is. Each write has that condition, so this is safe beside live writers. */
    KEEP,

    /** It is replaced, and all its parts are stored anew. That also repairs an item that has lost one. */
    OVERWRITE
}
