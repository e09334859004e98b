package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import static java.util.Objects.requireNonNull;

import dev.outsize.ItemTooLargeException;
import dev.outsize.internal.expression.Invalid;
import dev.outsize.internal.plan.Planner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.value.ValueWriter;
import dev.outsize.internal.value.WrittenValue;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/**
 * The protocol of a put, update or delete: pack it, store its parts under fresh ids, then commit with the caller's own
 * request. If only one of Outsize's {@linkplain Assumptions assumptions} fails the commit, it starts again.
 *
 * <p>Whatever fails, the parts stay. A commit whose reply was lost may have landed, and may land again when the SDK
 * retries it, so no writer can ever know that a part is unused.
 */
final class SingleWrite<R> {
    /** How often a row that DynamoDB finds too large is read, in order to pack it. Others may be adding to it too. */
    private static final int MAX_GROWTH_READS = 3;

    /** What the three responses have in common. */
    record Reply<R>(
            R response,
            Map<String, AttributeValue> attributes,
            @Nullable ConsumedCapacity capacity) {}

    /** The row is the item as it has just been seen, if it has been. */
    private record Attempt(
            ValueWriter writer, Planner.Room room, @Nullable Map<String, AttributeValue> row) {}

    private final Exchange exchange;
    private final Write write;
    private final ValueWriter afresh;
    private final Function<Prepared, Task<Reply<R>>> commit;
    private final Supplier<R> emptyResponse;
    private final Returned returned;
    private int attempts;
    private int growthReads;

    SingleWrite(
            Exchange exchange,
            Write write,
            Returned returned,
            Function<Prepared, Task<Reply<R>>> commit,
            Supplier<R> emptyResponse) {
        this.exchange = exchange;
        this.write = write;
        this.afresh = exchange.writerFor(List.of(write));
        this.commit = commit;
        this.emptyResponse = emptyResponse;
        this.returned = returned;
    }

    /** The reply, with its attributes unpacked and the capacity that the caller asked to see. */
    Task<Reply<R>> run() {
        Attempt first = new Attempt(afresh.keepingUnchanged(), Planner.Room.AS_IT_APPEARS, null);
        Preparer packer = new Preparer(exchange, first.writer, first.room);
        // If the reply is lost, only a read from before the write can stand in for its old values.
        return (returned.wantsOld() ? packer.pack(write, null) : packer.packFromMemory(write))
                .then(packed -> commit(packed, first));
    }

    private Task<Reply<R>> attempt(Attempt attempt) {
        return pack(attempt).then(packed -> commit(packed, attempt));
    }

    private Task<Prepared> pack(Attempt attempt) {
        return new Preparer(exchange, attempt.writer, attempt.room).pack(write, attempt.row);
    }

    private Task<Reply<R>> commit(Prepared packed, Attempt attempt) {
        attempts++;
        if (packed.fails()) {
            Evaluation resolution = requireNonNull(packed.resolution());
            if (resolution.invalid() != null) {
                throw resolution.invalid();
            }
            return refuse(packed, Invalid.condition(Map.of()), resolution.row());
        }
        // What follows is a task of its own, so that its failures are not taken for the commit's.
        return attempt.writer
                .store(packed.values())
                .then(stored -> commit.apply(packed)
                        .map(reply -> Task.defer(() -> returned.from(exchange, packed, reply)))
                        .recover(
                                SdkException.class,
                                failure -> Task.of(Task.defer(() -> after(failure, packed, attempt)))))
                .then(next -> next);
    }

    private Task<Reply<R>> after(SdkException failure, Prepared packed, Attempt attempt) {
        if (failure instanceof ConditionalCheckFailedException failed) {
            return afterFailedCondition(failed, packed, attempt);
        } else if (packed.isPinned() && Refusals.mayHaveLanded(failure) && !(failure instanceof AbortedException)) {
            return Setback.of(exchange, packed, failure, null)
                    .then(setback ->
                            setback.isOvertaken() ? startAgain(setback, attempt) : landed(setback.requireLanded()));
        } else if (failure instanceof DynamoDbException refusal && Refusals.isRowTooLarge(refusal.getMessage())) {
            return makeRoom(packed, attempt, refusal);
        } else if (failure instanceof DynamoDbException refusal
                && Refusals.hasCode(refusal, "ValidationException")
                && packed.assumptions().hasGuards()) {
            // A server may try an update before its condition, and then complain of an envelope's type.
            return Setback.of(exchange, packed, failure, null)
                    .recover(DynamoDbException.class, asInvalid -> {
                        throw refusal;
                    })
                    .then(setback -> {
                        if (packed.assumptions().holdIn(setback.row())) {
                            throw refusal;
                        }
                        return act(setback, attempt, refusal);
                    });
        }
        throw failure;
    }

    private Task<Reply<R>> afterFailedCondition(
            ConditionalCheckFailedException failed, Prepared packed, Attempt attempt) {
        if (packed.assumptions().isEmpty()) {
            return refuse(packed, failed, failed.item());
        } else if (!packed.isPinned() && !packed.assumptions().hasGuards()) {
            // The only assumption is that unchanged values are still in the row. Storing them again needs no read.
            return packed.assumptions().holdIn(failed.item())
                    ? refuse(packed, failed, failed.item())
                    : withoutKeeping(failed, packed, attempt);
        }
        return Setback.of(exchange, packed, failed, failed.item()).then(setback -> act(setback, attempt, failed));
    }

    /** Where the row came back, an incremental value can still keep the segments that it shares with that. */
    private Task<Reply<R>> withoutKeeping(ConditionalCheckFailedException failed, Prepared packed, Attempt attempt) {
        boolean tryRow = attempts == 1
                && !failed.item().isEmpty()
                && packed.values().stream().anyMatch(WrittenValue::isStamped);
        return attempt(
                tryRow
                        ? new Attempt(attempt.writer, attempt.room, failed.item())
                        : new Attempt(afresh, attempt.room, null));
    }

    private Task<Reply<R>> act(Setback setback, Attempt attempt, DynamoDbException failure) {
        return switch (setback.meaning()) {
            case CONDITION_FAILED -> refuse(setback.write(), failure, setback.exact() ? setback.row() : Map.of());
            case LANDED -> landed(setback);
            case START_AGAIN -> startAgain(setback, attempt);
        };
    }

    private Task<Reply<R>> startAgain(Setback setback, Attempt attempt) {
        return setback.beforeRetry(exchange, attempts)
                .then(waited -> setback.rowForRetry(exchange))
                .then(row -> attempt(new Attempt(attempt.writer, attempt.room, row)));
    }

    /**
     * An update that has not seen its row reads it, and packs what the rules allow. Otherwise the write moves out what it can
     * of its own values, once. That also helps where the entries of a local index, which no write sees, fill the row.
     */
    private Task<Reply<R>> makeRoom(Prepared first, Attempt attempt, DynamoDbException refusal) {
        if (first.isFromMemory() && !Refusals.mayHaveLanded(refusal)) {
            return attempt(attempt);
        }
        if (Refusals.mayHaveLanded(refusal)
                && !first.expressions().edits().isEmpty()
                && first.expressions().mayGrow(exchange.settings)) {
            // The row may be full because an earlier attempt has made this very change.
            throw Setback.unknown(first, refusal);
        }
        Supplier<Task<Reply<R>>> grow = () -> {
            if (!first.expressions().mayGrow(exchange.settings)
                    || first.isPinned()
                    || growthReads++ == MAX_GROWTH_READS
                    || Refusals.mayHaveLanded(refusal)) {
                throw refusal;
            }
            return exchange.currentRow(first.table(), write).then(row -> {
                Evaluation seen = first.resolution();
                if (seen != null && seen.row().equals(row)) {
                    throw refusal;
                }
                Attempt informed = new Attempt(attempt.writer, Planner.Room.AS_IT_APPEARS, row);
                return pack(informed)
                        .recover(ItemTooLargeException.class, noRoom -> {
                            refusal.addSuppressed(noRoom);
                            throw refusal;
                        })
                        .then(packed -> commit(packed, informed));
            });
        };
        if (attempt.room == Planner.Room.NONE
                || (first.resolution() == null
                        && !first.expressions().edits().isEmpty()
                        && first.expressions().mayGrow(exchange.settings))) {
            return grow.get();
        }
        Attempt squeezed = new Attempt(
                attempt.writer,
                Planner.Room.NONE,
                first.resolution() == null ? null : first.resolution().row());
        return pack(squeezed)
                .then(second -> second.plan().row().total() < first.plan().row().total()
                        ? commit(second, squeezed)
                        : grow.get());
    }

    private Task<Reply<R>> landed(Setback setback) {
        return returned.after(exchange, setback, emptyResponse.get());
    }

    private Task<Reply<R>> refuse(Prepared packed, DynamoDbException failure, Map<String, AttributeValue> row) {
        return FailedItems.items(exchange, List.of(new FailedItems.Failed(packed, row)), failure)
                .map(items -> {
                    Map<String, AttributeValue> item = items.get(0);
                    throw failure instanceof ConditionalCheckFailedException failed && !item.equals(failed.item())
                            ? Failures.standingFor(
                                    failed,
                                    failed.toBuilder()
                                            .item(item.isEmpty() ? null : item)
                                            .build())
                            : failure;
                });
    }
}
