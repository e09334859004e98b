package dev.outsize.internal.cleanup;

import dev.outsize.Holds;
import dev.outsize.internal.parts.Claims;
import dev.outsize.internal.store.Notes;
import dev.outsize.internal.task.Task;
import java.util.List;
import java.util.Optional;

/**
 * What must still be true just before anything is deleted.
 *
 * @param stores where holds may be
 */
record DeletionCheck(Run run, Owner owner, List<Notes> stores) {

    /**
     * Whether there is no hold, or empty if that could not be found out. Asked after the items were read, it also
     * shows that they were read from the right table.
     *
     * @throws RequestRefusedException if the table is no longer the one that the run began with
     */
    Optional<Boolean> allowsDeletes() {
        return run.await(run.attempt(
                "Checking the table and its holds",
                owner.requireUnchanged(run.stores().dynamo()).then(same -> isFree())));
    }

    Task<Boolean> isFree() {
        return TableHolds.in(stores).map(all -> {
            List<Holds.Hold> holds =
                    all.stream().filter(hold -> !isOwnClaim(hold)).toList();
            run.tally().found(holds);
            return holds.isEmpty();
        });
    }

    /** A table's {@linkplain Claims claim} guards against other tables' jobs. Its own job sees its items. */
    private boolean isOwnClaim(Holds.Hold hold) {
        return owner.homes().accounts().entrySet().stream()
                .anyMatch(home -> hold.name().equals(Claims.HOLD + home.getValue() + "." + home.getKey()));
    }
}
