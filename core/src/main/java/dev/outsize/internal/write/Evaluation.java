package dev.outsize.internal.write;

import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Evaluator;
import dev.outsize.internal.expression.Evaluator.Truth;
import dev.outsize.internal.expression.Updater;
import dev.outsize.internal.expression.Validator;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.value.SegmentWriter;
import dev.outsize.internal.value.SparseList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/**
 * What a write's expressions come to, for the row as the client has just seen it. It sends nothing.
 *
 * @param row as it is stored, and empty if there is no such item
 * @param packed the attributes that DynamoDB cannot look into
 * @param item evaluates against the row, with as many of those unpacked as the answer took
 * @param sparse the lists of which only some segments were fetched
 * @param remembered whether the row is only what the client remembers of it, so that nothing but its pins can be relied on
 * @param holds whether the caller's condition does, or may
 * @param results the new value of each edited attribute, or empty where it goes. There are none unless the write can succeed.
 * @param invalid why DynamoDB would refuse the update for this row, if it would
 * @param decides whether a failure is the client's to find. Where nothing is packed, that is usually left to DynamoDB */
record Evaluation(
        Map<String, AttributeValue> row,
        Set<String> packed,
        Evaluator item,
        Map<String, SparseList> sparse,
        boolean remembered,
        boolean holds,
        Map<String, Optional<AttributeValue>> results,
        @Nullable DynamoDbException invalid,
        boolean decides) {
    /** Goes as far as the row's plain attributes allow. If the write may still succeed, {@link #with} finishes the job. */
    static Evaluation begin(WriteExpressions write, Map<String, AttributeValue> row, boolean remembered) {
        Set<String> packed = write.guards().packedIn(row, write.guarded());
        Evaluator plain = new Evaluator(row, write.placeholders());
        boolean decides = !packed.isEmpty() || write.write().intent() != null;
        try {
            new Validator(write.placeholders())
                    .checkWrite(write.condition(), write.update(), write.table().keys());
        } catch (DynamoDbException invalid) {
            if (decides) {
                throw invalid;
            }
            return new Evaluation(row, packed, plain, Map.of(), remembered, false, Map.of(), invalid, false);
        }
        // A remembered row lacks its other attributes, so the condition as a whole is left to DynamoDB.
        ConditionExpression condition = remembered ? null : write.condition();
        return new Evaluation(
                row,
                packed,
                plain,
                Map.of(),
                remembered,
                condition == null || plain.judge(condition.root(), packed) != Truth.FALSE,
                Map.of(),
                null,
                decides);
    }

    /** What is needed of the incremental lists that need not be fetched whole. */
    Map<String, SparseList.Need> needs(WriteExpressions write, Settings settings) {
        Map<String, SparseList.Need> needs = new LinkedHashMap<>();
        for (String attribute : packed) {
            Envelope.ifSound(row.get(attribute))
                    .filter(envelope -> SparseList.isList(envelope)
                            && (!write.edits().containsKey(attribute)
                                    || SegmentWriter.canKeep(write.table(), attribute, envelope, settings)))
                    .flatMap(list -> ListUse.of(attribute, write.condition(), write.edits(), write.placeholders()))
                    .ifPresent(need -> needs.put(attribute, need));
        }
        return needs;
    }

    /** About the heap that the values take which have to be unpacked whole. */
    long heapBytes(WriteExpressions write, Settings settings) {
        if (packed.isEmpty() || !succeeds()) {
            return 0;
        }
        Set<String> inPart = needs(write, settings).keySet();
        return packed.stream()
                .filter(attribute -> !inPart.contains(attribute))
                .flatMap(attribute -> Envelope.ifSound(row.get(attribute))
                        .map(envelope -> new PackedValue(write.table(), row, attribute, envelope))
                        .stream())
                .mapToLong(PackedValue::heapBytes)
                .sum();
    }

    /** Finishes, given the values of the packed attributes. */
    Evaluation with(WriteExpressions write, Map<String, AttributeValue> unpacked, Map<String, SparseList> lists) {
        Map<String, AttributeValue> values = new HashMap<>(row);
        values.putAll(unpacked);
        values.entrySet()
                .removeIf(each -> write.write().isListCallOn(each.getKey())
                        && each.getValue().nul() != null);
        lists.forEach((attribute, list) -> values.put(attribute, list.value()));
        Evaluator opened = new Evaluator(values, write.placeholders());
        ConditionExpression condition = remembered ? null : write.condition();
        if (condition != null && !opened.holds(condition.root())) {
            return new Evaluation(row, packed, opened, lists, false, false, Map.of(), null, decides);
        }
        try {
            Map<String, Optional<AttributeValue>> edited = new LinkedHashMap<>();
            write.edits()
                    .forEach((attribute, actions) ->
                            edited.put(attribute, Optional.ofNullable(Updater.apply(actions, opened))));
            return new Evaluation(row, packed, opened, lists, remembered, true, edited, null, decides);
        } catch (DynamoDbException refused) {
            return new Evaluation(row, packed, opened, lists, remembered, true, Map.of(), refused, decides);
        }
    }

    /** The packed attributes that have been read whole. */
    Set<String> readWhole() {
        return succeeds()
                ? packed.stream()
                        .filter(attribute -> !sparse.containsKey(attribute))
                        .collect(Collectors.toSet())
                : Set.of();
    }

    /** Whether the client has found that the write fails.  */
    boolean fails() {
        return decides && !succeeds();
    }

    boolean succeeds() {
        return holds && invalid == null;
    }
}
