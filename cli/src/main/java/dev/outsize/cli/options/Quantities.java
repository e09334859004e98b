package dev.outsize.cli.options;

import dev.outsize.config.Amounts;
import java.time.Duration;
import java.util.function.Function;
import picocli.CommandLine;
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

    /** Lets every flag that takes a number have separators, as in 10,000. */
    public static void readNumbersFor(CommandLine command) {
        ITypeConverter<Integer> ints = text -> number(text, Integer::valueOf);
        ITypeConverter<Long> longs = text -> number(text, Long::valueOf);
        ITypeConverter<Double> doubles = text -> number(text, Double::valueOf);
        command.registerConverter(Integer.class, ints)
                .registerConverter(int.class, ints)
                .registerConverter(Long.class, longs)
                .registerConverter(long.class, longs)
                .registerConverter(Double.class, doubles)
                .registerConverter(double.class, doubles);
    }

    private static <T> T number(String text, Function<String, T> reader) {
        try {
            return reader.apply(
                    text.strip().matches("[1-9][0-9]{0,2}([,_][0-9]{3})+(\\.[0-9]+)?")
                            ? text.strip().replaceAll("[,_]", "")
                            : text.strip());
        } catch (NumberFormatException e) {
            throw new TypeConversionException("'" + text + "' is not a number such as 10000");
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
