package dev.outsize.config;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers, sizes and times as people type them. Each method throws {@link IllegalArgumentException} with what it expected. */
public final class Amounts {
    private static final String NUMBER =
            "([0-9]{1,3}(?:[,_][0-9]{3})+(?:\\.[0-9]{1,9})?|[0-9]{1,15}(?:\\.[0-9]{1,9})?|\\.[0-9]{1,9})";
    private static final Pattern SIZE = Pattern.compile("(?i)" + NUMBER + "\\h*(?:([kmg])(?:i?b)?|b|bytes?)?");
    private static final Pattern TIME_PART = Pattern.compile("\\G" + NUMBER + "\\h*([a-zA-Z]+)\\h*");

    /** A capital M is left out, since months that were taken for minutes would make a retention far too short. */
    private static final Map<String, Long> MILLIS = Map.of(
            "(?i)ms|millis(econds?)?",
            1L,
            "(?i)s|secs?|seconds?",
            1_000L,
            "m|(?i)mins?|minutes?",
            60_000L,
            "(?i)h|hrs?|hours?",
            3_600_000L,
            "(?i)d|days?",
            86_400_000L,
            "(?i)w|weeks?",
            604_800_000L);

    private Amounts() {}

    /** Such as {@code 10,000} or {@code 0.5}. */
    public static double number(String text) {
        if (!text.strip().matches(NUMBER)) {
            throw new IllegalArgumentException("a number such as 10000 or 0.5");
        }
        return decimal(text.strip()).doubleValue();
    }

    /** Such as {@code 10,000}. */
    public static long count(String text) {
        if (!text.strip().matches(NUMBER) || text.contains(".")) {
            throw new IllegalArgumentException("a whole number such as 10000");
        }
        return decimal(text.strip()).longValue();
    }

    /** Bytes, such as {@code 4096}, {@code 300KB} or {@code 1.5 MiB}. A KB is 1,024 bytes, as in DynamoDB. */
    public static long size(String text) {
        Matcher match = SIZE.matcher(text.strip());
        if (!match.matches() || (match.group(2) == null && text.contains("."))) {
            throw new IllegalArgumentException("a size such as 4096, 300KB or 64MB");
        }
        int power =
                match.group(2) == null ? 0 : 1 + "kmg".indexOf(match.group(2).toLowerCase(Locale.ROOT));
        return product(match.group(1), 1L << (10 * power));
    }

    /** Such as {@code 48h}, {@code 1h30m}, {@code 1.5 days} or {@code PT15M}. Only zero needs no unit. */
    public static Duration time(String text) {
        String rest = text.strip();
        if (rest.matches("(?i)P(?=.*[0-9])([0-9]{1,9}D)?(T(?=.)([0-9]{1,9}H)?([0-9]{1,9}M)?([0-9]{1,9}S)?)?")) {
            return Duration.parse(rest);
        }
        Duration total = Duration.ZERO;
        int end = 0;
        for (Matcher part = TIME_PART.matcher(rest); part.find(); end = part.end()) {
            // Beside hours or seconds, as in 1H30M, an M can only be minutes.
            String unit =
                    rest.matches("(?i).*[0-9]\\h*[hs].*") ? part.group(2).toLowerCase(Locale.ROOT) : part.group(2);
            Optional<String> known =
                    MILLIS.keySet().stream().filter(unit::matches).findFirst();
            if (known.isEmpty()) {
                break;
            }
            total = total.plusMillis(product(part.group(1), requireNonNull(MILLIS.get(known.get()))));
        }
        if (!rest.equals("0") && (end == 0 || end < rest.length())) {
            throw new IllegalArgumentException("a duration such as 90s, 15m, 48h or 35d");
        }
        return total;
    }

    /** {@code true}, {@code yes}, {@code on} or {@code 1}, or their opposites, in any case. */
    public static boolean flag(String text) {
        if (!text.strip().matches("(?i)true|yes|on|1|false|no|off|0")) {
            throw new IllegalArgumentException("true or false");
        }
        return text.strip().matches("(?i)true|yes|on|1");
    }

    private static long product(String number, long unit) {
        return decimal(number)
                .multiply(BigDecimal.valueOf(unit))
                .min(BigDecimal.valueOf(1L << 56))
                .longValue();
    }

    private static BigDecimal decimal(String number) {
        return new BigDecimal(number.replaceAll("[,_]", ""));
    }
}
