package dev.outsize.internal.cleanup;

import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.StoredUnit;
import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Deletes parts' pieces, in an order that is safe to interrupt.
 *
 * <p>A part goes before its sidecar, and that before its marks, so whatever is left still has its back-link and its
 * mark, or is only a mark. A delete marker goes after what it hides, which would otherwise come back. Each method
 * returns the parts for which it succeeded.
 */
record Remover<A>(Run run, PartStore<A> store) {

    List<ListedPart<A>> delete(List<ListedPart<A>> parts) {
        List<ListedPart<A>> gone = remove(remove(parts, part -> part.data()), part -> part.sidecars());
        tidy(gone);
        return gone;
    }

    /** Removes what is left of parts that are gone. */
    List<ListedPart<A>> tidy(List<ListedPart<A>> parts) {
        return remove(unmark(parts), part -> part.dataMarkers());
    }

    List<ListedPart<A>> unmark(List<ListedPart<A>> parts) {
        return remove(remove(parts, part -> part.marks()), part -> part.markMarkers());
    }

    private List<ListedPart<A>> remove(List<ListedPart<A>> parts, Function<ListedPart<A>, List<StoredUnit<A>>> chosen) {
        if (run.dryRun()) {
            return parts;
        }
        List<StoredUnit<A>> pieces =
                parts.stream().map(chosen).flatMap(List::stream).toList();
        Set<A> remaining = new HashSet<>();
        run.await(Task.each(requests(pieces), run.concurrencyOfWrites(store), this::leftAfterDeleting))
                .forEach(left -> left.forEach(piece -> remaining.add(piece.address())));
        return parts.stream()
                .filter(part -> !remaining.contains(part.address()))
                .toList();
    }

    /** Each is one piece, or at most a second's worth of units. */
    private List<List<StoredUnit<A>>> requests(List<StoredUnit<A>> pieces) {
        List<List<StoredUnit<A>>> requests = new ArrayList<>();
        List<StoredUnit<A>> request = new ArrayList<>();
        double units = 0;
        for (StoredUnit<A> piece : pieces) {
            long cost = store.unitsToDelete(piece);
            if (requests.isEmpty() || request.size() == store.maxDeletes() || units + cost > run.rate()) {
                request = new ArrayList<>();
                requests.add(request);
                units = 0;
            }
            request.add(piece);
            units += cost;
        }
        return requests;
    }

    private Task<List<StoredUnit<A>>> leftAfterDeleting(List<StoredUnit<A>> pieces) {
        String activity = "Deleting from " + store.location();
        return run.attempt(activity, run.paced(store, store.delete(pieces)))
                .map(reply -> reply.map(refused -> {
                            refused.values().forEach(failure -> run.fail(activity, failure));
                            return List.copyOf(refused.keySet());
                        })
                        .orElse(pieces));
    }
}
