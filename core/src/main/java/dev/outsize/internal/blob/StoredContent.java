package dev.outsize.internal.blob;

import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.objects.StoredObject;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.BlobBucket;
import java.net.URL;
import java.time.Duration;
import java.util.Optional;

/** A blob's object. */
public record StoredContent(StoredObject object) implements Content {

    /** Refuses a pointer that this client may not, or cannot, follow. */
    public static StoredContent of(PackedValue value, Settings settings) {

        Table table = value.table();
        // The handle may outlive the row by far, so it keeps only the key.
        PackedValue slim =
                new PackedValue(table, table.keys().keyAttributesOf(value.key()), value.attribute(), value.envelope());
        return new StoredContent(StoredObject.of(slim.parts().get(0), settings));
    }

    public PackedValue value() {
        return object.part().value();
    }

    Pointer pointer() {
        return object.part().pointer();
    }

    @Override
    public Task<BlobBucket.Head> head() {
        return Task.of(new BlobBucket.Head(pointer().storedLength(), pointer().contentType()));
    }

    @Override
    public Task<byte[]> read(long offset, int length) {
        return object.read(offset, length);
    }

    @Override
    public Optional<Sha256> hash() {
        return Optional.of(pointer().hash());
    }

    @Override
    public void check(Sha256 found) {
        if (!found.equals(pointer().hash())) {
            throw value().unreadable(FormatException.damaged(
                    Reason.ALTERED_PART, object.describe() + " fails its SHA-256 check"));
        }
    }

    @Override
    public URL presign(Duration validFor) {
        return object.presign(validFor);
    }

    /** Whether this is the object that the attribute has, or had. */
    public boolean belongsTo(Table table, ItemKey key, String attribute) {
        return pointer().table().equals(table.name())
                && value().attribute().equals(attribute)
                && object.part().item().equals(key);
    }

    /** Whether both hold the same bytes for the same attribute. */
    boolean belongsWith(StoredContent other) {
        return pointer().hash().equals(other.pointer().hash())
                && belongsTo(
                        other.value().table(),
                        other.object.part().item(),
                        other.value().attribute());
    }
}
