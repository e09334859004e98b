package dev.outsize.internal.store.rows;

import static java.util.Objects.requireNonNull;

import dev.outsize.ItemSize;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.store.Doubt;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.Listing;
import dev.outsize.internal.store.Ownership;
import dev.outsize.internal.store.PartStore.ListingPage;
import dev.outsize.internal.store.PartStore.Rest;
import dev.outsize.internal.store.Survey;
import dev.outsize.internal.store.rows.RowParts.Address;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Batches;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;

/**
 * Lists part rows from the {@linkplain PartsIndex parts index}.
 *
 * <p>The index keeps a partition's rows together, but sorts them by kind alone. So each partition is gathered whole and
 * sorted here. One that is too large for that is read from the table, which has the right order.
 *
 * <p>The index lags. A row that it lacks waits for the next pass, and one that it still shows is deleted again to no effect.
 * Only a mark could do harm, by making a part look unused for longer than it has been, so marks are read from the table
 * before anything is deleted.
 */
final class IndexScan implements Survey<RowParts.Address> {
    /** Keeps this listing's positions apart from those of a scan of the table, whose order differs. */
    private static final String PREFIX = "index:";

    /** These sort before and after the text of every sort key, and the latter after every kind of row. */
    private static final String START = "!";

    private static final String END = "~";

    private static final long MOST_GATHERED_BYTES = 16 << 20;
    /** About what a row takes on the heap besides its bytes. */
    private static final int BYTES_PER_ROW = 1_000;

    private final RowParts store;
    private final RowPages pages;
    private final String index;
    private final Listing listing;
    private final Ownership owner;
    private @Nullable ListingPage<Address> opening;
    private @Nullable Integer limit;

    private IndexScan(RowParts store, String index, Listing listing, Ownership owner) {
        this.store = store;
        this.pages = new RowPages(store);
        this.index = index;
        this.listing = listing;
        this.owner = owner;
        this.limit = listing.firstLimit();
    }

    /** Reads the first page at once, so that the caller can still scan the table if the index is closed to it. */
    static Task<Survey<Address>> open(
            RowParts store, String index, Listing listing, Ownership owner, @Nullable String position) {
        IndexScan scan = new IndexScan(store, index, listing, owner);
        return scan.from(scan.placeAt(position)).map(page -> {
            scan.opening = page;
            return scan;
        });
    }

    @Override
    public Task<ListingPage<Address>> first() {
        return Task.of(requireNonNull(opening));
    }

    @Override
    public String after(Address address) {
        return positionOf(new Address(address.partition(), address.sort() + RowPages.PAST_ROWS));
    }

    @Override
    public Task<Map<Address, ItemKey>> presume(List<ListedPart<Address>> parts) {
        return Task.each(
                        parts,
                        1,
                        part -> Task.defer(() -> store.itemOf(part, owner))
                                .map(item -> Map.of(part.address(), item))
                                .recover(Doubt.class, judgedLater -> Task.of(Map.of()))
                                .recover(FormatException.class, judgedLater -> Task.of(Map.of())))
                .map(found -> {
                    Map<Address, ItemKey> items = new HashMap<>();
                    found.forEach(items::putAll);
                    return items;
                });
    }

    @Override
    public Task<Set<Address>> withStaleMarks(List<ListedPart<Address>> parts) {
        List<ListedPart<Address>> marked =
                parts.stream().filter(part -> part.markedAt() != null).toList();
        Map<Address, Optional<Instant>> actual = new ConcurrentHashMap<>();
        List<Task<Unit>> reads = new ArrayList<>();
        for (int from = 0; from < marked.size(); from += Batches.MAX_READS) {
            KeysAndAttributes marks = KeysAndAttributes.builder()
                    .keys(marked.stream()
                            .skip(from)
                            .limit(Batches.MAX_READS)
                            .map(part -> store.key(
                                    part.address().partition(), part.address().sort() + Marks.ROW_ENDING))
                            .toList())
                    .consistentRead(true)
                    .build();
            reads.add(store.read(marks, row -> actual.put(requireNonNull(pages.partOf(row)), Marks.timeOfRow(row))));
        }
        return Task.all(reads, 1)
                .map(read -> marked.stream()
                        .filter(part -> !Optional.ofNullable(part.markedAt()).equals(actual.get(part.address())))
                        .map(ListedPart::address)
                        .collect(Collectors.toSet()));
    }

    private Task<ListingPage<Address>> from(@Nullable Address place) {
        return place == null || place.sort().equals(END)
                ? partitionsAfter(place)
                : gather(
                        place,
                        pages.query(listing, place.partition(), null)
                                .indexName(index)
                                .limit(limit)
                                .build(),
                        new ArrayList<>(),
                        0);
    }

    /** The whole partitions on one page of the index. The one that the page ends in is gathered next. */
    private Task<ListingPage<Address>> partitionsAfter(@Nullable Address place) {
        ScanRequest.Builder scan = pages.scan(listing).indexName(index).limit(limit);
        if (place != null) {
            Map<String, AttributeValue> key = new HashMap<>(store.key(place.partition(), END));
            key.put(PartRow.KIND, AttributeValue.fromS(END));
            scan.exclusiveStartKey(key);
        }
        return store.access.dynamo().scan(scan.build()).map(reply -> {
            store.access.meter().add(reply.consumedCapacity());
            limit = listing.nextLimit(reply.scannedCount(), reply.consumedCapacity());
            AttributeValue cut = reply.lastEvaluatedKey().get(store.keys.partition());
            Map<AttributeValue, List<Map<String, AttributeValue>>> partitions = new LinkedHashMap<>();
            reply.items()
                    .forEach(row -> partitions
                            .computeIfAbsent(row.get(store.keys.partition()), any -> new ArrayList<>())
                            .add(row));
            partitions.remove(cut);
            return pages.of(
                    partitions.values().stream()
                            .flatMap(rows -> sorted(rows).stream())
                            .toList(),
                    cut == null ? null : restFrom(new Address(cut, store.owns(cut) ? START : END)));
        });
    }

    /** Hands out empty pages until it has the partition, so that the job keeps its pace. */
    private Task<ListingPage<Address>> gather(
            Address place, QueryRequest request, List<Map<String, AttributeValue>> rows, long bytesBefore) {
        return query(request).map(reply -> {
            long bytes = bytesBefore;
            for (Map<String, AttributeValue> row : reply.items()) {
                if (place.sort().equals(START) || sortOf(row).compareTo(place.sort()) > 0) {
                    rows.add(row);
                    bytes += BYTES_PER_ROW + ItemSize.of(row);
                }
            }
            if (reply.lastEvaluatedKey().isEmpty()) {
                return pages.of(sorted(rows), restFrom(new Address(place.partition(), END)));
            }
            return pages.of(
                    List.of(),
                    new Rest<>(
                            positionOf(place),
                            place,
                            bytes > MOST_GATHERED_BYTES
                                    ? fromTable(
                                            place.partition(),
                                            pages.query(listing, place.partition(), place.sort())
                                                    .build())
                                    : gather(place, following(request, reply), rows, bytes)));
        });
    }

    private Task<ListingPage<Address>> fromTable(AttributeValue partition, QueryRequest request) {
        return query(request).map(reply -> {
            Map<String, AttributeValue> last = reply.lastEvaluatedKey();
            Address start = new Address(partition, START);
            return pages.of(
                    reply.items().stream()
                            .filter(row -> row.containsKey(PartRow.KIND))
                            .toList(),
                    last.isEmpty()
                            ? restFrom(new Address(partition, END))
                            : new Rest<>(
                                    positionOf(start),
                                    Objects.requireNonNullElse(pages.partOf(last), start),
                                    fromTable(partition, following(request, reply))));
        });
    }

    private Task<QueryResponse> query(QueryRequest request) {
        return store.access.dynamo().query(request).map(reply -> {
            store.access.meter().add(reply.consumedCapacity());
            return reply;
        });
    }

    private QueryRequest following(QueryRequest request, QueryResponse reply) {
        return request.toBuilder()
                .exclusiveStartKey(reply.lastEvaluatedKey())
                .limit(listing.nextLimit(reply.scannedCount(), reply.consumedCapacity()))
                .build();
    }

    private Rest<Address> restFrom(Address place) {
        return new Rest<>(positionOf(place), null, Task.defer(() -> from(place)));
    }

    private List<Map<String, AttributeValue>> sorted(List<Map<String, AttributeValue>> rows) {
        return rows.stream()
                .map(row -> Map.entry(sortOf(row), row))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    private String sortOf(Map<String, AttributeValue> row) {
        return store.addressOf(row).map(Address::sort).orElse("");
    }

    private static String positionOf(Address place) {
        return PREFIX + RowPages.encode(new ItemKey(place.partition(), AttributeValue.fromS(place.sort())));
    }

    private @Nullable Address placeAt(@Nullable String position) {
        return Optional.ofNullable(position)
                .filter(text -> text.startsWith(PREFIX))
                .flatMap(text -> RowPages.decode(text.substring(PREFIX.length())))
                .flatMap(key -> Optional.ofNullable(key.sort())
                        .map(AttributeValue::s)
                        .map(sort -> new Address(key.partition(), sort)))
                .filter(place -> store.keys.accepts(store.keys.keyOf(store.key(place.partition(), place.sort()))))
                .orElse(null);
    }
}
