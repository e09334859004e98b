package dev.outsize.internal.transport;

import dev.outsize.internal.format.StoredBytes;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What Outsize needs of an object store. Names are relative to the store's prefix. */
public interface Bucket {
    int MAX_DELETES = 1_000;

    /** Something that takes up a name. In a bucket without versioning, each object is one current version. */
    record Version(
            String name,
            String id,
            long size,
            State state,
            @Nullable Instant storedAt) {}

    enum State {
        CURRENT,
        /** Replaced, or hidden behind a delete marker. It is still stored and billed. */
        NONCURRENT,
        DELETE_MARKER
    }

    /** A multipart upload that is neither completed nor aborted. */
    record Upload(String name, String id) {}

    /** The place after a version or upload or, without an id, after all of that name. */
    record Cursor(String name, @Nullable String id) {}

    /**
     * A page of versions or uploads, in the order of their names.
     *
     * @param next null on the last page
     */
    record Page<T>(List<T> entries, @Nullable Cursor next) {}

    /** Where the objects are, for messages. */
    String location();

    /** The same objects, with the requests that only blobs need. */
    BlobBucket blobs();

    /** Stores an object. The bytes are not copied, and do not change. */
    Task<Unit> put(String name, StoredBytes bytes, Map<String, String> metadata);

    /**
     * Reads from an offset into a buffer, until the buffer is full or the object ends.
     *
     * @param into backed by an array; its position is left alone
     * @return the length of the whole object, or empty if there is no such object. Where the offset is past the
     *     object's end, the length may be any number up to the offset.
     */
    default Task<OptionalLong> read(String name, long offset, ByteBuffer into) {
        return read(name, offset, into.remaining(), () -> into, metadata -> {});
    }

    /**
     * As {@link #read(String, long, ByteBuffer)}, but asks for the buffer only once the object's bytes arrive, so that a
     * request which is waiting holds no memory.
     *
     * @param into gives room for {@code length} bytes, and the same room for each attempt. It may be called on an event loop.
     */
    Task<OptionalLong> read(
            String name, long offset, int length, Supplier<ByteBuffer> into, Consumer<Map<String, String>> onMetadata);

    /** Stores a mark or a note, in a storage class that has no minimum size or duration. */
    Task<Unit> putSmall(String name, byte[] bytes);

    /** An object's metadata, or empty if there is no such object. */
    Task<Optional<Map<String, String>>> metadata(String name);

    /** As {@link #metadata(String)}, for a version that may be hidden. */
    Task<Optional<Map<String, String>>> metadata(Version version);

    /** As {@link #read(String, long, ByteBuffer)}, from the start of a version that may be hidden. */
    Task<OptionalLong> read(Version version, ByteBuffer into);

    /** Lists the versions and delete markers whose names start with a prefix. */
    Task<Page<Version>> versions(String prefix, @Nullable Cursor after);

    /** Deletes up to {@link #MAX_DELETES} versions for good, and gives the store's reason for each name that it refused. */
    Task<Map<String, String>> deleteVersions(List<Version> versions);

    /** Lists the unfinished uploads whose names start with a prefix. */
    Task<Page<Upload>> uploads(String prefix, @Nullable Cursor after);

    /** Frees what an upload has stored. It succeeds if the upload is gone already. */
    Task<Unit> abort(Upload upload);

    /**
     * Removes every object, version, delete marker and unfinished upload below a folder for good, and counts them. It
     * fails if the store refuses any.
     *
     * @param folder ends in a slash
     */
    Task<Long> purge(String folder);
}
