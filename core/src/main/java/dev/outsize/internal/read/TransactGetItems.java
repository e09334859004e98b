package dev.outsize.internal.read;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.Projection;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.Get;
import software.amazon.awssdk.services.dynamodb.model.ItemResponse;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItem;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItemsResponse;

/** {@code TransactGetItems}. Parts never change, so fetching them after the transaction loses none of its isolation. */
public final class TransactGetItems {

    private record Wanted(Table table, Get sent, Projection projection) {}

    private TransactGetItems() {}

    public static Task<TransactGetItemsResponse> run(Exchange exchange, TransactGetItemsRequest request) {
        return Task.each(request.transactItems(), 1, item -> prepare(exchange, item.get()))
                .then(gets -> exchange.dynamo
                        .send(
                                request.toBuilder()
                                        .transactItems(gets.stream()
                                                .map(wanted -> TransactGetItem.builder()
                                                        .get(wanted.sent())
                                                        .build())
                                                .toList())
                                        .build(),
                                DynamoDbClient::transactGetItems,
                                DynamoDbAsyncClient::transactGetItems)
                        .then(reply -> unpack(exchange, request, gets, reply)));
    }

    private static Task<Wanted> prepare(Exchange exchange, @Nullable Get given) {
        if (given == null) {
            throw Invalid.request("An item of the transaction has no Get. Give each one.");
        }
        return exchange.table(given.tableName(), given.key()).map(table -> {
            table.requireOrdinary(given.key());
            Placeholders placeholders = new Placeholders(given.expressionAttributeNames(), Map.of());
            Projection projection = Projection.of(given.projectionExpression(), List.of(), placeholders);
            Get sent = given.toBuilder()
                    .projectionExpression(projection.sent())
                    .expressionAttributeNames(placeholders.names(projection.sent()))
                    .build();
            return new Wanted(table, sent, projection);
        });
    }

    private static Task<TransactGetItemsResponse> unpack(
            Exchange exchange, TransactGetItemsRequest request, List<Wanted> gets, TransactGetItemsResponse reply) {
        exchange.meter.addAll(reply.consumedCapacity());
        List<ItemResponse> responses = new ArrayList<>(reply.responses());
        List<Integer> found = IntStream.range(0, responses.size())
                .filter(i -> responses.get(i) != null && responses.get(i).hasItem())
                .boxed()
                .toList();
        List<StoredRow> rows = found.stream()
                .map(i -> new StoredRow(
                        gets.get(i).table(),
                        gets.get(i).sent().key(),
                        responses.get(i).item(),
                        gets.get(i).projection()))
                .toList();
        return Unpacker.unpack(exchange, rows, Reading.CONSISTENT).map(items -> {
            for (int i = 0; i < items.size(); i++) {
                responses.set(
                        found.get(i), ItemResponse.builder().item(items.get(i)).build());
            }
            return reply.toBuilder()
                    .responses(responses)
                    .consumedCapacity(exchange.meter.perTable(request.returnConsumedCapacity()))
                    .build();
        });
    }
}
