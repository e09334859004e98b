package dev.outsize.internal.format;

import dev.outsize.Codec;
import dev.outsize.ConfigurationException;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.compression.Algorithm;
import dev.outsize.compression.Compressor;
import dev.outsize.compression.MissingCodecException;
import java.util.List;

/** The stored codes of the codecs, and their implementations. */
public final class Codecs {
    private static final List<Codec> BY_CODE = List.of(Codec.NONE, Codec.GZIP, Codec.ZSTD, Codec.LZO);

    private Codecs() {}

    /** Fails now, rather than at the first large write, if the codec's library is missing or does not work. */
    public static Codec requireAvailable(Codec codec) {
        try {
            if (codec != Codec.NONE && codec != Codec.DEFAULT) {
                compressor(codec);
            }
            return codec;
        } catch (FormatException missing) {
            throw new ConfigurationException(String.valueOf(missing.getMessage()));
        }
    }

    static int code(Codec codec) {
        return BY_CODE.indexOf(codec);
    }

    static Codec fromCode(int code) {
        if (code >= BY_CODE.size()) {
            throw FormatException.unknown("Codec " + code);
        }
        return BY_CODE.get(code);
    }

    static Compressor compressor(Codec codec) {
        return compressor(codec, Algorithm.Goal.SIZE);
    }

    static Compressor compressor(Codec codec, Algorithm.Goal goal) {
        try {
            return switch (codec) {
                case GZIP -> Algorithm.GZIP.compressor(goal);
                case ZSTD -> Algorithm.ZSTD.compressor(goal);
                case LZO -> Algorithm.LZO.compressor(goal);
                case NONE, DEFAULT -> throw FormatException.corrupt("A block is compressed, but names no codec");
            };
        } catch (MissingCodecException missing) {
            throw new FormatException(Reason.MISSING_CODEC, String.valueOf(missing.getMessage()));
        }
    }
}
