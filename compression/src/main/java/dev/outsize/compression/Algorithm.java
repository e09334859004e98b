package dev.outsize.compression;

/** The ways to compress a block. */
public enum Algorithm {
    /** One standard gzip member at level 6. Always available, and faster with {@link Libdeflate}. */
    GZIP,

    /** One Zstandard frame at level 6. Needs {@code com.github.luben:zstd-jni}. */
    ZSTD,

    /** One raw LZO1X block. Needs {@code io.airlift:aircompressor}. */
    LZO;

    /** What a compressor favours. Any compressor of an algorithm restores what any other wrote. */
    public enum Goal {
        /** The levels that the algorithms name. */
        SIZE,
        /** Lowers gzip to level 1. The other algorithms are fast as they are. */
        SPEED,
        /** As {@link #SIZE}, but gzip does without {@link Libdeflate}, whose output can be a little longer. */
        SMALLEST
    }

    /** Returns {@link #compressor(Goal)} for {@link Goal#SIZE}. */
    public Compressor compressor() {
        return compressor(Goal.SIZE);
    }

    /**
     * Returns this algorithm's compressor. Every call but the first is cheap.
     *
     * @throws MissingCodecException if the optional dependency is not on the class path, or does not work
     */
    public Compressor compressor(Goal goal) {
        return switch (this) {
            case GZIP -> {
                int level = goal == Goal.SPEED ? 1 : 6;
                yield goal != Goal.SMALLEST && Libdeflate.isInUse()
                        ? new LibdeflateGzip(level)
                        : new GzipCompressor(level);
            }
            case ZSTD -> Zstd.LIBRARY.compressor();
            case LZO -> Lzo.LIBRARY.compressor();
        };
    }

    // Each holder tries its library on first use. A constructor reference would link the compressor before the trial.

    private static final class Zstd {
        static final OptionalLibrary LIBRARY = new OptionalLibrary(
                ZSTD, "com.github.luben.zstd.Zstd", "com.github.luben:zstd-jni:1.6.0-1", () -> new ZstdCompressor());
    }

    private static final class Lzo {
        static final OptionalLibrary LIBRARY = new OptionalLibrary(
                LZO,
                "io.airlift.compress.lzo.LzoCompressor",
                "io.airlift:aircompressor:2.0.3",
                () -> new LzoCompressor());
    }
}
