package dev.outsize.internal.store;

import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One run's way through a store: how it lists the parts, and what it knows about them without asking. Each run of the
 * clean-up has its own, and calls it from one thread, in the order of the listing.
 *
 * @param <A> a part's address in the store
 */
public interface Survey<A> {
    /** The first page of a listing in which the entries of one address are together. */
    Task<PartStore.ListingPage<A>> first();

    /** The position after all the entries of an address. */
    String after(A address);

    /**
     * The likely items of some of the parts. Such a guess can show that a part is in use, and never that it is unused.
     */
    default Task<Map<A, ItemKey>> presume(List<ListedPart<A>> parts) {
        return Task.of(Map.of());
    }

    /** Keeps the items of the parts that are in use, for the next pass to presume. */
    default Task<Unit> learn(List<ListedPart<A>> parts, Map<A, ItemKey> live) {
        return Task.unit();
    }

    /** Stores what is left of that, given whether the listing reached its end. */
    default Task<Unit> end(boolean finished) {
        return Task.unit();
    }

    /** Those of the parts whose marks are no longer as they were listed. */
    default Task<Set<A>> withStaleMarks(List<ListedPart<A>> parts) {
        return Task.of(Set.of());
    }

    /** The read units that have gone into scanning a whole table. */
    default double scanUnits() {
        return 0;
    }

    /** How to avoid that scan. */
    default Optional<String> remedy() {
        return Optional.empty();
    }
}
