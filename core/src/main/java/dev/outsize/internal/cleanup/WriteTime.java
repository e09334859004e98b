package dev.outsize.internal.cleanup;

import dev.outsize.internal.store.ListedPart;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * When a part in a bucket or a parts table was written. Its id has only the end of its writer's lease, whose length the
 * job does not know. A bucket also dates its objects, but only to the second, and anew if they are copied.
 */
final class WriteTime {
    private static final Duration USUAL_LEASE = Duration.ofHours(1);
    private static final Duration LONGEST_LEASE = Duration.ofDays(7);

    private WriteTime() {}

    /** No item pointed at the part before this. */
    static Instant earliest(ListedPart<?> part) {
        Instant stored = part.storedAt();
        return stored == null
                ? part.id().deadline().minus(LONGEST_LEASE)
                : Collections.min(List.of(stored, part.id().deadline().minus(USUAL_LEASE)));
    }

    /** The bucket's date decides where it can. Otherwise the writer is taken to have had the given lease. */
    static boolean isBefore(Instant time, ListedPart<?> part, Duration lease) {
        Instant stored = part.storedAt();
        if (stored != null && stored.getEpochSecond() != time.getEpochSecond()) {
            return stored.isBefore(time);
        }
        // Within that second, the id can tell only if it agrees with the bucket.
        Instant byId = part.id().deadline().minus(lease);
        return byId.isBefore(time) && (stored == null || byId.isAfter(stored.minusSeconds(1)));
    }
}
