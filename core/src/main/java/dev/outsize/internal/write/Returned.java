package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.read.Unpacker;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.WriteCommittedException;
import dev.outsize.internal.expression.Selection;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.write.SingleWrite.Reply;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/** What the caller asked to get back from a single write. It also reports the write, since the new row may tell its size. */
record Returned(@Nullable ReturnValue values, @Nullable ReturnConsumedCapacity capacity) {
    boolean wantsOld() {
        return values == ReturnValue.ALL_OLD || values == ReturnValue.UPDATED_OLD;
    }

    /** From the commit's own reply. */
    <R> Task<Reply<R>> from(Exchange exchange, Prepared packed, Reply<R> reply) {
        if (reply.attributes().isEmpty() && reply.capacity() == null && packed.isAsGiven()) {
            packed.report(exchange, 0);
            return Task.of(reply);
        }
        return unpack(exchange, packed, reply, packed.computed()::contains);
    }

    /** For a commit that landed but lost its reply. The rows from before and after it stand in for that. */
    <R> Task<Reply<R>> after(Exchange exchange, Setback setback, R response) {
        Prepared packed = setback.write();
        Map<String, AttributeValue> row = new HashMap<>();
        if (values == ReturnValue.ALL_NEW || values == ReturnValue.UPDATED_NEW) {
            row.putAll(setback.row());
            packed.values()
                    .forEach(each -> row.put(
                            each.value().attribute(), each.value().envelope().toValue()));
        } else if (wantsOld()) {
            Evaluation read = packed.resolution();
            if (read == null) {
                throw new WriteCommittedException(setback.failure());
            }
            row.putAll(read.row());
        }
        return unpack(exchange, packed, new Reply<>(response, row, null), attribute -> true);
    }

    /** {@code whole} says which attributes came back entire, although the caller's actions may name only paths in them. */
    private <R> Task<Reply<R>> unpack(Exchange exchange, Prepared packed, Reply<R> reply, Predicate<String> whole) {
        Map<String, AttributeValue> row = reply.attributes();
        exchange.meter.add(reply.capacity());
        boolean seesNewRow = values == ReturnValue.ALL_NEW && !row.isEmpty();
        if (!seesNewRow) {
            packed.report(exchange, Meter.tableShare(reply.capacity()));
        }
        Task<Map<String, AttributeValue>> attributes = row.isEmpty()
                ? Task.of(row)
                : Unpacker.unpack(
                        exchange,
                        packed.stored(packed.withKnownValues(row)),
                        seesNewRow ? Reading.EVENTUAL : Reading.REPLACED);
        return attributes
                .recover(SdkException.class, unreadable -> {
                    if (seesNewRow) {
                        packed.report(exchange, row, row);
                    }
                    throw new WriteCommittedException(unreadable);
                })
                .map(item -> {
                    if (seesNewRow) {
                        packed.report(exchange, row, item);
                    }
                    return new Reply<>(
                            reply.response(),
                            trimmed(item, packed.expressions(), whole),
                            exchange.meter.total(packed.table().name(), capacity));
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
