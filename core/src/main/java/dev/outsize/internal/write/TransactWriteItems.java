package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import static java.util.Objects.requireNonNull;

import dev.outsize.ItemTooLargeException;
import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.plan.Planner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.transport.TableNames;
import dev.outsize.internal.value.ValueWriter;
import dev.outsize.internal.value.WrittenValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.IdempotentParameterMismatchException;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsResponse;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/**
 * {@code TransactWriteItems}. It follows the protocol of a {@link SingleWrite} for all its actions at once. The parts are
 * stored first, outside the transaction and its 4 MB.
 *
 * <p>Every attempt goes under the caller's client token. Under another, a repeat of the caller's request could be applied
 * twice. A transaction that the client has found to fail is sent all the same, with no parts and an action that cannot
 * succeed, since only DynamoDB knows the other actions' reasons, and whether the token has been used.
 */
public final class TransactWriteItems {
    private static final int MAX_ACTIONS = 100;
    private static final long MAX_BYTES = 4 << 20;
    private static final String CONDITION_FAILED = "ConditionalCheckFailed";

    private final Exchange exchange;
    private final TransactWriteItemsRequest request;
    private final List<Write> writes;
    private final ValueWriter writer;

    /** The items that have just been seen, by the index of their action. */
    private final Map<Integer, Map<String, AttributeValue>> rows = new ConcurrentHashMap<>();

    private Planner.Room room = Planner.Room.AS_IT_APPEARS;
    private int attempts;

    private TransactWriteItems(Exchange exchange, TransactWriteItemsRequest request) {
        this.exchange = exchange;
        this.request = request;
        this.writes =
                request.transactItems().stream().map(TransactActions::toWrite).toList();
        ValueWriter afresh = exchange.writerFor(writes);
        this.writer = request.clientRequestToken() == null ? afresh : afresh.underToken(request.clientRequestToken());
    }

    public static Task<TransactWriteItemsResponse> run(Exchange exchange, TransactWriteItemsRequest request) {
        if (request.transactItems().size() > MAX_ACTIONS) {
            // DynamoDB will refuse it, so its parts would only be orphans.
            return exchange.dynamo.send(
                    request, DynamoDbClient::transactWriteItems, DynamoDbAsyncClient::transactWriteItems);
        } else if (exchange.committed.contains(
                request, exchange.settings.clock().instant())) {
            return Task.of(TransactWriteItemsResponse.builder().build());
        }
        TransactWriteItems transaction = new TransactWriteItems(exchange, request);
        return transaction.prepare().then(transaction::commit);
    }

    /**
     * Packs the writes and stores their parts. It starts again if an earlier sending's parts are lost, or if another
     * sending has claimed the token meanwhile.
     */
    private Task<List<Prepared>> prepare() {
        return new Preparer(exchange, writer, room).packAll(writes, rows).then(packed -> {
            long size = size(packed);
            if (size > MAX_BYTES && room != Planner.Room.NONE) {
                room = Planner.Room.NONE;
                return prepare();
            } else if (size > MAX_BYTES
                    && Prepared.valuesOf(packed).stream()
                            .anyMatch(value -> !value.parts().isEmpty())) {
                throw new ItemTooLargeException(
                        "The transaction's rows take " + Printable.bytes(size) + ", over DynamoDB's"
                                + " limit of 4 MB. Nothing was written. Annotate their large attributes with @Large, @Split or"
                                + " @Offloaded, so that they can leave the rows.");
            } else if (packed.stream().anyMatch(Prepared::fails)) {
                return Task.of(packed);
            }
            return writer.store(Prepared.valuesOf(packed)).then(ready -> ready ? Task.of(packed) : prepare());
        });
    }

    private Task<TransactWriteItemsResponse> commit(List<Prepared> packed) {
        attempts++;
        TransactWriteItemsRequest commit = request.toBuilder()
                .transactItems(indexes()
                        .mapToObj(i -> TransactActions.with(
                                request.transactItems().get(i), packed.get(i).sent()))
                        .toList())
                .returnConsumedCapacity(ReturnConsumedCapacity.INDEXES)
                .build();
        return exchange.commit(
                        commit,
                        packed,
                        leased -> exchange.dynamo.send(
                                leased, DynamoDbClient::transactWriteItems, DynamoDbAsyncClient::transactWriteItems))
                .map(reply -> succeeded(packed, reply))
                .recover(SdkException.class, failure -> after(failure, packed));
    }

    private TransactWriteItemsResponse succeeded(List<Prepared> packed, TransactWriteItemsResponse reply) {
        exchange.meter.addAll(reply.consumedCapacity());
        packed.forEach(write -> write.report(exchange, writeUnits(write, packed, reply)));
        if (packed.stream()
                .anyMatch(write -> write.resolution() != null
                        || !write.expressions().isBlind()
                        || write.values().stream().anyMatch(WrittenValue::isStamped))) {
            exchange.committed.add(request, exchange.settings.clock().instant());
        }
        return reply.toBuilder()
                .consumedCapacity(exchange.meter.perTable(request.returnConsumedCapacity()))
                .build();
    }

    private Task<TransactWriteItemsResponse> after(SdkException failure, List<Prepared> packed) {
        List<Prepared> pinned = packed.stream().filter(Prepared::isPinned).toList();
        if (failure instanceof IdempotentParameterMismatchException
                && attempts == 1
                && !pinned.isEmpty()
                && !exchange.committed.contradicts(request)) {
            throw new WriteOutcomeUnknownException(
                    "The transaction's client token has been used before. The transaction depends on packed values, so a"
                            + " repeat is not the same request to DynamoDB. This sending wrote nothing, but the earlier one"
                            + " may have been applied. Read the items before you send it under another token.",
                    failure);
        } else if (!pinned.isEmpty() && mayHaveLanded(failure, packed) && !(failure instanceof AbortedException)) {
            Prepared witness = Stream.concat(pinned.stream(), packed.stream())
                    .filter(write -> !write.leasedParts().isEmpty()
                            || write.values().stream().anyMatch(WrittenValue::isStamped))
                    .findFirst()
                    .orElse(pinned.get(0));
            return Setback.of(exchange, witness, failure, null).then(setback -> {
                if (setback.isOvertaken()) {
                    return startAgain(packed, List.of(), List.of(setback), failure);
                }
                setback.requireLanded();
                return Task.of(landed(packed));
            });
        } else if (failure instanceof TransactionCanceledException cancelled) {
            return afterCancellation(cancelled, packed);
        } else if (failure instanceof DynamoDbException refusal && Refusals.hasCode(refusal, "ValidationException")) {
            // A server may try an update before its condition, and then complain of an envelope's type.
            List<Integer> guarded = indexes()
                    .filter(i -> packed.get(i).assumptions().hasGuards())
                    .boxed()
                    .toList();
            return Task.each(
                            guarded,
                            exchange.settings.concurrency(),
                            i -> Setback.of(exchange, packed.get(i), failure, null))
                    .recover(DynamoDbException.class, asInvalid -> {
                        throw refusal;
                    })
                    .then(setbacks -> {
                        if (setbacks.stream()
                                .allMatch(each -> each.write().assumptions().holdIn(each.row()))) {
                            throw refusal;
                        } else if (mayHaveLanded(refusal, packed)) {
                            throw Setback.unknown(setbacks.get(0).write(), refusal);
                        }
                        return startAgain(packed, guarded, setbacks, refusal);
                    });
        }
        throw failure;
    }

    /** No attempt can land if the client has given it an action that cannot succeed. */
    private static boolean mayHaveLanded(SdkException failure, List<Prepared> packed) {
        return Refusals.mayHaveLanded(failure) && packed.stream().noneMatch(Prepared::fails);
    }

    private Task<TransactWriteItemsResponse> afterCancellation(
            TransactionCanceledException cancelled, List<Prepared> packed) {
        List<CancellationReason> reasons = cancelled.cancellationReasons();

        List<Integer> doubtful = indexes()
                .filter(i -> i < reasons.size()
                        && !packed.get(i).assumptions().isEmpty()
                        && CONDITION_FAILED.equals(reasons.get(i).code()))
                .boxed()
                .toList();
        return Task.each(
                        doubtful,
                        exchange.settings.concurrency(),
                        i -> Setback.of(
                                exchange,
                                packed.get(i),
                                cancelled,
                                reasons.get(i).item()))
                .then(setbacks -> {
                    if (packed.stream().noneMatch(Prepared::fails)
                            && setbacks.stream().anyMatch(Setback::showsLanded)) {
                        return Task.of(landed(packed));
                    } else if (!setbacks.stream().allMatch(Setback::isCallersCondition)) {
                        if (mayHaveLanded(cancelled, packed)) {
                            throw Setback.unknown(setbacks.get(0).write(), cancelled);
                        }
                        return startAgain(packed, doubtful, setbacks, cancelled);
                    } else if (reasons.stream().anyMatch(reason -> Refusals.isRowTooLarge(reason.message()))
                            && !mayHaveLanded(cancelled, packed)) {
                        return makeRoom(packed, cancelled);
                    }
                    return refuse(packed, cancelled);
                });
    }

    private Task<TransactWriteItemsResponse> startAgain(
            List<Prepared> packed, List<Integer> indexes, List<Setback> setbacks, SdkException failure) {
        Setback rival = setbacks.stream()
                .filter(each -> each.write().resolution() != null)
                .findFirst()
                .orElse(setbacks.get(0));
        // An action that needed its row needs it again. Sent unread, it would fail its guard and undo the others' turn.
        List<Integer> needed = indexes()
                .filter(i -> indexes.contains(i) || packed.get(i).resolution() != null)
                .boxed()
                .toList();
        rows.clear();
        return rival.beforeRetry(exchange, attempts)
                .then(waited -> Task.each(
                        needed,
                        exchange.settings.concurrency(),
                        i -> indexes.contains(i)
                                ? setbacks.get(indexes.indexOf(i)).rowForRetry(exchange)
                                : exchange.currentRow(packed.get(i).table(), writes.get(i))))
                .then(current -> {
                    IntStream.range(0, current.size()).forEach(i -> rows.put(needed.get(i), current.get(i)));
                    return prepare();
                })
                .then(this::commit)
                .recover(IdempotentParameterMismatchException.class, held -> {
                    // Either DynamoDB holds the token to the cancelled attempt, or another sending has used it
                    // meanwhile.
                    held.addSuppressed(failure);
                    throw held;
                });
    }

    /** As for a single update, a row that turns out too large is read and packed, and then has its values moved out. */
    private Task<TransactWriteItemsResponse> makeRoom(List<Prepared> first, TransactionCanceledException cancelled) {
        List<Integer> unread = indexes()
                .filter(i -> i < cancelled.cancellationReasons().size()
                        && Refusals.isRowTooLarge(
                                cancelled.cancellationReasons().get(i).message())
                        && first.get(i).resolution() == null
                        && first.get(i).expressions().mayGrow(exchange.settings)
                        && (room == Planner.Room.NONE
                                || !first.get(i).expressions().edits().isEmpty()))
                .boxed()
                .toList();
        if (unread.isEmpty() && room == Planner.Room.NONE) {
            return refuse(first, cancelled);
        }
        room = unread.isEmpty() ? Planner.Room.NONE : room;
        return Task.each(
                        unread,
                        exchange.settings.concurrency(),
                        i -> exchange.currentRow(first.get(i).table(), writes.get(i))
                                .map(row -> {
                                    rows.put(i, row);
                                    return row;
                                }))
                .then(read -> prepare())
                .then(second -> unread.isEmpty() && size(second) >= size(first)
                        ? makeRoom(first, cancelled)
                        // If DynamoDB still holds the token to the first sending, that sending's cancellation stands.
                        : commit(second)
                                .recover(IdempotentParameterMismatchException.class, held -> refuse(first, cancelled)));
    }

    private TransactWriteItemsResponse landed(List<Prepared> packed) {
        return succeeded(packed, TransactWriteItemsResponse.builder().build());
    }

    /** Throws the cancellation, with its items unpacked. */
    private Task<TransactWriteItemsResponse> refuse(List<Prepared> packed, TransactionCanceledException cancelled) {
        List<CancellationReason> reasons = cancelled.cancellationReasons();
        List<Integer> failedAt = indexes()
                .filter(i -> i < reasons.size()
                        && CONDITION_FAILED.equals(reasons.get(i).code()))
                .boxed()
                .toList();
        List<FailedItems.Failed> failed = failedAt.stream()
                .map(i ->
                        new FailedItems.Failed(packed.get(i), reasons.get(i).item()))
                .toList();
        return FailedItems.items(exchange, failed, cancelled).map(items -> {
            List<CancellationReason> shown = new ArrayList<>(reasons);
            for (int i = 0; i < items.size(); i++) {
                Map<String, AttributeValue> item = items.get(i);
                Prepared write = packed.get(failedAt.get(i));
                DynamoDbException invalid =
                        write.fails() ? requireNonNull(write.resolution()).invalid() : null;
                shown.set(
                        failedAt.get(i),
                        invalid == null
                                ? reasons.get(failedAt.get(i)).copy(reason -> reason.item(item.isEmpty() ? null : item))
                                : CancellationReason.builder()
                                        .code("ValidationError")
                                        .message(invalid.awsErrorDetails().errorMessage())
                                        .build());
            }
            throw shown.equals(reasons)
                    ? cancelled
                    : Failures.standingFor(
                            cancelled,
                            cancelled.toBuilder().cancellationReasons(shown).build());
        });
    }

    private IntStream indexes() {
        return IntStream.range(0, writes.size());
    }

    /** Capacity comes by table, and doubled. It tells a row's size only where that row is its table's one action. */
    private static double writeUnits(Prepared write, List<Prepared> all, TransactWriteItemsResponse reply) {
        String table = write.table().name();
        if (all.stream().filter(other -> other.table().name().equals(table)).count() > 1) {
            return 0;
        }
        return reply.consumedCapacity().stream()
                .filter(consumed ->
                        TableNames.nameOf(String.valueOf(consumed.tableName())).equals(table))
                .mapToDouble(consumed -> Meter.tableShare(consumed) / 2)
                .sum();
    }

    private static long size(List<Prepared> packed) {
        return packed.stream().mapToLong(write -> write.plan().row().total()).sum();
    }
}
