package dev.outsize;

import dev.outsize.internal.blob.BlobHandle;
import dev.outsize.internal.blob.BytesContent;
import dev.outsize.internal.blob.FileContent;
import dev.outsize.internal.blob.StreamContent;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.core.async.SdkPublisher;

/**
 * Bytes of any size that stay in the object store until they are asked for. Reading the item fetches none of them.
 *
 * <pre>{@code
 * @DynamoDbConvertedBy(BlobConverter.class)
 * public Blob getImage() { ... }
 *
 * product.setImage(Blob.fromFile(path, "image/png"));
 * }</pre>
 *
 * <p>Putting back a blob that was read with its item transfers nothing. Putting it anywhere else copies it. Once its
 * item no longer holds it, a blob stays readable for the clean-up's retention, and then fails with an {@link
 * UnreadableValueException}.
 *
 * <p>Blobs are thread-safe, and compare by identity. Only Outsize implements this interface.
 */
public interface Blob {

    /** A blob of a copy of these bytes. */
    static Blob fromBytes(byte[] bytes, String contentType) {
        return BlobHandle.local(new BytesContent(bytes.clone(), contentType));
    }

    /**
     * A blob of a file, which is read when the item is written, and must not change until then.
     *
     * @throws RequestRefusedException if there is no such file
     */
    static Blob fromFile(Path file, String contentType) {
        return BlobHandle.local(FileContent.of(file, contentType));
    }

    /**
     * A blob of a stream of exactly this length. The stream is read once, when the item is written, and is not closed.
     * From then on the blob stands for what was uploaded.
     */
    static Blob fromStream(InputStream stream, long length, String contentType) {
        return BlobHandle.local(new StreamContent(stream, length, contentType));
    }

    /** The length in bytes. This sends nothing, except once for a blob that is still an {@code S3Link}. */
    long size();

    /** The media type, such as {@code image/png}. As for {@link #size}, this sends nothing. */
    String contentType();

    /**
     * Reads the bytes, 8 MB at a time. If they are not those that were written, the stream fails with an {@link
     * UnreadableValueException} before it gives the last of them.
     */
    InputStream openStream();

    /**
     * Reads a range, which is cut short at the blob's end. The checksum is of the whole blob. So it is checked when one
     * range, or several in order from offset zero, reach the end. That read then fails with an {@link
     * UnreadableValueException} if any byte is not what was written.
     *
     * @throws RequestRefusedException if the offset is past the end, or either number is negative
     */
    byte[] read(long offset, int length);

    /** Writes the bytes to a file, replacing it only once they have all been checked. */
    void downloadTo(Path file);

    /**
     * A URL at which anyone can get the bytes, with their content type. This sends nothing. The URL stops working when
     * the credentials that signed it expire, or the clean-up removes the blob.
     *
     * @throws RequestRefusedException if the blob is a local one: read the item, and use its blob
     */
    URL presignedUrl(Duration validFor);

    /** As {@link #read}, without blocking. */
    CompletableFuture<byte[]> readAsync(long offset, int length);

    /** As {@link #downloadTo}, without blocking. */
    CompletableFuture<Void> downloadToAsync(Path file);

    /** As {@link #openStream}, without blocking. It reads at most 8 MB ahead of demand. */
    SdkPublisher<ByteBuffer> publisher();
}
