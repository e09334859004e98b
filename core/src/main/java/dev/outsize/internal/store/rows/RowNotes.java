package dev.outsize.internal.store.rows;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.format.Note;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.Notes;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Batches;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Meter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/**
 * Notes that are rows, all in one partition.
 *
 * @param sortKey makes a sort key of a note's name
 * @param nameOf its reverse
 */
record RowNotes(
        Dynamo dynamo,
        Meter meter,
        String tableId,
        boolean isPartsTable,
        List<String> keyNames,
        AttributeValue partition,
        Function<String, AttributeValue> sortKey,
        Function<AttributeValue, String> nameOf)
        implements Notes {

    @Override
    public String location() {
        return "table " + Printable.quote(tableId);
    }

    @Override
    public Task<Optional<Note>> get(String name) {
        return explained(dynamo.getItem(GetItemRequest.builder()
                        .tableName(tableId)
                        .key(key(name))
                        .consistentRead(true)
                        .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)
                        .build()))
                .map(reply -> {
                    meter.add(reply.consumedCapacity());
                    return reply.item().isEmpty() ? Optional.empty() : Optional.of(noteIn(reply.item()));
                });
    }

    @Override
    public Task<Map<String, Note>> startingWith(String prefix) {
        QueryRequest request = QueryRequest.builder()
                .tableName(tableId)
                .keyConditionExpression("#partition = :partition AND begins_with(#sort, :prefix)")
                .expressionAttributeNames(Map.of("#partition", keyNames.get(0), "#sort", keyNames.get(1)))
                .expressionAttributeValues(Map.of(":partition", partition, ":prefix", sortKey.apply(prefix)))
                .consistentRead(true)
                .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)
                .build();
        return explained(query(request, new TreeMap<>()));
    }

    @Override
    public Task<Unit> add(String name, Note note) {
        WriteRequest put = WriteRequest.builder()
                .putRequest(request -> request.item(row(name, note)))
                .build();
        return new Batches(dynamo, meter).write(tableId, keyNames.get(0), List.of(put));
    }

    @Override
    public Task<Unit> put(String name, Note note) {
        return dynamo.putItem(PutItemRequest.builder()
                        .tableName(tableId)
                        .item(row(name, note))
                        .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)
                        .build())
                .map(reply -> metered(reply.consumedCapacity()));
    }

    @Override
    public Task<Unit> delete(String name) {
        return dynamo.deleteItem(DeleteItemRequest.builder()
                        .tableName(tableId)
                        .key(key(name))
                        .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)
                        .build())
                .map(reply -> metered(reply.consumedCapacity()));
    }

    @Override
    public Task<Unit> requireSoundKeys() {
        return isPartsTable ? PartsTableRows.requireKeys(dynamo, tableId, partition.s()) : Task.unit();
    }

    private Task<Map<String, Note>> query(QueryRequest request, Map<String, Note> found) {
        return dynamo.query(request).then(reply -> {
            meter.add(reply.consumedCapacity());
            reply.items()
                    .forEach(row -> found.put(nameOf.apply(requireNonNull(row.get(keyNames.get(1)))), noteIn(row)));
            return reply.lastEvaluatedKey().isEmpty()
                    ? Task.of(found)
                    : query(
                            request.toBuilder()
                                    .exclusiveStartKey(reply.lastEvaluatedKey())
                                    .build(),
                            found);
        });
    }

    /** Only reads need this, since a write of a note always follows a read of the same table. */
    private <T> Task<T> explained(Task<T> read) {
        return isPartsTable ? PartsTableRows.explaining(tableId, read) : read;
    }

    private Unit metered(@Nullable ConsumedCapacity consumed) {
        meter.add(consumed);
        return Unit.UNIT;
    }

    private Map<String, AttributeValue> row(String name, Note note) {
        Map<String, AttributeValue> row = new HashMap<>(key(name));
        row.put(PartRow.KIND, Note.KIND);
        row.put(Note.TEXT, AttributeValue.fromS(note.encode()));
        return row;
    }

    private Map<String, AttributeValue> key(String name) {
        return Map.of(keyNames.get(0), partition, keyNames.get(1), sortKey.apply(name));
    }

    private static Note noteIn(Map<String, AttributeValue> row) {
        return Optional.ofNullable(row.get(Note.TEXT))
                .map(AttributeValue::s)
                .map(Note::decode)
                .orElse(Note.UNREADABLE);
    }
}
