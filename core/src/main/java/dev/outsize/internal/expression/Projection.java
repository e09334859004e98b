package dev.outsize.internal.expression;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/**
 * A projection, widened to whole top-level attributes and trimmed again after unpacking. That costs no capacity, and it
 * is done for every attribute, since one that has lost its rule may still hold packed values.
 */
public final class Projection {
    public static final Projection EVERYTHING = new Projection(null, null);

    private final @Nullable String sent;
    private final @Nullable Selection selection;

    private Projection(@Nullable String sent, @Nullable Selection selection) {
        this.sent = sent;
        this.selection = selection;
    }

    /**
     * Widens a projection. One that DynamoDB will refuse is left as it is.
     *
     * @param given null for the whole item
     * @param needed attributes that Outsize must see, and the caller only if it asked
     */
    public static Projection of(@Nullable String given, Collection<String> needed, Placeholders placeholders) {
        if (given == null) {
            return EVERYTHING;
        }
        List<Operand.Path> paths = parse(given);
        if (paths.isEmpty()) {
            return new Projection(given, null);
        }
        Selection selection = new Selection();
        Map<String, String> roots = new LinkedHashMap<>();
        for (Operand.Path path : paths) {
            if (!selection.add(path, placeholders)) {
                return new Projection(given, null);
            }
            if (!path.isTopLevel()) {
                // DynamoDB will see only its first step.
                new Validator(placeholders).check(path);
            }
            roots.putIfAbsent(
                    path.attribute(placeholders),
                    requireNonNull(path.steps().get(0).name()));
        }
        placeholders.retire(given);
        return widened(roots, selection, needed, placeholders);
    }

    /** Whether any path goes below a top-level attribute. */
    public static boolean looksInside(@Nullable String projection) {
        return projection != null && !parse(projection).stream().allMatch(Operand.Path::isTopLevel);
    }

    /** Fetches what Outsize needs to see, and gives the caller none of it. */
    public static Projection onlyOf(Collection<String> needed, Placeholders placeholders) {
        return widened(new LinkedHashMap<>(), new Selection(), needed, placeholders);
    }

    /** No paths if the syntax is wrong. */
    private static List<Operand.Path> parse(String text) {
        try {
            return new Parser(text).projection();
        } catch (DynamoDbException invalid) {
            return List.of();
        }
    }

    private static Projection widened(
            Map<String, String> roots, Selection selection, Collection<String> needed, Placeholders placeholders) {
        needed.forEach(attribute -> roots.computeIfAbsent(attribute, placeholders::addName));
        if (String.join(",", roots.values()).length() > Parser.MAX_BYTES) {
            roots.replaceAll(
                    (attribute, name) -> name.length() > "#o999".length() ? placeholders.addName(attribute) : name);
        }
        return new Projection(String.join(",", roots.values()), selection);
    }

    /** The expression to send. */
    public @Nullable String sent() {
        return sent;
    }

    /** Whether the caller wants any of this attribute. */
    public boolean includes(String attribute) {
        return selection == null || selection.names().contains(attribute);
    }

    /** The elements that the caller wants of a list, unless it wants all of it. */
    public Optional<NavigableSet<Integer>> indexesOf(String attribute) {
        return selection == null ? Optional.empty() : selection.indexesOf(attribute);
    }

    /** What the caller asked for, of an unpacked item. */
    public Map<String, AttributeValue> trim(Map<String, AttributeValue> item) {
        return selection == null ? item : selection.pick(item);
    }
}
