package dev.outsize.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.expression.Operand.Call;
import dev.outsize.internal.expression.UpdateExpression.Action;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Numbers;
import dev.outsize.internal.format.ValueType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Applies update actions to one item, as DynamoDB would. The expression must have passed the {@link Validator}.
 *
 * <p>All the actions happen at once. Every operand reads the old item, and every index names an element of the old list.
 * Elements that are set past a list's end are appended, in the order of their indexes.
 */
public final class Updater {
    private final Evaluator old;

    private Updater(Evaluator old) {
        this.old = old;
    }

    /** The new value of the attribute that these actions target, or null if they remove it. */
    public static @Nullable AttributeValue apply(List<Action> actions, Evaluator old) {
        AttributeValue result = new Updater(old)
                .change(old.item().get(actions.get(0).target().attribute(old.placeholders())), actions, 1);
        Validator.requireDepth(result, 1);
        return result;
    }

    /** The actions' targets all lead to this value in their first {@code depth} steps. */
    private @Nullable AttributeValue change(@Nullable AttributeValue value, List<Action> actions, int depth) {
        List<Operand.Step> steps = actions.get(0).target().steps();
        if (steps.size() == depth) {
            return act(actions.get(0), value);
        }
        boolean inMap = steps.get(depth).name() != null;
        if (value == null || !(inMap ? value.hasM() : value.hasL())) {
            throw Invalid.plain("The document path provided in the update expression is invalid for update");
        }
        return inMap ? changeMap(value.m(), actions, depth) : changeList(value.l(), actions, depth);
    }

    private AttributeValue changeMap(Map<String, AttributeValue> members, List<Action> actions, int depth) {
        Map<String, AttributeValue> changed = new LinkedHashMap<>(members);
        actions.stream()
                .collect(Collectors.groupingBy(action -> old.placeholders()
                        .name(requireNonNull(action.target().steps().get(depth).name()))))
                .forEach((name, own) -> changed.compute(name, (same, member) -> change(member, own, depth + 1)));
        return AttributeValue.fromM(changed);
    }

    private AttributeValue changeList(List<AttributeValue> elements, List<Action> actions, int depth) {
        Map<Integer, List<Action>> byIndex = actions.stream()
                .collect(Collectors.groupingBy(
                        action -> action.target().steps().get(depth).index(), TreeMap::new, Collectors.toList()));
        List<AttributeValue> changed = new ArrayList<>(elements.size() + byIndex.size());
        int done = 0;
        for (Map.Entry<Integer, List<Action>> own : byIndex.entrySet()) {
            int index = Math.min(own.getKey(), elements.size());
            changed.addAll(elements.subList(done, index));
            AttributeValue element =
                    change(index < elements.size() ? elements.get(index) : null, own.getValue(), depth + 1);
            if (element != null) {
                changed.add(element);
            }
            done = Math.min(index + 1, elements.size());
        }
        changed.addAll(elements.subList(done, elements.size()));
        return AttributeValue.fromL(changed);
    }

    private @Nullable AttributeValue act(Action action, @Nullable AttributeValue current) {
        if (action.operand() == null) {
            return null;
        }
        AttributeValue operand = compute(action.operand());
        boolean adding = action.clause() != UpdateExpression.Clause.DELETE;
        if (action.clause() == UpdateExpression.Clause.SET || current == null) {
            return adding ? operand : null;
        }
        ValueType type = ValueType.of(operand);
        if (type == ValueType.N) {
            return sum(current, operand, false);
        }
        Set<Object> members = Values.members(require(type, current));
        if (adding) {
            members.addAll(Values.members(operand));
        } else {
            members.removeAll(Values.members(operand));
        }
        return members.isEmpty() ? null : Values.set(type, members);
    }

    private AttributeValue compute(Operand operand) {
        if (!(operand instanceof Call call)) {
            AttributeValue value = old.valueOf(operand);
            if (value == null) {
                throw Invalid.plain("The provided expression refers to an attribute that does not exist in the item");
            }
            return value;
        }
        Operand first = call.arguments().get(0);
        Operand second = call.arguments().get(1);
        if (call.kind() == Call.Kind.IF_NOT_EXISTS) {
            return Objects.requireNonNullElseGet(old.valueOf(first), () -> compute(second));
        } else if (call.kind() != Call.Kind.LIST_APPEND) {
            return sum(compute(first), compute(second), call.kind() == Call.Kind.MINUS);
        }
        List<AttributeValue> joined =
                new ArrayList<>(require(ValueType.L, compute(first)).l());
        joined.addAll(require(ValueType.L, compute(second)).l());
        return AttributeValue.fromL(joined);
    }

    /** DynamoDB never rounds: a result that it cannot hold is an error. */
    private static AttributeValue sum(AttributeValue a, AttributeValue b, boolean subtract) {
        BigDecimal second = Values.number(require(ValueType.N, b));
        BigDecimal result = Values.number(require(ValueType.N, a)).add(subtract ? second.negate() : second);
        try {
            return AttributeValue.fromN(Numbers.normalise(result.toPlainString()));
        } catch (Invalid unstorable) {
            throw Invalid.plain(unstorable.problem());
        }
    }

    private static AttributeValue require(ValueType type, AttributeValue value) {
        if (ValueType.of(value) != type) {
            throw Invalid.plain("An operand in the update expression has an incorrect data type");
        }
        return value;
    }
}
