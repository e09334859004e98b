package dev.outsize.internal.store.objects;

import static java.util.Objects.requireNonNull;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.OutsizeException;
import dev.outsize.Place;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.Note;
import dev.outsize.internal.format.ObjectNames;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.Doubt;
import dev.outsize.internal.store.Download;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.Listing;
import dev.outsize.internal.store.NewPart;
import dev.outsize.internal.store.Notes;
import dev.outsize.internal.store.Ownership;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.Shard;
import dev.outsize.internal.store.Spared;
import dev.outsize.internal.store.StoreAccess;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.store.StoredUnit;
import dev.outsize.internal.store.Survey;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Bucket;
import dev.outsize.internal.transport.Bucket.Cursor;
import dev.outsize.internal.transport.Bucket.Version;
import dev.outsize.internal.transport.Refusals;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parts that are objects, in all their versions. An address is the object's name. */
public final class ObjectParts extends PartStore<String> {
    /** One connection to S3 is far slower than several, so a large object is read in ranges. */
    private static final int RANGE_BYTES = 8 << 20;

    private final Bucket bucket;
    private final ObjectLinks links;

    /** The name of the table whose parts are listed or erased. */
    private final String table;

    public ObjectParts(StoreAccess access, Bucket bucket, String table) {
        super(access, bucket.location());
        this.bucket = bucket;
        this.links = new ObjectLinks(bucket);
        this.table = table;
    }

    static OutsizeException refusal(String object, String reason) {
        return new OutsizeException("Object " + object + " was not deleted: " + Printable.quote(reason));
    }

    @Override
    public Place place() {
        return Place.OBJECTS;
    }

    @Override
    public List<Download.Request> reads(List<Download> downloads, boolean consistent) {
        List<Download.Request> requests = new ArrayList<>();
        for (Download download : downloads) {
            StoredObject object = new StoredObject(bucket, download.part);
            for (long start = 0; start < download.length; start += RANGE_BYTES) {
                int offset = (int) start;
                int length = Math.min(RANGE_BYTES, download.length - offset);
                requests.add(new Download.Request(
                        Task.defer(() -> object.read(
                                offset,
                                length,
                                () -> ByteBuffer.wrap(download.bytes(), offset, length),
                                download::sawMetadata)),
                        List.of(download)));
            }
        }
        return requests;
    }

    @Override
    public Task<Unit> requireWhole(StoredPart part) {
        return new StoredObject(bucket, part).requireWhole();
    }

    @Override
    public Task<Optional<BackLink>> backLink(StoredPart part) {
        return links.of(new StoredObject(bucket, part).name());
    }

    @Override
    public int chunk(Table owner, BackLink link, PartId partId) {
        return 0;
    }

    @Override
    public List<Task<Unit>> writes(List<NewPart> parts) {
        return parts.stream().map(part -> Task.defer(() -> put(part))).toList();
    }

    private Task<Unit> put(NewPart part) {
        String name = ObjectNames.part(
                part.link().table(), part.link().key(), part.pointer().id());
        return links.store(name, part.link()).then(metadata -> bucket.put(name, part.bytes(), metadata));
    }

    @Override
    public Task<Survey<String>> survey(Listing listing, Ownership owner, @Nullable String position) {
        return Task.of(new ObjectListing(bucket, listing, owner, position));
    }

    @Override
    public Object itemPrefix(String address) {
        return address.substring(0, address.length() - PartId.CHARACTERS);
    }

    /**
     * The back-link of every version must lead to the same item. A sidecar whose part never arrived is read as well, since it
     * may belong to another table.
     */
    @Override
    public Task<ItemKey> itemOf(ListedPart<String> part, Ownership owner) {
        Task<List<BackLink>> found = part.data().isEmpty()
                ? readSidecar(part).map(List::of)
                : Task.each(
                        part.data(),
                        1,
                        piece -> links.inMetadata(versionOf(piece))
                                .then(link -> link.map(Task::of).orElseGet(() -> readSidecar(part))));
        return found.map(all ->
                all.stream().map(link -> checkedKey(link, part, owner)).toList().get(0));
    }

    @Override
    public Task<Unit> mark(String address, Instant time) {
        return bucket.putSmall(Marks.objectName(address, time), new byte[0]);
    }

    @Override
    public int maxDeletes() {
        return Bucket.MAX_DELETES;
    }

    @Override
    public long unitsToDelete(StoredUnit<String> piece) {
        return 0;
    }

    @Override
    public Task<Map<StoredUnit<String>, RuntimeException>> delete(List<StoredUnit<String>> pieces) {
        return bucket.deleteVersions(pieces.stream().map(ObjectParts::versionOf).toList())
                .map(reasons -> {
                    Map<StoredUnit<String>, RuntimeException> refused = new HashMap<>();
                    Set<String> unasked = new HashSet<>(reasons.keySet());
                    for (StoredUnit<String> piece : pieces) {
                        String name = versionOf(piece).name();
                        String reason = reasons.get(name);
                        if (reason != null) {
                            refused.put(piece, refusal(name, reason));
                            unasked.remove(name);
                        }
                    }
                    if (!unasked.isEmpty()) {
                        throw new OutsizeException(
                                "The store refused to delete an object that it was not asked to delete.");
                    }
                    return refused;
                });
    }

    /** Unfinished uploads are few, so each shard lists them all and picks its own. */
    @Override
    public Optional<Task<Uploads>> uploads(Shard shard) {
        return Optional.of(uploads(HashRange.of(folder(), shard), null));
    }

    private Task<Uploads> uploads(HashRange range, @Nullable Cursor after) {
        return bucket.uploads(folder(), after)
                .map(page -> new Uploads(
                        page.entries().stream()
                                .filter(upload -> range.contains(upload.name()))
                                .flatMap(upload -> ObjectName.parse(upload.name())
                                        .filter(ObjectName::isData)
                                        .flatMap(ObjectName::id)
                                        .map(partId -> new Upload(partId, bucket.abort(upload)))
                                        .stream())
                                .toList(),
                        page.next() == null ? null : uploads(range, page.next())));
    }

    @Override
    public Task<Long> erase(ItemKey key, boolean wholePartition, Spared spared) {
        return new ObjectEraser(bucket, spared, access.settings().concurrency())
                .erase(wholePartition ? ObjectNames.partitionFolder(table, key) : ObjectNames.itemFolder(table, key));
    }

    @Override
    public Notes notes() {
        return new ObjectNotes(bucket, Note.folder(table));
    }

    @Override
    public Task<Boolean> showsParts() {
        // The clean-up leaves its notes wherever it is sent, so they prove nothing. They sort after every part.
        return Refusals.ifPermitted(
                bucket.versions(folder(), null)
                        .map(page -> page.entries().stream()
                                .anyMatch(object -> !object.name().startsWith(Note.folder(table)))),
                false);
    }

    @Override
    public Task<Boolean> showsTable() {
        return bucket.versions(folder(), null).map(page -> !page.entries().isEmpty());
    }

    public Task<ItemKey> itemOfObject(String objectKey) {
        String name = ObjectName.endOf(objectKey)
                .map(ObjectName::part)
                .filter(part -> part.startsWith(folder()))
                .orElseThrow(() -> new OutsizeException(
                        Printable.quote(objectKey) + " is not the key of a part of table " + Printable.quote(table)
                                + ". After the prefix, such a key starts with its table's name."));
        return links.of(name).map(link -> {
            ItemKey key = link.orElseThrow(() -> new OutsizeException(
                            "There is no object " + name + " in " + id + ". Check the bucket and the key prefix."))
                    .key();
            if (!name.startsWith(ObjectNames.itemFolder(table, key))) {
                throw new OutsizeException(
                        "The back-link of object " + name + " does not match its name. It was copied or altered.");
            }
            return key;
        });
    }

    private String folder() {
        return ObjectNames.tableFolder(table);
    }

    private ItemKey checkedKey(BackLink link, ListedPart<String> part, Ownership owner) {
        ItemKey key = owner.keyInOwn(link);
        Doubt.unless(ObjectNames.part(table, key, part.id()).equals(part.address()), SkipReason.BAD_BACK_LINK);
        return key;
    }

    private Task<BackLink> readSidecar(ListedPart<String> part) {
        Doubt.unless(!part.sidecars().isEmpty(), SkipReason.BAD_BACK_LINK);
        return links.inSidecar(versionOf(part.sidecars().get(0)));
    }

    private static Version versionOf(StoredUnit<String> piece) {
        return requireNonNull(piece.version());
    }
}
