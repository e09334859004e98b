package dev.outsize.internal.store.rows;

import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.store.StoreAccess;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Batches;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/**
 * Rows of one partition, as an erasure reads and deletes them.
 *
 * @param sortCondition on {@code #sort} and {@code :sort}; it applies only if {@code sort} is given
 */
public record RowRange(
        StoreAccess access,
        String tableId,
        TableKeys keys,
        AttributeValue partition,
        String sortCondition,
        @Nullable AttributeValue sort) {
    /** Reads the whole rows consistently, and works on one at a time. */
    public Task<Unit> forEach(Function<Map<String, AttributeValue>, Task<Unit>> work) {
        return forEach(query(), work);
    }

    private Task<Unit> forEach(QueryRequest query, Function<Map<String, AttributeValue>, Task<Unit>> work) {
        return access.dynamo()
                .query(query)
                .then(page -> Task.each(page.items(), 1, work)
                        .then(done -> page.lastEvaluatedKey().isEmpty()
                                ? Task.unit()
                                : forEach(query.copy(next -> next.exclusiveStartKey(page.lastEvaluatedKey())), work)));
    }

    private QueryRequest query() {
        return QueryRequest.builder()
                .tableName(tableId)
                .keyConditionExpression("#partition = :partition" + (sort == null ? "" : " AND " + sortCondition))
                .expressionAttributeNames(
                        sort == null
                                ? Map.of("#partition", keys.partition())
                                : Map.of(
                                        "#partition",
                                        keys.partition(),
                                        "#sort",
                                        keys.names().get(1)))
                .expressionAttributeValues(
                        sort == null ? Map.of(":partition", partition) : Map.of(":partition", partition, ":sort", sort))
                .consistentRead(true)
                .build();
    }

    /** The key of the first row, if there is any. */
    public Task<Optional<Map<String, AttributeValue>>> first() {
        return access.dynamo()
                .query(keysAndLinks().copy(first -> first.limit(1)))
                .map(reply -> reply.items().stream().findFirst());
    }

    /** Deletes the chosen rows and counts them. The test sees each row's key and back-link, in the order of the keys. */
    public Task<Long> delete(Predicate<Map<String, AttributeValue>> chosen) {
        return delete(keysAndLinks(), chosen, 0);
    }

    private Task<Long> delete(QueryRequest query, Predicate<Map<String, AttributeValue>> chosen, long before) {
        return access.dynamo().query(query).then(page -> {
            List<WriteRequest> deletes = page.items().stream()
                    .filter(chosen)
                    .map(row -> WriteRequest.builder()
                            .deleteRequest(delete -> delete.key(keys.select(row)))
                            .build())
                    .toList();
            long count = before + deletes.size();
            return Task.each(
                            Batches.cut(deletes, Batches.MAX_WRITES),
                            1,
                            batch -> access.batches().write(tableId, keys.partition(), batch))
                    .then(deleted -> page.lastEvaluatedKey().isEmpty()
                            ? Task.of(count)
                            : delete(
                                    query.copy(next -> next.exclusiveStartKey(page.lastEvaluatedKey())),
                                    chosen,
                                    count));
        });
    }

    private QueryRequest keysAndLinks() {
        Map<String, String> names = new HashMap<>(Map.of("#partition", keys.partition(), "#link", PartRow.LINK));
        if (keys.names().size() > 1) {
            names.put("#sort", keys.names().get(1));
        }
        return query().copy(narrow ->
                narrow.projectionExpression(String.join(", ", names.keySet())).expressionAttributeNames(names));
    }
}
