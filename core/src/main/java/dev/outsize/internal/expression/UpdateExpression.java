package dev.outsize.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.expression.Operand.Call;
import dev.outsize.internal.expression.Operand.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** An update expression. It is rewritten by dropping whole actions and adding others, which keeps the caller's text. */
public record UpdateExpression(String text, List<Action> actions) {

    public enum Clause {
        SET,
        REMOVE,
        ADD,
        DELETE
    }

    /**
     * One action, with its text.
     *
     * @param operand null for {@code REMOVE}
     */
    public record Action(
            Clause clause, Path target, @Nullable Operand operand, String text) {
        /** The value of {@code SET a = :v} or {@code SET a = if_not_exists(a, :v)}, which an envelope can simply replace. */
        public @Nullable AttributeValue assigned(Placeholders placeholders) {
            Operand value = operand;
            if (operand instanceof Call call
                    && call.kind() == Call.Kind.IF_NOT_EXISTS
                    && call.arguments().get(0) instanceof Path kept
                    && kept.isTopLevel()
                    && kept.attribute(placeholders).equals(target.attribute(placeholders))) {
                value = call.arguments().get(1);
            }
            return clause == Clause.SET && target.isTopLevel() && value instanceof Operand.Value given
                    ? placeholders.value(given.placeholder())
                    : null;
        }

        /** An action that is {@link #assigned} a value, with another in its place. */
        public String assigning(String placeholder) {
            return target.text() + "="
                    + (operand instanceof Call
                            ? "if_not_exists(" + target.text() + "," + placeholder + ")"
                            : placeholder);
        }

        /**
         * Whether the action works out a value that could be packed, or looks into one. The others assign or remove a whole
         * attribute, or do arithmetic on top-level ones, which fails for an envelope just as for the value inside it.
         */
        public boolean edits(Placeholders placeholders) {
            if (!target.isTopLevel()) {
                return true;
            } else if (operand == null || assigned(placeholders) != null) {
                return false;
            } else if (clause == Clause.ADD) {
                AttributeValue added = placeholders.value(((Operand.Value) operand).placeholder());
                return added != null && added.n() == null;
            }
            boolean arithmetic =
                    operand instanceof Call call && (call.kind() == Call.Kind.PLUS || call.kind() == Call.Kind.MINUS);
            return !arithmetic || !operand.paths().allMatch(Path::isTopLevel);
        }

        /** The attributes whose old values decide the result. */
        public Stream<String> inputs(Placeholders placeholders) {
            Stream<Path> read = operand == null ? Stream.empty() : operand.paths();
            boolean replacesTarget = target.isTopLevel() && (clause == Clause.SET || clause == Clause.REMOVE);
            return (replacesTarget ? read : Stream.concat(Stream.of(target), read))
                    .map(path -> path.attribute(placeholders));
        }

        /** The paths that must lead into or to a list, map or set, or else DynamoDB refuses the action. */
        public Stream<Path> collections() {
            Stream<Path> joined = Stream.ofNullable(operand)
                    .filter(each -> each instanceof Call call && call.kind() == Call.Kind.LIST_APPEND)
                    .flatMap(call -> call.arguments().stream())
                    .filter(Path.class::isInstance)
                    .map(Path.class::cast);
            boolean inside =
                    clause == Clause.SET ? !target.isTopLevel() : clause != Clause.REMOVE && target.isTopLevel();
            return inside ? Stream.concat(Stream.of(target), joined) : joined;
        }

        /** The paths and values of which one may become a top-level attribute as it is. */
        public Stream<Operand> copied() {
            return clause == Clause.SET && target.isTopLevel() ? copied(requireNonNull(operand)) : Stream.empty();
        }

        private static Stream<Operand> copied(Operand operand) {
            if (operand instanceof Call call) {
                return call.kind() == Call.Kind.IF_NOT_EXISTS
                        ? call.arguments().stream().flatMap(Action::copied)
                        : Stream.empty();
            }
            return Stream.of(operand);
        }
    }

    /** Fails with DynamoDB's {@code ValidationException} if the syntax is wrong. */
    public static UpdateExpression parse(String text) {
        return new UpdateExpression(text, new Parser(text).update());
    }

    /** Whether DynamoDB takes an update of this length. A rewrite adds no operator. */
    public static boolean fits(@Nullable String text) {
        return text == null || text.length() <= Parser.MAX_BYTES;
    }

    /** Puts the texts of actions together. */
    public static final class Builder {
        private final Map<Clause, StringJoiner> clauses = new EnumMap<>(Clause.class);

        public void add(Clause clause, String action) {
            clauses.computeIfAbsent(clause, first -> new StringJoiner(",", clause + " ", ""))
                    .add(action);
        }

        public String build() {
            return clauses.values().stream().map(StringJoiner::toString).collect(Collectors.joining(" "));
        }
    }
}
