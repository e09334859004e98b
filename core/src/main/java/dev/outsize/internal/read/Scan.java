package dev.outsize.internal.read;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Stacking;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;

/** {@code Scan}, of a table, an index or a segment of either. */
public final class Scan {
    private Scan() {}

    public static Task<ScanResponse> run(Exchange exchange, ScanRequest request) {

        PageRequest given = new PageRequest(
                request.indexName(),
                null,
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
                        .map(page -> Stacking.signed(page.response().toBuilder())
                                .items(page.items())
                                .count(page.count())
                                .scannedCount(page.scanned())
                                .lastEvaluatedKey(page.lastKey())
                                .consumedCapacity(exchange.meter.total(table.name(), request.returnConsumedCapacity()))
                                .build()));
    }

    private static PageReader.Caller<ScanResponse> callerOf(Exchange exchange, ScanRequest request) {
        return new PageReader.Caller<>() {
            @Override
            public Task<PageReply<ScanResponse>> apply(PageRequest sent) {
                return send(exchange, request, sent);
            }

            @Override
            public DynamoDbRequest from(Map<String, AttributeValue> startKey) {
                return request.copy(copy -> copy.exclusiveStartKey(startKey));
            }
        };
    }

    private static Task<PageReply<ScanResponse>> send(Exchange exchange, ScanRequest request, PageRequest sent) {
        return exchange.dynamo
                .scan(request.toBuilder()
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
                    return new PageReply<>(
                            reply, reply.items(), reply.count(), reply.scannedCount(), reply.lastEvaluatedKey());
                });
    }
}
