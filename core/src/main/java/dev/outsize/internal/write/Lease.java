package dev.outsize.internal.write;

import dev.outsize.LeaseExpiredException;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.task.Backoff;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Throttling;
import dev.outsize.internal.transport.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;

/**
 * The time in which freshly stored parts may be committed. From its end, the clean-up may take them for orphans, so the
 * commit is neither sent nor retried after it.
 *
 * <p>A throttled commit is sent again for about 30 seconds, because its parts are already paid for. The SDK retries every
 * other failure, and lists its failed attempts as suppressed exceptions. Those attempts may have landed, so whatever
 * exception ends the commit lists them all.
 */
record Lease(Instant end, Dynamo dynamo, Settings settings) {
    /** A retry needs this much time beyond its wait. Cutting one off would turn a plain refusal into a doubt. */
    private static final Duration TIME_FOR_A_RETRY = Duration.ofMillis(500);

    <Q extends DynamoDbRequest, R> Task<R> commit(Q request, Function<Q, Task<R>> send) {
        return Task.defer(() -> {
            Q sent = dynamo.withPlugin(
                    Timers.REMOVED_WHEN_DONE, dynamo.withPlugin(Throttling.NOT_RETRIED_BY_SDK, withToken(request)));
            Duration left = left();
            if (left.toMillis() <= 0) {
                throw new LeaseExpiredException("Storing the parts took longer than the lease of " + settings.lease()
                        + ", so the write was not committed. Try again, or give the builder a longer lease.");
            }
            return attempt(0, left, List.of(), timeout -> send.apply(dynamo.withTimeout(timeout, sent)));
        });
    }

    private <R> Task<R> attempt(
            int number, Duration leaseLeft, List<Throwable> earlier, Function<Duration, Task<R>> send) {
        return send.apply(shorter(leaseLeft, dynamo.timeout().orElse(leaseLeft)))
                .recover(
                        RuntimeException.class,
                        failure -> Task.withDeadline(deadline -> {
                            earlier.forEach(failure::addSuppressed);
                            Duration wait = Backoff.time(number);
                            Duration left = left();
                            if (!Throttling.isRefusal(failure)
                                    || number + 1 >= Backoff.HALF_A_MINUTE
                                    || shorter(left, deadline.left().orElse(left))
                                                    .compareTo(wait.plus(TIME_FOR_A_RETRY))
                                            < 0) {
                                throw failure;
                            }
                            return Task.pause(wait).then(waited -> {
                                Duration afterWait = left();
                                if (afterWait.toMillis() <= 0) {
                                    throw failure;
                                }
                                return attempt(number + 1, afterWait, List.of(failure.getSuppressed()), send);
                            });
                        }));
    }

    private Duration left() {
        return Duration.between(settings.clock().instant(), end);
    }

    private static Duration shorter(Duration a, Duration b) {
        return a.compareTo(b) < 0 ? a : b;
    }

    /** The SDK would give each sending of a transaction a new token, and DynamoDB could then apply it twice. */
    @SuppressWarnings("unchecked") // A request's copy is of the same class.
    private static <Q extends DynamoDbRequest> Q withToken(Q request) {
        return request instanceof TransactWriteItemsRequest transaction && transaction.clientRequestToken() == null
                ? (Q) transaction.copy(
                        copy -> copy.clientRequestToken(UUID.randomUUID().toString()))
                : request;
    }
}
