package dev.outsize.internal.memory;

import dev.outsize.ItemTooLargeException;
import dev.outsize.RequestRefusedException;
import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.internal.format.Sizes;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Refusals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/**
 * Merges the appends to one list that wait while another is written. Whoever gets the turn writes all that wait by then, so a busy list costs
 * fewer write units for each append, not more.
 */
public final class MergedAppends {
    /** Half the keys that a list remembers. */
    private static final int MOST_APPENDS = 32;

    private static final long MOST_BYTES = 256 << 10;

    private final Turns turns;
    private final Map<Slot, Set<Waiting>> waiting = new HashMap<>();

    /** Ends a write, before anything is sent, because the list has seen one of its idempotency keys. */
    public static final class Repeated extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Repeated() {
            super(null, null, false, false);
        }
    }

    /**
     * Writes the append, alone or with others that are waiting.
     *
     * @param write writes any appends of this one's shape together */
    public record Append(List<AttributeValue> elements, List<Long> keys, Function<List<Append>, Task<Unit>> write) {
        public Task<Unit> alone() {
            return Task.defer(() -> write.apply(List.of(this))).recover(Repeated.class, repeated -> Task.unit());
        }
    }

    private static final class Waiting {
        final Object shape;
        final Append append;
        final long bytes;

        /** What its caller does once another has tried to write it. */
        final CompletableFuture<Task<Unit>> next = new CompletableFuture<>();

        Waiting(Object shape, Append append) {
            this.shape = shape;
            this.append = append;
            this.bytes = append.elements.stream().mapToLong(Sizes.AT_MOST::of).sum();
        }
    }

    public MergedAppends(Turns turns) {
        this.turns = turns;
    }

    /** Only appends of equal shape are merged. */
    public Task<Unit> merging(Slot list, Object shape, Append append) {
        Waiting own = new Waiting(shape, append);
        synchronized (this) {
            waiting.computeIfAbsent(list, first -> new LinkedHashSet<>()).add(own);
        }
        return turns.taking(List.of(list), waited -> write(take(list, own)))
                .andFinally(() -> leave(list, own))
                .then(turn -> Task.call(own.next::copy))
                .then(next -> next);
    }

    private synchronized boolean leave(Slot list, Waiting one) {
        Set<Waiting> all = waiting.getOrDefault(list, new HashSet<>());
        boolean left = all.remove(one);
        if (all.isEmpty()) {
            waiting.remove(list);
        }
        return left;
    }

    /** Empty if another caller has taken this one's append. */
    private synchronized List<Waiting> take(Slot list, Waiting own) {
        if (!leave(list, own)) {
            return List.of();
        }
        List<Waiting> taken = new ArrayList<>(List.of(own));
        Set<Long> keys = new HashSet<>(own.append.keys);
        long bytes = own.bytes;
        for (Waiting other : waiting.getOrDefault(list, Set.of())) {
            bytes += other.bytes;
            // Appends stay in the order of their calls.
            if (taken.size() == MOST_APPENDS
                    || bytes > MOST_BYTES
                    || !other.shape.equals(own.shape)
                    || !other.append.keys.stream().allMatch(keys::add)) {
                break;
            }
            taken.add(other);
        }
        taken.forEach(each -> leave(list, each));
        return taken;
    }

    private static Task<Unit> write(List<Waiting> all) {
        if (all.isEmpty()) {
            return Task.unit();
        }
        Append first = all.get(0).append;
        Task<Unit> write = all.size() == 1
                ? first.alone()
                : Task.defer(() ->
                        first.write.apply(all.stream().map(each -> each.append).toList()));
        return write.map(written -> {
                    all.forEach(each -> each.next.complete(Task.unit()));
                    return written;
                })
                .recover(RuntimeException.class, failure -> {
                    if (all.size() > 1 && mayBeOnesFault(failure)) {
                        all.forEach(each -> each.next.complete(each.append.alone()));
                        return Task.unit();
                    } else if (!(failure instanceof AbortedException)) {
                        all.forEach(each -> each.next.complete(failing(() -> failure)));
                    }
                    throw failure;
                })
                .andFinally(() -> all.forEach(each -> each.next.complete(failing(() -> new WriteOutcomeUnknownException(
                        "The append was merged with one whose caller gave up, so it may or may not have been applied. Read the list before you send it again.",
                        new CancellationException())))));
    }

    /** Whether nothing was written, and the others might succeed without one of them. */
    private static boolean mayBeOnesFault(RuntimeException failure) {
        return failure instanceof Repeated
                || failure instanceof ItemTooLargeException
                || failure instanceof RequestRefusedException
                || (failure instanceof DynamoDbException refusal
                        && Refusals.hasCode(refusal, "ValidationException")
                        && !Refusals.mayHaveLanded(refusal));
    }

    private static Task<Unit> failing(Supplier<RuntimeException> failure) {
        return Task.defer(() -> {
            throw failure.get();
        });
    }
}
