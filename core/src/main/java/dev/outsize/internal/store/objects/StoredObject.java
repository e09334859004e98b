package dev.outsize.internal.store.objects;

import static java.util.Objects.requireNonNull;

import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.ObjectNames;
import dev.outsize.internal.store.LazyBytes;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Bucket;
import java.net.URL;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A part that is an object, which can be read in ranges. */
public final class StoredObject {
    private final Bucket bucket;
    private final StoredPart part;

    StoredObject(Bucket bucket, StoredPart part) {
        this.bucket = bucket;
        this.part = part;
    }

    /** Refuses a pointer that this client may not, or cannot, follow. */
    public static StoredObject of(StoredPart part, Settings settings) {
        part.requireReachable(settings);
        return new StoredObject(requireNonNull(settings.bucket()), part);
    }

    public StoredPart part() {
        return part;
    }

    /** Exactly these bytes, which must be within the object. */
    public Task<byte[]> read(long offset, int length) {
        return Task.defer(() -> {
            LazyBytes bytes = new LazyBytes(length);
            return read(offset, length, () -> ByteBuffer.wrap(bytes.get()), metadata -> {})
                    .map(done -> bytes.get());
        });
    }

    Task<Unit> read(long offset, int length, Supplier<ByteBuffer> into, Consumer<Map<String, String>> onMetadata) {
        return bucket.read(name(), offset, length, into, onMetadata)
                .map(found -> requireLength(found.orElseThrow(this::missing)));
    }

    Task<Unit> requireWhole() {
        return bucket.blobs()
                .head(name())
                .map(found -> requireLength(found.orElseThrow(this::missing).size()));
    }

    public URL presign(Duration validFor) {
        return bucket.blobs().presign(name(), validFor);
    }

    /** For messages. */
    public String describe() {
        return "Object " + name() + " in " + bucket.location();
    }

    boolean isIn(Bucket other) {
        return bucket.location().equals(other.location());
    }

    String name() {
        return ObjectNames.part(
                part.pointer().table(), part.item(), part.pointer().id());
    }

    UnreadableValueException missing() {
        return part.value().missing(describe());
    }

    private Unit requireLength(long found) {
        part.value().requireLength(describe(), part.pointer().storedLength(), found);
        return Unit.UNIT;
    }
}
