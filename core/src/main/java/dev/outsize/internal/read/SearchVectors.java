package dev.outsize.internal.read;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.Projection;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import java.util.List;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.SearchResultItem;
import software.amazon.awssdk.services.dynamodb.model.SearchVectorsRequest;
import software.amazon.awssdk.services.dynamodb.model.SearchVectorsResponse;

/** {@code SearchVectors}, which older SDKs lack. Part rows have no vector, so the index holds only items. */
public final class SearchVectors {
    private SearchVectors() {}

    public static Task<SearchVectorsResponse> run(Exchange exchange, DynamoDbRequest search) {
        SearchVectorsRequest request = (SearchVectorsRequest) search;
        return exchange.table(request.tableName()).then(table -> {
            Placeholders placeholders =
                    new Placeholders(request.expressionAttributeNames(), request.expressionAttributeValues());
            String condition = request.searchConditionExpression();
            // The condition can name only the index's own attributes, which are never packed, so it needs no guard.
            Projection projection =
                    Projection.of(request.projectionExpression(), table.keys().names(), placeholders);
            SearchVectorsRequest sent = request.toBuilder()
                    .projectionExpression(projection.sent())
                    .expressionAttributeNames(placeholders.names(projection.sent(), condition))
                    .build();
            return exchange.dynamo
                    .send(sent, DynamoDbClient::searchVectors, DynamoDbAsyncClient::searchVectors)
                    .then(reply -> unpack(exchange, table, projection, reply));
        });
    }

    private static Task<SearchVectorsResponse> unpack(
            Exchange exchange, Table table, Projection projection, SearchVectorsResponse reply) {
        List<SearchResultItem> results = reply.searchResults();
        if (results.isEmpty()) {
            return Task.of(reply);
        }
        List<StoredRow> rows = results.stream()
                .map(result -> new StoredRow(table, result.item(), result.item(), projection))
                .toList();
        return Unpacker.unpack(exchange, rows, Reading.EVENTUAL)
                .map(items -> reply.toBuilder()
                        .searchResults(IntStream.range(0, items.size())
                                .mapToObj(i -> results.get(i).toBuilder()
                                        .item(items.get(i))
                                        .build())
                                .toList())
                        .build());
    }
}
