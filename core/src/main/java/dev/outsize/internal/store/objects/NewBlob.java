package dev.outsize.internal.store.objects;

import static java.util.Objects.requireNonNull;

import dev.outsize.Place;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.ObjectNames;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.format.StoredBytes;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.BlobBucket;
import dev.outsize.internal.transport.Bucket;
import java.util.List;

/** A blob's object on its way into the bucket. Its pointer can be made only afterwards, when the hash is known. */
public final class NewBlob {
    private final Bucket bucket;
    private final BackLink link;
    private final PartId id;
    private final long size;
    private final BlobBucket.Header header;
    private final String name;

    private NewBlob(Bucket bucket, BackLink link, PartId id, long size, BlobBucket.Header header) {
        this.bucket = bucket;
        this.link = link;
        this.id = id;
        this.size = size;
        this.header = header;
        this.name = ObjectNames.part(link.table(), link.key(), id);
    }

    /** Stores the sidecar, if the back-link needs one. The client must have an object store. */
    public static Task<NewBlob> begin(Settings settings, BackLink link, PartId id, BlobBucket.Head head) {
        Bucket bucket = requireNonNull(settings.bucket());
        return new ObjectLinks(bucket)
                .store(ObjectNames.part(link.table(), link.key(), id), link)
                .map(metadata -> new NewBlob(
                        bucket, link, id, head.size(), new BlobBucket.Header(head.contentType(), metadata)));
    }

    /** Whether the store can copy the object by itself. */
    public boolean canCopy(StoredObject source) {
        return source.isIn(bucket) && size <= BlobBucket.MAX_COPY_BYTES;
    }

    public Task<Unit> copy(StoredObject source) {
        return bucket.blobs().copy(source.name(), name, header).map(found -> {
            if (!found) {
                throw source.missing();
            }
            return Unit.UNIT;
        });
    }

    public Task<Unit> put(byte[] whole) {
        return bucket.blobs().put(name, StoredBytes.of(whole), header);
    }

    /** Starts a multipart upload, and gives its id. */
    public Task<String> startUpload() {
        return bucket.blobs().startUpload(name, header);
    }

    /** Sends the piece with this number, from 1, and gives what {@link #completeUpload} needs to know of it. */
    public Task<String> uploadPiece(String uploadId, int number, byte[] piece) {
        return bucket.blobs().uploadPiece(name, uploadId, number, StoredBytes.of(piece));
    }

    public Task<Unit> completeUpload(String uploadId, List<String> pieces) {
        return bucket.blobs().completeUpload(name, uploadId, pieces);
    }

    public Pointer pointer(Sha256 hash) {
        return new Pointer(Place.OBJECTS, id, size, 0, hash, link.table(), header.contentType());
    }
}
