package dev.outsize.internal.blob;

import dev.outsize.Codec;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.objects.NewBlob;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.ArrayList;
import java.util.List;

/** Stores a blob's bytes as a new object. An upload that fails is left for the clean-up to abort. */
public final class BlobUpload {
    private static final int MAX_PIECES = 10_000;

    private final NewBlob target;
    private final Content content;
    private final long size;
    private final List<String> pieces = new ArrayList<>();

    private BlobUpload(NewBlob target, Content content, long size) {
        this.target = target;
        this.content = content;
        this.size = size;
    }

    /**
     * Uploads or copies the blob, and gives the envelope that points at it.
     *
     * @param table has been described
     * @param alongside the bytes of all the blobs that the same commit waits for
     */
    public static Task<Envelope> store(
            Settings settings, DescribedTable table, ItemKey key, String attribute, BlobHandle blob, long alongside) {

        Content content = blob.content();
        return content.head().then(head -> {
            PartId id = settings.newPartId(Math.max(alongside, head.size()));
            return NewBlob.begin(settings, table.backLink(key, attribute), id, head)
                    .then(target ->
                            new BlobUpload(target, content, head.size()).send().map(target::pointer))
                    .map(pointer -> {
                        Envelope envelope = new Envelope(Codec.NONE, ValueType.B, head.size(), pointer);
                        blob.uploadedAs(StoredContent.of(
                                new PackedValue(table, table.keys().toMap(key), attribute, envelope), settings));
                        return envelope;
                    });
        });
    }

    private Task<Sha256> send() {
        if (content instanceof StoredContent stored && target.canCopy(stored.object())) {
            return target.copy(stored.object()).map(copied -> stored.pointer().hash());
        }
        Chunks chunks = new Chunks(content, size, (int) Math.max(Chunks.SIZE, size / MAX_PIECES + 1), Chunks.WINDOW);
        if (size <= Chunks.SIZE) {
            return chunks.forEach(only -> target.put(only.get(0)));
        }
        return target.startUpload()
                .then(uploadId -> chunks.forEach(some -> sendPieces(uploadId, some))
                        .then(hash -> target.completeUpload(uploadId, pieces).map(completed -> hash)));
    }

    private Task<Unit> sendPieces(String uploadId, List<byte[]> chunks) {
        List<Task<String>> sends = new ArrayList<>();
        for (byte[] chunk : chunks) {
            sends.add(target.uploadPiece(uploadId, pieces.size() + sends.size() + 1, chunk));
        }
        return Task.all(sends, sends.size()).map(pieces::addAll).discard();
    }
}
