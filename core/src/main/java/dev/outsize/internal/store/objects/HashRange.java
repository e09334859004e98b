package dev.outsize.internal.store.objects;

import dev.outsize.internal.store.Shard;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The names in a table's folder that belong to one shard of a job. A name begins with the hash of its partition key, so
 * all the parts of an item fall to one shard.
 *
 * @param start just below the first name; null from the beginning
 * @param end just above the last name; null to the end
 */
record HashRange(@Nullable String start, @Nullable String end) {

    static HashRange of(String folder, Shard shard) {
        return new HashRange(
                shard.index() == 0 ? null : bound(folder, shard.index(), shard.count()),
                shard.index() == shard.count() - 1 ? null : bound(folder, shard.index() + 1, shard.count()));
    }

    boolean contains(String name) {
        return (start == null || name.compareTo(start) > 0) && (end == null || name.compareTo(end) <= 0);
    }

    private static String bound(String folder, long index, int count) {
        return folder + String.format(Locale.ROOT, "%08x", (index << 32) / count);
    }
}
