package dev.outsize.internal.maintenance;

import dev.outsize.ItemTooLargeException;
import dev.outsize.RequestRefusedException;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.blob.BlobHandle;
import dev.outsize.internal.blob.BlobTokens;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.WrittenBytes;
import dev.outsize.internal.foreign.ForeignValues;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.maintenance.ScanningJob.Result;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Rules;
import dev.outsize.internal.task.Backoff;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Batches;
import dev.outsize.internal.transport.Meter;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.write.BatchWriteItem;
import dev.outsize.internal.write.PutItem;
import dev.outsize.maintenance.Existing;
import dev.outsize.maintenance.ItemJob;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** Writes whole items to a table, through the ordinary puts. */
final class TableSink implements Sink {
    /** A larger item is looked for before it is put, since its parts would be stored even if the put were then refused. */
    private static final long SMALL_BYTES = 16 << 10;

    private final Engine engine;
    private final DescribedTable table;
    private final Meter meter;
    private final boolean overwrite;
    private final boolean dryRun;

    TableSink(Engine engine, String tableId, Meter meter, Existing existing, boolean dryRun) {
        this.engine = engine;
        engine.catalog().forget(tableId);
        this.table = engine.settings().runner().run(engine.catalog().described(tableId, engine.dynamo()));
        this.meter = meter;
        this.overwrite = existing == Existing.OVERWRITE;
        this.dryRun = dryRun;
    }

    @Override
    public String job() {
        return "import-" + Integer.toHexString(Objects.hash(TableSource.identityOf(table), overwrite));
    }

    @Override
    public Source.Target target() {
        return new Source.Target(engine, table);
    }

    @Override
    public void write(List<WholeItem> items, Tally tally) {
        engine.catalog().keepCurrent(table.id(), engine.dynamo());
        Map<Rules, List<WholeItem>> light = new LinkedHashMap<>();
        List<Task<List<Result>>> withBlobs = new ArrayList<>();
        for (WholeItem item : oneForEachKey(items, tally)) {
            if (item.blobs().isEmpty()) {
                light.computeIfAbsent(rulesFor(item), first -> new ArrayList<>())
                        .add(item);
            } else {
                withBlobs.add(put(engine.writingAfresh(table.id(), rulesFor(item)), item)
                        .map(List::of));
            }
        }
        List<Task<List<Result>>> writes = new ArrayList<>();
        light.forEach((rules, alike) -> {
            Engine writer = engine.writingAfresh(table.id(), rules);
            int together = overwrite && !dryRun ? Batches.MAX_WRITES : 1;
            for (int from = 0; from < alike.size(); from += together) {
                writes.add(putAll(writer, alike.subList(from, Math.min(alike.size(), from + together))));
            }
        });
        Runner runner = engine.settings().runner();
        runner.run(Task.all(writes, engine.settings().concurrency())).forEach(results -> results.forEach(tally::add));
        // An upload may hold 32 MB.
        boolean large = items.stream()
                .flatMap(item -> item.blobs().values().stream())
                .anyMatch(blob -> blob.known().size() > 1 << 20);
        runner.run(Task.all(withBlobs, large ? 2 : engine.settings().concurrency()))
                .forEach(results -> results.forEach(tally::add));
    }

    /** A file may repeat a key. The outcome must be that of writing its lines in order. */
    private Collection<WholeItem> oneForEachKey(List<WholeItem> items, Tally tally) {
        Map<ItemKey, WholeItem> byKey = new LinkedHashMap<>();
        for (WholeItem item : items) {
            try {
                byKey.merge(
                        table.keys().storableKeyOf(item.attributes()),
                        item,
                        (first, second) -> overwrite ? second : first);
            } catch (Invalid badKey) {
                tally.add(refused(item, "REFUSED", badKey.problem()));
            }
        }
        return byKey.values();
    }

    private Rules rulesFor(WholeItem item) {
        Rules own = engine.catalog().rules(table.id());
        boolean hasNone = own.byAttribute().isEmpty() && (own.otherwise() == null || own.packsOnOverflow());
        Map<String, Packing> rules = new HashMap<>(hasNone ? item.storage() : own.byAttribute());
        if (hasNone) {
            rules.keySet().removeIf(attribute -> !table.mayPack(attribute));
        }
        item.blobs().keySet().forEach(attribute -> rules.put(attribute, Packing.BLOB));
        return new Rules(
                rules,
                hasNone ? Packing.ON_OVERFLOW : own.otherwise(),
                own.neverPacked(),
                own.keys(),
                own.sparseIndexes());
    }

    /** What a batch leaves or refuses goes singly, which waits out throttling and shows whose fault a refusal is. */
    private Task<List<Result>> putAll(Engine writer, List<WholeItem> items) {
        if (items.size() == 1) {
            return put(writer, items.get(0)).map(List::of);
        }
        return Task.defer(() -> BatchWriteItem.run(
                        exchange(writer),
                        BatchWriteItemRequest.builder()
                                .requestItems(Map.of(
                                        table.id(),
                                        items.stream()
                                                .map(item -> WriteRequest.builder()
                                                        .putRequest(put -> put.item(valuesOf(item)))
                                                        .build())
                                                .toList()))
                                .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)
                                .build()))
                .map(reply -> {
                    meter.addAll(reply.consumedCapacity());
                    Set<ItemKey> left = reply.unprocessedItems().values().stream()
                            .flatMap(List::stream)
                            .map(entry -> table.keys().keyOf(entry.putRequest().item()))
                            .collect(Collectors.toSet());
                    return items.stream()
                            .filter(item -> left.contains(table.keys().keyOf(item.attributes())))
                            .toList();
                })
                .recover(SdkException.class, failure -> {
                    if (causeOf(failure) == null && !isThrottling(failure)) {
                        throw failure;
                    }
                    return Task.of(items);
                })
                .then(left -> Task.each(left, 1, item -> put(writer, item))
                        .map(results -> Stream.concat(
                                        Collections.nCopies(items.size() - left.size(), Result.AFFECTED).stream(),
                                        results.stream())
                                .toList()));
    }

    private Task<Result> put(Engine writer, WholeItem item) {
        return Task.defer(() -> isKept(item))
                .then(kept ->
                        kept ? Task.of(Result.UNAFFECTED) : dryRun ? Task.of(Result.AFFECTED) : send(writer, item, 0))
                .recover(UnreadableValueException.class, damage -> Task.of(Result.of(WholeItem.problemOf(damage))))
                .recover(SdkException.class, failure -> {
                    String cause = causeOf(failure);
                    if (cause == null) {
                        throw failure;
                    }
                    return Task.of(refused(
                            item,
                            cause,
                            failure instanceof DynamoDbException refusal
                                    ? refusal.awsErrorDetails().errorMessage()
                                    : String.valueOf(failure.getMessage())));
                });
    }

    private Task<Boolean> isKept(WholeItem item) {
        table.requireOrdinary(item.attributes());
        if (overwrite
                || (!dryRun
                        && item.blobs().isEmpty()
                        && item.storage().isEmpty()
                        && WrittenBytes.of(item.attributes(), SMALL_BYTES) <= SMALL_BYTES)) {
            return Task.of(false);
        }
        return new Exchange(engine, engine.dynamo(), meter)
                .currentRow(table.id(), table.keys().select(item.attributes()))
                .map(row -> !row.isEmpty());
    }

    private Task<Result> send(Engine writer, WholeItem item, int attempt) {
        PutItemRequest.Builder put = PutItemRequest.builder()
                .tableName(table.id())
                .item(valuesOf(item))
                .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL);
        if (!overwrite) {
            put.conditionExpression("attribute_not_exists(#key)")
                    .expressionAttributeNames(Map.of("#key", table.keys().partition()));
        }
        return PutItem.run(exchange(writer), put.build())
                .map(reply -> {
                    meter.add(reply.consumedCapacity());
                    return Result.AFFECTED;
                })
                .recover(ConditionalCheckFailedException.class, exists -> {
                    // A refused write costs at least this, which DynamoDB does not report.
                    meter.add(ConsumedCapacity.builder()
                            .tableName(table.name())
                            .capacityUnits(1.0)
                            .build());
                    return Task.of(Result.UNAFFECTED);
                })
                .recover(DynamoDbException.class, failure -> {
                    if (!isThrottling(failure) || attempt == Backoff.HALF_A_MINUTE) {
                        throw failure;
                    }
                    return Backoff.after(attempt).then(waited -> send(writer, item, attempt + 1));
                });
    }

    private Map<String, AttributeValue> valuesOf(WholeItem item) {
        Map<String, AttributeValue> values = new LinkedHashMap<>(item.attributes());
        // An export has what S3Link or a converter stored as it is.
        values.replaceAll((attribute, value) ->
                table.isForeign(attribute, value) && !item.storage().containsKey(attribute)
                        ? new ForeignValues(engine.settings(), engine.settings().maxItemSize())
                                .read(table, item.attributes(), attribute, value)
                        : value);
        item.blobs()
                .forEach((attribute, blob) -> values.put(
                        attribute,
                        BlobTokens.issue(new BlobHandle(blob, engine.settings().runner()))));
        return values;
    }

    private static Exchange exchange(Engine writer) {
        return new Exchange(writer, writer.dynamo(), new Meter());
    }

    private static boolean isThrottling(SdkException failure) {
        return failure instanceof DynamoDbException refusal && refusal.isThrottlingException();
    }

    /** Null for a failure that is not the item's own, and so ends the job. */
    private static @Nullable String causeOf(SdkException failure) {
        if (failure instanceof ItemTooLargeException) {
            return "TOO_LARGE";
        } else if (failure instanceof FormatException damage) {
            return damage.reason().name();
        }
        return failure instanceof RequestRefusedException
                        || failure instanceof UnreadableValueException
                        || (failure instanceof DynamoDbException refusal
                                && Refusals.hasCode(refusal, "ValidationException"))
                ? "REFUSED"
                : null;
    }

    private Result refused(WholeItem item, String cause, String reason) {
        return Result.of(new ItemJob.Problem(
                table.keys().select(item.attributes()),
                Optional.empty(),
                cause,
                (item.origin().isEmpty() ? "The " : item.origin() + ": the ") + table.describe(item.attributes())
                        + " was not written. " + reason));
    }
}
