package dev.outsize.internal.task;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A limit that all the calls of a client share, such as on requests or bytes in flight.
 *
 * <p>Waiting calls take turns, one task each, so a call with one task does not wait for all the tasks of another. A task
 * that asks for more than the capacity runs alone. Permits come back however the task ends.
 *
 * <p>Two rules keep a wait from lasting for ever, and each may exceed the capacity. A blocking call does not wait while
 * only async calls hold permits, because it may be on the one thread that they need. And when no permit has come back for
 * a long time, the present holders stop counting, because they may be in a user's code that waits for a call in the queue.
 */
public final class Permits {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final long capacity;
    private final Duration patience;

    /** The calls that wait, in the order of their turns. */
    private final Map<Caller, Deque<Ticket>> waiting = new LinkedHashMap<>();

    private final Set<Ticket> holders = new HashSet<>();
    private long taken;
    private int blockingHolders;
    private int blockingWaiters;
    private long returns;
    private boolean watching;

    private static final class Ticket {
        final Caller caller;
        final long amount;

        final CompletableFuture<Unit> granted = new CompletableFuture<>();

        Ticket(Caller caller, long amount) {
            this.caller = caller;
            this.amount = amount;
        }
    }

    public Permits(long capacity) {
        this(capacity, PATIENCE);
    }

    Permits(long capacity, Duration patience) {
        this.capacity = capacity;
        this.patience = patience;
    }

    /** Runs the task once there is room for it. The task must not wait for more of these permits. */
    public <T> Task<T> holding(long amount, Task<T> task) {
        return new Task.ForCaller<>(caller -> {
            Ticket ticket = new Ticket(caller, Math.min(amount, capacity));
            Task<T> inTurn = takeOrQueue(ticket)
                    ? task
                    : Waits.counted(Task.call(() -> ticket.granted)).then(granted -> task);
            return inTurn.andFinally(() -> giveBack(ticket));
        });
    }

    /** Runs the task at once and counts it, for work that a holder of these permits is waiting for. */
    public <T> Task<T> overdrawing(long amount, Task<T> task) {
        return new Task.ForCaller<>(caller -> {
            Ticket ticket = new Ticket(caller, Math.min(amount, capacity));
            take(ticket);
            return task.andFinally(() -> giveBack(ticket));
        });
    }

    private synchronized boolean takeOrQueue(Ticket ticket) {
        if ((waiting.isEmpty() && fits(ticket)) || (ticket.caller.blocks() && blockingHolders == 0)) {
            take(ticket);
            return true;
        }
        waiting.computeIfAbsent(ticket.caller, caller -> new ArrayDeque<>()).add(ticket);
        blockingWaiters += ticket.caller.blocks() ? 1 : 0;
        if (!watching) {
            watch(patience);
        }
        return false;
    }

    private boolean fits(Ticket ticket) {
        return ticket.amount <= capacity - taken;
    }

    private synchronized void take(Ticket ticket) {
        holders.add(ticket);
        taken += ticket.amount;
        blockingHolders += ticket.caller.blocks() ? 1 : 0;
    }

    private void giveBack(Ticket ticket) {
        synchronized (this) {
            if (holders.remove(ticket)) {
                taken -= ticket.amount;
                blockingHolders -= ticket.caller.blocks() ? 1 : 0;
                returns++;
            } else {
                leaveQueue(ticket);
            }
        }
        admit();
    }

    private void leaveQueue(Ticket ticket) {
        Deque<Ticket> own = waiting.get(ticket.caller);
        if (own != null && own.remove(ticket)) {
            blockingWaiters -= ticket.caller.blocks() ? 1 : 0;
            if (own.isEmpty()) {
                waiting.remove(ticket.caller);
            }
        }
    }

    private void admit() {
        for (Ticket next = takeNext(); next != null; next = takeNext()) {
            CompletableFuture<Unit> granted = next.granted;
            next.caller.wake(() -> granted.complete(Unit.UNIT));
        }
    }

    @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // The loop ends with the change.
    private synchronized @Nullable Ticket takeNext() {
        boolean blockingCallGoesAhead = blockingWaiters > 0 && blockingHolders == 0;
        for (Deque<Ticket> own : waiting.values()) {
            Ticket ticket = own.element();
            if (blockingCallGoesAhead ? ticket.caller.blocks() : fits(ticket)) {
                leaveQueue(ticket);
                if (waiting.remove(ticket.caller) != null) {
                    waiting.put(ticket.caller, own);
                }
                take(ticket);
                return ticket;
            } else if (!blockingCallGoesAhead) {
                break;
            }
        }
        return null;
    }

    private void watch(Duration time) {
        watching = true;
        long returnsBefore = returns;
        CompletableFuture.delayedExecutor(time.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                .execute(() -> {
                    forgetStalledHolders(returnsBefore, time);
                    admit();
                });
    }

    /** The time doubles while the stall lasts, so that an outage of a service lets few extra calls in. */
    private synchronized void forgetStalledHolders(long returnsBefore, Duration waited) {
        if (waiting.isEmpty()) {
            watching = false;
        } else if (returns != returnsBefore) {
            watch(patience);
        } else {
            holders.clear();
            taken = 0;
            blockingHolders = 0;
            watch(waited.multipliedBy(2));
        }
    }
}
