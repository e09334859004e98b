package dev.outsize.internal.client;

import dev.outsize.RequestRefusedException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.task.Task;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.StartBulkPutItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.StartBulkPutItemsResponse;

/** {@code StartBulkPutItems}, which older SDKs lack. Outsize never sees the items, so it cannot pack them. */
public final class StartBulkPutItems {
    private StartBulkPutItems() {}

    public static Task<StartBulkPutItemsResponse> run(Exchange exchange, DynamoDbRequest start) {
        StartBulkPutItemsRequest request = (StartBulkPutItemsRequest) start;
        if (request.tableName() != null
                && !exchange.catalog.rules(request.tableName()).isEmpty()) {
            throw new RequestRefusedException("Table " + Printable.quote(request.tableName())
                    + " has packed attributes, which a bulk put would bypass. Use batch writes instead.");
        }
        return exchange.dynamo.send(request, DynamoDbClient::startBulkPutItems, DynamoDbAsyncClient::startBulkPutItems);
    }
}
