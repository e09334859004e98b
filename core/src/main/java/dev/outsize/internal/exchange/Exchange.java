package dev.outsize.internal.exchange;

import static java.util.Objects.requireNonNull;

import dev.outsize.ItemSize;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.memory.Memory;
import dev.outsize.internal.memory.OpenPages;
import dev.outsize.internal.memory.Turns;
import dev.outsize.internal.parts.Claims;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.Catalog;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.HeapBudget;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.task.Waits;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Meter;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.value.KeptPointers;
import dev.outsize.internal.value.SparseList;
import dev.outsize.internal.value.ValueReader;
import dev.outsize.internal.value.ValueWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;

/** One call of the caller's, and all the requests that it takes. */
public final class Exchange {
    private static final Set<String> WRITES =
            Set.of("PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem", "TransactWriteItems");

    private static final ClassValue<String> OPERATIONS = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> request) {
            return request.getSimpleName().replace("Request", "");
        }
    };

    public final Settings settings;
    public final Catalog catalog;
    public final Dynamo dynamo;
    public final KeptPointers kept;
    public final CallMetrics metrics;
    public final Memory memory;
    public final Turns turns;
    public final Meter meter;
    public final OpenPages pages;
    private final Engine engine;
    private final Dynamo forParts;

    /** Whether a listener has started this call, in the middle of another. */
    private final boolean lent;

    public Exchange(Engine engine, Dynamo dynamo, Meter meter) {
        this(engine, dynamo, meter, new CallMetrics(engine.settings().metricPublishers()), HeapBudget.isLent());
    }

    private Exchange(Engine engine, Dynamo dynamo, Meter meter, CallMetrics metrics, boolean lent) {
        this.lent = lent;
        this.meter = meter;
        this.settings = engine.settings();
        this.catalog = engine.catalog();
        this.dynamo = dynamo.withoutBatchLimit();
        this.forParts = dynamo;
        this.pages = engine.heap().pages();
        this.engine = engine;
        this.memory = engine.memory();
        this.turns = engine.turns();
        this.kept = new KeptPointers(memory, settings);
        this.metrics = metrics;
    }

    /** For one of several operations that make up this call. It has a meter of its own. */
    public Exchange step() {
        return new Exchange(engine, forParts, new Meter(), metrics, lent);
    }

    /** Carries out a request, and publishes its metrics. */
    @SuppressWarnings("unchecked") // A task only gives its result, so any task is a task of Object.
    public static <Q extends DynamoDbRequest> Task<Object> run(
            Engine engine, Q request, BiFunction<Exchange, Q, ? extends Task<?>> operation) {
        Exchange exchange = new Exchange(engine, engine.dynamo().onBehalfOf(request), new Meter());
        Task<Object> start = Task.defer(() -> (Task<Object>) operation.apply(exchange, request));
        Task<Object> call = exchange.dynamo.timed(
                WrittenBytes.of(request, ItemSize.LIMIT) <= ItemSize.LIMIT
                        ? start
                        : exchange.withMemoryToWrite(request, () -> start));
        return exchange.metrics.isOn() ? exchange.measured(request, call) : call;
    }

    public static String operationOf(DynamoDbRequest request) {
        return OPERATIONS.get(request.getClass());
    }

    private <T> Task<T> measured(DynamoDbRequest request, Task<T> call) {
        String name = operationOf(request);
        boolean metered = WRITES.contains(name)
                || request.getValueForField("ReturnConsumedCapacity", String.class)
                        .filter(asked -> !asked.equals("NONE"))
                        .isPresent();
        return Waits.ofTheCall(waits -> call.map(reply -> {
                    metrics.ended(null);
                    return reply;
                })
                .recover(RuntimeException.class, failure -> {
                    metrics.ended(failure);
                    throw failure;
                })
                .andFinally(() -> metrics.publish(name, metered ? meter.units() : null, waits.total())));
    }

    /** A large write holds its bytes from before it packs anything until it ends, so it holds nothing while it waits. */
    private <T> Task<T> withMemoryToWrite(DynamoDbRequest request, Supplier<Task<T>> call) {
        return Task.compute(() -> WrittenBytes.of(request, Long.MAX_VALUE))
                .then(bytes -> engine.heap().writing(bytes, lent, call));
    }

    /** Counts the values that a write unpacks and edits. It waits for room unless it {@code has} them already. */
    public <T> Task<T> editing(long bytes, boolean has, Supplier<Task<T>> work) {
        return engine.heap().editing(bytes, lent || has, work);
    }

    /** Unpacks values within the client's memory budget. */
    public <T> Task<T> withMemory(long bytes, Supplier<Task<T>> work) {
        return engine.heap().reading(bytes, lent, work);
    }

    public Task<Table> table(@Nullable String id) {
        if (id == null) {
            throw Invalid.member("tableName", "Member must not be null");
        }
        metrics.touched(id);
        Task<Table> table = catalog.table(id, dynamo);
        return table instanceof Task.Done<Table> ? table : inCallersWords(table);
    }

    /** The table, described if the key shows that its schema has left out the sort key. */
    public Task<Table> table(@Nullable String id, Map<String, AttributeValue> key) {
        return table(id)
                .then(table -> key.size() > 1 && table.keys().sort() == null ? described(table) : Task.of(table));
    }

    public Task<Table> described(Table table) {
        return inCallersWords(catalog.described(table.id(), dynamo)).map(described -> described);
    }

    /** The caller did not send {@code DescribeTable}, whose refusals differ from those of the operations on items. */
    private static <T> Task<T> inCallersWords(Task<T> describing) {
        return describing.recover(DynamoDbException.class, failure -> {
            if (failure instanceof ResourceNotFoundException) {
                DynamoDbException missing = Invalid.error(
                        ResourceNotFoundException.builder(),
                        "ResourceNotFoundException",
                        "Requested resource not found");
                missing.addSuppressed(failure);
                throw missing;
            }
            throw Refusals.hasCode(failure, "ValidationException")
                    ? Invalid.request(failure.awsErrorDetails().errorMessage())
                    : failure;
        });
    }

    /** An item's row as it is stored now, or an empty one. DynamoDB charges for all of it whatever is asked for. */
    public Task<Map<String, AttributeValue>> currentRow(String tableId, Map<String, AttributeValue> key) {
        return dynamo.getItem(GetItemRequest.builder()
                        .tableName(tableId)
                        .key(key)
                        .consistentRead(true)
                        .returnConsumedCapacity(ReturnConsumedCapacity.INDEXES)
                        .build())
                .map(reply -> {
                    meter.add(reply.consumedCapacity());
                    return reply.item();
                });
    }

    /** A writer for all the values of this call. */
    public ValueWriter writer(long blobBytes) {
        return ValueWriter.afresh(engine, new Stores(settings, forParts, meter), blobBytes);
    }

    public Task<List<AttributeValue>> read(List<PackedValue> values, Reading reading) {
        values.forEach(metrics::read);
        if (reading != Reading.REPLACED) {
            values.forEach(kept::sawInRow);
        }
        return new ValueReader(claims(), engine.cache())
                .read(values, reading == Reading.CONSISTENT, reading == Reading.REPLACED ? value -> {} : kept::saw)
                .recover(UnreadableValueException.class, damage -> {
                    values.forEach(kept::forget);
                    throw damage;
                });
    }

    /** Makes sure that the objects of blobs stay, unless this client has just seen them. */
    public Task<Unit> claim(List<PackedValue> blobs) {
        return Task.each(blobs, 1, blob -> kept.trusts(blob) ? Task.unit() : claims().claimBlob(blob))
                .discard();
    }

    private Claims claims() {
        return new Claims(new Stores(settings, forParts, meter), catalog, dynamo);
    }

    /** Fetches the segments of an incremental list that are needed, and no others. */
    public Task<SparseList> open(
            Table table, Map<String, AttributeValue> row, String attribute, SparseList.Need need, long longestList) {
        Function<Table, Task<SparseList>> open = known -> {
            PackedValue list =
                    PackedValue.parse(known, row, attribute, requireNonNull(row.get(attribute)), longestList);
            PackedValue excerpt = SparseList.excerpt(list, need);
            SparseList.requireReadable(excerpt, settings.maxItemSize());
            return withMemory(
                    excerpt.heapBytes() + need.bytesFor(list),
                    () -> read(List.of(excerpt), Reading.EVENTUAL)
                            .then(read -> Task.compute(() -> SparseList.of(list, need, excerpt, read.get(0)))));
        };
        return Task.defer(() -> open.apply(table))
                .recover(
                        SdkException.class,
                        failure -> AssumedKeys.recover(
                                this,
                                List.of(table),
                                failure,
                                described -> open.apply(requireNonNull(described.get(table.id())))));
    }
}
