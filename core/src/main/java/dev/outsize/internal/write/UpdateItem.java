package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.task.Task;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;

/** {@code UpdateItem}. */
public final class UpdateItem {
    private UpdateItem() {}

    public static Task<UpdateItemResponse> run(Exchange exchange, UpdateItemRequest request) {
        return run(exchange, request, null);
    }

    public static Task<UpdateItemResponse> run(
            Exchange exchange, UpdateItemRequest request, @Nullable ListIntent intent) {

        Write write = new Write(
                Write.Kind.UPDATE,
                request.tableName(),
                request.key(),
                request.updateExpression(),
                request.conditionExpression(),
                request.expressionAttributeNames(),
                request.expressionAttributeValues(),
                request.returnValuesOnConditionCheckFailureAsString(),
                intent);
        Returned returned = new Returned(request.returnValues(), request.returnConsumedCapacity());
        return Commit.single(
                        exchange,
                        write,
                        returned,
                        stored -> stored.send(stored.request(0).into(request.toBuilder()), exchange.dynamo::updateItem))
                .then(done -> returned.answer(
                                exchange, done, UpdateItemResponse::attributes, UpdateItemResponse::consumedCapacity)
                        .map(answer -> {
                            UpdateItemResponse reply = Objects.requireNonNullElseGet(
                                    done.reply(),
                                    () -> UpdateItemResponse.builder().build());
                            return reply.toBuilder()
                                    .attributes(answer.attributes())
                                    .consumedCapacity(answer.capacity())
                                    .build();
                        }));
    }
}
