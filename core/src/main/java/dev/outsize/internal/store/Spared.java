package dev.outsize.internal.store;

import dev.outsize.OutsizeException;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Homes;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;

/**
 * Picks out the parts under an erased key that must stay: those that the erasure keeps, and another table's. It remembers
 * whose those are for the receipt.
 */
public final class Spared {
    private final Homes homes;
    private final Predicate<PartId> kept;
    private final Set<String> namesakes = new ConcurrentSkipListSet<>();
    private final Set<String> possibleReplicas = new ConcurrentSkipListSet<>();

    /** @param kept may be asked by several threads at once */
    public Spared(Homes homes, Predicate<PartId> kept) {
        this.homes = homes;
        this.kept = kept;
    }

    /** Whether the erasure keeps the part whose name ends in this id. */
    public boolean keeps(String part) {
        return PartId.parse(part.substring(part.lastIndexOf('/') + 1))
                .filter(kept)
                .isPresent();
    }

    /** Whether the part must stay. */
    public boolean spares(BackLink link) {
        if (homes.owns(link)) {
            return false;
        }
        (homes.mayOwn(link) ? possibleReplicas : namesakes)
                .add("account " + Printable.quote(link.account()) + " and Region " + Printable.quote(link.region()));
        return true;
    }

    /** A line for each table whose parts stayed. It fails if one of them may be a replica of this table. */
    public List<String> conclude() {
        if (!possibleReplicas.isEmpty()) {
            throw new OutsizeException("The erasure is unfinished. Parts under the key remain"
                    + " that were written in " + String.join(", and in ", possibleReplicas)
                    + ", perhaps through a replica. "
                    + Homes.OLD_SDK + " Then erase again.");
        }
        return namesakes.stream()
                .map(home -> "Parts under this key that were found and left, because they were written in " + home
                        + ", where the table has no replica now")
                .toList();
    }
}
