package dev.outsize.internal.store;

import dev.outsize.CleanupReport.Amount;
import dev.outsize.Place;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One place where a table keeps parts: its own rows, a parts table or a bucket. Only the subclasses know how parts, marks
 * and notes are named there. A store decides nothing about a part's fate, and never deletes on a writer's behalf.
 *
 * <p>Reads and writes are handed out as lists of requests, so that the caller can run those of several stores under
 * one limit.
 *
 * @param <A> a part's address in the store, which compares by value
 */
public abstract class PartStore<A> implements PartSource {

    /**
     * A page of a listing.
     *
     * @param foreign what is on the page under names that Outsize did not make
     * @param rest null on the last page
     */
    public record ListingPage<A>(
            List<ListedUnit<A>> entries,
            Amount foreign,
            @Nullable Rest<A> rest) {}

    /**
     * What follows a page.
     *
     * @param position where the page ended
     * @param within the address that this is in the middle of, if any. A run cannot resume from there.
     */
    public record Rest<A>(String position, @Nullable A within, Task<ListingPage<A>> page) {}

    /** An unfinished upload that was to become a part, and the request that aborts it. */
    public record Upload(PartId id, Task<Unit> abort) {}

    /** A page of unfinished uploads. {@code next} is null on the last. */
    public record Uploads(List<Upload> entries, @Nullable Task<Uploads> next) {}

    public final StoreAccess access;

    /** The table's name or ARN, or the bucket's location. */
    protected final String id;

    protected PartStore(StoreAccess access, String id) {
        this.access = access;
        this.id = id;
    }

    public final String id() {
        return id;
    }

    public abstract Place place();

    public final boolean isShared() {
        return place().isShared();
    }

    public final boolean isTable() {
        return place().isTable();
    }

    /** The table's name, or the bucket's location. */
    public String name() {
        return id;
    }

    /** For messages. */
    public final String location() {
        return isTable() ? "table " + Printable.quote(id) : id;
    }

    @Override
    public final void requireReachable(StoredPart part) {
        part.requireReachable(access.settings());
    }

    @Override
    public final Task<Unit> fetchEach(List<StoredPart> parts, boolean consistent, Receiver receiver) {
        List<Download> downloads = Download.of(parts);
        return Download.all(
                downloads, reads(downloads, consistent), access.settings().concurrency(), receiver);
    }

    public abstract List<Download.Request> reads(List<Download> downloads, boolean consistent);

    /** Fails unless the part is here, at its full length. */
    public abstract Task<Unit> requireWhole(StoredPart part);

    /** The part's back-link, without its data. It is empty if there is no such part. */
    public abstract Task<Optional<BackLink>> backLink(StoredPart part);

    /** The stored bytes that go into each row of a new part, or zero if it has no rows. */
    public abstract int chunk(Table table, BackLink link, PartId partId);

    /** Fails if writing the part here would lose data. */
    public Task<Unit> checkBeforeWriting(NewPart part) {
        return Task.unit();
    }

    public abstract List<Task<Unit>> writes(List<NewPart> parts);

    /** Begins a run's listing. It starts at the beginning unless the position is one of its own. */
    public abstract Task<Survey<A>> survey(Listing listing, Ownership owner, @Nullable String position);

    /** The part of an address that stands for its item. Where it is equal for two parts, they belong to one item. */
    public abstract Object itemPrefix(A address);

    /** The item that the part's back-link leads to. Fails with a {@link Doubt} unless that is certain. */
    public abstract Task<ItemKey> itemOf(ListedPart<A> part, Ownership owner);

    public abstract Task<Unit> mark(A address, Instant time);

    /** The most pieces that {@link #delete} takes. */
    public abstract int maxDeletes();

    /** About how many write units it takes to delete a piece. */
    public abstract long unitsToDelete(StoredUnit<A> piece);

    /** Deletes pieces, and gives the failure of each one that was refused. If the task fails, any may be left. */
    public abstract Task<Map<StoredUnit<A>, RuntimeException>> delete(List<StoredUnit<A>> pieces);

    /** The first page of the shard's unfinished uploads, if the store can have any. */
    public Optional<Task<Uploads>> uploads(Shard shard) {
        return Optional.empty();
    }

    /** Fails if an erasure under this key would not find the parts. */
    public Task<Unit> checkBeforeErasing(ItemKey key) {
        return Task.unit();
    }

    /**
     * Removes for good every part and mark of an item, and counts the rows or objects.
     *
     * @param wholePartition whether to remove those of all the items with the key's partition key
     */
    public abstract Task<Long> erase(ItemKey key, boolean wholePartition, Spared spared);

    public abstract Notes notes();

    /** Whether one cheap request finds a part of the table here. It fails if there is no such store. */
    public Task<Boolean> showsParts() {
        return Task.of(false);
    }

    /** Whether one cheap request finds anything under the table's name. Only a bucket has such a request. */
    public Task<Boolean> showsTable() {
        return Task.of(false);
    }

    public static FormatException lostLink() {
        return FormatException.damaged(UnreadableValueException.Reason.ALTERED_PART, "The part has lost its back-link");
    }
}
