package dev.outsize.config;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One value of a {@link Deployment}, as it was typed.
 *
 * @param path the keys that lead to it, such as {@code tables}, {@code chats}, {@code parts-table}
 * @param value a list's elements are joined with commas
 * @param origin where it was typed, for messages
 */
public record Setting(List<String> path, String value, String origin) {
    /** Copies the path, and strips the value. */
    public Setting {
        path = List.copyOf(path);
        value = value.strip();
    }

    /** The one among these keys that stands at this depth, in whatever case and with whatever separators it was typed. */
    String keyAt(int depth, Collection<String> known) {
        if (depth >= path.size()) {
            throw refused("needs keys under it: " + String.join(", ", new TreeSet<>(known)));
        }
        return known.stream()
                .filter(key -> plain(key).equals(plain(path.get(depth))))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(origin + ": " + Printable.quote(path.get(depth))
                        + " is not a setting here. Use one of " + String.join(", ", new TreeSet<>(known)) + "."));
    }

    static String plain(String word) {
        return word.replaceAll("[-_ ]", "").toLowerCase(Locale.ROOT);
    }

    String text() {
        if (value.isEmpty()) {
            throw refused("has no value. Give it one, or remove it");
        }
        return value;
    }

    List<String> names() {
        return List.of(text().split("\\s*,\\s*", -1));
    }

    <T> T as(Function<String, T> reader) {
        try {
            return reader.apply(text());
        } catch (IllegalArgumentException expected) {
            throw refused("is " + Printable.quote(value) + ". Give " + expected.getMessage());
        }
    }

    boolean flag() {
        return as(Amounts::flag);
    }

    long size() {
        return as(Amounts::size);
    }

    /** A larger number is out of every setting's range, which the builder then reports. */
    int small(Function<String, Long> reader) {
        return (int) Math.min(as(reader), Integer.MAX_VALUE);
    }

    <T> T among(List<T> choices) {
        return choices.stream()
                .filter(choice -> plain(choice.toString()).equals(plain(text())))
                .findFirst()
                .orElseThrow(() -> refused("is " + Printable.quote(value) + ". Give one of "
                        + choices.stream()
                                .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
                                .collect(Collectors.joining(", "))));
    }

    /** Runs a step that uses this setting, so that its refusal says where the setting is. */
    void blamedFor(Runnable step) {
        try {
            step.run();
        } catch (ConfigurationException refusal) {
            String message = String.valueOf(refusal.getMessage());
            throw message.startsWith(origin) ? refusal : new ConfigurationException(origin + ": " + message);
        }
    }

    ConfigurationException refused(String problem) {
        return new ConfigurationException(
                origin + ": " + Printable.quote(String.join(".", path)) + " " + problem + ".");
    }
}
