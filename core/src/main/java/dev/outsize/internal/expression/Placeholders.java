package dev.outsize.internal.expression;

import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The names and values that a request's expressions share. Users' text only ever enters a rewritten expression through
 * these. The caller's maps are not changed.
 */
public final class Placeholders {
    private final Map<String, String> givenNames;
    private final Map<String, AttributeValue> givenValues;
    private final Map<String, String> addedNames = new LinkedHashMap<>();
    private final Map<String, AttributeValue> addedValues = new HashMap<>();
    private final Map<String, String> nameOf = new HashMap<>();
    private final IdentityHashMap<AttributeValue, String> placeholderOf = new IdentityHashMap<>(2);
    private final Set<String> retired = new HashSet<>();

    public Placeholders(Map<String, String> names, Map<String, AttributeValue> values) {
        this.givenNames = names;
        this.givenValues = values;
    }

    /** A placeholder of Outsize's own for the attribute. */
    public String addName(String attribute) {
        return nameOf.computeIfAbsent(attribute, first -> {
            String placeholder = fresh("#o", addedNames.size(), givenNames, addedNames);
            addedNames.put(placeholder, attribute);
            return placeholder;
        });
    }

    /** A placeholder for one of Outsize's constants, which many terms may share. */
    String shared(AttributeValue constant) {
        return placeholderOf.computeIfAbsent(constant, this::addValue);
    }

    /** A fresh placeholder for the value. */
    public String addValue(AttributeValue value) {
        String placeholder = fresh(":o", addedValues.size(), givenValues, addedValues);
        addedValues.put(placeholder, value);
        return placeholder;
    }

    /** The names to send with these expressions, which must be all of the request's. Null stands for none. */
    public @Nullable Map<String, String> names(@Nullable String... expressions) {
        return inUse(givenNames, addedNames, expressions);
    }

    /** The values to send with these expressions, which must be all of the request's. Null stands for none. */
    public @Nullable Map<String, AttributeValue> values(@Nullable String... expressions) {
        return inUse(givenValues, addedValues, expressions);
    }

    /** What a name in an expression stands for. */
    public String name(String written) {
        return Objects.requireNonNullElse(givenNames.get(written), written);
    }

    boolean isDefined(String name) {
        return name.charAt(0) != '#' || givenNames.containsKey(name);
    }

    public @Nullable AttributeValue value(String placeholder) {
        return givenValues.get(placeholder);
    }

    /** Notes that a rewrite dropped this text. DynamoDB refuses a placeholder that nothing uses. */
    public void retire(String text) {
        Token.split(text).forEach(token -> retired.add(token.text()));
    }

    /** A term that always has this answer, since no item has the attribute that marks Outsize's own rows. */
    public String constant(boolean answer) {
        return (answer ? "attribute_not_exists(" : "attribute_exists(") + addName(PartRow.KIND) + ")";
    }

    void requireAllUsed(@Nullable String... expressions) {
        Set<String> unused = new TreeSet<>(givenNames.keySet());
        unused.addAll(givenValues.keySet());
        for (String expression : expressions) {
            if (expression != null) {
                Token.split(expression).forEach(token -> unused.remove(token.text()));
            }
        }
        if (!unused.isEmpty()) {
            throw Invalid.request(
                    "Value provided in ExpressionAttributeNames or ExpressionAttributeValues unused in expressions: keys: "
                            + Printable.quote(unused.toString()));
        }
    }

    private <V> @Nullable Map<String, V> inUse(
            Map<String, V> given, Map<String, V> added, @Nullable String[] expressions) {
        if (added.isEmpty() && retired.isEmpty()) {
            return given;
        }
        // A placeholder that the caller left unused stays, so that DynamoDB answers as it would without Outsize.
        Map<String, V> all = new HashMap<>(given);
        all.putAll(added);
        for (Set<String> doubtful : List.of(retired, added.keySet())) {
            for (String placeholder : doubtful) {
                if (all.containsKey(placeholder) && !Token.occursIn(expressions, placeholder)) {
                    all.remove(placeholder);
                }
            }
        }
        return all.isEmpty() ? null : all;
    }

    private static String fresh(String stem, int first, Map<String, ?> given, Map<String, ?> added) {
        int number = first;
        while (given.containsKey(stem + number) || added.containsKey(stem + number)) {
            number++;
        }
        return stem + number;
    }
}
