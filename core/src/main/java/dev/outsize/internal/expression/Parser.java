package dev.outsize.internal.expression;

import dev.outsize.internal.expression.Condition.Operator;
import dev.outsize.internal.expression.Operand.Call;
import dev.outsize.internal.expression.Operand.Path;
import dev.outsize.internal.expression.UpdateExpression.Action;
import dev.outsize.internal.expression.UpdateExpression.Clause;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Printable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/**
 * Parses DynamoDB's expressions by recursive descent, in time that is linear in their length.
 *
 * <p>It refuses only what cannot be given a meaning. Reserved words, operand types and the like are left to DynamoDB, or
 * to the {@link Validator} where DynamoDB will not see them.
 */
final class Parser {
    static final int MAX_BYTES = 4096;
    static final int MAX_OPERATORS = 300;

    /** Each level of nesting needs an operator of its own, so DynamoDB takes none deeper than this. */
    private static final int MAX_DEPTH = MAX_OPERATORS + 2;

    private final String text;
    private final List<Token> tokens;
    private int position;
    private int depth;

    Parser(String text) {
        if (text.length() > MAX_BYTES) {
            throw Invalid.expression(
                    "Expression size has exceeded the maximum allowed size of " + MAX_BYTES + " bytes");
        }
        this.text = text;
        this.tokens = Token.split(text);
    }

    Condition condition() {
        return whole(junction(false));
    }

    List<Path> projection() {
        return whole(separated(this::path));
    }

    List<Action> update() {
        List<Action> actions = new ArrayList<>();
        Set<Clause> seen = EnumSet.noneOf(Clause.class);
        do {
            Clause clause = Stream.of(Clause.values())
                    .filter(each -> peek(0).is(each.name()))
                    .findFirst()
                    .orElseThrow(this::unexpected);
            if (!seen.add(clause)) {
                throw Invalid.expression("The " + clause + " section can only be used once in an update expression");
            }
            position++;
            actions.addAll(separated(() -> action(clause)));
        } while (position < tokens.size());
        return List.copyOf(actions);
    }

    private Action action(Clause clause) {
        int start = peek(0).start();
        Path target = path();
        Operand operand = switch (clause) {
            case SET -> {
                expect("=");
                yield sum();
            }
            case ADD, DELETE -> {
                if (operand(true) instanceof Operand.Value value) {
                    yield value;
                }
                throw Invalid.expression("Syntax error; " + clause + " takes a path and an expression attribute value");
            }
            case REMOVE -> null;
        };
        return new Action(clause, target, operand, text.substring(start, end()));
    }

    private Operand sum() {
        Operand left = operand(true);
        Call.Kind kind = accept("+") ? Call.Kind.PLUS : accept("-") ? Call.Kind.MINUS : null;
        return kind == null ? left : new Call(kind, List.of(left, operand(true)));
    }

    private Condition junction(boolean and) {
        List<Condition> conditions = new ArrayList<>();
        do {
            conditions.add(and ? negation() : junction(true));
        } while (accept(and ? "AND" : "OR"));
        return conditions.size() == 1 ? conditions.get(0) : new Condition.Junction(and, List.copyOf(conditions));
    }

    private Condition negation() {
        if (accept("NOT")) {
            return new Condition.Not(nested(this::negation));
        } else if (peek(0).is("(") && !opensOperand()) {
            position++;
            Condition inner = nested(() -> junction(false));
            expect(")");
            return new Condition.Group(inner);
        }
        return term();
    }

    /** Parentheses hold an operand if a comparison follows them. An operand's are shallow, so this looks only a little way ahead. */
    private boolean opensOperand() {
        int open = 0;
        for (int ahead = 0; position + ahead < tokens.size(); ahead++) {
            Token token = peek(ahead);
            open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (open == 0) {
                return infix(peek(ahead + 1)) != null;
            } else if (open > 4 || infix(token) != null) {
                return false;
            }
        }
        return false;
    }

    private Condition term() {
        Token first = peek(0);
        for (Operator function : Operator.values()) {
            if (function.isFunction() && first.text().equals(function.text) && peek(1).is("(")) {
                position++;
                List<Operand> operands = arguments(function.text, function.operands, () -> operand(false));
                if (function == Operator.EXISTS || function == Operator.NOT_EXISTS) {
                    requirePath(operands.get(0), function.text);
                }
                return new Condition.Term(function, operands, first.start(), end());
            }
        }
        List<Operand> operands = new ArrayList<>(List.of(operand(false)));
        Operator operator = infix(peek(0));
        if (operator == null) {
            throw unexpected();
        }
        position++;
        if (operator == Operator.IN) {
            operands.addAll(arguments(operator.text, 0, () -> operand(false)));
        } else {
            operands.add(operand(false));
            if (operator == Operator.BETWEEN) {
                expect("AND");
                operands.add(operand(false));
            }
        }
        return new Condition.Term(operator, List.copyOf(operands), first.start(), end());
    }

    private static @Nullable Operator infix(Token token) {
        for (Operator operator : Operator.values()) {
            if (!operator.isFunction() && token.is(operator.text)) {
                return operator;
            }
        }
        return null;
    }

    private Operand operand(boolean inUpdate) {
        Token first = peek(0);
        if (accept("(")) {
            Operand inner = nested(() -> inUpdate ? sum() : operand(false));
            expect(")");
            return inner;
        } else if (first.isValue()) {
            position++;
            return new Operand.Value(first.text());
        } else if (!first.isName() || !peek(1).is("(")) {
            return path();
        }
        Call.Kind kind = switch (first.text()) {
            case "size" -> Call.Kind.SIZE;
            case "if_not_exists" -> Call.Kind.IF_NOT_EXISTS;
            case "list_append" -> Call.Kind.LIST_APPEND;
            default -> null;
        };
        if (kind == null || inUpdate == (kind == Call.Kind.SIZE)) {
            throw Invalid.expression("The function is unknown, or is not allowed to be used this way; function: "
                    + Printable.quote(first.text()));
        }
        position++;
        List<Operand> arguments = arguments(first.text(), inUpdate ? 2 : 1, () -> operand(inUpdate));
        if (kind == Call.Kind.IF_NOT_EXISTS) {
            requirePath(arguments.get(0), first.text());
        }
        return new Call(kind, arguments);
    }

    private List<Operand> arguments(String function, int wanted, Supplier<Operand> argument) {
        expect("(");
        List<Operand> arguments = nested(() -> separated(argument));
        expect(")");
        if (wanted > 0 && arguments.size() != wanted) {
            throw Invalid.expression("Incorrect number of operands for operator or function; operator or function: "
                    + function + ", number of operands: " + arguments.size());
        }
        return arguments;
    }

    private static void requirePath(Operand operand, String function) {
        if (!(operand instanceof Path)) {
            throw Invalid.expression(
                    "Operator or function requires a document path; operator or function: " + function);
        }
    }

    private Path path() {
        int start = peek(0).start();
        List<Operand.Step> steps = new ArrayList<>(List.of(new Operand.Step(take(Token::isName), 0)));
        while (true) {
            if (accept(".")) {
                steps.add(new Operand.Step(take(Token::isName), 0));
            } else if (accept("[")) {
                steps.add(new Operand.Step(null, Integer.parseInt(take(Token::isIndex))));
                expect("]");
            } else {
                return new Path(List.copyOf(steps), text.substring(start, end()));
            }
        }
    }

    private <T> List<T> separated(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (accept(","));
        return List.copyOf(elements);
    }

    private <T> T nested(Supplier<T> inner) {
        if (++depth > MAX_DEPTH) {
            throw Invalid.expression("The expression is nested more than " + MAX_DEPTH + " levels deep");
        }
        T parsed = inner.get();
        depth--;
        return parsed;
    }

    private <T> T whole(T parsed) {
        if (position < tokens.size()) {
            throw unexpected();
        }
        return parsed;
    }

    private String take(Predicate<Token> wanted) {
        if (!wanted.test(peek(0))) {
            throw unexpected();
        }
        return tokens.get(position++).text();
    }

    private void expect(String symbol) {
        if (!accept(symbol)) {
            throw unexpected();
        }
    }

    private boolean accept(String symbol) {
        boolean found = peek(0).is(symbol);
        position += found ? 1 : 0;
        return found;
    }

    private Token peek(int ahead) {
        return position + ahead < tokens.size() ? tokens.get(position + ahead) : Token.NONE;
    }

    /** Where the last token that was taken ends. */
    private int end() {
        return tokens.get(position - 1).end();
    }

    private DynamoDbException unexpected() {
        return Invalid.expression("Syntax error; token: "
                + (position < tokens.size()
                        ? Printable.quote(peek(0).text()) + ", at character " + (peek(0).start() + 1)
                        : "<EOF>"));
    }
}
