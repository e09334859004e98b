package dev.outsize.internal.table;

import dev.outsize.internal.memory.OpenPages;
import dev.outsize.internal.task.Permits;
import java.util.function.Consumer;

/**
 * The bytes of values that a client's calls may be packing or unpacking at once.
 *
 * @param pages shares out a further half of that among the pages that callers are about to get or still hold
 */
public record HeapBudget(Permits bytes, OpenPages pages) {
    private static final ThreadLocal<Boolean> IN_LISTENER = new ThreadLocal<>();

    public static HeapBudget of(long bytes) {
        return new HeapBudget(new Permits(bytes), new OpenPages(bytes / 2));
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
