package dev.outsize.internal.store.objects;

import dev.outsize.CleanupReport.Amount;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.Note;
import dev.outsize.internal.format.ObjectNames;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.ListedUnit;
import dev.outsize.internal.store.Listing;
import dev.outsize.internal.store.Ownership;
import dev.outsize.internal.store.PartStore.ListingPage;
import dev.outsize.internal.store.PartStore.Rest;
import dev.outsize.internal.store.StoredUnit;
import dev.outsize.internal.store.Survey;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Bucket;
import dev.outsize.internal.transport.Bucket.Cursor;
import dev.outsize.internal.transport.Bucket.State;
import dev.outsize.internal.transport.Bucket.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists a table's objects, in all their versions. */
final class ObjectListing implements Survey<String> {
    private final Bucket bucket;
    private final String table;
    private final String folder;
    private final HashRange range;
    private final @Nullable String start;
    private final KeyLists keys;

    ObjectListing(Bucket bucket, Listing listing, Ownership owner, @Nullable String position) {
        this.bucket = bucket;
        this.table = owner.name();
        this.folder = ObjectNames.tableFolder(table);
        this.range = HashRange.of(folder, listing.shard());
        String usable = position != null && position.startsWith(folder) && range.contains(position) ? position : null;
        this.start = usable == null ? range.start() : usable;
        this.keys = new KeyLists(bucket, listing, owner, usable);
    }

    @Override
    public Task<ListingPage<String>> first() {
        return page(start == null ? null : new Cursor(start, null));
    }

    @Override
    public String after(String address) {
        return address + "~";
    }

    @Override
    public Task<Map<String, ItemKey>> presume(List<ListedPart<String>> parts) {
        Map<String, ItemKey> items = new HashMap<>();
        return Task.each(
                        parts,
                        1,
                        part -> keys.recall(part).map(item -> {
                            item.ifPresent(key -> items.put(part.address(), key));
                            return part;
                        }))
                .map(recalled -> items);
    }

    @Override
    public Task<Unit> learn(List<ListedPart<String>> parts, Map<String, ItemKey> live) {
        Set<ItemKey> items = new HashSet<>();
        return Task.each(parts, 1, part -> {
                    ItemKey item = live.get(part.address());
                    return item != null && items.add(item) ? keys.remember(part.address(), item) : Task.unit();
                })
                .discard();
    }

    @Override
    public Task<Unit> end(boolean finished) {
        return Task.defer(() -> keys.end(finished));
    }

    private Task<ListingPage<String>> page(@Nullable Cursor after) {
        return bucket.versions(folder, after).map(listing -> {
            List<ListedUnit<String>> entries = new ArrayList<>();
            Amount foreign = Amount.ZERO;
            for (Version object : listing.entries()) {
                if (!range.contains(object.name()) || object.name().startsWith(Note.folder(table))) {
                    continue;
                }
                Optional<ListedUnit<String>> entry = entry(object);
                if (entry.isPresent()) {
                    entries.add(entry.get());
                } else if (object.state() == State.CURRENT) {
                    foreign = foreign.plus(new Amount(1, object.size()));
                }
            }
            return new ListingPage<>(entries, foreign, rest(listing.next()));
        });
    }

    private @Nullable Rest<String> rest(@Nullable Cursor next) {
        if (next == null || !range.contains(next.name())) {
            return null;
        }

        return new Rest<>(
                next.name(),
                ObjectName.parse(next.name()).map(ObjectName::part).orElse(null),
                Task.defer(() -> page(next)));
    }

    private static Optional<ListedUnit<String>> entry(Version object) {
        return ObjectName.parse(object.name()).flatMap(name -> {
            StoredUnit<String> piece = new StoredUnit<>(name.part(), name.ending(), object.size(), object);
            return name.id()
                    .flatMap(partId -> content(name, object).map(content -> new ListedUnit<>(piece, partId, content)));
        });
    }

    private static Optional<ListedUnit.Content> content(ObjectName name, Version object) {
        boolean isMark = name.isMark();
        if (!isMark && !name.isData() && !name.isSidecar()) {
            return Optional.empty();
        } else if (object.state() == State.DELETE_MARKER) {
            return Optional.of(new ListedUnit.DeleteMarker(isMark));
        } else if (!isMark) {
            return Optional.of(name.isData() ? new ListedUnit.Data(null) : new ListedUnit.Sidecar());
        } else if (object.state() == State.NONCURRENT) {
            return Optional.of(new ListedUnit.Mark(null));
        }
        return Optional.of(ListedUnit.mark(object.size() == 0 ? Marks.timeOfObject(name.ending()) : Optional.empty()));
    }
}
