package dev.outsize.internal.write;

import static java.util.Objects.requireNonNull;

import dev.outsize.WriteCommittedException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.expression.Selection;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.read.Unpacker;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/** What the caller asked to get back from a single write. It also reports the write, since the new row may tell its size. */
record Returned(@Nullable ReturnValue values, @Nullable ReturnConsumedCapacity capacity) {
    /** What the three responses have in common. Null stands for what is absent. */
    record Answer(
            @Nullable Map<String, AttributeValue> attributes,
            @Nullable ConsumedCapacity capacity) {}

    boolean wantsOld() {
        return values == ReturnValue.ALL_OLD || values == ReturnValue.UPDATED_OLD;
    }

    /** The answer for the caller, from the commit's reply or from what stands in for a lost one. */
    <R> Task<Answer> answer(
            Exchange exchange,
            Done<R> done,
            Function<R, Map<String, AttributeValue>> attributes,
            Function<R, @Nullable ConsumedCapacity> consumed) {
        Prepared write = done.writes().get(0);
        R reply = done.reply();
        if (reply != null) {
            return unpack(exchange, write, attributes.apply(reply), consumed.apply(reply), write.computed()::contains);
        }
        Map<String, AttributeValue> row = new HashMap<>();
        if (values == ReturnValue.ALL_NEW || values == ReturnValue.UPDATED_NEW) {
            row.putAll(done.row());
            write.values()
                    .forEach(each -> row.put(
                            each.value().attribute(), each.value().envelope().toValue()));
        } else if (wantsOld()) {
            Evaluation before = write.evaluation();
            if (before == null) {
                throw new WriteCommittedException(requireNonNull(done.failure()));
            }
            row.putAll(before.row());
        }
        return unpack(exchange, write, row, null, attribute -> true);
    }

    /** {@code whole} says which attributes came back entire, although the caller's actions may name only paths in them. */
    private Task<Answer> unpack(
            Exchange exchange,
            Prepared write,
            Map<String, AttributeValue> row,
            @Nullable ConsumedCapacity consumed,
            Predicate<String> whole) {
        exchange.meter.add(consumed);
        WrittenSize size = new WrittenSize(write);
        boolean seesNewRow = values == ReturnValue.ALL_NEW && !row.isEmpty();
        if (!seesNewRow) {
            size.report(exchange, Meter.tableShare(consumed));
        }
        if (row.isEmpty()) {
            return Task.of(new Answer(null, exchange.meter.total(write.table().name(), capacity)));
        }
        return Unpacker.unpack(exchange, write.stored(row), seesNewRow ? Reading.EVENTUAL : Reading.REPLACED)
                .recover(SdkException.class, unreadable -> {
                    if (seesNewRow) {
                        size.report(exchange, row, row);
                    }
                    throw new WriteCommittedException(unreadable);
                })
                .map(item -> {
                    if (seesNewRow) {
                        size.report(exchange, row, item);
                    }
                    Map<String, AttributeValue> wanted = trimmed(item, write.expressions(), whole);
                    return new Answer(
                            wanted.isEmpty() ? null : wanted,
                            exchange.meter.total(write.table().name(), capacity));
                });
    }

    /** DynamoDB returns the updated paths as a projection of the old item or the new one. */
    private Map<String, AttributeValue> trimmed(
            Map<String, AttributeValue> item, WriteExpressions write, Predicate<String> whole) {
        UpdateExpression update = write.update();
        if (update == null || (values != ReturnValue.UPDATED_OLD && values != ReturnValue.UPDATED_NEW)) {
            return item;
        }
        Selection targets = new Selection();
        update.actions().forEach(action -> targets.add(action.target(), write.placeholders()));
        Map<String, AttributeValue> picked = targets.pick(item);
        Map<String, AttributeValue> trimmed = new LinkedHashMap<>(item);
        trimmed.keySet().removeIf(whole);
        picked.keySet().removeIf(whole.negate());
        trimmed.putAll(picked);
        return trimmed;
    }
}
