package dev.outsize.internal.parts;

import dev.outsize.ConfigurationException;
import dev.outsize.Place;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.ObjectNames;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.format.StoredBytes;
import dev.outsize.internal.store.Download;
import dev.outsize.internal.store.NewPart;
import dev.outsize.internal.store.Notes;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.PartSource;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.StoreAccess;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.store.objects.ObjectParts;
import dev.outsize.internal.store.rows.OwnRows;
import dev.outsize.internal.store.rows.PartsTableRows;
import dev.outsize.internal.store.rows.RowSlot;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.table.TableOptions;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Batches;
import dev.outsize.internal.transport.Bucket;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Meter;
import dev.outsize.internal.transport.TableNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The stores as one call or job uses them. It finds the store of each part, and meters what the requests use. */
public record Stores(Settings settings, Dynamo dynamo, Meter meter, Batches batches) implements PartSource {
    /** The most batches that a large write has under way, since each is then in memory two or three times over. */
    private static final int FULL_BATCHES = 6;

    public Stores(Settings settings, Dynamo dynamo, Meter meter) {
        this(settings, dynamo, meter, new Batches(dynamo, meter));
    }

    public Stores(Engine engine, Meter meter) {
        this(engine.settings(), engine.dynamo(), meter);
    }

    /**
     * The stores that this client has for a table: its own rows, its parts table and the bucket, in that order.
     *
     * @param keys null to leave out the table's own rows, as when it has been dropped
     */
    public List<PartStore<?>> of(String tableId, @Nullable TableKeys keys, TableOptions options) {
        String name = TableNames.nameOf(tableId);
        List<PartStore<?>> found = new ArrayList<>();
        if (keys != null && keys.reservedRange().isPresent()) {
            found.add(new OwnRows(access(), tableId, keys));
        }
        String partsTable = options.partsTable();
        if (partsTable != null) {
            found.add(new PartsTableRows(access(), partsTable, name));
        }
        Bucket bucket = settings.bucket();
        if (bucket != null) {
            found.add(new ObjectParts(access(), bucket, name));
        }
        return found;
    }

    /** The notes in these stores. Those in the table itself come last, since its users' scans and streams meet them. */
    public static List<Notes> notesIn(List<PartStore<?>> stores) {
        List<Notes> notes = new ArrayList<>();
        stores.forEach(store -> notes.add(0, store.notes()));
        return notes;
    }

    /** The store that the pointer leads to, unless this client has none of that kind. */
    public Optional<PartStore<?>> holding(StoredPart part) {
        return at(part.pointer().place(), part.value().table());
    }

    @Override
    public void requireReachable(StoredPart part) {
        part.requireReachable(settings);
    }

    @Override
    public Task<Unit> fetchEach(List<StoredPart> parts, boolean consistent, Receiver receiver) {
        return download(Download.of(parts), consistent, receiver);
    }

    Task<Unit> download(List<Download> downloads, boolean consistent, Receiver receiver) {
        List<Download.Request> requests = new ArrayList<>();
        for (Share<Download> share : byStore(downloads, download -> storeOf(download.part))) {
            requests.addAll(share.store().reads(share.parts(), consistent));
        }
        return Download.all(downloads, requests, settings.concurrency(), receiver);
    }

    /**
     * Fails unless every part of a value is in its store, at its full length. An object is not downloaded. Rows are,
     * since DynamoDB charges as much for their keys alone.
     */
    public Task<Unit> requireParts(PackedValue value) {
        return Task.each(value.parts(), 1, part -> {
                    requireReachable(part);
                    return storeOf(part).requireWhole(part);
                })
                .discard();
    }

    /** A part's back-link, or empty if there is no such part. The client must have the part's store. */
    public Task<Optional<BackLink>> backLink(StoredPart part) {
        return storeOf(part).backLink(part);
    }

    /** Whether the part is in its store, if only with a damaged back-link. The client must have that store. */
    public Task<Boolean> exists(StoredPart part) {
        return backLink(part).map(Optional::isPresent).recover(FormatException.class, damagedLink -> Task.of(true));
    }

    /** Tells a person where to look for the part. */
    public String locate(StoredPart part) {
        Pointer pointer = part.pointer();
        return pointer.place() == Place.OBJECTS
                ? holding(part).map(PartStore::location).orElse("<prefix>/")
                        + ObjectNames.part(pointer.table(), part.item(), pointer.id())
                : "id " + pointer.id().hex() + ", written by table " + pointer.table();
    }

    /** The key of the item that an object was written for. The object's key may have the store's prefix. */
    public Task<ItemKey> itemOfObject(Table table, String objectKey) {
        Bucket bucket = settings.bucket();
        if (bucket == null) {
            throw new ConfigurationException("The client has no object store. Give it the one that holds the object.");
        }
        return new ObjectParts(access(), bucket, table.name()).itemOfObject(objectKey);
    }

    /** Chooses the place of a new part, and makes its pointer. */
    public NewPart newPart(
            DescribedTable table, BackLink link, Place place, PartId id, StoredBytes bytes, Sha256 hash) {

        if (place == Place.PART_ROWS) {
            table.requireFitForPartRows();
        }
        int chunk = at(place, table).orElseThrow().chunk(table, link, id);
        return new NewPart(table, link, new Pointer(place, id, bytes.length(), chunk, hash, table.name()), bytes);
    }

    /** Stores parts. It never deletes any, not even after a failure: only the clean-up can know that they are unused. */
    public Task<Unit> store(List<NewPart> parts) {
        return Task.each(parts, 1, part -> storeOf(part).checkBeforeWriting(part))
                .then(checked -> {
                    List<Task<Unit>> objects = new ArrayList<>();
                    List<Task<Unit>> rows = new ArrayList<>();
                    for (Share<NewPart> share : byStore(parts, this::storeOf)) {
                        (share.store().isTable() ? rows : objects)
                                .addAll(share.store().writes(share.parts()));
                    }
                    long rowBytes = parts.stream()
                            .map(NewPart::pointer)
                            .filter(pointer -> pointer.place().isTable())
                            .mapToLong(Pointer::storedLength)
                            .sum();
                    if (rowBytes > (long) FULL_BATCHES * RowSlot.BATCH_BYTES) {
                        return Task.all(objects, settings.concurrency())
                                .then(done -> Task.all(rows, Math.min(FULL_BATCHES, settings.concurrency())));
                    }
                    objects.addAll(rows);
                    return Task.all(objects, settings.concurrency());
                })
                .discard();
    }

    private record Share<T>(PartStore<?> store, List<T> parts) {}

    /** Objects come first, since they take longest. Tables that share a parts table also share its batches. */
    private static <T> List<Share<T>> byStore(List<T> parts, Function<T, PartStore<?>> storeOf) {
        Map<List<?>, Share<T>> shares = new LinkedHashMap<>();
        for (T part : parts) {
            PartStore<?> store = storeOf.apply(part);
            shares.computeIfAbsent(List.of(store.place(), store.id()), key -> new Share<>(store, new ArrayList<>()))
                    .parts()
                    .add(part);
        }
        return shares.values().stream()
                .sorted(Comparator.comparing(share -> share.store().isTable()))
                .toList();
    }

    private PartStore<?> storeOf(StoredPart part) {
        return holding(part).orElseThrow();
    }

    private PartStore<?> storeOf(NewPart part) {
        return at(part.pointer().place(), part.table()).orElseThrow();
    }

    private Optional<PartStore<?>> at(Place place, Table table) {
        return switch (place) {
            case PART_ROWS ->
                table.keys().reservedRange().map(range -> new OwnRows(access(), table.id(), table.keys()));
            case PARTS_TABLE ->
                Optional.ofNullable(table.options().partsTable())
                        .map(id -> new PartsTableRows(access(), id, table.name()));
            case OBJECTS ->
                Optional.ofNullable(settings.bucket()).map(bucket -> new ObjectParts(access(), bucket, table.name()));
        };
    }

    public StoreAccess access() {
        return new StoreAccess(settings, dynamo, meter, batches);
    }
}
