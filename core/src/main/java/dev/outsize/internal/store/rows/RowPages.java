package dev.outsize.internal.store.rows;

import static java.util.Objects.requireNonNull;

import dev.outsize.CleanupReport.Amount;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.store.ListedUnit;
import dev.outsize.internal.store.Listing;
import dev.outsize.internal.store.PartStore.ListingPage;
import dev.outsize.internal.store.PartStore.Rest;
import dev.outsize.internal.store.StoredUnit;
import dev.outsize.internal.store.rows.RowParts.Address;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;

/** Asks for the rows of a store without their data, and turns them into the pages of a listing. */
record RowPages(RowParts store) {
    /** Sorts after the endings of all of a part's rows. */
    static final String PAST_ROWS = "#~";

    private static final Pattern SORT_TEXT = Pattern.compile("((?:[0-9a-f]{64}/)?(.{" + PartId.CHARACTERS + "}))(#.*)");
    private static final Pattern INDEX = Pattern.compile("#[0-9]{7}");

    ScanRequest.Builder scan(Listing listing) {
        Placeholders placeholders = new Placeholders(Map.of(), Map.of());
        String filter = store.filter(placeholders);
        String projection = projection(placeholders);
        Map<String, AttributeValue> values = placeholders.values(filter);
        return listing.shard()
                .of(ScanRequest.builder())
                .tableName(store.id())
                .filterExpression(filter)
                .projectionExpression(projection)
                .expressionAttributeNames(placeholders.names(filter, projection))
                .expressionAttributeValues(values == null || values.isEmpty() ? null : values)
                .consistentRead(listing.consistent())
                .limit(listing.firstLimit())
                .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL);
    }

    /** The rows of one partition, or those past a sort key. */
    QueryRequest.Builder query(Listing listing, AttributeValue partition, @Nullable String after) {
        Placeholders placeholders = new Placeholders(Map.of(), Map.of());
        String condition = placeholders.addName(store.keys.partition()) + " = " + placeholders.addValue(partition);
        if (after != null) {
            String sort = requireNonNull(store.keys.sort());
            condition += " AND " + placeholders.addName(sort) + " > "
                    + placeholders.addValue(
                            requireNonNull(store.key(partition, after).get(sort)));
        }
        String projection = projection(placeholders);
        return QueryRequest.builder()
                .tableName(store.id())
                .keyConditionExpression(condition)
                .projectionExpression(projection)
                .expressionAttributeNames(placeholders.names(condition, projection))
                .expressionAttributeValues(placeholders.values(condition))
                .limit(listing.firstLimit())
                .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL);
    }

    ListingPage<Address> of(List<Map<String, AttributeValue>> rows, @Nullable Rest<Address> rest) {
        List<ListedUnit<Address>> entries = new ArrayList<>();
        Amount foreign = Amount.ZERO;
        for (Map<String, AttributeValue> row : rows) {
            Optional<ListedUnit<Address>> entry = entryOf(row);
            if (entry.isPresent()) {
                entries.add(entry.get());
            } else if (!store.isNote(row)) {
                foreign = foreign.plus(new Amount(1, PartRow.sizeOf(row)));
            }
        }
        return new ListingPage<>(entries, foreign, rest);
    }

    /** The address of the part that a key belongs to, if any. */
    @Nullable
    Address partOf(Map<String, AttributeValue> key) {
        return entryOf(key).map(entry -> entry.piece().address()).orElse(null);
    }

    static String encode(ItemKey position) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(position.encode());
    }

    static Optional<ItemKey> decode(String position) {
        try {
            return Optional.of(ItemKey.decode(Base64.getUrlDecoder().decode(position)));
        } catch (IllegalArgumentException | FormatException damaged) {
            return Optional.empty();
        }
    }

    private String projection(Placeholders placeholders) {
        return Stream.of(store.keys.names(), List.of(PartRow.KIND), PartsIndex.PROJECTED)
                .flatMap(List::stream)
                .map(placeholders::addName)
                .collect(Collectors.joining(", "));
    }

    private Optional<ListedUnit<Address>> entryOf(Map<String, AttributeValue> row) {
        return store.addressOf(row).flatMap(address -> entry(address, row));
    }

    private static Optional<ListedUnit<Address>> entry(Address whole, Map<String, AttributeValue> row) {
        Matcher sort = SORT_TEXT.matcher(whole.sort());
        if (!sort.matches()) {
            return Optional.empty();
        }
        StoredUnit<Address> piece = new StoredUnit<>(
                new Address(whole.partition(), sort.group(1)), sort.group(3), PartRow.sizeOf(row), null);
        return PartId.parse(sort.group(2)).map(id -> new ListedUnit<>(piece, id, content(sort.group(3), row)));
    }

    private static ListedUnit.Content content(String ending, Map<String, AttributeValue> row) {
        AttributeValue kind = row.get(PartRow.KIND);
        if (PartRow.PART.equals(kind) && INDEX.matcher(ending).matches()) {
            AttributeValue link = row.get(PartRow.LINK);
            return new ListedUnit.Data(link == null ? null : link.b());
        } else if (ending.equals(Marks.ROW_ENDING)) {
            return ListedUnit.mark(Marks.KIND.equals(kind) ? Marks.timeOfRow(row) : Optional.empty());
        }
        return new ListedUnit.Unreadable(SkipReason.UNKNOWN_FORMAT);
    }
}
