package dev.outsize.internal.client;

import static java.util.Objects.requireNonNull;

import dev.outsize.AppendOptions;
import dev.outsize.ListPage;
import dev.outsize.RequestRefusedException;
import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Ledger;
import dev.outsize.internal.memory.MergedAppends;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.read.ListPages;
import dev.outsize.internal.read.StoredList;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.TableNames;
import dev.outsize.internal.write.ListIntent;
import dev.outsize.internal.write.UpdateItem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.Expression;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.enhanced.dynamodb.MappedTableResource;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** The calls on one list attribute, as tasks for both clients. */
public final class ListCalls<E> {
    private static final String LIST = "#outsize_list";

    private final Engine engine;
    private final String tableId;
    private final TableSchema<?> schema;
    private final String attribute;
    private final ListMapper<E> mapper;
    private final ExtendedUpdates updates;

    /** The elements of one segment, in a stream of the whole list. */
    record Run<E>(StoredList list, List<E> elements, int end) {
        boolean isLast() {
            return end == list.size();
        }
    }

    private static final class Options implements AppendOptions {
        List<Long> keys = List.of();

        @Nullable
        Expression condition;

        @Nullable
        Expression update;

        @Override
        public AppendOptions idempotencyKey(String key) {
            if (requireNonNull(key, "key").isBlank()) {
                throw new RequestRefusedException(
                        "The idempotency key is blank, so every such append would repeat the first. Give each append its own.");
            }
            keys = List.of(Ledger.hashOf(key));
            return this;
        }

        @Override
        public AppendOptions condition(Expression condition) {
            this.condition = requireNonNull(condition, "condition");
            return this;
        }

        @Override
        public AppendOptions update(Expression update) {
            this.update = requireNonNull(update, "update");
            return this;
        }
    }

    public ListCalls(Engine engine, MappedTableResource<?> table, String attribute, Class<E> elementType) {
        engine.catalog().register(table.tableName(), table.tableSchema());
        this.engine = engine;
        this.tableId = table.tableName();
        this.schema = table.tableSchema();
        this.attribute = requireNonNull(attribute, "attribute");
        this.mapper = ListMapper.of(schema, attribute, requireNonNull(elementType, "elementType"));
        this.updates = new ExtendedUpdates(table);
    }

    Task<Unit> appending(Key key, List<? extends E> elements, Consumer<AppendOptions> configure) {
        Options options = new Options();
        configure.accept(options);
        if (elements.isEmpty() && options.condition == null && options.update == null) {
            return Task.unit();
        }
        ExtendedUpdates.Extended extended = updates.of(key.primaryKeyMap(schema), options.condition, options.update);
        MergedAppends.Append own = new MergedAppends.Append(
                mapper.toValue().apply(new ArrayList<>(elements)).l(), options.keys, appends -> {
                    AttributeValue more = AttributeValue.fromL(appends.stream()
                            .flatMap(each -> each.elements().stream())
                            .toList());
                    Expression append = expression(
                            "SET " + LIST + " = list_append(if_not_exists(" + LIST + ", :outsize_none), :outsize_more)",
                            Map.of(":outsize_none", AttributeValue.fromL(List.of()), ":outsize_more", more));
                    return send(
                            extended.with(append, appends.size()),
                            appends.stream()
                                    .flatMap(each -> each.keys().stream())
                                    .toList());
                });
        Task<Unit> append = options.condition == null && options.update == null && extended.isShareable()
                ? Task.defer(() -> engine.dynamo().timed(engine.appends().merging(slotOf(key), extended.shape(), own)))
                : own.alone();
        // To send it again would not be safe, since so many writes may have followed that the key is forgotten.
        return options.keys.isEmpty()
                ? append
                : append.recover(
                        WriteOutcomeUnknownException.class,
                        unknown -> reading(key, list -> {
                            Ledger ledger = list.ledger();
                            if (ledger == null || !ledger.keys().containsAll(options.keys)) {
                                throw unknown;
                            }
                            return Task.unit();
                        }));
    }

    /** Replaces the element with the only one in the list, or removes it if that is empty. */
    Task<Unit> editing(Key key, int index, E expected, List<E> replacement) {
        if (index < 0) {
            throw new RequestRefusedException("A list has no index " + index + ". Give zero or more.");
        }
        String element = LIST + "[" + index + "]";
        Expression unchanged = expression(element + " = :outsize_old", Map.of(":outsize_old", valueOf(expected)));
        Expression edit = replacement.isEmpty()
                ? expression("REMOVE " + element, Map.of())
                : expression("SET " + element + " = :outsize_new", Map.of(":outsize_new", valueOf(replacement.get(0))));
        return send(updates.of(key.primaryKeyMap(schema), unchanged, null).with(edit, 1), List.of());
    }

    private AttributeValue valueOf(E element) {
        return mapper.toValue().apply(Collections.singletonList(element)).l().get(0);
    }

    private Expression expression(String text, Map<String, AttributeValue> values) {
        return Expression.builder()
                .expression(text)
                .putExpressionName(LIST, attribute)
                .expressionValues(values)
                .build();
    }

    private Task<Unit> send(UpdateItemRequest request, List<Long> keys) {
        return Task.defer(() -> Exchange.run(
                        engine,
                        request,
                        (exchange, update) -> UpdateItem.run(exchange, update, new ListIntent(attribute, keys))))
                .discard();
    }

    Task<List<E>> lastOf(Key key, int count) {
        requireCount(count);
        return reading(key, list -> mapped(list.range(list.size() - (long) count, list.size())));
    }

    Task<List<E>> rangeOf(Key key, int from, int to) {
        if (from < 0 || to < from) {
            throw new RequestRefusedException("Cannot read a list from index " + from + " to " + to
                    + ". Give a start of zero or more, and an end that is not before it.");
        }
        return reading(key, list -> mapped(list.range(from, to)));
    }

    Task<ListPage<E>> paging(Key key, int count, Function<ListPages<E>, Task<ListPage<E>>> cut) {
        requireCount(count);
        return reading(
                key,
                list -> cut.apply(new ListPages<>(list, slotOf(key).digest().hex(), this::elementsOf)));
    }

    Task<Run<E>> firstRun(Key key) {
        return reading(key, list -> runFrom(list, 0));
    }

    Task<Run<E>> runAfter(Run<E> run) {
        return engine.dynamo().timed(runFrom(run.list, run.end));
    }

    private Task<Run<E>> runFrom(StoredList list, int index) {
        int end = list.endOfSegment(index);
        return mapped(list.range(index, end)).map(elements -> new Run<>(list, elements, end));
    }

    private static void requireCount(int count) {
        if (count < 0) {
            throw new RequestRefusedException("Cannot read " + count + " elements of a list. Give zero or more.");
        }
    }

    private Task<List<E>> mapped(Task<List<AttributeValue>> values) {
        return values.then(read -> Task.compute(() -> elementsOf(read)));
    }

    private List<E> elementsOf(List<AttributeValue> values) {
        return mapper.toElements().apply(AttributeValue.fromL(values));
    }

    private Slot slotOf(Key key) {
        return Slot.of(
                Slot.Topic.APPENDS,
                TableNames.nameOf(tableId),
                new ItemKey(key.partitionKeyValue(), key.sortKeyValue().orElse(null)),
                attribute);
    }

    @SuppressWarnings("unchecked") // An exchange ends with its operation's result.
    <T> Task<T> reading(Key key, Function<StoredList, Task<T>> use) {
        GetItemRequest request = GetItemRequest.builder()
                .tableName(tableId)
                .key(key.primaryKeyMap(schema))
                .consistentRead(true)
                .projectionExpression(LIST)
                .expressionAttributeNames(Map.of(LIST, attribute))
                .build();
        return (Task<T>) Exchange.run(
                engine,
                request,
                (exchange, get) -> StoredList.read(exchange, get, attribute).then(use));
    }
}
