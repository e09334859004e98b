package dev.outsize.internal.expression;

import dev.outsize.internal.expression.Condition.Operator;
import dev.outsize.internal.expression.Condition.Term;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A condition or filter. It is rewritten by replacing terms in the caller's own text, so that DynamoDB judges everything
 * else exactly as it would without Outsize.
 *
 * @param terms in the order of the text
 */
public record ConditionExpression(String text, Condition root, List<Occurrence> terms) {

    private static final Set<String> NEVER_PACKED_TYPES = Set.of("N", "BOOL", "NULL");

    /**
     * A term and its surroundings.
     *
     * @param negated whether it is under an odd number of {@code NOT}s
     * @param enclosed whether it has parentheses of its own
     */
    public record Occurrence(Term term, boolean negated, boolean enclosed) {
        /** Whether an envelope could help the whole condition to be true. Most terms are simply false of one. */
        public boolean mayPassOnEnvelope(Placeholders placeholders) {
            boolean seesBinary = !(term.operands().get(0) instanceof Operand.Path)
                    || term.operands().stream()
                            .skip(1)
                            .anyMatch(operand -> !(operand instanceof Operand.Value value)
                                    || !isOtherThanBinary(placeholders.value(value.placeholder())));
            boolean trueOfAnythingElse =
                    term.operator() == Operator.NOT_EQUAL || term.operator() == Operator.NOT_EXISTS;
            return seesBinary || term.operator() == Operator.TYPE || trueOfAnythingElse != negated;
        }

        private static boolean isOtherThanBinary(@Nullable AttributeValue value) {
            return value != null && value.b() == null;
        }
    }

    /** Fails with DynamoDB's {@code ValidationException} if the syntax is wrong. */
    public static ConditionExpression parse(String text) {

        Condition root = new Parser(text).condition();
        List<Occurrence> terms = new ArrayList<>();
        collect(root, false, false, terms);
        return new ConditionExpression(text, root, List.copyOf(terms));
    }

    private static void collect(Condition condition, boolean negated, boolean enclosed, List<Occurrence> terms) {
        if (condition instanceof Term term) {
            terms.add(new Occurrence(term, negated, enclosed));
        } else if (condition instanceof Condition.Not not) {
            collect(not.negated(), !negated, false, terms);
        } else if (condition instanceof Condition.Group group) {
            collect(group.inner(), negated, true, terms);
        } else {
            ((Condition.Junction) condition).conditions().forEach(each -> collect(each, negated, false, terms));
        }
    }

    /** Every attribute that the expression names. */
    public Set<String> attributes(Placeholders placeholders) {
        Set<String> attributes = new LinkedHashSet<>();
        terms.forEach(each -> each.term.paths().forEach(path -> attributes.add(path.attribute(placeholders))));
        return attributes;
    }

    /** The attributes for which an envelope could give another answer than the value that it stands for. */
    public Set<String> inspected(Placeholders placeholders) {
        Set<String> attributes = new LinkedHashSet<>();
        for (Occurrence each : terms) {
            attributes.addAll(inspected(each.term, placeholders));
        }
        return attributes;
    }

    /** A packed value exists, and is no number, Boolean or null. The same is true of its envelope. */
    public static List<String> inspected(Term term, Placeholders placeholders) {
        boolean blind = term.operator() != Operator.BEGINS_WITH && term.operator() != Operator.CONTAINS;
        int paths = 0;
        for (Operand operand : term.operands()) {
            if (operand instanceof Operand.Path path) {
                blind &= path.isTopLevel() && ++paths == 1;
            } else {
                AttributeValue value =
                        operand instanceof Operand.Value given ? placeholders.value(given.placeholder()) : null;
                blind &= value != null
                        && (term.operator() == Operator.TYPE
                                ? NEVER_PACKED_TYPES.contains(String.valueOf(value.s())) && paths == 1
                                : value.n() != null || value.bool() != null || value.nul() != null);
            }
        }
        if (blind) {
            return List.of();
        }
        if (term.operands().size() == 2
                && term.operands().get(0) instanceof Operand.Path only
                && term.operands().get(1) instanceof Operand.Value) {
            // Nearly every term is like this, and streams would be much of what a filter costs.
            return List.of(only.attribute(placeholders));
        }
        return term.paths().map(path -> path.attribute(placeholders)).distinct().toList();
    }

    /** The text with some terms replaced. A replacement of null keeps the term. */
    public String replacing(Function<Occurrence, @Nullable String> replacement) {
        StringBuilder out = new StringBuilder();
        int done = 0;
        for (Occurrence each : terms) {
            String replaced = replacement.apply(each);
            if (replaced != null) {
                out.append(text, done, each.term.start()).append(each.enclosed ? replaced : "(" + replaced + ")");
                done = each.term.end();
            }
        }
        return out.append(text, done, text.length()).toString();
    }

    public String textOf(Term term) {
        return text.substring(term.start(), term.end());
    }

    /** A form of this expression, or of one made from it by {@link #replacing}, that can be joined to another by {@code AND}. */
    public String asOperand(String form) {
        return root instanceof Condition.Junction junction && !junction.and() ? "(" + form + ")" : form;
    }

    /** Whether DynamoDB takes an expression of this length, with this many operators. */
    public static boolean fits(@Nullable String expression) {
        // Every operator takes at least three characters with its operand.
        if (expression == null || expression.length() < 3 * Parser.MAX_OPERATORS) {
            return true;
        }
        return expression.length() <= Parser.MAX_BYTES && Token.operators(expression) <= Parser.MAX_OPERATORS;
    }
}
