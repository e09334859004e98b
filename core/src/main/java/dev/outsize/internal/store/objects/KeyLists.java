package dev.outsize.internal.store.objects;

import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.KeyList;
import dev.outsize.internal.format.Note;
import dev.outsize.internal.format.ObjectNames;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.Listing;
import dev.outsize.internal.store.Ownership;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Bucket;
import dev.outsize.internal.transport.Bucket.Cursor;
import dev.outsize.internal.transport.Bucket.Version;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Saves a {@code HEAD} for each live object, by keeping {@linkplain KeyList its item's key} in the bucket.
 *
 * <p>A list covers a stretch of the listing. It is named by the place where that ends, and by a hash of its content. A run
 * reads the old lists and writes the new ones as it goes, so it holds one of each. The objects' names decide where a list
 * ends, so a stretch in which nothing has changed gives the same list again, and is not written.
 *
 * <p>The lists are a cache. One that is lost, stale or damaged only costs the requests that it would have saved.
 */
final class KeyLists {
    /** Writing a list costs as much as a dozen {@code HEAD}s, so a shorter one would hardly pay. */
    private static final int FEWEST = 32;

    private static final int USUAL_COUNT = 1_000;
    private static final int FULL_BYTES = 256 << 10;
    /** A place is this many digits of the hashes of both keys. */
    private static final int DIGITS = 8;

    private final Bucket bucket;
    private final Ownership owner;
    private final String folder;
    private final HashRange range;
    private final boolean dryRun;

    private final Deque<Version> unread = new ArrayDeque<>();
    private @Nullable Cursor cursor;
    private boolean listedAll;
    /** The old lists that this run has come to, and has not yet replaced. */
    private final List<Version> passed = new ArrayList<>();

    private final Set<String> sound = new HashSet<>();
    private KeyList current = new KeyList();
    private String currentName = "";

    private KeyList next = new KeyList();
    private String nextPlace = "";
    private String lastWritten = "";

    KeyLists(Bucket bucket, Listing listing, Ownership owner, @Nullable String position) {
        this.bucket = bucket;
        this.owner = owner;
        this.folder = Note.folder(owner.name()) + "keys." + listing.home() + "/";
        this.range = HashRange.of(folder, listing.shard());
        this.dryRun = listing.dryRun();
        // The lists up to the position are the work of the runs before, and this one would delete any that it passed.
        String start = position == null ? range.start() : placeOf(position) + "~";
        this.cursor = start == null ? null : new Cursor(start, null);
    }

    Task<Optional<ItemKey>> recall(ListedPart<String> part) {
        return advanceTo(placeOf(part.address()))
                .map(there -> current.find(part.address())
                        .filter(item -> owner.canHave(item)
                                && ObjectNames.part(owner.name(), item, part.id())
                                        .equals(part.address())));
    }

    Task<Unit> remember(String object, ItemKey item) {
        next.add(object, item);
        nextPlace = placeOf(object);
        return next.size() >= FULL_BYTES || (next.count() >= FEWEST && KeyList.tagOf(object) % USUAL_COUNT == 0)
                ? write()
                : Task.unit();
    }

    Task<Unit> end(boolean finished) {
        return (next.count() >= (lastWritten.isEmpty() ? FEWEST : 1) ? write() : Task.unit())
                .then(written -> finished ? advanceTo(folder + "~").then(last -> delete(any -> true)) : Task.unit());
    }

    /** Makes the first list that ends at or after the place the current one. */
    private Task<Unit> advanceTo(String place) {
        if (currentName.compareTo(place) >= 0) {
            return Task.unit();
        }
        if (passed.size() >= Bucket.MAX_DELETES) {
            return delete(any -> true).then(deleted -> advanceTo(place));
        }
        Version old = unread.poll();
        if (old == null) {
            return listedAll ? Task.unit() : listMore().then(listed -> advanceTo(place));
        }
        boolean stored = old.state() == Bucket.State.CURRENT;
        if (!(stored && old.name().equals(lastWritten))) {
            passed.add(old);
        }
        if (!stored || old.name().compareTo(place) < 0 || old.size() == 0 || old.size() > 2 * FULL_BYTES) {
            return Task.defer(() -> advanceTo(place));
        }
        byte[] bytes = new byte[(int) old.size()];
        return bucket.read(old.name(), 0, ByteBuffer.wrap(bytes)).map(length -> {
            current = KeyList.decode(bytes);
            if (old.name().endsWith(endingFor(bytes))) {
                sound.add(old.name());
            }
            currentName = old.name();
            return Unit.UNIT;
        });
    }

    private Task<Unit> listMore() {
        return bucket.versions(folder, cursor).map(page -> {
            page.entries().stream().filter(list -> range.contains(list.name())).forEach(unread::add);
            // By name alone, since this run may delete the version that the page ends with.
            Cursor end = page.next();
            cursor = end == null ? null : new Cursor(end.name(), null);
            listedAll = end == null || !range.contains(end.name());
            return Unit.UNIT;
        });
    }

    private Task<Unit> write() {
        byte[] bytes = next.encode();
        String end = nextPlace + "~";
        String name = nextPlace + endingFor(bytes);
        next = new KeyList();
        lastWritten = name;
        // A damaged list has the right name too, and must be written again.
        boolean unchanged = passed.removeIf(
                        old -> old.state() == Bucket.State.CURRENT && old.name().equals(name))
                && sound.remove(name);
        return (unchanged ? Task.unit() : bucket.putSmall(name, bytes))
                .then(stored -> delete(old -> old.name().compareTo(end) < 0));
    }

    /** A list that the bucket refuses to delete, as under Object Lock, does no harm. */
    private Task<Unit> delete(Predicate<Version> replaced) {
        List<Version> chosen = passed.stream().filter(replaced).toList();
        passed.removeIf(replaced);
        chosen.forEach(old -> sound.remove(old.name()));
        return chosen.isEmpty() || dryRun
                ? Task.unit()
                : bucket.deleteVersions(chosen).discard();
    }

    /** It takes any name in the table's folder, since a run can stop at a note or at an object that is no part. */
    private String placeOf(String object) {
        return folder
                + Arrays.stream(object.split("/", -1))
                        .skip(1)
                        .limit(2)
                        .flatMapToInt(step -> step.codePoints().limit(DIGITS))
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining());
    }

    private static String endingFor(byte[] list) {
        return "." + Sha256.of(list).hex().substring(0, 2 * DIGITS);
    }
}
