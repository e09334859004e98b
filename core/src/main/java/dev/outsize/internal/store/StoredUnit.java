package dev.outsize.internal.store;

import dev.outsize.internal.transport.Bucket;
import org.jspecify.annotations.Nullable;

/**
 * One row, or one version of an object.
 *
 * @param address the name or key, up to and including the part's id
 * @param ending the rest of the name or sort key
 * @param version null for a row
 */
public record StoredUnit<A>(A address, String ending, long bytes, Bucket.@Nullable Version version) {}
