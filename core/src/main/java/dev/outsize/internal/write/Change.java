package dev.outsize.internal.write;

import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.task.Task;
import java.util.Optional;

/** One item's share of a {@link Commit}. */
@FunctionalInterface
public interface Change {
    /** Works out the request and names its parts. It stores none of them, and every refusal comes from here. */
    Task<Prepared> prepare(Basis basis);

    /** The item, if an attempt from this basis will depend on its row and should wait for its turn. */
    default Optional<Slot> turn(Basis basis) {
        return Optional.empty();
    }
}
