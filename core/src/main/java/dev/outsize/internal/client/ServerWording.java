package dev.outsize.internal.client;

import dev.outsize.ItemSize;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.WrittenBytes;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Refusals;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.Delete;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.Put;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.Update;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/**
 * Gets DynamoDB's own words for a request that the client has refused, or whose table it did not find. DynamoDB checks a
 * request's form before it looks at the table. So the request is sent as the caller gave it, except that a write's
 * attributes are renamed. It then has no key, and cannot be applied whatever the server makes of the rest.
 */
final class ServerWording {
    private ServerWording() {}

    /** Always fails, with the server's refusal or else with the given one. */
    static <T> Task<T> of(Exchange exchange, DynamoDbRequest request, DynamoDbException failure) {
        DynamoDbException own = failure instanceof Invalid invalid ? Invalid.plain(invalid.problem()) : failure;
        boolean missing = Stream.of(failure.getSuppressed()).anyMatch(ResourceNotFoundException.class::isInstance);
        if (!(missing || failure instanceof Invalid)
                || WrittenBytes.of(request, ItemSize.LIMIT / 2) > ItemSize.LIMIT / 2) {
            throw own;
        }
        return Task.defer(() -> ask(exchange.dynamo, request).discard())
                .recover(RuntimeException.class, answer -> {
                    if (answer instanceof DynamoDbException refusal
                            && Refusals.hasCode(refusal, "ValidationException")
                            && !Refusals.isKeyMismatch(refusal)
                            && !Refusals.isRowTooLarge(refusal.getMessage())) {
                        throw refusal;
                    }
                    return Task.unit();
                })
                .map(unhelpful -> {
                    throw own;
                });
    }

    private static Task<?> ask(Dynamo dynamo, DynamoDbRequest request) {
        if (request instanceof GetItemRequest get) {
            return dynamo.getItem(get);
        } else if (request instanceof QueryRequest query) {
            return dynamo.query(query);
        } else if (request instanceof ScanRequest scan) {
            return dynamo.scan(scan);
        } else if (request instanceof BatchGetItemRequest batch) {
            return dynamo.batchGetItem(batch);
        } else if (request instanceof TransactGetItemsRequest gets) {
            return dynamo.send(gets, DynamoDbClient::transactGetItems, DynamoDbAsyncClient::transactGetItems);
        } else if (request instanceof PutItemRequest put) {
            return dynamo.putItem(put.copy(copy -> copy.item(keyless(put.item()))));
        } else if (request instanceof UpdateItemRequest update) {
            return dynamo.updateItem(update.copy(copy -> copy.key(keyless(update.key()))));
        } else if (request instanceof DeleteItemRequest delete) {
            return dynamo.deleteItem(delete.copy(copy -> copy.key(keyless(delete.key()))));
        } else if (request instanceof BatchWriteItemRequest batch) {
            Map<String, List<WriteRequest>> entries = new LinkedHashMap<>();
            batch.requestItems()
                    .forEach((table, own) -> entries.put(
                            table, own.stream().map(ServerWording::keyless).toList()));
            return dynamo.batchWriteItem(batch.copy(copy -> copy.requestItems(entries)));
        } else if (request instanceof TransactWriteItemsRequest writes) {
            return dynamo.send(
                    writes.copy(copy -> copy.clientRequestToken(null)
                            .transactItems(writes.transactItems().stream()
                                    .map(ServerWording::keyless)
                                    .toList())),
                    DynamoDbClient::transactWriteItems,
                    DynamoDbAsyncClient::transactWriteItems);
        }
        return Task.unit();
    }

    private static WriteRequest keyless(WriteRequest entry) {
        PutRequest put = entry.putRequest();
        DeleteRequest delete = entry.deleteRequest();
        return WriteRequest.builder()
                .putRequest(put == null ? null : put.copy(copy -> copy.item(keyless(put.item()))))
                .deleteRequest(delete == null ? null : delete.copy(copy -> copy.key(keyless(delete.key()))))
                .build();
    }

    private static TransactWriteItem keyless(TransactWriteItem action) {
        Put put = action.put();
        Update update = action.update();
        Delete delete = action.delete();
        return TransactWriteItem.builder()
                .put(put == null ? null : put.copy(copy -> copy.item(keyless(put.item()))))
                .update(update == null ? null : update.copy(copy -> copy.key(keyless(update.key()))))
                .delete(delete == null ? null : delete.copy(copy -> copy.key(keyless(delete.key()))))
                .conditionCheck(action.conditionCheck())
                .build();
    }

    private static Map<String, AttributeValue> keyless(Map<String, AttributeValue> attributes) {
        Map<String, AttributeValue> renamed = new LinkedHashMap<>();
        attributes.forEach((name, value) -> renamed.put(PartRow.KIND + ":" + name, value));
        return renamed;
    }
}
