package dev.outsize.cli.options;

import dev.outsize.config.Amounts;
import java.time.Duration;
import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads flags as the configuration file's values are read. */
public final class Quantities {
    private Quantities() {}

    public static final class Time implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return read(text, Amounts::time);
        }
    }

    public static final class Size implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            long bytes = read(text, Amounts::size);
            if (bytes > 1 << 30) {
                throw new TypeConversionException("'" + text + "' is more than 1GB");
            }
            return (int) bytes;
        }
    }

    public static <T> T read(String text, Function<String, T> reader) {
        try {
            return reader.apply(text);
        } catch (IllegalArgumentException expected) {
            throw new TypeConversionException("'" + text + "' is not " + expected.getMessage());
        }
    }
}
