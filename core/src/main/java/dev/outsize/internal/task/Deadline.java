package dev.outsize.internal.task;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;

/**
 * When a call must end. {@link Task#within} sets it, and work that runs side by side shares it.
 *
 * <p>The runners end every pause and every wait for a future at the deadline, and start no request after it. They cannot
 * end a step that blocks, so a request on a sync client must be given the time that is {@link #left}. Work for the
 * processor is never stopped, so a reply that came in time is not thrown away.
 */
public final class Deadline {
    static final Deadline NONE = new Deadline(Long.MAX_VALUE);

    private final long startedNanos = System.nanoTime();
    private final long timeoutNanos;

    Deadline(long timeoutNanos) {
        this.timeoutNanos = timeoutNanos;
    }

    /** At least a millisecond, which is the shortest time-out that the SDK obeys. Empty if the call has no time-out. */
    public Optional<Duration> left() {
        return isSet() ? Optional.of(Duration.ofNanos(Math.max(nanosLeft(), 1_000_000))) : Optional.empty();
    }

    /** Whether three quarters of the time are gone, so that another attempt might be cut off with its outcome unknown. */
    public boolean isNear() {
        return isSet() && nanosLeft() < timeoutNanos / 4;
    }

    void requireTimeLeft() {
        if (isSet() && nanosLeft() <= 0) {
            throw timedOut();
        }
    }

    /** The future's outcome, or a time-out. If the wait ends first, for any reason, the future is cancelled. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callbacks only pass outcomes on.
    <T> CompletableFuture<T> bound(CompletableFuture<T> future) {
        if (!isSet() || future.isDone()) {
            return future;
        }
        CompletableFuture<T> bounded = new CompletableFuture<>();
        // Java 17 drops a future's timer only if that future completes normally, so the timer has one of its own.
        CompletableFuture<Boolean> expired =
                new CompletableFuture<Boolean>().completeOnTimeout(true, nanosLeft(), TimeUnit.NANOSECONDS);
        expired.thenAccept(late -> {
            if (late) {
                bounded.completeExceptionally(timedOut());
            }
        });
        bounded.whenComplete((value, failure) -> {
            expired.complete(false);
            future.cancel(true);
        });
        future.whenComplete((value, failure) -> {
            if (failure == null) {
                bounded.complete(value);
            } else {
                bounded.completeExceptionally(failure);
            }
        });
        return bounded;
    }

    private boolean isSet() {
        return timeoutNanos != Long.MAX_VALUE;
    }

    long nanosLeft() {
        return timeoutNanos - (System.nanoTime() - startedNanos);
    }

    private ApiCallTimeoutException timedOut() {
        return ApiCallTimeoutException.create(TimeUnit.NANOSECONDS.toMillis(timeoutNanos));
    }
}
