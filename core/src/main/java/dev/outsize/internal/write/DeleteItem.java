package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.task.Task;
import java.util.Objects;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;

/** {@code DeleteItem}. The item's parts stay until the clean-up. */
public final class DeleteItem {
    private DeleteItem() {}

    public static Task<DeleteItemResponse> run(Exchange exchange, DeleteItemRequest request) {

        Write write = new Write(
                Write.Kind.KEY_ONLY,
                request.tableName(),
                request.key(),
                null,
                request.conditionExpression(),
                request.expressionAttributeNames(),
                request.expressionAttributeValues(),
                request.returnValuesOnConditionCheckFailureAsString());
        Returned returned = new Returned(request.returnValues(), request.returnConsumedCapacity());
        return Commit.single(
                        exchange,
                        write,
                        returned,
                        stored -> stored.send(commit(request, stored.request(0)), exchange.dynamo::deleteItem))
                .then(done -> returned.answer(
                                exchange, done, DeleteItemResponse::attributes, DeleteItemResponse::consumedCapacity)
                        .map(answer -> {
                            DeleteItemResponse reply = Objects.requireNonNullElseGet(
                                    done.reply(),
                                    () -> DeleteItemResponse.builder().build());
                            return reply.toBuilder()
                                    .attributes(answer.attributes())
                                    .consumedCapacity(answer.capacity())
                                    .build();
                        }));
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
