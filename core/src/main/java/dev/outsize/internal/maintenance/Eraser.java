package dev.outsize.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.ReservedRange;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.Spared;
import dev.outsize.internal.store.rows.RowRange;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Meter;
import dev.outsize.maintenance.Receipt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/**
 * Deletes the parts under a key: all of them with their items, or those that the items no longer hold. Items go first, so
 * that an erasure cut short leaves orphans, and never an item without its parts.
 */
final class Eraser {
    private final Engine engine;
    private final DescribedTable table;
    private final TableKeys keys;
    private final Stores stores;
    private final List<PartStore<?>> searched;

    /** One item, or with {@code whole} every item that has the key's partition key. */
    private record Target(ItemKey key, boolean whole) {}

    Eraser(Engine engine, DescribedTable table) {
        this.engine = engine;
        this.table = table;
        this.keys = table.keys();
        this.stores = new Stores(engine, new Meter());
        this.searched = stores.of(table.id(), keys, table.options());
    }

    Task<Receipt> item(Map<String, AttributeValue> given) {
        Target target = itemWith(given);
        DeleteItemRequest delete = DeleteItemRequest.builder()
                .tableName(table.id())
                .key(given)
                .returnValues(ReturnValue.ALL_OLD)
                .build();
        return requireStores(target)
                .then(checked -> engine.dynamo().deleteItem(delete))
                .then(deleted -> allParts(target, deleted.hasAttributes() ? 1 : 0));
    }

    Task<Receipt> partition(AttributeValue value) {
        Target target = new Target(new ItemKey(value, null), true);
        return requireStores(target)
                .then(checked -> itemsOf(target).delete(row -> true))
                .then(items -> allParts(target, items));
    }

    Task<Receipt> replaced(Map<String, AttributeValue> given, boolean writersStopped) {
        if (table.facts().homes().hasReplicas() && !writersStopped) {
            throw new ConfigurationException("Nothing was erased: table " + Printable.quote(table.name())
                    + " has replicas, and a write in another Region could make a replaced value current again. Stop the"
                    + " item's writers, let replication catch up, and use eraseReplacedWithWritersStopped.");
        }
        Target target = keys.names().size() > 1 && given.keySet().equals(Set.of(keys.partition()))
                ? new Target(new ItemKey(requireNonNull(given.get(keys.partition())), null), true)
                : itemWith(given);
        KeptParts kept = new KeptParts(new JobContext(engine, table, stores, false), writersStopped);
        return requireStores(target)
                .then(checked -> kept.findIn(itemsOf(target)))
                .then(found -> parts(target, 0, kept));
    }

    private Target itemWith(Map<String, AttributeValue> key) {
        table.requireOrdinary(key);
        return new Target(keys.storableKeyOf(key), false);
    }

    private Task<Unit> requireStores(Target target) {
        return Task.each(searched, 1, store -> store.checkBeforeErasing(target.key))
                .then(sound -> new ErasureCheck(new JobContext(engine, table, stores, true)).require(itemsOf(target)));
    }

    private RowRange itemsOf(Target target) {
        AttributeValue partition = target.key.partition();
        return target.whole
                ? new RowRange(
                        stores.access(),
                        table.id(),
                        keys,
                        partition,
                        "#sort < :sort",
                        keys.reservedRange().map(ReservedRange::start).orElse(null))
                : new RowRange(stores.access(), table.id(), keys, partition, "#sort = :sort", target.key.sort());
    }

    private Task<Receipt> allParts(Target target, long items) {
        return parts(target, items, new KeptParts(new JobContext(engine, table, stores, false), true))
                .then(receipt -> requireStillGone(target).map(gone -> receipt));
    }

    private Task<Receipt> parts(Target target, long items, KeptParts kept) {
        engine.cache()
                .evict(entry -> entry.table().equals(table.name())
                        && (target.whole
                                ? entry.item().partition().equals(target.key.partition())
                                : entry.item().equals(target.key)));
        Spared spared = new Spared(table.facts().homes(), kept::includes);
        return Task.each(
                        searched,
                        1,
                        store -> store.erase(target.key, target.whole, spared)
                                .map(count -> Map.entry(store.isTable(), count)))
                .map(counts -> counts.stream()
                        .collect(Collectors.partitioningBy(
                                Map.Entry::getKey, Collectors.summingLong(Map.Entry::getValue))))
                .map(byIsTable -> new Receipt(
                        table.name(),
                        keys.toMap(target.key),
                        Instant.ofEpochMilli(engine.settings().clock().millis()),
                        items,
                        kept.items(),
                        byIsTable.getOrDefault(true, 0L),
                        byIsTable.getOrDefault(false, 0L),
                        kept.leasedUntil(),
                        searched.stream()
                                .map(store -> (store.isTable() ? "table " : "") + store.name())
                                .toList(),
                        outOfReach(spared)));
    }

    private Task<Unit> requireStillGone(Target target) {
        return itemsOf(target).first().map(item -> {
            if (item.isPresent()) {
                throw new OutsizeException("The "
                        + table.describe(item.get()) + " was written during the erasure, and may"
                        + " have lost its parts. Stop its writers, and erase again.");
            }
            return Unit.UNIT;
        });
    }

    private List<String> outOfReach(Spared spared) {
        List<String> places = new ArrayList<>(List.of(
                "Backups, point-in-time recovery and exports of the tables",
                "Stream records, for up to 24 hours, and whatever consumed them",
                "Writes that are still under way, which may store the item or its parts again",
                "Parts that belong to other tables, such as one that this was restored from or a namesake elsewhere",
                "Replicas of the bucket, and the memory of other processes"));
        if (engine.settings().bucket() == null) {
            places.add("Any object store: this client has none");
        }
        if (table.options().partsTable() == null) {
            places.add("Any parts table: this client has none");
        }
        places.addAll(spared.conclude());
        return List.copyOf(places);
    }
}
