package dev.outsize.internal.table;

import dev.outsize.ItemSize;
import dev.outsize.internal.memory.OpenPages;
import dev.outsize.internal.task.Permits;
import dev.outsize.internal.task.Task;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Bounds the heap that a client's calls take for packing and unpacking. What is written, what is edited and what is read are counted apart,
 * since a throttled write holds its bytes for a long time. A call takes them in that order, so none waits in a circle.
 */
public final class HeapBudget {
    private static final ThreadLocal<Boolean> IN_LISTENER = new ThreadLocal<>();

    private final Permits reads;
    private final Permits writes;
    private final Permits edits;
    private final OpenPages pages;

    /** No call counts for more, so that the largest still leaves room for small ones. */
    private final long mostForOneCall;

    public HeapBudget(long bytes) {
        this.reads = new Permits(bytes);
        this.writes = new Permits(bytes);
        this.edits = new Permits(bytes);
        this.pages = new OpenPages(bytes / 2);
        this.mostForOneCall = bytes - bytes / 4;
    }

    /** Shares out a further half of the budget among the pages that callers are about to get or still hold. */
    public OpenPages pages() {
        return pages;
    }

    public <T> Task<T> reading(long bytes, boolean lent, Supplier<Task<T>> work) {
        return holding(reads, bytes, lent, work);
    }

    public <T> Task<T> writing(long bytes, boolean lent, Supplier<Task<T>> work) {
        return holding(writes, bytes, lent, work);
    }

    public <T> Task<T> editing(long bytes, boolean lent, Supplier<Task<T>> work) {
        return holding(edits, bytes, lent, work);
    }

    /** Work on no more than a plain row could hold never waits, and nor does work to which the budget {@link #isLent}. */
    private <T> Task<T> holding(Permits budget, long bytes, boolean lent, Supplier<Task<T>> work) {
        if (bytes <= ItemSize.LIMIT) {
            return work.get();
        }
        long counted = Math.min(bytes, mostForOneCall);
        return lent ? budget.overdrawing(counted, Task.defer(work)) : budget.holding(counted, Task.defer(work));
    }

    /** Wraps a user's listener that runs in the middle of a call, which may be holding the whole budget. */
    public static <T> Consumer<T> lendingTo(Consumer<T> listener) {
        return event -> {
            boolean outermost = !isLent();
            IN_LISTENER.set(true);
            try {
                listener.accept(event);
            } finally {
                if (outermost) {
                    IN_LISTENER.remove();
                }
            }
        };
    }

    /** Whether this thread is in such a listener, so that a call which it starts must not wait for the budget. */
    public static boolean isLent() {
        return IN_LISTENER.get() != null;
    }
}
