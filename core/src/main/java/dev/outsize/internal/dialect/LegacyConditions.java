package dev.outsize.internal.dialect;

import static dev.outsize.internal.expression.Validator.MAX_IN_OPERANDS;
import static dev.outsize.internal.expression.Validator.ORDERED;

import dev.outsize.internal.expression.Condition;
import dev.outsize.internal.expression.Condition.Operator;
import dev.outsize.internal.expression.Operand;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.ValueType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ComparisonOperator;
import software.amazon.awssdk.services.dynamodb.model.ExpectedAttributeValue;

/** Gives {@code Expected}, {@code KeyConditions} and the two filters their meaning. */
record LegacyConditions(Spelling spelling) {
    private static final Set<ComparisonOperator> NOT_FOR_KEYS = EnumSet.of(
            ComparisonOperator.NE,
            ComparisonOperator.IN,
            ComparisonOperator.NULL,
            ComparisonOperator.NOT_NULL,
            ComparisonOperator.CONTAINS,
            ComparisonOperator.NOT_CONTAINS);

    List<Condition> expected(Map<String, ExpectedAttributeValue> expected, @Nullable String joiner) {
        return joined(expected, joiner, this::expected);
    }

    List<Condition> filter(
            Map<String, software.amazon.awssdk.services.dynamodb.model.Condition> filter, @Nullable String joiner) {
        return joined(
                filter,
                joiner,
                (attribute, given) -> compared(attribute, given.comparisonOperator(), given.attributeValueList()));
    }

    List<Condition> keys(Map<String, software.amazon.awssdk.services.dynamodb.model.Condition> keys) {
        List<Condition> conditions = filter(keys, null);
        if (keys.values().stream().anyMatch(key -> key != null && NOT_FOR_KEYS.contains(key.comparisonOperator()))) {
            throw Invalid.request("Attempted conditional constraint is not an indexable operation");
        }
        return conditions;
    }

    /** None, or one that joins them all. */
    private static <C> List<Condition> joined(
            Map<String, C> given, @Nullable String joiner, BiFunction<String, C, Condition> meaning) {
        if (joiner != null && !joiner.equals("AND") && !joiner.equals("OR")) {
            throw Invalid.member("conditionalOperator", "Member must satisfy enum value set: [OR, AND]");
        }
        List<Condition> all = given.entrySet().stream()
                .filter(entry -> entry.getValue() != null)
                .map(entry -> meaning.apply(entry.getKey(), entry.getValue()))
                .toList();
        return all.isEmpty() ? all : List.of(Spelling.join(!"OR".equals(joiner), all));
    }

    private Condition expected(String attribute, ExpectedAttributeValue given) {
        String subject = " for Attribute: " + Printable.quote(attribute);
        List<AttributeValue> values = given.value() == null ? given.attributeValueList() : List.of(given.value());
        require(
                given.value() == null || !given.hasAttributeValueList(),
                "Value and AttributeValueList cannot be used together" + subject);
        if (given.comparisonOperator() != null) {
            require(given.exists() == null, "Exists and ComparisonOperator cannot be used together" + subject);
            return compared(attribute, given.comparisonOperator(), values);
        }
        require(
                !given.hasAttributeValueList(),
                "AttributeValueList can only be used with a ComparisonOperator" + subject);
        boolean exists = !Boolean.FALSE.equals(given.exists());
        require(
                exists != values.isEmpty(),
                (exists ? "Value must be provided when Exists is " : "Value cannot be used when Exists is ")
                        + given.exists()
                        + subject);
        return compared(attribute, exists ? ComparisonOperator.EQ : ComparisonOperator.NULL, values);
    }

    private Condition compared(String attribute, @Nullable ComparisonOperator comparison, List<AttributeValue> values) {
        Operator operator = switch (Objects.requireNonNullElse(comparison, ComparisonOperator.UNKNOWN_TO_SDK_VERSION)) {
            case EQ -> Operator.EQUAL;
            case NE -> Operator.NOT_EQUAL;
            case LT -> Operator.LESS;
            case LE -> Operator.AT_MOST;
            case GT -> Operator.GREATER;
            case GE -> Operator.AT_LEAST;
            case BETWEEN -> Operator.BETWEEN;
            case IN -> Operator.IN;
            case NULL -> Operator.NOT_EXISTS;
            case NOT_NULL -> Operator.EXISTS;
            case BEGINS_WITH -> Operator.BEGINS_WITH;
            case CONTAINS, NOT_CONTAINS -> Operator.CONTAINS;
            case UNKNOWN_TO_SDK_VERSION ->
                throw Invalid.member(
                        "comparisonOperator",
                        "Member must satisfy enum value set: [IN, NULL, BETWEEN, LT, NOT_CONTAINS, EQ, GT, NOT_NULL, NE, LE, BEGINS_WITH, GE, CONTAINS]");
        };
        require(
                operator == Operator.IN ? !values.isEmpty() : values.size() == operator.operands - 1,
                "Invalid number of argument(s) for the " + comparison + " ComparisonOperator");
        for (AttributeValue value : values) {
            ValueType type = ValueType.of(value);
            require(
                    takes(operator, type),
                    "ComparisonOperator " + comparison + " is not valid for " + type + " AttributeValue type");
            require(
                    type == ValueType.of(values.get(0)),
                    "AttributeValues inside AttributeValueList must be of same type");
        }
        List<Condition> any = new ArrayList<>();
        for (int from = 0; from == 0 || from < values.size(); from += MAX_IN_OPERANDS) {
            any.add(Spelling.term(
                    operator,
                    Stream.concat(
                                    Stream.of(spelling.path(attribute)),
                                    values.subList(from, Math.min(values.size(), from + MAX_IN_OPERANDS)).stream()
                                            .map(spelling::value))
                            .toArray(Operand[]::new)));
        }
        if (comparison == ComparisonOperator.NOT_CONTAINS) {
            // Unlike NOT contains(...), it is false of an attribute that is missing.
            return Spelling.join(
                    true,
                    List.of(Spelling.term(Operator.EXISTS, spelling.path(attribute)), new Condition.Not(any.get(0))));
        }
        return Spelling.join(false, any);
    }

    private static boolean takes(Operator operator, ValueType type) {
        return switch (operator) {
            case EQUAL, NOT_EQUAL -> true;
            case BEGINS_WITH -> type == ValueType.S || type == ValueType.B;
            case CONTAINS -> ORDERED.contains(type) || type == ValueType.BOOL || type == ValueType.NULL;
            default -> ORDERED.contains(type);
        };
    }

    static void require(boolean sound, String problem) {
        if (!sound) {
            throw Invalid.parameter(problem);
        }
    }
}
