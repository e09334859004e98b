package dev.outsize.internal.memory;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Pointer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps the stored bytes of values that were lately read. Parts never change, so it is never stale. */
public interface PartCache {
    PartCache NONE = new PartCache() {
        @Override
        public byte @Nullable [] get(Entry entry) {
            return null;
        }

        @Override
        public void put(Entry entry, byte[] stored) {}

        @Override
        public void evict(Predicate<Entry> doomed) {}
    };

    /** The item's key is part of it, so that a pointer copied to another item finds nothing here either. */
    record Entry(String table, ItemKey item, Pointer pointer) {}

    static PartCache ofAtMost(long bytes) {
        try {
            return new CaffeinePartCache(bytes);
        } catch (LinkageError unusable) {
            throw new ConfigurationException("The part cache needs Caffeine, which did not load (" + unusable
                    + "). Add com.github.ben-manes.caffeine:caffeine:3.3.1.");
        }
    }

    byte @Nullable [] get(Entry entry);

    /** The bytes have been checked, and must not change. */
    void put(Entry entry, byte[] stored);

    void evict(Predicate<Entry> doomed);
}
