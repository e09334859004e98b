package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.task.Task;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;

/** {@code DeleteItem}. The item's parts stay until the clean-up. */
public final class DeleteItem {
    private DeleteItem() {}

    public static Task<DeleteItemResponse> run(Exchange exchange, DeleteItemRequest request) {
        exchange.refuseLegacy(request.tableName(), request.hasExpected(), "Expected");
        Write write = new Write(
                Write.Kind.KEY_ONLY,
                request.tableName(),
                request.key(),
                null,
                request.conditionExpression(),
                request.expressionAttributeNames(),
                request.expressionAttributeValues(),
                request.returnValuesOnConditionCheckFailureAsString());
        return new SingleWrite<>(
                        exchange,
                        write,
                        new Returned(request.returnValues(), request.returnConsumedCapacity()),
                        packed -> exchange.dynamo
                                .deleteItem(commit(request, packed.sent()))
                                .map(reply ->
                                        new SingleWrite.Reply<>(reply, reply.attributes(), reply.consumedCapacity())),
                        () -> DeleteItemResponse.builder().build())
                .run()
                .map(reply -> reply.response().toBuilder()
                        .attributes(reply.attributes())
                        .consumedCapacity(reply.capacity())
                        .build());
    }

    private static DeleteItemRequest commit(DeleteItemRequest request, Write sent) {
        return request.toBuilder()
                .conditionExpression(sent.condition())
                .expressionAttributeNames(sent.names())
                .expressionAttributeValues(sent.values())
                .returnValuesOnConditionCheckFailure(sent.oldItemOnFailure())
                .returnConsumedCapacity(ReturnConsumedCapacity.INDEXES)
                .build();
    }
}
