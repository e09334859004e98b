package dev.outsize.internal.write;

import dev.outsize.internal.expression.Evaluator;
import dev.outsize.internal.expression.Guards;
import dev.outsize.internal.expression.Operand;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.Values;
import dev.outsize.internal.format.Envelope;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What Outsize adds to a commit's condition, because the commit is right only while it holds.
 *
 * @param pins the attributes that must still be exactly as they were read. An empty one must still be absent.
 * @param guarded the attributes that DynamoDB looks into, which must not be packed
 * @param copied nested values that DynamoDB copies to the top level, where they must not look like envelopes
 */
record Assumptions(
        Guards guards, Map<String, Optional<AttributeValue>> pins, Set<String> guarded, List<Operand.Path> copied) {
    static Assumptions none(Guards guards) {
        return new Assumptions(guards, Map.of(), Set.of(), List.of());
    }

    boolean isEmpty() {
        return pins.isEmpty() && !hasGuards();
    }

    boolean hasGuards() {
        return !guarded.isEmpty() || !copied.isEmpty();
    }

    /** The caller's condition comes last, so that no server has to judge it against an envelope. */
    @Nullable
    String before(@Nullable String condition, Set<String> needlessGuards) {
        Placeholders placeholders = guards.placeholders();
        List<String> terms = new ArrayList<>();
        pins.forEach((attribute, held) ->
                terms.add(held.map(value -> placeholders.addName(attribute) + "=" + placeholders.addValue(value))
                        .orElseGet(() -> "attribute_not_exists(" + placeholders.addName(attribute) + ")")));
        guarded.stream()
                .filter(attribute -> !needlessGuards.contains(attribute))
                .forEach(attribute -> terms.add("NOT " + guards.packed(attribute)));
        copied.forEach(path -> guards.lookAlike(path).forEach(term -> terms.add("NOT " + term)));
        if (condition != null) {
            terms.add(condition);
        }
        return terms.isEmpty() ? null : String.join(" AND ", terms);
    }

    boolean holdIn(Map<String, AttributeValue> row) {
        Evaluator item = new Evaluator(row, guards.placeholders());
        return pins.entrySet().stream()
                        .allMatch(pin -> pin.getValue()
                                .map(value -> Values.equal(value, row.get(pin.getKey())))
                                .orElse(!row.containsKey(pin.getKey())))
                && guarded.stream().noneMatch(attribute -> guards.fires(attribute, row))
                && copied.stream().noneMatch(path -> Envelope.resembles(item.valueOf(path)));
    }
}
