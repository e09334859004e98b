package dev.outsize.internal.expression;

import java.util.List;
import java.util.stream.Stream;

/** The tree of a condition, a filter or a key condition. */
public sealed interface Condition {
    /** A comparison or a function, at its place in the text. */
    record Term(Operator operator, List<Operand> operands, int start, int end) implements Condition {
        public Stream<Operand.Path> paths() {
            return operands.stream().flatMap(Operand::paths);
        }
    }

    record Not(Condition negated) implements Condition {}

    /** Conditions joined by {@code AND}, or else by {@code OR}. */
    record Junction(boolean and, List<Condition> conditions) implements Condition {}

    /** Parentheses. They are kept, because DynamoDB refuses a second pair around the first. */
    record Group(Condition inner) implements Condition {}

    enum Operator {
        EQUAL("=", 2),
        NOT_EQUAL("<>", 2),
        LESS("<", 2),
        AT_MOST("<=", 2),
        GREATER(">", 2),
        AT_LEAST(">=", 2),
        BETWEEN("BETWEEN", 3),
        IN("IN", 0),
        EXISTS("attribute_exists", 1),
        NOT_EXISTS("attribute_not_exists", 1),
        TYPE("attribute_type", 2),
        BEGINS_WITH("begins_with", 2),
        CONTAINS("contains", 2);

        public final String text;

        /** Zero where it varies. */
        public final int operands;

        Operator(String text, int operands) {
            this.text = text;
            this.operands = operands;
        }

        public boolean isFunction() {
            return compareTo(EXISTS) >= 0;
        }

        boolean orders() {
            return compareTo(LESS) >= 0 && compareTo(BETWEEN) <= 0;
        }
    }
}
