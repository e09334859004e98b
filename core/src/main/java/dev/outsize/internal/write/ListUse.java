package dev.outsize.internal.write;

import dev.outsize.internal.expression.Condition;
import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Operand;
import dev.outsize.internal.expression.Operand.Path;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.expression.UpdateExpression.Action;
import dev.outsize.internal.value.SparseList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Works out how much of one list some expressions look at, so that its other segments need not be fetched. */
final class ListUse {
    private final String attribute;
    private final Placeholders placeholders;
    private final NavigableSet<Integer> elements = new TreeSet<>();
    private final Set<Integer> removed = new HashSet<>();
    private boolean sized;
    private boolean whole;

    private ListUse(String attribute, Placeholders placeholders) {
        this.attribute = attribute;
        this.placeholders = placeholders;
    }

    /** Empty if they need all of it. */
    static Optional<SparseList.Need> of(
            String attribute,
            @Nullable ConditionExpression condition,
            Map<String, List<Action>> edits,
            Placeholders placeholders) {
        ListUse use = new ListUse(attribute, placeholders);
        if (condition != null) {
            condition.terms().forEach(each -> use.add(each.term()));
        }
        edits.values().forEach(actions -> actions.forEach(use::add));
        // The first elements can be dropped unseen. Any other leaves a segment that has to be written again.
        int dropped = 0;
        while (use.removed.remove(dropped)) {
            dropped++;
        }
        use.elements.addAll(use.removed);
        return use.whole
                ? Optional.empty()
                : Optional.of(SparseList.Need.elements(use.elements, use.sized ? Integer.MAX_VALUE : dropped));
    }

    /** How many elements these actions on a list take from its front, or -1 if they move any element in another way. */
    static int dropped(List<Action> actions, Placeholders placeholders) {
        NavigableSet<Integer> removed = new TreeSet<>();
        for (Action action : actions) {
            Path target = action.target();
            if (target.isTopLevel()) {
                Operand first =
                        action.operand() instanceof Operand.Call call && call.kind() == Operand.Call.Kind.LIST_APPEND
                                ? call.arguments().get(0)
                                : null;
                Operand own = first instanceof Operand.Call call && call.kind() == Operand.Call.Kind.IF_NOT_EXISTS
                        ? call.arguments().get(0)
                        : first;
                return own instanceof Path path
                                && path.isTopLevel()
                                && path.attribute(placeholders).equals(target.attribute(placeholders))
                        ? 0
                        : -1;
            } else if (target.steps().size() == 2
                    && action.clause() != UpdateExpression.Clause.SET
                    && action.clause() != UpdateExpression.Clause.ADD) {
                // Deleting from a set may remove it, or not.
                if (action.operand() != null) {
                    return -1;
                }
                removed.add(target.steps().get(1).index());
            }
        }
        return removed.isEmpty() || removed.last() == removed.size() - 1 ? removed.size() : -1;
    }

    private void add(Condition.Term term) {
        if (!ConditionExpression.inspected(term, placeholders).contains(attribute)) {
            return;
        }
        for (Operand operand : term.operands()) {
            boolean bare = countBare(operand) > 0;
            sized |= bare && operand instanceof Operand.Call;
            whole |= bare && operand instanceof Path && term.operator() != Condition.Operator.TYPE;
        }
    }

    private void add(Action action) {
        Path target = action.target();
        boolean own = target.attribute(placeholders).equals(attribute);
        if (own && target.steps().size() == 2 && target.steps().get(1).name() == null && action.operand() == null) {
            removed.add(target.steps().get(1).index());
        } else if (!target.isTopLevel()) {
            countBare(target);
        }
        if (action.operand() != null) {
            // Unfetched segments can stay in their own list, once. They cannot be copied.
            whole |= countBare(action.operand()) > (own && target.isTopLevel() ? 1 : 0);
        }
    }

    /** Notes the elements that the operand's paths lead into, and counts the paths that name the list itself. */
    private int countBare(Operand operand) {
        int bare = 0;
        for (Path path : operand.paths()
                .filter(each -> each.attribute(placeholders).equals(attribute))
                .toList()) {
            if (path.isTopLevel()) {
                bare++;
            } else if (path.steps().get(1).name() == null) {
                elements.add(path.steps().get(1).index());
            }
        }
        return bare;
    }
}
