package dev.outsize.maintenance;

/** What to do with an attribute's gzip, where a migration can't tell a converter's work from the value itself. */
public enum Gzip {
    /** The gzip is the value, as a {@code .gz} file is, or the class keeps its converter. */
    KEEP,

    /**
     * Gzip inside a packed value is the converter's, because it was packed without {@code readGzipped(attribute, B)}.
     *
     * <p><b>Danger:</b> each run also unzips any value that is a {@code .gz} file in its own right.
     */
    UNZIP_PACKED
}
