package dev.outsize.internal.store.rows;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.ItemSize;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.store.Doubt;
import dev.outsize.internal.store.Download;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.Listing;
import dev.outsize.internal.store.NewPart;
import dev.outsize.internal.store.Ownership;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.StoreAccess;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.store.StoredUnit;
import dev.outsize.internal.store.Survey;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Batches;
import dev.outsize.internal.transport.Refusals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexDescription;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** Parts that are rows. A subclass knows how one kind of table keys them. */
abstract sealed class RowParts extends PartStore<RowParts.Address> permits OwnRows, PartsTableRows {

    /** A partition key, and the sort key as text, or as much of it as a part's rows share. */
    record Address(AttributeValue partition, String sort) {}

    final TableKeys keys;

    RowParts(StoreAccess access, String tableId, TableKeys keys) {
        super(access, tableId);
        this.keys = keys;
    }

    /** The key of one row of a part. {@code writer} differs from the item's table after a restore. */
    abstract Map<String, AttributeValue> rowKey(String writer, ItemKey item, PartId partId, int index);

    /** Whether the row has the key of one of the job's notes. */
    abstract boolean isNote(Map<String, AttributeValue> row);

    /** A scan's filter that keeps only the owner's part rows and marks. */
    abstract String filter(Placeholders placeholders);

    /** Whether a partition can hold the owner's part rows. */
    abstract boolean owns(AttributeValue partition);

    /** A row's whole key, unless Outsize cannot have made it. */
    abstract Optional<Address> addressOf(Map<String, AttributeValue> row);

    /** The reverse of {@link #addressOf}. */
    abstract Map<String, AttributeValue> key(AttributeValue partition, String sort);

    /** The key in the back-link, or a {@link Doubt} if that item cannot have had this part. */
    abstract ItemKey checkedKey(BackLink link, ListedPart<Address> part, Ownership owner);

    /** Lets a subclass say more about a request's failure than DynamoDB does. */
    <T> Task<T> explained(Task<T> request) {
        return request;
    }

    final Map<String, AttributeValue> keyOf(RowSlot<?> slot) {
        return rowKey(slot.pointer().table(), slot.item(), slot.pointer().id(), slot.index());
    }

    final Task<Unit> read(KeysAndAttributes wanted, Consumer<Map<String, AttributeValue>> onRow) {
        return explained(access.batches().read(id, wanted, onRow));
    }

    @Override
    public final List<Download.Request> reads(List<Download> downloads, boolean consistent) {
        return new RowReader(this).requests(downloads, consistent);
    }

    @Override
    public final Task<Unit> requireWhole(StoredPart part) {
        return fetch(List.of(part), true).discard();
    }

    @Override
    public final Task<Optional<BackLink>> backLink(StoredPart part) {
        KeysAndAttributes wanted = KeysAndAttributes.builder()
                .keys(List.of(rowKey(
                        part.pointer().table(), part.item(), part.pointer().id(), 0)))
                .projectionExpression("#link")
                .expressionAttributeNames(Map.of("#link", PartRow.LINK))
                .consistentRead(true)
                .build();
        List<Map<String, AttributeValue>> rows = new ArrayList<>();
        return read(wanted, rows::add)
                .map(answered ->
                        rows.stream().findFirst().map(row -> PartRow.linkOf(row).orElseThrow(PartStore::lostLink)));
    }

    /** Fills each row to the part size exactly, unless a long key would leave little room for data. */
    @Override
    public final int chunk(Table table, BackLink link, PartId partId) {
        int partSize = table.options().partSize();
        long room = partSize - ItemSize.of(PartRow.of(rowKey(table.name(), link.key(), partId, 0), link, new byte[0]));
        return room < partSize / 2 ? partSize : (int) room;
    }

    @Override
    public final List<Task<Unit>> writes(List<NewPart> parts) {
        List<RowSlot<NewPart>> rows = parts.stream()
                .flatMap(part -> RowSlot.allOf(part, part.link().key(), part.pointer()))
                .toList();
        return RowSlot.batches(rows, Batches.MAX_WRITES).stream()
                .map(batch -> Task.compute(
                                () -> batch.stream().map(this::putRow).toList())
                        .then(puts -> explained(access.batches().write(id, keys.partition(), puts))))
                .toList();
    }

    private WriteRequest putRow(RowSlot<NewPart> slot) {
        NewPart part = slot.owner();
        Map<String, AttributeValue> row =
                PartRow.of(keyOf(slot), part.link(), part.bytes().copy(slot.offset(), slot.length()));
        return WriteRequest.builder().putRequest(put -> put.item(row)).build();
    }

    /** An index can't be read consistently, so a consistent listing scans the table. */
    @Override
    public final Task<Survey<Address>> survey(Listing listing, Ownership owner, @Nullable String position) {
        if (listing.consistent()) {
            return Task.of(new RowScan(this, listing, position, null));
        }
        Function<String, Survey<Address>> scan = remedy -> new RowScan(this, listing, position, remedy);
        Task<Survey<Address>> chosen = access.dynamo().describeTable(id).then(table -> {
            GlobalSecondaryIndexDescription index = PartsIndex.in(table).orElse(null);
            if (index == null) {
                return Task.of(scan.apply("To avoid that, give it the parts index with createPartsIndex."));
            }
            return PartsIndex.isReady(index)
                    ? IndexScan.open(this, index.indexName(), listing, owner, position)
                    : Task.of(scan.apply("That ends once DynamoDB has finished building its parts index."));
        });
        return Refusals.ifPermitted(
                chosen,
                scan.apply(
                        "To avoid that, give it the parts index with createPartsIndex, and allow the job dynamodb:DescribeTable on the table, and dynamodb:Scan and dynamodb:Query on the index."));
    }

    @Override
    public final Object itemPrefix(Address address) {
        return address;
    }

    @Override
    public final Task<ItemKey> itemOf(ListedPart<Address> part, Ownership owner) {
        SdkBytes link = part.link();
        if (link == null) {
            throw new Doubt(SkipReason.BAD_BACK_LINK);
        }
        return Task.of(checkedKey(BackLink.decode(link.asByteArrayUnsafe()), part, owner));
    }

    @Override
    public final Task<Unit> mark(Address address, Instant time) {
        return access.dynamo()
                .putItem(PutItemRequest.builder()
                        .tableName(id)
                        .item(Marks.row(key(address.partition(), address.sort() + Marks.ROW_ENDING), time))
                        .conditionExpression("attribute_not_exists(#key)")
                        .expressionAttributeNames(Map.of("#key", keys.partition()))
                        .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)
                        .build())
                .map(reply -> {
                    access.meter().add(reply.consumedCapacity());
                    return Unit.UNIT;
                })
                .recover(ConditionalCheckFailedException.class, alreadyMarked -> Task.unit());
    }

    @Override
    public final int maxDeletes() {
        return Batches.MAX_WRITES;
    }

    @Override
    public final long unitsToDelete(StoredUnit<Address> piece) {
        return piece.bytes() / 1024 + 1;
    }

    @Override
    public final Task<Map<StoredUnit<Address>, RuntimeException>> delete(List<StoredUnit<Address>> pieces) {
        List<WriteRequest> deletes = pieces.stream()
                .map(piece -> key(piece.address().partition(), piece.address().sort() + piece.ending()))
                .map(key -> WriteRequest.builder()
                        .deleteRequest(delete -> delete.key(key))
                        .build())
                .toList();
        return access.batches().write(id, keys.partition(), deletes).map(all -> Map.of());
    }
}
