package dev.outsize.internal.job;

import static java.util.Objects.requireNonNull;

import dev.outsize.Job;
import dev.outsize.internal.store.Shard;
import dev.outsize.internal.table.Settings;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options that every job has. */
public abstract class AbstractJob<J extends Job<J, R>, R> implements Job<J, R> {
    /** DynamoDB's limit on the segments of a scan. */
    private static final int MAX_SHARDS = 1_000_000;

    private double unitsPerSecond = Double.POSITIVE_INFINITY;
    private @Nullable Duration budget;
    private volatile boolean stopped;
    private Shard shard = new Shard(0, 1);
    private Consumer<Progress> listener = progress -> {};

    @Override
    public J maxUnitsPerSecond(double units) {
        unitsPerSecond = Settings.inRange("maxUnitsPerSecond", units, 0.1, 1e9);
        return self();
    }

    @Override
    public J timeBudget(Duration budget) {
        this.budget = Settings.inRange("timeBudget", budget, Duration.ofMillis(1), Duration.ofDays(365));
        return self();
    }

    @Override
    public J shard(int index, int count) {
        Settings.inRange("The number of shards", count, 1, MAX_SHARDS);
        shard = new Shard(Settings.inRange("The shard", index, 0, count - 1), count);
        return self();
    }

    @Override
    public J onProgress(Consumer<Progress> listener) {
        this.listener = requireNonNull(listener, "listener");
        return self();
    }

    @Override
    public void stop() {
        stopped = true;
    }

    protected abstract J self();

    protected Shard shard() {
        return shard;
    }

    protected Optional<Duration> budget() {
        return Optional.ofNullable(budget);
    }

    /** Starts the clock of one run. */
    protected Pace start(Settings settings) {
        return new Pace(settings, shard, unitsPerSecond, budget, () -> stopped, listener);
    }
}
