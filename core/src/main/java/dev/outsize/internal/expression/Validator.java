package dev.outsize.internal.expression;

import dev.outsize.RequestRefusedException;
import dev.outsize.internal.expression.Condition.Operator;
import dev.outsize.internal.expression.Operand.Call;
import dev.outsize.internal.expression.Operand.Path;
import dev.outsize.internal.expression.UpdateExpression.Action;
import dev.outsize.internal.expression.UpdateExpression.Clause;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.table.TableKeys;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Refuses what DynamoDB would refuse in an expression, whatever the item. It runs only when the client is about to evaluate
 * the expression itself, since DynamoDB then does not see all of it.
 */
public record Validator(Placeholders placeholders) {
    private static final int MAX_DEPTH = 32;
    public static final int MAX_IN_OPERANDS = 100;
    private static final int MAX_PLACEHOLDER_BYTES = 255;
    public static final Set<ValueType> ORDERED = Set.of(ValueType.S, ValueType.N, ValueType.B);
    public static final Set<ValueType> SETS = Set.of(ValueType.SS, ValueType.NS, ValueType.BS);

    /** Checks a write's expressions, which must between them use all its placeholders. */
    public void checkWrite(@Nullable ConditionExpression condition, @Nullable UpdateExpression update, TableKeys keys) {
        if (condition != null) {
            check(condition.root());
        }
        if (update != null) {
            check(update, keys);
        }
        placeholders.requireAllUsed(condition == null ? null : condition.text(), update == null ? null : update.text());
    }

    public void check(Condition condition) {
        if (condition instanceof Condition.Term term) {
            check(term);
        } else if (condition instanceof Condition.Not not) {
            check(not.negated());
        } else if (condition instanceof Condition.Junction junction) {
            junction.conditions().forEach(this::check);
        } else {
            Condition inner = ((Condition.Group) condition).inner();
            require(!(inner instanceof Condition.Group), "The expression has redundant parentheses");
            check(inner);
        }
    }

    private void check(Condition.Term term) {
        Operator operator = term.operator();
        List<Operand> operands = term.operands();
        operands.forEach(this::check);
        require(operands.size() <= MAX_IN_OPERANDS + 1, "The IN operator is provided with too many operands");
        if (operands.size() == 2
                && operator != Operator.IN
                && operands.get(0) instanceof Path first
                && operands.get(1) instanceof Path second) {
            require(
                    !resolved(first).equals(resolved(second)),
                    "The first operand must be distinct from the remaining operands for this operator or function; operator: "
                            + operator.text);
        }
        if (operator.orders() || operator == Operator.BEGINS_WITH) {
            operands.forEach(each -> requireType(
                    each, operator.orders() ? ORDERED : EnumSet.of(ValueType.S, ValueType.B), operator.text));
        }
        AttributeValue last = constant(operands.get(operands.size() - 1));
        if (operator == Operator.TYPE) {
            require(
                    last != null,
                    "Incorrect operand type for operator or function; attribute_type needs an expression attribute value as its second operand");
            requireType(operands.get(1), EnumSet.of(ValueType.S), operator.text);
            require(
                    last == null
                            || Stream.of(ValueType.values())
                                    .anyMatch(type -> type.name().equals(last.s())),
                    "Invalid attribute type name found");
        } else if (operator == Operator.BETWEEN && last != null && constant(operands.get(1)) != null) {
            require(
                    Values.compare(constant(operands.get(1)), last).orElse(1) <= 0,
                    "The BETWEEN operator requires bounds of one type, with the upper no less than the lower");
        }
    }

    public void check(UpdateExpression update, TableKeys keys) {
        Selection targets = new Selection();
        long operators = 0;
        for (Action action : update.actions()) {
            check(action.target());
            require(
                    targets.add(action.target(), placeholders),
                    "Two document paths overlap or conflict with each other; path: "
                            + Printable.quote(action.target().text()));
            String attribute = action.target().attribute(placeholders);
            if (keys.includes(attribute)) {
                throw Invalid.request("One or more parameter values were invalid: Cannot update attribute "
                        + Printable.quote(attribute) + ". This attribute is part of the key");
            }
            Operand operand = action.operand();
            // A whole value is checked when it is packed, or by DynamoDB. It may also be a blob's token.
            if (operand != null && action.assigned(placeholders) == null) {
                check(operand);
                operators += operand.all().filter(Call.class::isInstance).count();
                AttributeValue value = constant(operand);
                if (action.clause() != Clause.SET
                        && !(action.clause() == Clause.ADD && value != null && value.n() != null)) {
                    requireType(operand, SETS, action.clause().name());
                }
            }
        }
        require(operators <= Parser.MAX_OPERATORS, "The expression contains too many operators");
    }

    public void check(Operand operand) {
        operand.arguments().forEach(this::check);
        if (operand instanceof Path path) {
            require(path.steps().size() <= MAX_DEPTH, "The document path has too many nesting levels");
            path.steps().stream()
                    .map(Operand.Step::name)
                    .filter(Objects::nonNull)
                    .forEach(this::checkName);
        } else if (operand instanceof Call call) {
            Set<ValueType> types = switch (call.kind()) {
                case SIZE -> EnumSet.complementOf(EnumSet.of(ValueType.N, ValueType.BOOL, ValueType.NULL));
                case LIST_APPEND -> EnumSet.of(ValueType.L);
                case PLUS, MINUS -> EnumSet.of(ValueType.N);
                case IF_NOT_EXISTS -> EnumSet.allOf(ValueType.class);
            };
            String function = call.kind().name().toLowerCase(Locale.ROOT);
            for (Operand argument : call.arguments()) {
                requireType(argument, types, function);
                require(
                        !(argument instanceof Call inner) || mayHold(call.kind(), inner.kind()),
                        "The function is not allowed to be used this way in an expression; function: " + function);
            }
        } else {
            checkValue(((Operand.Value) operand).placeholder());
        }
    }

    private static boolean mayHold(Call.Kind outer, Call.Kind inner) {
        return inner == Call.Kind.IF_NOT_EXISTS || (inner == Call.Kind.LIST_APPEND && outer == Call.Kind.IF_NOT_EXISTS);
    }

    private void checkName(String name) {
        require(name.charAt(0) != '_', "Syntax error; token: \"_\", near: " + Printable.quote(name));
        requireShort(name);
        require(
                placeholders.isDefined(name),
                "An expression attribute name used in the document path is not defined; attribute name: " + name);
        require(!placeholders.name(name).isEmpty(), "An expression attribute name is empty; attribute name: " + name);
        require(!ReservedWords.contains(name), "Attribute name is a reserved keyword; reserved keyword: " + name);
    }

    private static void requireShort(String name) {
        require(
                name.length() <= MAX_PLACEHOLDER_BYTES || Character.isLetter(name.charAt(0)),
                "The expression attribute map contains a key that is too long; size of key: " + name.length());
    }

    private void checkValue(String placeholder) {
        requireShort(placeholder);
        AttributeValue value = placeholders.value(placeholder);
        if (value == null) {
            throw Invalid.expression(
                    "An expression attribute value used in expression is not defined; attribute value: " + placeholder);
        }
        try {
            requireDepth(value, 1);
            if (value.type() != AttributeValue.Type.S) {
                Payload.of(value, Integer.MAX_VALUE);
            }
        } catch (Invalid invalid) {
            throw Invalid.request("ExpressionAttributeValues contains invalid value for key " + placeholder + ": "
                    + invalid.problem());
        } catch (RequestRefusedException halfASurrogatePair) {
            // DynamoDB takes it, although no payload does.
        }
    }

    static void requireDepth(@Nullable AttributeValue value, int depth) {
        if (value != null) {
            if (depth > MAX_DEPTH) {
                throw Invalid.request("Nesting Levels have exceeded supported limits");
            }
            value.l().forEach(element -> requireDepth(element, depth + 1));
            value.m().values().forEach(member -> requireDepth(member, depth + 1));
        }
    }

    /** A path's type is not known until there is an item. */
    private void requireType(Operand operand, Set<ValueType> allowed, String operator) {
        AttributeValue value = constant(operand);
        boolean size = operand instanceof Call call && call.kind() == Call.Kind.SIZE;
        ValueType type = size ? ValueType.N : value == null ? null : ValueType.of(value);
        require(
                type == null || allowed.contains(type),
                "Incorrect operand type for operator or function; operator or function: " + operator
                        + ", operand type: " + type);
    }

    private @Nullable AttributeValue constant(Operand operand) {
        return operand instanceof Operand.Value value ? placeholders.value(value.placeholder()) : null;
    }

    private List<Operand.Step> resolved(Path path) {
        return path.steps().stream()
                .map(step -> step.name() == null ? step : new Operand.Step(placeholders.name(step.name()), 0))
                .toList();
    }

    private static void require(boolean sound, String problem) {
        if (!sound) {
            throw Invalid.expression(problem);
        }
    }
}
