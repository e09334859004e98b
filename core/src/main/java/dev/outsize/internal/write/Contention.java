package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.memory.Memory;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Spaces out the writes of clients that fight over one item. A lost race is paid for in full, so each client pauses for a random time before it
 * reads the row. Its longest pause doubles when it loses and shrinks when it wins. Winners pause too, so that losers get their turn.
 */
record Contention(Exchange exchange) {
    private static final Duration REMEMBERED = Duration.ofSeconds(10);
    private static final long SHORTEST_MILLIS = 4;
    private static final long LONGEST_MILLIS = 2_000;

    /** Whether the item has had other writers lately, so that what the client remembers of it is likely to be out of date. */
    boolean isOn(Slot item) {
        return window(item) > 0;
    }

    /** A write that has lost often pauses for less than newer ones do. */
    Task<Unit> pause(List<Slot> items, int attempt) {
        long window = 0;
        for (Slot item : items) {
            window = Math.max(window, window(item));
        }
        if (window == 0) {
            return Task.unit();
        }
        long longest = window / Math.max(1, attempt - 3);
        return Task.withDeadline(deadline -> Task.pause(Duration.ofMillis(ThreadLocalRandom.current()
                .nextLong(1
                        + Math.min(
                                longest,
                                deadline.left().map(left -> left.toMillis() / 8).orElse(longest))))));
    }

    void lost(Slot item) {
        set(item, Math.min(LONGEST_MILLIS, Math.max(SHORTEST_MILLIS, 2 * window(item))));
    }

    void won(Slot item) {
        set(item, window(item) * 7 / 8);
    }

    private void set(Slot item, long millis) {
        if (millis < SHORTEST_MILLIS) {
            exchange.memory.forget(item);
        } else {
            exchange.memory.remember(item, millis, exchange.settings.clock().instant());
        }
    }

    private long window(Slot item) {
        Memory.Fact<Long> fact = exchange.memory.recall(item, Long.class);
        return fact != null
                        && fact.isNewerThan(
                                REMEMBERED, exchange.settings.clock().instant())
                ? fact.value()
                : 0;
    }
}
