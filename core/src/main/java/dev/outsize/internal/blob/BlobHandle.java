package dev.outsize.internal.blob;

import dev.outsize.Blob;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.core.async.SdkPublisher;
import software.amazon.awssdk.utils.async.SimplePublisher;

/** A {@link Blob}, whatever holds its bytes. */
public final class BlobHandle implements Blob {
    private final Runner runner;
    private final boolean streamed;
    private final RangeCheck ranges = new RangeCheck();
    private volatile Content content;

    public BlobHandle(Content content, Runner runner) {
        this.content = content;
        this.runner = runner;
        this.streamed = !content.isRepeatable();
    }

    public static BlobHandle local(Content content) {
        return new BlobHandle(content, Runner.shared());
    }

    public Content content() {
        return content;
    }

    /** A stream is spent by its upload, so the uploaded object takes its place. */
    void uploadedAs(StoredContent stored) {
        if (!content.isRepeatable()) {
            content = stored;
        }
    }

    /**
     * A repeated transaction may point at another object of the same bytes than the one that it uploaded. The clean-up
     * then removes the upload, so a stream's blob follows the pointer.
     */
    public void committingAs(StoredContent stored) {
        if (streamed && content instanceof StoredContent upload && upload.belongsWith(stored)) {
            content = stored;
        }
    }

    @Override
    public long size() {
        return runner.run(content.head()).size();
    }

    @Override
    public String contentType() {
        return runner.run(content.head()).contentType();
    }

    @Override
    public InputStream openStream() {
        return new BlobStream(runner.run(chunks(Chunks.SIZE)), runner);
    }

    @Override
    public byte[] read(long offset, int length) {
        return runner.run(range(offset, length));
    }

    @Override
    public void downloadTo(Path file) {
        runner.run(chunks(Chunks.WINDOW).then(new FileDownload(file)::from));
    }

    @Override
    public URL presignedUrl(Duration validFor) {
        return content.presign(Settings.inRange("validFor", validFor, Duration.ofSeconds(1), Duration.ofDays(7)));
    }

    @Override
    public CompletableFuture<byte[]> readAsync(long offset, int length) {
        return runner.start(range(offset, length));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The caller gets the same outcome from the other stage.
    public CompletableFuture<Void> downloadToAsync(Path file) {
        FileDownload download = new FileDownload(file);
        CompletableFuture<Unit> done = runner.start(chunks(Chunks.WINDOW).then(download::from));
        done.whenComplete((unit, failure) -> {
            if (done.isCancelled()) {
                download.discard();
            }
        });
        return done.thenAccept(unit -> {});
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The subscriber is told of the outcome.
    public SdkPublisher<ByteBuffer> publisher() {
        return subscriber -> {
            SimplePublisher<ByteBuffer> out = new SimplePublisher<>();
            out.subscribe(subscriber);
            // A send completes when the subscriber has taken the chunk, and fails if it has cancelled.
            runner.start(chunks(Chunks.SIZE)
                            .then(all -> all.forEach(one -> Task.call(
                                    () -> out.send(ByteBuffer.wrap(one.get(0))).thenApply(sent -> Unit.UNIT)))))
                    .whenComplete((hash, failure) -> {
                        if (failure == null) {
                            out.complete();
                        } else {
                            out.error(Objects.requireNonNullElse(failure.getCause(), failure));
                        }
                    });
        };
    }

    private Task<Chunks> chunks(int window) {
        Content now = content;
        return now.head().map(head -> new Chunks(now, head.size(), Chunks.SIZE, window));
    }

    private Task<byte[]> range(long offset, int length) {
        Content now = content;
        return now.head().then(head -> {
            if (offset < 0 || length < 0 || offset > head.size()) {
                throw new RequestRefusedException("Cannot read " + length + " bytes at offset " + offset
                        + " of a blob of " + Printable.bytes(head.size())
                        + ". Give an offset within it, and a length of zero or more.");
            }
            int available = (int) Math.min(length, head.size() - offset);
            if (available == 0) {
                return Task.of(new byte[0]);
            }
            return now.read(offset, available)
                    .then(bytes -> Task.compute(() -> ranges.check(now, head.size(), offset, bytes)));
        });
    }
}
