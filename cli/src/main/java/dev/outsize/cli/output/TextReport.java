package dev.outsize.cli.output;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A report for people to read. */
public final class TextReport {
    private final List<String> lines = new ArrayList<>();

    public TextReport line(String line) {
        lines.add(line);
        return this;
    }

    public TextReport lines(List<String> more) {
        lines.addAll(more);
        return this;
    }

    /** Adds columns, each aligned left or right by its letter in {@code alignment}, such as "lrr". */
    public TextReport table(String alignment, List<List<String>> rows) {
        int[] widths = new int[alignment.length()];
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], Terminal.visible(row.get(i)).length());
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                String cell = Terminal.visible(row.get(i));
                String padding = " ".repeat(widths[i] - cell.length());
                line.append("  ").append(alignment.charAt(i) == 'r' ? padding + cell : cell + padding);
            }
            lines.add(line.toString().stripTrailing());
        }
        return this;
    }

    public List<String> toLines() {
        return List.copyOf(lines);
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String size(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %cB", bytes / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
    }

    public static String duration(Duration duration) {
        long seconds = duration.toSeconds();
        if (seconds == 0) {
            return duration.isZero() ? "0s" : duration.toMillis() + "ms";
        }
        if (seconds % 86_400 == 0) {
            return duration.toDays() + "d";
        }
        return seconds % 3600 == 0
                ? duration.toHours() + "h"
                : seconds % 60 == 0 ? duration.toMinutes() + "m" : seconds + "s";
    }

    public static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** Shows each value as --partition-key and --sort-key take it. */
    public static String key(Map<String, AttributeValue> key) {
        return key.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + scalar(entry.getValue()))
                .collect(Collectors.joining(" "));
    }

    public static List<List<String>> rows(List<String> heading, Stream<List<String>> body) {
        return Stream.concat(Stream.of(heading), body).toList();
    }

    private static String scalar(AttributeValue value) {
        return value.b() != null ? Json.base64(value.b()) : value.n() != null ? value.n() : Json.quote(value.s());
    }
}
