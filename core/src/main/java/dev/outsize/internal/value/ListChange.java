package dev.outsize.internal.value;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Ledger;
import dev.outsize.internal.table.Cap;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What a write does to a list, beyond giving it its elements.
 *
 * @param ledger the list's before the write, if that is known and it had one
 * @param dropped how many elements the write takes from the front, or negative if it moves elements in any other way
 * @param keys the hashes of its idempotency keys
 */
public record ListChange(@Nullable Ledger ledger, long dropped, List<Long> keys) {
    /** A put of a whole list. */
    public static final ListChange WHOLE = new ListChange(null, -1, List.of());

    /** A list gets a ledger, and so format 3, only once it has a cap or a key. */
    @Nullable
    Ledger next(@Nullable Envelope pinned, Cap cap, long capped, RandomGenerator random) {
        Ledger old =
                ledger != null || pinned == null ? ledger : Ledger.in(pinned).orElse(null);
        if (old == null) {
            return cap.isSet() || !keys.isEmpty() ? Ledger.fresh(keys, random) : null;
        }
        return (dropped < 0 ? Ledger.fresh(old.keys(), random) : old.dropping(dropped + capped)).with(keys);
    }
}
