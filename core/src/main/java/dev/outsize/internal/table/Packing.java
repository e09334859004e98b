package dev.outsize.internal.table;

import dev.outsize.Codec;
import dev.outsize.ConfigurationException;
import dev.outsize.ItemSize;
import java.util.StringJoiner;

/** One attribute's rule. Only split and offloaded values have a threshold. A cap makes a rule incremental. */
public record Packing(Kind kind, Codec codec, int threshold, boolean incremental, Cap cap) {

    public static final int DEFAULT_THRESHOLD = 4096;

    public static final Packing BLOB = new Packing(Kind.BLOB, Codec.DEFAULT, 0);

    public static final Packing ON_OVERFLOW = new Packing(Kind.OVERFLOW, Codec.DEFAULT, 0, true, Cap.NONE);

    public enum Kind {
        COMPRESSED("@Compressed"),
        SPLIT("@Split"),
        OFFLOADED("@Offloaded"),
        LARGE("@Large"),
        BLOB("a Blob"),
        OVERFLOW("packOnOverflow()");

        private final String annotation;

        Kind(String annotation) {
            this.annotation = annotation;
        }
    }

    public Packing {
        Settings.inRange("The threshold of " + kind.annotation, threshold, 0, ItemSize.LIMIT);
        incremental |= cap.isSet();
        if (incremental && (kind == Kind.COMPRESSED || kind == Kind.BLOB)) {
            throw new ConfigurationException("Only a value that can leave its row in segments can be incremental, and "
                    + kind.annotation + " cannot. Use Rule.split(), offloaded() or large().");
        }
    }

    public Packing(Kind kind, Codec codec, int threshold) {
        this(kind, codec, threshold, false, Cap.NONE);
    }

    /** An incremental value keeps its ends in the row, so a short one that must make room leaves in one piece. */
    public Packing forSize(long bytes) {
        return kind == Kind.OVERFLOW && bytes <= 4 * DEFAULT_THRESHOLD ? new Packing(kind, codec, threshold) : this;
    }

    public boolean hasThreshold() {
        return kind == Kind.SPLIT || kind == Kind.OFFLOADED;
    }

    @Override
    public String toString() {
        StringJoiner arguments = new StringJoiner(", ", "(", ")").setEmptyValue("");
        if (hasThreshold() && threshold != DEFAULT_THRESHOLD) {
            arguments.add("threshold = " + threshold);
        }
        if (codec != Codec.DEFAULT) {
            arguments.add("codec = " + codec);
        }
        if (incremental && kind != Kind.OVERFLOW) {
            arguments.add("incremental = true");
        }
        if (cap.elements() > 0) {
            arguments.add("keepLast = " + cap.elements());
        }
        if (cap.bytes() > 0) {
            arguments.add("keepBytes = " + cap.bytes());
        }
        return kind.annotation + arguments;
    }
}
