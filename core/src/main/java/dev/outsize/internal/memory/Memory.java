package dev.outsize.internal.memory;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Manifest;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a client remembers of items and requests. There is one way to forget: what has been used least goes first, to keep
 * the whole within about 10 MB.
 */
public final class Memory {
    /** In pointers, each of which takes about 500 bytes. */
    private static final int CAPACITY = 20_000;

    /** Something remembered, and when it was last known to be true. */
    public record Fact<T>(T value, Instant at) {
        public boolean isNewerThan(Duration age, Instant now) {
            return !now.isBefore(at) && now.isBefore(at.plus(age));
        }

        /** A manifest counts for its segments, and for the bytes of its head and tail. */
        private int weight() {
            return value instanceof Envelope envelope && envelope.body() instanceof Manifest manifest
                    ? 1
                            + manifest.segments().size() / 2
                            + (manifest.head().block().remaining()
                                            + manifest.tail().block().remaining())
                                    / 1024
                    : 1;
        }
    }

    private final Map<Slot, Fact<?>> facts = new LinkedHashMap<>(16, 0.75f, true);
    private int weight;

    public synchronized <T> @Nullable Fact<T> recall(Slot slot, Class<T> type) {
        Fact<?> fact = facts.get(slot);
        return fact == null ? null : new Fact<>(type.cast(fact.value), fact.at);
    }

    public boolean knows(Slot slot) {
        return recall(slot, Object.class) != null;
    }

    public synchronized void remember(Slot slot, Object value, Instant at) {
        forget(slot);
        Fact<?> fact = new Fact<>(value, at);
        facts.put(slot, fact);
        weight += fact.weight();
        while (weight > CAPACITY) {
            forget(facts.keySet().iterator().next());
        }
    }

    /** Forgets this value, but not one that has taken its place. */
    public synchronized void forget(Slot slot, Object value) {
        Fact<?> fact = facts.get(slot);
        if (fact != null && fact.value.equals(value)) {
            forget(slot);
        }
    }

    public synchronized void forget(Slot slot) {
        Fact<?> removed = facts.remove(slot);
        weight -= removed == null ? 0 : removed.weight();
    }
}
