package dev.outsize.internal.dialect;

import dev.outsize.internal.expression.Condition;
import dev.outsize.internal.expression.Evaluator;
import dev.outsize.internal.expression.Operand;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.table.TableKeys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/**
 * A PartiQL statement with its parameters filled in.
 *
 * @param where the conditions that must all hold
 * @param columns what a select returns, by the name that it gets. Empty for the whole item
 * @param order the attributes to order by, each with whether it ascends
 * @param item what an insert stores
 * @param update an update's expression
 */
record Statement(
        Verb verb,
        String table,
        @Nullable String index,
        Spelling spelling,
        List<Condition> where,
        Map<String, Operand.Path> columns,
        Map<String, Boolean> order,
        Map<String, AttributeValue> item,
        @Nullable String update,
        ReturnValue returning) {
    enum Verb {
        SELECT,
        INSERT,
        UPDATE,
        DELETE,
        EXISTS
    }

    /** The item that a statement is about, and the rest of its conditions. */
    record Target(Map<String, AttributeValue> key, List<Condition> rest) {}

    Target target(TableKeys keys) {
        if (verb == Verb.INSERT) {
            return new Target(keys.select(item), List.of());
        }
        Map<String, AttributeValue> key = new LinkedHashMap<>();
        List<Condition> rest = new ArrayList<>();
        for (Condition condition : where) {
            if (condition instanceof Condition.Term term && term.operator() == Condition.Operator.EQUAL) {
                String attribute = spelling.attribute(term.operands().get(0));
                AttributeValue value = spelling.constant(term.operands().get(1));
                if (attribute != null
                        && value != null
                        && keys.includes(attribute)
                        && key.putIfAbsent(attribute, value) == null) {
                    continue;
                }
            }
            rest.add(condition);
        }
        if (index != null || key.size() < keys.names().size()) {
            throw Invalid.request(
                    verb == Verb.SELECT
                            ? "Select statements within a batch or transaction must specify the primary key in the where clause."
                            : "Where clause does not contain a mandatory equality on all key attributes");
        }
        return new Target(key, rest);
    }

    /** The projection that fetches the columns and what these conditions need. Null for the whole item. */
    @Nullable
    String projection(List<Condition> judgedHere) {
        return columns.isEmpty()
                ? null
                : Stream.concat(
                                columns.values().stream().map(path -> path.attribute(spelling.placeholders)),
                                judgedHere.stream().flatMap(spelling::attributes))
                        .distinct()
                        .map(spelling::name)
                        .collect(Collectors.joining(","));
    }

    /** The item's columns, or nothing if it fails one of the conditions. */
    Optional<Map<String, AttributeValue>> result(Map<String, AttributeValue> fetched, List<Condition> judgedHere) {
        Evaluator evaluator = new Evaluator(fetched, spelling.placeholders);
        if (!judgedHere.stream().allMatch(evaluator::holds)) {
            return Optional.empty();
        }
        Map<String, AttributeValue> picked = new LinkedHashMap<>();
        columns.forEach((name, path) -> picked.compute(name, (same, none) -> evaluator.valueOf(path)));
        return Optional.of(columns.isEmpty() ? fetched : picked);
    }
}
