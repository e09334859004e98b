package dev.outsize.internal.table;

import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Describes tables in the background. Calls set it going, so an idle client sends nothing and has nothing to close. However
 * DynamoDB answers, a table is asked about once in an interval, and only a few requests are in flight for the whole client.
 */
final class Refreshes {
    static final Duration INTERVAL = Duration.ofMinutes(1);

    private static final Logger LOG = LoggerFactory.getLogger(Refreshes.class);
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final int MAX_IN_FLIGHT = 8;

    private record Refresh(Instant started, CompletableFuture<Unit> settled) {}

    private final Settings settings;
    private final Map<String, Refresh> latest = new HashMap<>();
    private final Semaphore inFlight = new Semaphore(MAX_IN_FLIGHT);

    Refreshes(Settings settings) {
        this.settings = settings;
    }

    /**
     * Starts the work if it is due. The future is the caller's own, and never fails. It completes when the table's latest
     * refresh has ended, or has run for as long as a call may wait.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the refresh's own future.
    CompletableFuture<Unit> start(String id, Task<?> describe) {
        Refresh refresh = new Refresh(settings.clock().instant(), new CompletableFuture<>());
        synchronized (latest) {
            Refresh last = latest.get(id);
            if (last != null && isWithin(INTERVAL, last.started(), refresh.started())) {
                return last.settled().copy();
            } else if (!inFlight.tryAcquire()) {
                return CompletableFuture.completedFuture(Unit.UNIT);
            }
            latest.put(id, refresh);
        }
        settings.runner().start(describe).whenComplete((described, failure) -> {
            inFlight.release();
            refresh.settled().complete(Unit.UNIT);
            if (failure != null) {
                LOG.debug(
                        "DescribeTable failed, so the client can't yet tell whether the table has new indexes.",
                        failure);
            }
        });
        return refresh.settled()
                .completeOnTimeout(Unit.UNIT, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .copy();
    }

    void forget(Predicate<String> id) {
        synchronized (latest) {
            latest.keySet().removeIf(id);
        }
    }

    /** A clock that has been set back must not make anything look new for longer. */
    static boolean isWithin(Duration age, Instant then, Instant now) {
        return Duration.between(then, now).abs().compareTo(age) < 0;
    }
}
