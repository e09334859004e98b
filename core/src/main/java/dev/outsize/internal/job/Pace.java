package dev.outsize.internal.job;

import dev.outsize.Job;
import dev.outsize.internal.store.Shard;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Meter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run's share, rate and time budget. Every request of the run adds its capacity to {@link #meter}. */
public final class Pace {
    /** A long wait is taken in pieces, so that a job which is asked to stop does. */
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(250);

    private final Meter meter;
    private final Settings settings;
    private final Shard shard;
    private final double unitsPerSecond;
    private final @Nullable Duration budget;
    private final Consumer<Job.Progress> listener;
    private final BooleanSupplier stopped;
    private final Instant start;
    private final long startNanos;

    private record Snapshot(long examined, double units, Optional<String> resumeToken, OptionalDouble share)
            implements Job.Progress {}

    Pace(
            Settings settings,
            Shard shard,
            double unitsPerSecond,
            @Nullable Duration budget,
            BooleanSupplier stopped,
            Consumer<Job.Progress> listener) {
        this.stopped = stopped;
        this.settings = settings;
        this.shard = shard;
        this.unitsPerSecond = unitsPerSecond;
        this.budget = budget;
        this.listener = listener;
        this.meter = new Meter();
        this.start = settings.clock().instant();
        this.startNanos = System.nanoTime();
    }

    private Pace(Pace run, Shard shard) {
        this.settings = run.settings;
        this.shard = shard;
        this.unitsPerSecond = run.unitsPerSecond;
        this.budget = run.budget;
        this.stopped = run.stopped;
        this.listener = progress -> {};
        this.meter = run.meter;
        this.start = run.start;
        this.startNanos = run.startNanos;
    }

    /** For work that shares this run's rate and time, but is not its progress. */
    Pace quietlyIn(Shard other) {
        return new Pace(this, other);
    }

    public Meter meter() {
        return meter;
    }

    public Shard shard() {
        return shard;
    }

    /** Waits until the units used so far are within the rate, but not beyond the time budget. */
    public Task<Unit> keepToRate() {
        return Task.defer(() -> {
            Duration owed = Duration.ofNanos((long) (meter.units() / unitsPerSecond * 1e9))
                    .minusNanos(System.nanoTime() - startNanos);
            Duration left = timeLeft();
            Duration wait = left != null && left.compareTo(owed) < 0 ? left : owed;
            return wait.isNegative() || wait.isZero() || stopped.getAsBoolean()
                    ? Task.unit()
                    : wait.compareTo(LONGEST_PAUSE) > 0
                            ? Task.pause(LONGEST_PAUSE).then(paused -> keepToRate())
                            : Task.pause(wait);
        });
    }

    boolean isUnlimited() {
        return budget == null && unitsPerSecond == Double.POSITIVE_INFINITY;
    }

    public boolean isOutOfTime() {
        Duration left = timeLeft();
        return stopped.getAsBoolean() || (left != null && left.toMillis() <= 0);
    }

    public void report(long examined, Optional<String> resumeToken) {
        report(examined, resumeToken, 0, 0);
    }

    /** The total is zero if it is not known, and may be an estimate. */
    public void report(long examined, Optional<String> resumeToken, long done, long total) {
        listener.accept(new Snapshot(
                examined,
                meter.units(),
                resumeToken,
                total > 0 && done <= total ? OptionalDouble.of((double) done / total) : OptionalDouble.empty()));
    }

    private @Nullable Duration timeLeft() {
        return budget == null
                ? null
                : budget.minus(Duration.between(start, settings.clock().instant()));
    }
}
