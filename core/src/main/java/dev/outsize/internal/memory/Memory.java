package dev.outsize.internal.memory;

import dev.outsize.internal.format.Envelope;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The envelopes that a client has lately read or stored. It forgets those that it has used least, to stay within a few MB. */
public final class Memory {
    /** In pointers, each of which takes about 500 bytes. */
    private static final int CAPACITY = 10_000;

    /** An envelope, and when its parts were last known to be there. */
    public record Seen(Envelope envelope, Instant at) {
        /** A manifest counts for its segments, and for the bytes of its head and tail. */
        int weight() {
            return envelope.body()
                    .match(
                            inline -> 1,
                            pointer -> 1,
                            manifest -> 1
                                    + manifest.segments().size() / 2
                                    + (manifest.head().block().remaining()
                                                    + manifest.tail().block().remaining())
                                            / 1024);
        }
    }

    private final Map<Slot, Seen> bySlot = new LinkedHashMap<>(16, 0.75f, true);
    private int weight;

    public synchronized @Nullable Seen get(Slot slot) {
        return bySlot.get(slot);
    }

    public synchronized void put(Slot slot, Envelope envelope, Instant seenAt) {
        remove(slot);
        Seen seen = new Seen(envelope, seenAt);
        bySlot.put(slot, seen);
        weight += seen.weight();
        while (weight > CAPACITY) {
            remove(bySlot.keySet().iterator().next());
        }
    }

    /** Forgets this envelope, but not one that has taken its place. */
    public synchronized void remove(Slot slot, Envelope envelope) {
        Seen seen = bySlot.get(slot);
        if (seen != null && seen.envelope().equals(envelope)) {
            remove(slot);
        }
    }

    public synchronized void remove(Slot slot) {
        Seen removed = bySlot.remove(slot);
        weight -= removed == null ? 0 : removed.weight();
    }
}
