package dev.outsize.internal.dialect;

import dev.outsize.internal.dialect.Statement.Verb;
import dev.outsize.internal.expression.Condition;
import dev.outsize.internal.expression.Condition.Operator;
import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Operand;
import dev.outsize.internal.expression.Operand.Call;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.expression.UpdateExpression.Clause;
import dev.outsize.internal.expression.Validator;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Printable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/** Parses DynamoDB's PartiQL by recursive descent, into the tree that expressions have. */
final class StatementParser {
    private static final int MAX_DEPTH = 100;
    private static final Map<String, Operator> COMPARISONS = Map.of(
            "=",
            Operator.EQUAL,
            "<>",
            Operator.NOT_EQUAL,
            "!=",
            Operator.NOT_EQUAL,
            "<",
            Operator.LESS,
            "<=",
            Operator.AT_MOST,
            ">",
            Operator.GREATER,
            ">=",
            Operator.AT_LEAST);
    private static final Map<Operator, Operator> MIRRORED = Map.of(
            Operator.LESS,
            Operator.GREATER,
            Operator.GREATER,
            Operator.LESS,
            Operator.AT_MOST,
            Operator.AT_LEAST,
            Operator.AT_LEAST,
            Operator.AT_MOST);

    private final Words words;
    private final Literals literals;
    private final Spelling spelling = new Spelling();
    private int depth;

    private StatementParser(@Nullable String text, List<AttributeValue> parameters) {
        this.words = new Words(text);
        this.literals = new Literals(words, parameters);
    }

    static Statement parse(@Nullable String text, List<AttributeValue> parameters) {
        StatementParser parser = new StatementParser(text, parameters);
        Statement statement = parser.statement();
        parser.words.expectEnd();
        parser.literals.requireAllUsed();
        // Some of them will be judged by the client alone.
        Validator validator = new Validator(parser.spelling.placeholders);
        statement
                .where()
                .forEach(condition -> validator.check(
                        ConditionExpression.parse(Spelling.text(condition)).root()));
        statement.columns().values().forEach(validator::check);
        return statement;
    }

    private Statement statement() {
        if (words.accept("SELECT")) {
            return select(Verb.SELECT);
        } else if (words.accept("EXISTS")) {
            words.expect("(");
            words.expect("SELECT");
            Statement check = select(Verb.EXISTS);
            words.expect(")");
            return check;
        } else if (words.accept("INSERT")) {
            words.expect("INTO");
            String table = words.name();
            words.expect("VALUE");
            AttributeValue item = literals.next();
            if (!item.hasM()) {
                throw Invalid.request(
                        "Unsupported operation: Inserting multiple items or a value that is no item is not supported");
            }
            return write(Verb.INSERT, table, List.of(), item.m(), null);
        } else if (words.accept("UPDATE")) {
            String table = words.name();
            String update = actions();
            return write(Verb.UPDATE, table, where(), Map.of(), update);
        } else if (words.accept("DELETE")) {
            words.expect("FROM");
            return write(Verb.DELETE, words.name(), where(), Map.of(), null);
        }
        throw Words.malformed("Expected data manipulation");
    }

    private Statement select(Verb verb) {
        Map<String, Operand.Path> columns = new LinkedHashMap<>();
        if (!words.accept("*")) {
            for (Operand.Path path : separated(this::path)) {
                if (columns.put(lastName(path), path) != null) {
                    throw Invalid.request("Duplicate identifiers in select clause: " + Printable.quote(lastName(path)));
                }
            }
        }
        words.expect("FROM");
        String table = words.name();
        String index = words.accept(".") ? words.name() : null;
        List<Condition> where = where();
        Map<String, Boolean> order = new LinkedHashMap<>();
        if (words.accept("ORDER")) {
            words.expect("BY");
            do {
                order.putIfAbsent(words.name(), words.accept("ASC") || !words.accept("DESC"));
            } while (words.accept(","));
        }
        return new Statement(verb, table, index, spelling, where, columns, order, Map.of(), null, ReturnValue.NONE);
    }

    /** A column is named by its path from the last name on. */
    private String lastName(Operand.Path path) {
        StringBuilder name = new StringBuilder();
        for (Operand.Step step : path.steps()) {
            if (step.name() == null) {
                name.append('[').append(step.index()).append(']');
            } else {
                name.replace(0, name.length(), spelling.placeholders.name(step.name()));
            }
        }
        return name.toString();
    }

    private Statement write(
            Verb verb, String table, List<Condition> where, Map<String, AttributeValue> item, @Nullable String update) {
        ReturnValue returning = ReturnValue.NONE;
        if (verb != Verb.INSERT && words.accept("RETURNING")) {
            boolean all = either("ALL", "MODIFIED");
            boolean old = either("OLD", "NEW");
            words.expect("*");
            returning = ReturnValue.valueOf((all ? "ALL_" : "UPDATED_") + (old ? "OLD" : "NEW"));
            if (verb == Verb.DELETE && returning != ReturnValue.ALL_OLD) {
                throw Invalid.request("Invalid returning clause: RETURNING " + (all ? "ALL " : "MODIFIED ")
                        + (old ? "OLD" : "NEW") + " *. Only RETURNING ALL OLD * is allowed in DELETE statements.");
            }
        }
        return new Statement(verb, table, null, spelling, where, Map.of(), Map.of(), item, update, returning);
    }

    private boolean either(String first, String second) {
        boolean isFirst = words.accept(first);
        if (!isFirst && !words.accept(second)) {
            throw words.unexpected(first + " or " + second);
        }
        return isFirst;
    }

    private String actions() {
        UpdateExpression.Builder actions = new UpdateExpression.Builder();
        do {
            boolean set = either("SET", "REMOVE");
            do {
                Operand.Path target = path();
                if (set) {
                    words.expect("=");
                    assign(actions, target);
                } else {
                    actions.add(Clause.REMOVE, target.text());
                }
            } while (words.accept(","));
        } while (words.has(0, "SET") || words.has(0, "REMOVE"));
        return actions.build();
    }

    private void assign(UpdateExpression.Builder actions, Operand.Path target) {
        Clause ofSet = calls("set_add") ? Clause.ADD : calls("set_delete") ? Clause.DELETE : null;
        if (ofSet == null) {
            Operand value = operand();
            Call.Kind sum = words.accept("+") ? Call.Kind.PLUS : words.accept("-") ? Call.Kind.MINUS : null;
            actions.add(
                    Clause.SET,
                    target.text() + "="
                            + Spelling.text(sum == null ? value : new Call(sum, List.of(value, operand()))));
            return;
        }
        List<Operand> arguments = arguments(2);
        AttributeValue members = spelling.constant(arguments.get(1));
        if (!arguments.get(0).equals(target)
                || members == null
                || !(members.hasSs() || members.hasNs() || members.hasBs())) {
            throw Invalid.request(
                    "The first argument to SET_ADD and SET_DELETE must equal the assignment value, and the second must be a set");
        }
        actions.add(ofSet, target.text() + " " + Spelling.text(arguments.get(1)));
    }

    private List<Condition> where() {
        return words.accept("WHERE") ? Spelling.conjuncts(junction(false)).toList() : List.of();
    }

    private Condition junction(boolean and) {
        List<Condition> conditions = new ArrayList<>();
        do {
            conditions.add(and ? negation() : junction(true));
        } while (words.accept(and ? "AND" : "OR"));
        return Spelling.join(and, conditions);
    }

    private Condition negation() {
        if (words.accept("NOT")) {
            return new Condition.Not(nested(this::negation));
        } else if (words.accept("(")) {
            Condition inner = nested(() -> junction(false));
            words.expect(")");
            return inner;
        }
        for (Operator function : Operator.values()) {
            if (function.isFunction() && calls(function.text)) {
                return new Condition.Term(function, arguments(function.operands), 0, 0);
            }
        }
        return comparison(operand());
    }

    private Condition comparison(Operand left) {
        for (Map.Entry<String, Operator> comparison : COMPARISONS.entrySet()) {
            if (words.accept(comparison.getKey())) {
                Operator operator = comparison.getValue();
                return left instanceof Operand.Value
                        ? Spelling.term(MIRRORED.getOrDefault(operator, operator), operand(), left)
                        : Spelling.term(operator, left, operand());
            }
        }
        boolean is = words.accept("IS");
        boolean not = words.accept("NOT");
        Condition term;
        if (is) {
            if (!(left instanceof Operand.Path)) {
                throw Words.malformed("IS needs a path on its left");
            } else if (either("MISSING", "NULL")) {
                return Spelling.term(not ? Operator.EXISTS : Operator.NOT_EXISTS, left);
            }
            term = Spelling.term(Operator.TYPE, left, spelling.value(AttributeValue.fromS("NULL")));
        } else if (words.accept("BETWEEN")) {
            Operand low = operand();
            words.expect("AND");
            term = Spelling.term(Operator.BETWEEN, left, low, operand());
        } else if (words.accept("IN")) {
            String close = either("[", "(") ? "]" : ")";
            term = Spelling.term(
                    Operator.IN,
                    Stream.concat(Stream.of(left), separated(this::operand).stream())
                            .toArray(Operand[]::new));
            words.expect(close);
        } else {
            throw words.unexpected("a comparison");
        }
        return not ? new Condition.Not(term) : term;
    }

    /** Whether a function is allowed in its place is for the expression's own parser to say. */
    private Operand operand() {
        for (Call.Kind kind : List.of(Call.Kind.SIZE, Call.Kind.LIST_APPEND, Call.Kind.IF_NOT_EXISTS)) {
            if (calls(kind.name())) {
                return new Call(kind, arguments(kind == Call.Kind.SIZE ? 1 : 2));
            }
        }
        return words.hasName() ? path() : spelling.value(literals.next());
    }

    private boolean calls(String function) {
        return words.has(1, "(") && words.accept(function);
    }

    private List<Operand> arguments(int wanted) {
        words.expect("(");
        List<Operand> arguments = nested(() -> separated(this::operand));
        words.expect(")");
        if (arguments.size() != wanted) {
            throw Words.malformed("A function that takes " + wanted + " arguments has " + arguments.size());
        }
        return arguments;
    }

    private Operand.Path path() {
        List<Operand.Step> steps = new ArrayList<>(List.of(member(words.name())));
        while (words.has(0, ".") || words.has(0, "[")) {
            if (!either(".", "[")) {
                steps.add(
                        words.peek(0).kind() == Words.Kind.STRING
                                ? member(words.take(Words.Kind.STRING, "a name"))
                                : element());
                words.expect("]");
            } else {
                steps.add(member(words.name()));
            }
        }
        String text = steps.stream()
                .map(step -> step.name() == null ? "[" + step.index() + "]" : "." + step.name())
                .collect(Collectors.joining());
        return new Operand.Path(steps, text.substring(1));
    }

    private Operand.Step member(String name) {
        return new Operand.Step(spelling.name(name), 0);
    }

    private Operand.Step element() {
        try {
            return new Operand.Step(null, Integer.parseInt(words.take(Words.Kind.NUMBER, "a list index")));
        } catch (NumberFormatException notAnIndex) {
            throw Invalid.request("List index is not within the allowable range");
        }
    }

    private <T> List<T> separated(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (words.accept(","));
        return elements;
    }

    private <T> T nested(Supplier<T> inner) {
        if (++depth > MAX_DEPTH) {
            throw Words.malformed("It is nested more than " + MAX_DEPTH + " levels deep");
        }
        T parsed = inner.get();
        depth--;
        return parsed;
    }
}
