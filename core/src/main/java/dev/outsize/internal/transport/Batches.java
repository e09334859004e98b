package dev.outsize.internal.transport;

import dev.outsize.OutsizeException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.task.Backoff;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.task.Waits;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/**
 * Sends a batch of Outsize's own until DynamoDB has processed all of it.
 *
 * <p>One partition takes about 1 MB of writes a second, so a large value is throttled as a matter of course, and for
 * longer than the SDK's own retries last. {@link Partitions} sets the pace of writes.
 */
public final class Batches {
    public static final int MAX_WRITES = 25;
    public static final int MAX_READS = 100;

    /** About eight seconds of waiting. */
    private static final int MAX_ATTEMPTS_WITHOUT_PROGRESS = 10;

    private static final int CONTENDED_ATTEMPT = 4;

    private final Dynamo dynamo;
    private final Meter meter;
    /** Batches for one partition compete, so each goes on for as long as any of them gets somewhere. */
    private final AtomicLong progress = new AtomicLong();

    public Batches(Dynamo dynamo, Meter meter) {
        this.dynamo = dynamo;
        this.meter = meter;
    }

    /** Views of the list, each of at most this many entries. */
    public static <T> List<List<T>> cut(List<T> entries, int most) {
        return IntStream.iterate(0, from -> from < entries.size(), from -> from + most)
                .mapToObj(from -> entries.subList(from, Math.min(entries.size(), from + most)))
                .toList();
    }

    /**
     * Writes or deletes the rows, at the pace that their partition keys allow.
     *
     * @param partitionKey the name of the table's partition key
     */
    public Task<Unit> write(String table, String partitionKey, List<WriteRequest> writes) {
        return drain(table, writes, 0, progress.get(), left -> writeUntilRefused(table, partitionKey, left));
    }

    /** Sends portion after portion, and returns the writes that are left when DynamoDB refuses one. */
    private Task<Left<WriteRequest>> writeUntilRefused(String table, String partitionKey, List<WriteRequest> writes) {
        return Task.defer(() -> {
            if (writes.isEmpty()) {
                return Task.of(new Left<>(writes));
            }
            Partitions.Portion portion = dynamo.partitions().take(table, partitionKey, writes);
            if (portion.now.isEmpty()) {
                return Waits.counted(Task.pause(portion.delay))
                        .then(waited -> writeUntilRefused(table, partitionKey, writes));
            }
            return send(table, portion)
                    .then(refused -> refused.entries().isEmpty()
                            ? writeUntilRefused(table, partitionKey, portion.later)
                            : Task.of(new Left<>(
                                    Stream.concat(refused.entries().stream(), portion.later.stream())
                                            .toList(),
                                    refused.throttled(),
                                    refused.maxAttempts())));
        });
    }

    private Task<Left<WriteRequest>> send(String table, Partitions.Portion portion) {
        BatchWriteItemRequest request = BatchWriteItemRequest.builder()
                .requestItems(Map.of(table, portion.now))
                .returnConsumedCapacity(ReturnConsumedCapacity.INDEXES)
                .build();
        return dynamo.batchWriteItem(dynamo.withPlugin(Throttling.NOT_RETRIED_BY_SDK, request))
                .map(reply -> {
                    meter.addAll(reply.consumedCapacity());
                    List<WriteRequest> refused = reply.unprocessedItems().values().stream()
                            .flatMap(List::stream)
                            .toList();
                    dynamo.partitions()
                            .settle(
                                    portion,
                                    refused,
                                    reply.consumedCapacity().stream()
                                            .mapToDouble(Meter::tableShare)
                                            .sum());
                    return new Left<>(refused);
                })
                .recover(DynamoDbException.class, failure -> {
                    Left<WriteRequest> all = Left.ifThrottled(portion.now, failure, Backoff.HALF_A_MINUTE);
                    dynamo.partitions().settle(portion, portion.now, 0);
                    return Task.of(all);
                });
    }

    /** Hands over each row that exists. It succeeds only once every key has been answered. */
    public Task<Unit> read(String table, KeysAndAttributes wanted, Consumer<Map<String, AttributeValue>> onRow) {
        return drain(
                table,
                wanted.keys(),
                0,
                progress.get(),
                left -> dynamo.batchGetItem(BatchGetItemRequest.builder()
                                .requestItems(Map.of(
                                        table, wanted.toBuilder().keys(left).build()))
                                .returnConsumedCapacity(ReturnConsumedCapacity.INDEXES)
                                .build())
                        .map(reply -> {
                            meter.addAll(reply.consumedCapacity());
                            reply.responses().values().forEach(rows -> rows.forEach(onRow));
                            return new Left<>(reply.unprocessedKeys().values().stream()
                                    .flatMap(rest -> rest.keys().stream())
                                    .toList());
                        })
                        .recover(
                                DynamoDbException.class,
                                failure -> Task.of(Left.ifThrottled(left, failure, MAX_ATTEMPTS_WITHOUT_PROGRESS))));
    }

    private <T> Task<Unit> drain(
            String table, List<T> entries, int stalls, long progressSeen, Function<List<T>, Task<Left<T>>> send) {
        return send.apply(entries).then(outcome -> {
            List<T> left = outcome.entries();
            long now = progress.addAndGet(entries.size() - left.size());
            if (left.isEmpty()) {
                return Task.unit();
            } else if (stalls + 1 >= outcome.maxAttempts() && now == progressSeen) {
                throw outcome.throttled() != null
                        ? outcome.throttled()
                        : new OutsizeException("DynamoDB left " + left.size() + " rows of table "
                                + Printable.quote(table) + " unprocessed " + MAX_ATTEMPTS_WITHOUT_PROGRESS
                                + " times running. Try again later, or give the table more capacity.");
            }
            // Where only others got somewhere, waiting a little longer leaves them the partition.
            int next = left.size() < entries.size()
                    ? 0
                    : now == progressSeen ? stalls + 1 : Math.min(stalls + 1, CONTENDED_ATTEMPT);
            return Waits.counted(Backoff.after(next)).then(waited -> drain(table, left, next, now, send));
        });
    }

    /** The entries that are still to do, with the exception if DynamoDB refused a whole request. */
    private record Left<T>(List<T> entries, @Nullable DynamoDbException throttled, int maxAttempts) {
        Left(List<T> entries) {
            this(entries, null, MAX_ATTEMPTS_WITHOUT_PROGRESS);
        }

        static <T> Left<T> ifThrottled(List<T> entries, DynamoDbException failure, int maxAttempts) {
            if (!failure.isThrottlingException()) {
                throw failure;
            }
            return new Left<>(entries, failure, maxAttempts);
        }
    }
}
