package dev.outsize.internal.store.rows;

import dev.outsize.internal.store.Listing;
import dev.outsize.internal.store.PartStore.ListingPage;
import dev.outsize.internal.store.PartStore.Rest;
import dev.outsize.internal.store.Survey;
import dev.outsize.internal.store.rows.RowParts.Address;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;

/** Lists part rows by scanning their table, which pays for every byte in it. */
final class RowScan implements Survey<RowParts.Address> {
    private final RowParts store;
    private final RowPages pages;
    private final Listing listing;
    private final @Nullable String position;
    private final @Nullable String remedy;
    private final Meter scanned = new Meter();

    RowScan(RowParts store, Listing listing, @Nullable String position, @Nullable String remedy) {
        this.store = store;
        this.pages = new RowPages(store);
        this.listing = listing;
        this.position = position;
        this.remedy = remedy;
    }

    @Override
    public Task<ListingPage<Address>> first() {
        return page(pages.scan(listing)
                .exclusiveStartKey(position == null ? null : keyAt(position))
                .build());
    }

    @Override
    public String after(Address address) {
        return positionOf(store.key(address.partition(), address.sort() + RowPages.PAST_ROWS));
    }

    @Override
    public double scanUnits() {
        return scanned.units();
    }

    @Override
    public Optional<String> remedy() {
        return Optional.ofNullable(remedy);
    }

    private Task<ListingPage<Address>> page(ScanRequest request) {
        return store.access.dynamo().scan(request).map(reply -> {
            store.access.meter().add(reply.consumedCapacity());
            scanned.add(reply.consumedCapacity());
            Map<String, AttributeValue> last = reply.lastEvaluatedKey();
            return pages.of(
                    reply.items(),
                    last.isEmpty()
                            ? null
                            : new Rest<>(
                                    positionOf(last),
                                    pages.partOf(last),
                                    page(request.toBuilder()
                                            .exclusiveStartKey(last)
                                            .limit(listing.nextLimit(reply.scannedCount(), reply.consumedCapacity()))
                                            .build())));
        });
    }

    private String positionOf(Map<String, AttributeValue> key) {
        return RowPages.encode(store.keys.keyOf(key));
    }

    private @Nullable Map<String, AttributeValue> keyAt(String text) {
        return RowPages.decode(text)
                .filter(store.keys::accepts)
                .map(store.keys::toMap)
                .orElse(null);
    }
}
