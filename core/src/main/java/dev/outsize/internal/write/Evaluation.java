package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.read.Unpacker;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.read.StoredRow;
import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Evaluator;
import dev.outsize.internal.expression.Evaluator.Truth;
import dev.outsize.internal.expression.Updater;
import dev.outsize.internal.expression.Validator;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.task.Task;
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
 * What a write's expressions come to, for the row as the client has just seen it.
 *
 * @param row as it is stored, and empty if there is no such item
 * @param packed the attributes that DynamoDB cannot look into
 * @param item evaluates against the row, with as many of those unpacked as the answer took
 * @param sparse the lists of which only some segments were fetched
 * @param remembered whether the row is only what the client remembers of it, so that nothing but its pins can be relied on
 * @param holds whether the caller's condition does
 * @param results the new value of each edited attribute, or empty where it goes. There are none unless the write can succeed.
 * @param invalid why DynamoDB would refuse the update for this row, if it would
 */
record Evaluation(
        Map<String, AttributeValue> row,
        Set<String> packed,
        Evaluator item,
        Map<String, SparseList> sparse,
        boolean remembered,
        boolean holds,
        Map<String, Optional<AttributeValue>> results,
        @Nullable DynamoDbException invalid) {

    /** Fetches parts only if the row's plain attributes do not already fail the condition. */
    static Task<Evaluation> of(
            Exchange exchange, WriteExpressions write, Map<String, AttributeValue> row, boolean remembered) {
        Set<String> packed = write.guards().packedIn(row, write.guarded());
        Evaluation failing = new Evaluation(
                row, packed, new Evaluator(row, write.placeholders()), Map.of(), remembered, false, Map.of(), null);
        try {
            new Validator(write.placeholders())
                    .checkWrite(write.condition(), write.update(), write.table().keys());
        } catch (DynamoDbException invalid) {
            if (!packed.isEmpty()) {
                throw invalid;
            }
            return Task.of(new Evaluation(row, packed, failing.item, Map.of(), remembered, false, Map.of(), invalid));
        }
        if (!packed.isEmpty()) {
            exchange.metrics.evaluated(1);
        }
        ConditionExpression condition = write.condition();
        if (condition != null && !remembered && failing.item.judge(condition.root(), packed) == Truth.FALSE) {
            return Task.of(failing);
        }
        Map<String, SparseList.Need> needs = new LinkedHashMap<>();
        for (String attribute : packed) {
            Envelope.ifSound(row.get(attribute))
                    .filter(envelope -> SparseList.isList(envelope)
                            && (!write.edits().containsKey(attribute)
                                    || SegmentWriter.canKeep(write.table(), attribute, envelope, exchange.settings)))
                    .flatMap(list -> ListUse.of(attribute, condition, write.edits(), write.placeholders()))
                    .ifPresent(need -> needs.put(attribute, need));
        }
        StoredRow whole = StoredRow.only(
                write.table(), row, attribute -> packed.contains(attribute) && !needs.containsKey(attribute));
        return Task.each(
                        needs.entrySet(),
                        1,
                        need -> exchange.open(write.table(), row, need.getKey(), need.getValue())
                                .map(list -> Map.entry(need.getKey(), list)))
                .then(lists -> Unpacker.unpack(exchange, whole, Reading.EVENTUAL)
                        .then(unpacked -> Task.compute(() -> failing.evaluated(
                                write,
                                unpacked,
                                lists.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue))))));
    }

    private Evaluation evaluated(
            WriteExpressions write, Map<String, AttributeValue> unpacked, Map<String, SparseList> lists) {
        Map<String, AttributeValue> values = new HashMap<>(row);
        values.putAll(unpacked);
        lists.forEach((attribute, list) -> values.put(attribute, list.value()));
        Evaluator opened = new Evaluator(values, write.placeholders());
        ConditionExpression condition = write.condition();
        // A remembered row lacks its other attributes, so the condition as a whole is left to DynamoDB.
        if (condition != null && !remembered && !opened.holds(condition.root())) {
            return new Evaluation(row, packed, opened, lists, remembered, false, Map.of(), null);
        }
        try {
            Map<String, Optional<AttributeValue>> edited = new LinkedHashMap<>();
            write.edits()
                    .forEach((attribute, actions) ->
                            edited.put(attribute, Optional.ofNullable(Updater.apply(actions, opened))));
            return new Evaluation(row, packed, opened, lists, remembered, true, edited, null);
        } catch (DynamoDbException refused) {
            return new Evaluation(row, packed, opened, lists, remembered, true, Map.of(), refused);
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

    /** Whether the client has found that the write fails. Where nothing is packed, that is left for DynamoDB to say. */
    boolean fails() {
        return !packed.isEmpty() && !succeeds();
    }

    boolean succeeds() {
        return holds && invalid == null;
    }
}
