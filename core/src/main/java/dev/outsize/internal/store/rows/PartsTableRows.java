package dev.outsize.internal.store.rows;

import static java.util.Objects.requireNonNull;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.ConfigurationException;
import dev.outsize.Place;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Note;
import dev.outsize.internal.format.ObjectNames;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.Doubt;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.NewPart;
import dev.outsize.internal.store.Notes;
import dev.outsize.internal.store.Ownership;
import dev.outsize.internal.store.Spared;
import dev.outsize.internal.store.StoreAccess;
import dev.outsize.internal.table.TableFacts;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Refusals;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** Part rows in a parts table. Each shard of a value is a part of its own here, with its own mark. */
public final class PartsTableRows extends RowParts {
    private static final Pattern SHARD = Pattern.compile("[^/]+/[0-9a-f]{64}/[0-9a-f]");
    public static final TableKeys KEYS =
            new TableKeys(PartRow.PARTITION_KEY, ScalarAttributeType.S, PartRow.SORT_KEY, ScalarAttributeType.S);

    /** The name of the table whose parts are listed or erased. */
    private final String table;

    public PartsTableRows(StoreAccess access, String partsTable, String table) {
        super(access, partsTable, KEYS);
        this.table = table;
    }

    @Override
    public Place place() {
        return Place.PARTS_TABLE;
    }

    @Override
    boolean isNote(Map<String, AttributeValue> row) {
        return text(row, PartRow.PARTITION_KEY).equals(Optional.of(Note.partsTablePartition(table)));
    }

    @Override
    String filter(Placeholders placeholders) {
        AttributeValue folder = AttributeValue.fromS(ObjectNames.tableFolder(table));
        return "begins_with(" + placeholders.addName(PartRow.PARTITION_KEY) + ", " + placeholders.addValue(folder)
                + ")";
    }

    @Override
    boolean owns(AttributeValue partition) {
        return partition.s().startsWith(ObjectNames.tableFolder(table));
    }

    @Override
    Optional<Address> addressOf(Map<String, AttributeValue> row) {
        return text(row, PartRow.PARTITION_KEY)
                .filter(SHARD.asMatchPredicate())
                .flatMap(shard ->
                        text(row, PartRow.SORT_KEY).map(sort -> new Address(AttributeValue.fromS(shard), sort)));
    }

    @Override
    Map<String, AttributeValue> key(AttributeValue partition, String sort) {
        return Map.of(PartRow.PARTITION_KEY, partition, PartRow.SORT_KEY, AttributeValue.fromS(sort));
    }

    @Override
    ItemKey checkedKey(BackLink link, ListedPart<Address> part, Ownership owner) {
        ItemKey key = owner.keyInOwn(link);
        String ending = part.data().get(0).ending();
        Map<String, AttributeValue> expected = rowKey(table, key, part.id(), Integer.parseInt(ending.substring(1)));
        Doubt.unless(
                expected.equals(key(part.address().partition(), part.address().sort() + ending)),
                SkipReason.BAD_BACK_LINK);
        return key;
    }

    private static Optional<String> text(Map<String, AttributeValue> row, String attribute) {
        return Optional.ofNullable(row.get(attribute)).map(AttributeValue::s);
    }

    @Override
    Map<String, AttributeValue> rowKey(String writer, ItemKey item, PartId partId, int index) {
        return PartRow.partsTableKey(writer, item, partId, index);
    }

    @Override
    <T> Task<T> explained(Task<T> request) {
        return explaining(id, request);
    }

    @Override
    public Notes notes() {
        return new RowNotes(
                access.dynamo(),
                access.meter(),
                id,
                true,
                KEYS.names(),
                AttributeValue.fromS(Note.partsTablePartition(table)),
                AttributeValue::fromS,
                AttributeValue::s);
    }

    @Override
    public Task<Long> erase(ItemKey key, boolean wholePartition, Spared spared) {
        AttributeValue prefix = wholePartition ? null : AttributeValue.fromS(key.sortHash() + "/");
        return Task.each(
                        IntStream.range(0, PartRow.SHARDS)
                                .mapToObj(shard -> AttributeValue.fromS(PartRow.shard(table, key, shard)))
                                .toList(),
                        access.settings().concurrency(),
                        partition -> new RowRange(access, id, KEYS, partition, "begins_with(#sort, :sort)", prefix)
                                .delete(notOthers(spared)))
                .map(counts -> counts.stream().mapToLong(Long::longValue).sum());
    }

    /** A table of the same name in another account or Region may share the parts table. Its rows and their marks stay. */
    private static Predicate<Map<String, AttributeValue>> notOthers(Spared spared) {
        Set<String> others = new HashSet<>();
        return row -> {
            String part = requireNonNull(row.get(PartRow.SORT_KEY)).s().replaceFirst("#.*", "");
            if (spared.keeps(part)) {
                return false;
            }
            try {
                if (PartRow.linkOf(row).filter(spared::spares).isPresent()) {
                    others.add(part);
                }
            } catch (FormatException damaged) {
                return true;
            }
            return !others.contains(part);
        };
    }

    /**
     * A table keyed on only one of the two attributes takes part rows, and lets them overwrite each other. A read with both
     * keys is refused there. So each client makes one before its first write, unless its role may only write.
     */
    @Override
    public Task<Unit> checkBeforeWriting(NewPart part) {
        Map<String, Instant> checked = access.settings().checked();
        if (checked.containsKey(id)) {
            return Task.unit();
        }
        KeysAndAttributes probe = KeysAndAttributes.builder()
                .keys(List.of(rowKey(table, part.link().key(), part.pointer().id(), 0)))
                .build();
        return Refusals.ifPermitted(read(probe, row -> {}), Unit.UNIT).map(sound -> {
            checked.put(id, Instant.MIN);
            return sound;
        });
    }

    @Override
    public Task<Unit> checkBeforeErasing(ItemKey key) {
        return requireKeys(access.dynamo(), id, PartRow.shard(table, key, 0));
    }

    @Override
    public Task<Boolean> showsParts() {
        return Refusals.ifPermitted(
                access.dynamo().describeTable(id).map(found -> {
                    requireKeysOf(found);
                    return false;
                }),
                false);
    }

    /**
     * The check of {@link #checkBeforeWriting}, for holds and erasures, whose roles may query a parts
     * table but not get from it.
     *
     * @param partition one that the caller is about to use, so that a policy which allows the job allows the check
     */
    static Task<Unit> requireKeys(Dynamo dynamo, String partsTable, String partition) {
        QueryRequest probe = QueryRequest.builder()
                .tableName(partsTable)
                .keyConditionExpression("#partition = :partition AND #sort = :partition")
                .expressionAttributeNames(Map.of("#partition", PartRow.PARTITION_KEY, "#sort", PartRow.SORT_KEY))
                .expressionAttributeValues(Map.of(":partition", AttributeValue.fromS(partition)))
                .build();
        return Refusals.ifPermitted(explaining(partsTable, dynamo.query(probe)).discard(), Unit.UNIT);
    }

    /** DynamoDB's own errors do not say which table is missing or has other keys. */
    static <T> Task<T> explaining(String partsTable, Task<T> request) {
        return request.recover(DynamoDbException.class, failure -> {
            boolean missing = failure instanceof ResourceNotFoundException;
            if (!missing && !Refusals.isKeyMismatch(failure)) {
                throw failure;
            }
            throw new ConfigurationException("The parts table " + Printable.quote(partsTable)
                    + (missing ? " does not exist" : " is not keyed on the strings \"pk\" and \"sk\"")
                    + ". Correct the builder's partsTable, or create one with createPartsTable.");
        });
    }

    static void requireKeysOf(TableDescription table) {
        if (!TableFacts.of(table).keys().equals(KEYS)) {
            throw new ConfigurationException(
                    "Table " + Printable.quote(table.tableName())
                            + " is not keyed on \"pk\" and \"sk\", both strings, so it is no parts table. Check the partsTable.");
        }
    }
}
