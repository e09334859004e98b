package dev.outsize.internal.dialect;

import dev.outsize.internal.expression.Condition;
import dev.outsize.internal.expression.Operand;
import dev.outsize.internal.expression.Placeholders;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Writes expressions. Every name and value goes in as a placeholder, so no text of the user's is ever part of one. */
final class Spelling {
    private static final Pattern PLACEHOLDER = Pattern.compile("[#:]\\w+");

    private final Map<String, String> placeholderOf = new HashMap<>();
    private final Map<String, String> names = new HashMap<>();
    private final Map<String, AttributeValue> values = new HashMap<>();

    /** Resolves what has been spelled so far, and what will be. */
    final Placeholders placeholders = new Placeholders(names, values);

    Spelling() {}

    /** Goes on from placeholders that the caller has defined. */
    Spelling(Map<String, String> givenNames, Map<String, AttributeValue> givenValues) {
        names.putAll(givenNames);
        values.putAll(givenValues);
    }

    Map<String, String> allNames() {
        return names;
    }

    Map<String, AttributeValue> allValues() {
        return values;
    }

    String name(String attribute) {
        String placeholder = placeholderOf.computeIfAbsent(attribute, first -> next('#', names));
        names.put(placeholder, attribute);
        return placeholder;
    }

    Operand.Path path(String attribute) {
        String name = name(attribute);
        return new Operand.Path(List.of(new Operand.Step(name, 0)), name);
    }

    Operand.Value value(AttributeValue value) {
        String placeholder = next(':', values);
        values.put(placeholder, value);
        return new Operand.Value(placeholder);
    }

    /** Placeholders are as short as can be, because an expression may have only 4 KB. */
    private static String next(char sign, Map<String, ?> taken) {
        return IntStream.iterate(taken.size(), number -> number + 1)
                .mapToObj(number -> sign + Integer.toString(number, Character.MAX_RADIX))
                .filter(placeholder -> !taken.containsKey(placeholder))
                .findFirst()
                .orElseThrow();
    }

    /** The operand's value, or null if that depends on the item. */
    @Nullable
    AttributeValue constant(Operand operand) {
        return operand instanceof Operand.Value value ? values.get(value.placeholder()) : null;
    }

    /** The attribute that the operand is the whole of, if it is. */
    @Nullable
    String attribute(Operand operand) {
        return operand instanceof Operand.Path path && path.isTopLevel() ? path.attribute(placeholders) : null;
    }

    @Nullable
    Map<String, String> names(@Nullable String... expressions) {
        return used(names, expressions);
    }

    @Nullable
    Map<String, AttributeValue> values(@Nullable String... expressions) {
        return used(values, expressions);
    }

    private static <V> @Nullable Map<String, V> used(Map<String, V> all, @Nullable String[] expressions) {
        Map<String, V> used = new TreeMap<>();
        for (String expression : expressions) {
            PLACEHOLDER
                    .matcher(Objects.requireNonNullElse(expression, ""))
                    .results()
                    .map(MatchResult::group)
                    .filter(all::containsKey)
                    .forEach(placeholder -> used.put(placeholder, all.get(placeholder)));
        }
        return used.isEmpty() ? null : used;
    }

    static Condition.Term term(Condition.Operator operator, Operand... operands) {
        return new Condition.Term(operator, List.of(operands), 0, 0);
    }

    static Condition join(boolean and, List<Condition> conditions) {
        return conditions.size() == 1 ? conditions.get(0) : new Condition.Junction(and, conditions);
    }

    /** The conditions that must all hold for this one to. */
    static Stream<Condition> conjuncts(Condition condition) {
        return condition instanceof Condition.Junction all && all.and()
                ? all.conditions().stream().flatMap(Spelling::conjuncts)
                : Stream.of(condition);
    }

    /** The top-level attributes that the condition looks at. */
    Stream<String> attributes(Condition condition) {
        if (condition instanceof Condition.Term term) {
            return term.paths().map(path -> path.attribute(placeholders));
        }
        return condition instanceof Condition.Not not
                ? attributes(not.negated())
                : ((Condition.Junction) condition).conditions().stream().flatMap(this::attributes);
    }

    /** The text of all the conditions together, or null if there are none. */
    static @Nullable String text(List<Condition> conditions) {
        return conditions.isEmpty() ? null : text(join(true, conditions));
    }

    static String text(Condition condition) {
        if (condition instanceof Condition.Not not) {
            return "NOT " + enclosed(not.negated());
        } else if (condition instanceof Condition.Junction junction) {
            return junction.conditions().stream()
                    .map(Spelling::enclosed)
                    .collect(Collectors.joining(junction.and() ? " AND " : " OR "));
        }
        Condition.Term term = (Condition.Term) condition;
        List<String> operands = term.operands().stream().map(Spelling::text).toList();
        return switch (term.operator()) {
            case BETWEEN -> operands.get(0) + " BETWEEN " + operands.get(1) + " AND " + operands.get(2);
            case IN -> operands.get(0) + " IN (" + String.join(",", operands.subList(1, operands.size())) + ")";
            default ->
                term.operator().isFunction()
                        ? term.operator().text + "(" + String.join(",", operands) + ")"
                        : String.join(term.operator().text, operands);
        };
    }

    private static String enclosed(Condition condition) {
        return condition instanceof Condition.Term ? text(condition) : "(" + text(condition) + ")";
    }

    static String text(Operand operand) {
        if (!(operand instanceof Operand.Call call)) {
            return operand instanceof Operand.Path path ? path.text() : ((Operand.Value) operand).placeholder();
        }
        List<String> arguments = call.arguments().stream().map(Spelling::text).toList();
        return switch (call.kind()) {
            case PLUS -> String.join("+", arguments);
            case MINUS -> String.join("-", arguments);
            default -> call.kind().name().toLowerCase(Locale.ROOT) + "(" + String.join(",", arguments) + ")";
        };
    }
}
