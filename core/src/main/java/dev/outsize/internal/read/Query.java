package dev.outsize.internal.read;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Stacking;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;

/** {@code Query}, of a table or an index. */
public final class Query {
    private Query() {}

    public static Task<QueryResponse> run(Exchange exchange, QueryRequest request) {

        PageRequest given = new PageRequest(
                request.indexName(),
                request.keyConditionExpression(),
                request.filterExpression(),
                request.projectionExpression(),
                request.selectAsString(),
                request.expressionAttributeNames(),
                request.expressionAttributeValues(),
                request.limit(),
                request.exclusiveStartKey(),
                Boolean.TRUE.equals(request.consistentRead()));
        return exchange.table(request.tableName())
                .then(table -> new PageReader<>(exchange, given, table, callerOf(exchange, request))
                        .read()
                        .map(page ->
                                answer(page, exchange.meter.total(table.name(), request.returnConsumedCapacity()))));
    }

    /**
     * The SDK copies every item of a reply that is rebuilt, so one that has not changed is handed on as it is. It needs no
     * {@linkplain Stacking signature}, since it hides nothing. A query for part rows comes back empty, and is signed.
     */
    private static QueryResponse answer(PageReply<QueryResponse> page, @Nullable ConsumedCapacity capacity) {
        QueryResponse reply = page.response();
        if (!page.rows().isEmpty()
                && page.equals(pageOf(reply))
                && Objects.equals(capacity, reply.consumedCapacity())) {
            return reply;
        }
        return Stacking.signed(reply.toBuilder())
                .items(page.items())
                .count(page.count())
                .scannedCount(page.scanned())
                .lastEvaluatedKey(page.lastKey())
                .consumedCapacity(capacity)
                .build();
    }

    private static PageReply<QueryResponse> pageOf(QueryResponse reply) {
        return new PageReply<>(reply, reply.items(), reply.count(), reply.scannedCount(), reply.lastEvaluatedKey());
    }

    private static PageReader.Caller<QueryResponse> callerOf(Exchange exchange, QueryRequest request) {
        return new PageReader.Caller<>() {
            @Override
            public Task<PageReply<QueryResponse>> apply(PageRequest sent) {
                return send(exchange, request, sent);
            }

            @Override
            public DynamoDbRequest from(Map<String, AttributeValue> startKey) {
                return request.copy(copy -> copy.exclusiveStartKey(startKey));
            }
        };
    }

    private static Task<PageReply<QueryResponse>> send(Exchange exchange, QueryRequest request, PageRequest sent) {
        return exchange.dynamo
                .query(request.toBuilder()
                        .keyConditionExpression(sent.keyCondition())
                        .filterExpression(sent.filter())
                        .projectionExpression(sent.projection())
                        .select(sent.select())
                        .expressionAttributeNames(sent.names())
                        .expressionAttributeValues(sent.values())
                        .limit(sent.limit())
                        .exclusiveStartKey(sent.startKey())
                        .build())
                .map(reply -> {
                    exchange.meter.add(reply.consumedCapacity());
                    return pageOf(reply);
                });
    }
}
