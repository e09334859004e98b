package dev.outsize.internal.client;

import static java.util.Objects.requireNonNull;

import dev.outsize.AsyncListAttribute;
import dev.outsize.ListAttribute;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.read.ListSlice;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.write.UpdateItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntUnaryOperator;
import software.amazon.awssdk.enhanced.dynamodb.AttributeConverter;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** The calls on one list attribute, as tasks for both clients. */
public final class ListCalls<E> {
    private static final String VERSIONING = "VersionedRecordExtension:";

    private final Engine engine;
    private final String tableId;
    private final TableSchema<?> schema;
    private final String attribute;
    private final AttributeConverter<List<E>> converter;

    public ListCalls(Engine engine, String tableId, TableSchema<?> schema, String attribute, Class<E> elementType) {
        engine.catalog().register(tableId, schema);
        this.engine = engine;
        this.tableId = tableId;
        this.schema = schema;
        this.attribute = requireNonNull(attribute, "attribute");
        this.converter = ListConverters.of(schema, attribute, requireNonNull(elementType, "elementType"));
    }

    public ListAttribute<E> blocking() {
        Runner runner = engine.settings().runner();
        return new ListAttribute<>() {
            @Override
            public void append(Key key, List<? extends E> elements) {
                runner.run(appending(key, elements));
            }

            @Override
            public List<E> last(Key key, int count) {
                return runner.run(lastOf(key, count));
            }

            @Override
            public List<E> range(Key key, int from, int to) {
                return runner.run(rangeOf(key, from, to));
            }

            @Override
            public int size(Key key) {
                return runner.run(sizeOf(key));
            }
        };
    }

    public AsyncListAttribute<E> async() {
        Runner runner = engine.settings().runner();
        return new AsyncListAttribute<>() {
            @Override
            public CompletableFuture<Void> append(Key key, List<? extends E> elements) {
                return runner.start(appending(key, elements)).thenAccept(done -> {});
            }

            @Override
            public CompletableFuture<List<E>> last(Key key, int count) {
                return runner.start(Task.defer(() -> lastOf(key, count)));
            }

            @Override
            public CompletableFuture<List<E>> range(Key key, int from, int to) {
                return runner.start(Task.defer(() -> rangeOf(key, from, to)));
            }

            @Override
            public CompletableFuture<Integer> size(Key key) {
                return runner.start(Task.defer(() -> sizeOf(key)));
            }
        };
    }

    /** The elements are mapped at once, so that the caller may change them as soon as the call has returned. */
    private Task<Unit> appending(Key key, List<? extends E> elements) {
        if (elements.isEmpty()) {
            return Task.unit();
        }
        Map<String, String> names = new HashMap<>(Map.of("#list", attribute));
        Map<String, AttributeValue> values = new HashMap<>(Map.of(
                ":none", AttributeValue.fromL(List.of()), ":more", converter.transformFrom(new ArrayList<>(elements))));
        String update = "SET #list = list_append(if_not_exists(#list, :none), :more)";
        Map<String, Object> metadata = schema.tableMetadata().customMetadata();
        if (metadata.get(VERSIONING + "VersionAttribute") instanceof String version) {
            names.put("#version", version);
            values.put(
                    ":start", AttributeValue.fromN(String.valueOf(metadata.getOrDefault(VERSIONING + "StartAt", 0))));
            values.put(
                    ":step",
                    AttributeValue.fromN(String.valueOf(metadata.getOrDefault(VERSIONING + "IncrementBy", 1))));
            update += ", #version = if_not_exists(#version, :start) + :step";
        }
        UpdateItemRequest request = UpdateItemRequest.builder()
                .tableName(tableId)
                .key(key.primaryKeyMap(schema))
                .updateExpression(update)
                .expressionAttributeNames(names)
                .expressionAttributeValues(values)
                .build();
        return Task.defer(() -> Exchange.run(engine, request, UpdateItem::run)).discard();
    }

    private Task<List<E>> lastOf(Key key, int count) {
        if (count < 0) {
            throw new RequestRefusedException(
                    "Cannot read the last " + count + " elements of a list. Give zero or more.");
        }
        return elements(slice(key, size -> Math.max(0, size - count), size -> size));
    }

    private Task<List<E>> rangeOf(Key key, int from, int to) {
        if (from < 0 || to < from) {
            throw new RequestRefusedException("Cannot read a list from index " + from + " to " + to
                    + ". Give a start of zero or more, and an end that is not before it.");
        }
        return elements(slice(key, size -> from, size -> to));
    }

    private Task<Integer> sizeOf(Key key) {
        return slice(key, size -> 0, size -> 0).map(ListSlice::size);
    }

    private Task<List<E>> elements(Task<ListSlice> slice) {
        return slice.then(read -> Task.compute(() -> converter.transformTo(AttributeValue.fromL(read.elements()))));
    }

    private Task<ListSlice> slice(Key key, IntUnaryOperator from, IntUnaryOperator to) {
        GetItemRequest request = GetItemRequest.builder()
                .tableName(tableId)
                .key(key.primaryKeyMap(schema))
                .consistentRead(true)
                .projectionExpression("#list")
                .expressionAttributeNames(Map.of("#list", attribute))
                .build();
        return Exchange.run(engine, request, (exchange, get) -> ListSlice.read(exchange, get, attribute, from, to))
                .map(ListSlice.class::cast);
    }
}
