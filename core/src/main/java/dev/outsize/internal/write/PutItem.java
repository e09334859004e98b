package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.task.Task;
import java.util.Objects;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;

/** {@code PutItem}. */
public final class PutItem {
    private PutItem() {}

    public static Task<PutItemResponse> run(Exchange exchange, PutItemRequest request) {

        return exchange.table(request.tableName())
                .then(table -> SmallPut.goesAsItIs(table, exchange.settings, request)
                        ? exchange.dynamo.putItem(request)
                        : throughTheLoop(exchange, request));
    }

    private static Task<PutItemResponse> throughTheLoop(Exchange exchange, PutItemRequest request) {
        Write write = new Write(
                Write.Kind.PUT,
                request.tableName(),
                request.item(),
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
                        stored -> stored.send(commit(request, stored), exchange.dynamo::putItem))
                .then(done -> returned.answer(
                                exchange, done, PutItemResponse::attributes, PutItemResponse::consumedCapacity)
                        .map(answer -> {
                            PutItemResponse reply = Objects.requireNonNullElseGet(
                                    done.reply(),
                                    () -> PutItemResponse.builder().build());
                            return reply.toBuilder()
                                    .attributes(answer.attributes())
                                    .consumedCapacity(answer.capacity())
                                    .build();
                        }));
    }

    private static PutItemRequest commit(PutItemRequest request, Stored stored) {

        Write sent = stored.request(0);
        return request.toBuilder()
                .item(sent.attributes())
                .conditionExpression(sent.condition())
                .expressionAttributeNames(sent.names())
                .expressionAttributeValues(sent.values())
                .returnValuesOnConditionCheckFailure(sent.oldItemOnFailure())
                .returnConsumedCapacity(ReturnConsumedCapacity.INDEXES)
                .build();
    }
}
