package dev.outsize.internal.memory;

import dev.outsize.internal.task.Permits;
import dev.outsize.internal.task.Task;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Lets the writes of one client that depend on an item's row go one at a time, so that they never break each other's pins. */
public final class Turns {
    private final Map<Slot, Line> lines = new HashMap<>();

    /** Those who have or want the turn at one item. */
    private static final class Line {
        final Permits turn = new Permits(1);
        int length;
    }

    /** Runs the work once it has the turn at every item. It is told whether another write went before it. */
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
        return line.turn
                .holding(1, Task.defer(() -> taking(items, waited || behind, work)))
                .andFinally(() -> {
                    synchronized (lines) {
                        if (--line.length == 0) {
                            lines.remove(item);
                        }
                    }
                });
    }
}
