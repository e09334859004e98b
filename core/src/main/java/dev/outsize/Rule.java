package dev.outsize;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.table.Cap;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Settings;
import org.jspecify.annotations.Nullable;

/** What an annotation says, for schemas that have none or to overrule one. See {@link TableSettings#rule}. Immutable. */
public final class Rule {
    static final int DEFAULT_THRESHOLD = Packing.DEFAULT_THRESHOLD;

    private final Packing packing;

    private Rule(Packing packing) {
        this.packing = packing;
    }

    /** As {@link Compressed}. */
    public static Rule compressed() {
        return new Rule(new Packing(Packing.Kind.COMPRESSED, Codec.DEFAULT, 0));
    }

    /** As {@link Split}. */
    public static Rule split() {
        return split(DEFAULT_THRESHOLD);
    }

    /** As {@link Split}, keeping at most this many bytes in the row. */
    public static Rule split(int threshold) {
        return new Rule(new Packing(Packing.Kind.SPLIT, Codec.DEFAULT, threshold));
    }

    /** As {@link Offloaded}. */
    public static Rule offloaded() {
        return offloaded(DEFAULT_THRESHOLD);
    }

    /** As {@link Offloaded}, keeping at most this many bytes in the row. */
    public static Rule offloaded(int threshold) {
        return new Rule(new Packing(Packing.Kind.OFFLOADED, Codec.DEFAULT, threshold));
    }

    /** As {@link Large}. */
    public static Rule large() {
        return new Rule(new Packing(Packing.Kind.LARGE, Codec.DEFAULT, 0));
    }

    /** For a {@link Blob}, in a schema that cannot show its {@link BlobConverter}, or for the low-level client. */
    public static Rule blob() {
        return new Rule(Packing.BLOB);
    }

    /** The same rule with another codec. */
    public Rule withCodec(Codec codec) {
        return new Rule(new Packing(
                packing.kind(),
                requireNonNull(codec, "codec"),
                packing.threshold(),
                packing.incremental(),
                packing.cap()));
    }

    /**
     * The same rule, with the value stored in segments. See {@link Split#incremental}.
     *
     * @throws ConfigurationException if the rule is for a compressed value or a blob
     */
    public Rule incremental() {
        return incremental(packing.cap());
    }

    /** The same rule, for a list of which only the newest elements are kept. See {@link Split#keepLast}. */
    public Rule keepLast(int elements) {
        return incremental(new Cap(
                Settings.inRange("keepLast", elements, 1, Integer.MAX_VALUE),
                packing.cap().bytes()));
    }

    /** The same rule, for a list of which only the newest bytes are kept. See {@link Split#keepBytes}. */
    public Rule keepBytes(long bytes) {
        return incremental(new Cap(packing.cap().elements(), Settings.inRange("keepBytes", bytes, 1L, Long.MAX_VALUE)));
    }

    private Rule incremental(Cap cap) {
        return new Rule(new Packing(packing.kind(), packing.codec(), packing.threshold(), true, cap));
    }

    Packing packing() {
        return packing;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Rule rule && packing.equals(rule.packing);
    }

    @Override
    public int hashCode() {
        return packing.hashCode();
    }

    @Override
    public String toString() {
        return packing.toString();
    }
}
