package dev.outsize.internal.read;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.Projection;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;

/** {@code GetItem}. */
public final class GetItem {
    private GetItem() {}

    public static Task<GetItemResponse> run(Exchange exchange, GetItemRequest request) {

        return exchange.table(request.tableName(), request.key()).then(table -> {
            table.requireOrdinary(request.key());
            if (request.projectionExpression() == null) {
                return send(exchange, table, request, Projection.EVERYTHING);
            }
            Placeholders placeholders = new Placeholders(request.expressionAttributeNames(), Map.of());
            Projection projection = Projection.of(request.projectionExpression(), List.of(), placeholders);
            return send(
                    exchange,
                    table,
                    request.toBuilder()
                            .projectionExpression(projection.sent())
                            .expressionAttributeNames(placeholders.names(projection.sent()))
                            .build(),
                    projection);
        });
    }

    private static Task<GetItemResponse> send(
            Exchange exchange, Table table, GetItemRequest request, Projection projection) {
        return exchange.dynamo
                .getItem(request)
                .then(reply -> unpack(
                        exchange, request, reply, new StoredRow(table, request.key(), reply.item(), projection)));
    }

    private static Task<GetItemResponse> unpack(
            Exchange exchange, GetItemRequest request, GetItemResponse reply, StoredRow row) {
        exchange.meter.add(reply.consumedCapacity());
        if (!reply.hasItem() || row.isAsWanted()) {
            return Task.of(reply);
        }
        return Unpacker.unpack(exchange, row, Reading.of(request.consistentRead()))
                .map(item -> reply.toBuilder()
                        .item(item)
                        .consumedCapacity(exchange.meter.total(row.table().name(), request.returnConsumedCapacity()))
                        .build());
    }
}
