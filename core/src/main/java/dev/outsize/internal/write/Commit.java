package dev.outsize.internal.write;

import dev.outsize.ItemTooLargeException;
import dev.outsize.WriteConflictException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.task.Deadline;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.transport.Throttling;
import dev.outsize.internal.value.ValueWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The one loop through which puts, updates, deletes, transactions and migrations take effect.
 *
 * <p>An attempt prepares its writes, stores their parts under new ids, and then sends the request that makes the rows point at
 * them. That request also carries {@link Assumptions}: all that the client relied on. If only those fail, the loop starts again.
 *
 * <p>Two invariants hold. A change that was worked out from the row is never sent again while an earlier attempt may have
 * landed. And no part is ever deleted here, because a commit whose reply was lost may land at any time within its lease.
 */
public final class Commit<R> {
    /** With the pauses between them, this many attempts take about half a minute. */
    static final int MAX_ATTEMPTS = 200;

    private final Exchange exchange;
    private final ValueWriter writer;
    private final List<? extends Change> changes;
    private final Function<Stored, Task<R>> send;
    private final int maxAttempts;

    public Commit(
            Exchange exchange,
            ValueWriter writer,
            List<? extends Change> changes,
            Function<Stored, Task<R>> send,
            int maxAttempts) {
        this.exchange = exchange;
        this.writer = writer;
        this.changes = changes;
        this.send = send;
        this.maxAttempts = maxAttempts;
    }

    /** Commits a put, update or delete. */
    static <R> Task<Done<R>> single(Exchange exchange, Write write, Returned returned, Function<Stored, Task<R>> send) {
        ValueWriter writer = exchange.writer(WriteValues.blobBytes(List.of(write)));
        Function<Stored, Task<R>> unlessFailing = stored -> {
            Prepared only = stored.writes().get(0);
            if (only.fails()) {
                throw Objects.requireNonNullElseGet(only.invalid(), () -> Invalid.condition(Map.of()));
            }
            return send.apply(stored);
        };
        // If the reply is lost, only a read from before the write can stand in for its old values.
        Basis first = Basis.FIRST
                .keepingParts(true)
                .from(returned.wantsOld() ? Basis.Source.READ_IF_NEEDED : Basis.Source.MEMORY_IF_POSSIBLE);
        return Preparer.of(exchange, writer, List.of(write))
                .then(changes -> new Commit<>(exchange, writer, changes, unlessFailing, MAX_ATTEMPTS).run(first));
    }

    public Task<Done<R>> run(Basis first) {
        return loop(
                new Outcome.StartAgain<>(Collections.nCopies(changes.size(), first), Outcome.Reason.OUT_OF_DATE, null),
                1);
    }

    private Task<Done<R>> loop(Outcome.StartAgain<R> start, int attempts) {
        return inTurn(start.bases(), attempts, bases -> attempt(bases, start)).then(outcome -> {
            if (outcome instanceof Done<R> done) {
                return Task.of(done);
            } else if (outcome instanceof Outcome.Refused<R> refused) {
                return FailedItems.raise(exchange, refused.commit());
            } else if (outcome instanceof Outcome.Unknown<R> unknown) {
                throw unknown.commit().unknown();
            }
            Outcome.StartAgain<R> next = (Outcome.StartAgain<R>) outcome;
            return Task.withDeadline(deadline -> {
                beforeRetry(next, attempts, deadline);
                return loop(next, attempts + 1);
            });
        });
    }

    private Task<Outcome<R>> attempt(List<Basis> bases, Outcome.StartAgain<R> start) {
        FailedCommit overflow = start.reason() == Outcome.Reason.TOO_LARGE ? start.after() : null;
        return Task.each(indexes(), writer.concurrency(), i -> changes.get(i).prepare(bases.get(i)))
                .then(prepared -> {
                    if (overflow != null && prepared.stream().anyMatch(Prepared::isNoSmaller)) {
                        // DynamoDB would only say the same again.
                        return judge(new FailedCommit(prepared, overflow.failure()));
                    }
                    List<Basis> smaller = TransactionSize.basesToFit(prepared);
                    return smaller != null
                            ? Task.of(new Outcome.StartAgain<R>(smaller, Outcome.Reason.TOO_LARGE, overflow))
                            : exchange.editing(
                                    heapBytes(prepared),
                                    true,
                                    () -> Stored.of(exchange, writer, prepared)
                                            .then(stored ->
                                                    stored.map(this::send).orElseGet(() -> Task.of(start))));
                })
                .recover(ItemTooLargeException.class, noRoom -> {
                    if (overflow == null) {
                        throw noRoom;
                    }
                    overflow.failure().addSuppressed(noRoom);
                    return Task.of(new Outcome.Refused<>(overflow));
                });
    }

    private Task<Outcome<R>> send(Stored stored) {
        return Task.defer(() -> send.apply(stored))
                .<Outcome<R>>map(reply -> new Done<>(stored.writes(), reply, Map.of(), null))
                .recover(SdkException.class, failure -> {
                    if (Throttling.isRefusal(failure) && !Refusals.mayHaveLanded(failure)) {
                        throw failure;
                    }
                    return judge(new FailedCommit(stored.writes(), failure));
                })
                .map(outcome -> {
                    if (outcome instanceof Done<R> done) {
                        // The next in turn goes by this, in place of a read.
                        done.writes().forEach(write -> write.values().forEach(exchange.kept::committed));
                    }
                    return outcome;
                });
    }

    /** Reads the rows that the failure leaves in doubt, and then lets {@link FailedCommit} decide. */
    private Task<Outcome<R>> judge(FailedCommit failed) {
        Map<Integer, Map<String, AttributeValue>> rows = new ConcurrentHashMap<>();
        return Task.each(
                        failed.rowsToRead(),
                        exchange.settings.concurrency(),
                        i -> Preparer.currentRow(
                                        exchange,
                                        failed.writes().get(i).table(),
                                        failed.writes().get(i).given())
                                .map(row -> {
                                    rows.put(i, row);
                                    return row;
                                }))
                .map(read -> failed.<R>judge(rows))
                .recover(SdkException.class, unread -> Task.of(failed.judgeUnread(unread)));
    }

    private Task<Outcome<R>> inTurn(List<Basis> bases, int number, Function<List<Basis>, Task<Outcome<R>>> attempt) {
        List<Slot> items = new ArrayList<>(0);
        for (int i = 0; i < bases.size(); i++) {
            changes.get(i).turn(bases.get(i)).ifPresent(items::add);
        }
        // A row that was seen before another write's turn is out of date.
        if (items.isEmpty()) {
            return attempt.apply(bases);
        }
        Contention contention = new Contention(exchange);
        return exchange.turns.taking(
                items,
                waited -> contention
                        .pause(items, number)
                        .then(paused -> attempt.apply(bases.stream()
                                .map(basis -> waited && basis.row() != null ? basis.from(Basis.Source.READ) : basis)
                                .toList()))
                        .map(outcome -> {
                            if (outcome instanceof Done) {
                                items.forEach(contention::won);
                            } else if (outcome instanceof Outcome.StartAgain<R> next && next.lostARace()) {
                                items.forEach(contention::lost);
                            }
                            return outcome;
                        }));
    }

    private void beforeRetry(Outcome.StartAgain<R> next, int attempts, Deadline deadline) {
        FailedCommit failed = next.after();
        if (failed == null || next.reason() == Outcome.Reason.TOO_LARGE) {
            return;
        } else if (next.reason() == Outcome.Reason.ROW_DENIED) {
            failed.writes()
                    .forEach(write -> exchange.memory.remember(
                            Slot.of(Slot.Topic.ROW_DENIED, write.table().id()),
                            true,
                            exchange.settings.clock().instant()));
        }
        if (attempts >= maxAttempts || deadline.isNear()) {
            if (Refusals.mayHaveLanded(failed.failure())
                    && failed.writes().stream().allMatch(Prepared::isRepeatable)) {
                throw failed.unknown();
            }
            throw new WriteConflictException(
                    "Other writers changed " + failed.describeItem() + " during each of " + attempts
                            + " attempts to write it. Nothing was written. Try again, or spread the writers over more items.",
                    failed.failure());
        }
        exchange.metrics.retried();
    }

    private long heapBytes(List<Prepared> writes) {
        long bytes = 0;
        for (Prepared write : writes) {
            bytes += write.evaluation() == null
                    ? 0
                    : write.evaluation().heapBytes(write.expressions(), exchange.settings);
        }
        return bytes;
    }

    private List<Integer> indexes() {
        return changes.size() == 1
                ? List.of(0)
                : IntStream.range(0, changes.size()).boxed().toList();
    }
}
