package dev.outsize.internal.read;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Stacking;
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
                .then(table -> new PageReader<>(exchange, given, table, sent -> send(exchange, request, sent))
                        .read()
                        .map(page -> Stacking.signed(page.response().toBuilder())
                                .items(page.items())
                                .count(page.count())
                                .scannedCount(page.scanned())
                                .lastEvaluatedKey(page.lastKey())
                                .consumedCapacity(exchange.meter.total(table.name(), request.returnConsumedCapacity()))
                                .build()));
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
