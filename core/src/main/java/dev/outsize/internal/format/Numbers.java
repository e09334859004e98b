package dev.outsize.internal.format;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** DynamoDB's rules for numbers. */
public final class Numbers {
    private static final Pattern SYNTAX =
            Pattern.compile("[+-]?+([0-9]++\\.?+[0-9]*+|\\.[0-9]++)([eE][+-]?+[0-9]++)?+");
    private static final int MAX_CHARACTERS = 1024;
    private static final int MAX_DIGITS = 38;
    private static final int MIN_EXPONENT = -130;
    private static final int MAX_EXPONENT = 125;

    private Numbers() {}

    /** The text that DynamoDB would return for this number. Refuses a number that DynamoDB would refuse. */
    public static String normalise(String text) {
        if (text.length() > MAX_CHARACTERS || !SYNTAX.matcher(text).matches()) {
            throw refused("is not a decimal number of at most " + MAX_CHARACTERS + " characters");
        }
        int digits = significantDigits(text);
        if (digits == 0) {
            return "0";
        }
        if (digits > MAX_DIGITS) {
            throw refused("has more than " + MAX_DIGITS + " significant digits");
        }
        try {
            BigDecimal number = new BigDecimal(text).stripTrailingZeros();
            long exponent = (long) number.precision() - number.scale() - 1;
            if (exponent < MIN_EXPONENT || exponent > MAX_EXPONENT) {
                throw outOfRange();
            }
            return number.toPlainString();
        } catch (NumberFormatException | ArithmeticException exponentOverflow) {
            throw outOfRange();
        }
    }

    /** Reads a number of a payload. Callers copy its text into JSON and expressions, so it may be nothing else. */
    static String read(ByteReader in) {
        String text = in.text();
        if (!isPlainDecimal(text)) {
            throw FormatException.corrupt("A number is not in plain decimal");
        }
        return text;
    }

    /** One pass with no allocation, since a list may hold millions of numbers. */
    private static boolean isPlainDecimal(String text) {
        int first = text.startsWith("-") ? 1 : 0;
        int end = text.length();
        int point = end;
        for (int i = first; i < end; i++) {
            char c = text.charAt(i);
            if (c < '0' || c > '9') {
                if (c != '.' || point != end) {
                    return false;
                }
                point = i;
            }
        }
        if (point == first || point - first > MAX_EXPONENT + 1 || end - point > MAX_DIGITS - MIN_EXPONENT) {
            return false;
        }
        boolean startsWell = text.charAt(first) != '0' || end == 1 || (point == first + 1 && point < end);
        return startsWell && (point == end || text.charAt(end - 1) > '0');
    }

    static int significantDigits(String text) {
        int seen = 0;
        int significant = 0;
        for (int i = 0; i < text.length() && text.charAt(i) != 'e' && text.charAt(i) != 'E'; i++) {
            char c = text.charAt(i);
            if (c >= '1' && c <= '9') {
                significant = ++seen;
            } else if (c == '0' && seen > 0) {
                seen++;
            }
        }
        return significant;
    }

    private static Invalid outOfRange() {
        return refused("is outside the range from 1E-130 to below 1E+126");
    }

    private static Invalid refused(String problem) {
        return Invalid.parameter(
                "A number " + problem + ", so DynamoDB would refuse it. Round it, or store it as a string.");
    }
}
