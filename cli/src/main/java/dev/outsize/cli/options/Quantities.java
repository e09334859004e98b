package dev.outsize.cli.options;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a whole number and its unit. */
public final class Quantities {
    private static final Pattern QUANTITY = Pattern.compile("([0-9]{1,10})([a-zA-Z]*)");

    private Quantities() {}

    public static final class Time implements ITypeConverter<Duration> {
        private static final Map<String, Long> MILLIS =
                Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

        @Override
        public Duration convert(String text) {
            // A bare 30, or 6M, meant as days or months must not be taken for a short retention.
            return text.equals("0")
                    ? Duration.ZERO
                    : Duration.ofMillis(read(text, MILLIS, "a duration such as 90s, 15m, 48h or 35d"));
        }
    }

    public static final class Size implements ITypeConverter<Integer> {
        private static final Map<String, Long> BYTES =
                Map.of("", 1L, "B", 1L, "KB", 1L << 10, "MB", 1L << 20, "GB", 1L << 30);

        @Override
        public Integer convert(String text) {
            long bytes = read(text.toUpperCase(Locale.ROOT), BYTES, "a size such as 4096, 300KB or 64MB");
            if (bytes > 1 << 30) {
                throw new TypeConversionException("'" + text + "' is more than 1GB");
            }
            return (int) bytes;
        }
    }

    private static long read(String text, Map<String, Long> units, String expected) {
        Matcher match = QUANTITY.matcher(text);
        Long unit = match.matches() ? units.get(match.group(2)) : null;
        if (unit == null) {
            throw new TypeConversionException("'" + text + "' is not " + expected);
        }
        return Math.multiplyExact(Long.parseLong(match.group(1)), unit);
    }
}
