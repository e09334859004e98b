package dev.outsize.internal.memory;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The only class that needs Caffeine. */
final class CaffeinePartCache implements PartCache {
    private static final int ENTRY_OVERHEAD = 512;

    private final Cache<Entry, byte[]> cache;

    CaffeinePartCache(long bytes) {
        this.cache = Caffeine.newBuilder()
                .maximumWeight(bytes)
                .weigher((Entry entry, byte[] stored) ->
                        stored.length + entry.item().encode().length + ENTRY_OVERHEAD)
                // Evicting on the thread that adds keeps the size a bound, and not just a goal.
                .executor(Runnable::run)
                .build();
    }

    @Override
    public byte @Nullable [] get(Entry entry) {
        return cache.getIfPresent(entry);
    }

    @Override
    public void put(Entry entry, byte[] stored) {
        cache.put(entry, stored);
    }

    @Override
    public void evict(Predicate<Entry> doomed) {
        cache.asMap().keySet().removeIf(doomed);
    }
}
