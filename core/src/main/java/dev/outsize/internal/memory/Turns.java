package dev.outsize.internal.memory;

import dev.outsize.internal.task.Permits;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Throttling;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Lets the writes of one client that depend on an item's row go one at a time, so that they never break each other's pins. */
public final class Turns {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Map<Slot, Line> lines = new HashMap<>();
    private final LongSupplier nanoTime;

    public Turns(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    /** Those who have or want the turn at one item. */
    private static final class Line {
        final Permits turn = new Permits(1);
        int length;

        /** What ended the last turn, if it was throttled. */
        volatile @Nullable RuntimeException throttled;

        volatile long lastProgress = Long.MIN_VALUE;
    }

    /** Runs the work once it has the turn at every item. It is told whether another write went before it.
     * Work that has waited half a minute while the turns before it were only throttled fails as they did. */
    public <T> Task<T> taking(List<Slot> items, Function<Boolean, Task<T>> work) {
        // Transactions take their turns in one order, so that two cannot wait for each other.
        return taking(
                items.stream()
                        .distinct()
                        .sorted(Comparator.comparing(item -> item.digest().hex()))
                        .iterator(),
                false,
                work);
    }

    private <T> Task<T> taking(Iterator<Slot> items, boolean waited, Function<Boolean, Task<T>> work) {
        if (!items.hasNext()) {
            return work.apply(waited);
        }
        Slot item = items.next();
        Line line;
        boolean behind;
        synchronized (lines) {
            line = lines.computeIfAbsent(item, first -> new Line());
            behind = line.length++ > 0;
        }
        long arrived = nanoTime.getAsLong();
        Task<T> turn = Task.defer(() -> {
                    RuntimeException throttled = line.throttled;
                    if (throttled != null
                            && nanoTime.getAsLong() - Math.max(arrived, line.lastProgress) > PATIENCE_NANOS) {
                        throw throttled;
                    }
                    return taking(items, waited || behind, work);
                })
                .map(result -> {
                    line.throttled = null;
                    line.lastProgress = nanoTime.getAsLong();
                    return result;
                })
                .recover(RuntimeException.class, failure -> {
                    line.throttled = Throttling.isRefusal(failure) ? failure : null;
                    throw failure;
                });
        return line.turn.holding(1, turn).andFinally(() -> {
            synchronized (lines) {
                if (--line.length == 0) {
                    lines.remove(item);
                }
            }
        });
    }
}
