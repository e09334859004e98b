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
        exchange.refuseLegacy(request.tableName(), request.hasExpected(), "Expected");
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
                        stored -> stored.send(commit(exchange, request, stored), exchange.dynamo::putItem))
                .then(done -> returned.answer(
                                exchange, done, PutItemResponse::attributes, PutItemResponse::consumedCapacity)
                        .map(answer -> {
                            PutItemResponse reply = Objects.requireNonNullElseGet(
                                    done.reply(),
                                    () -> PutItemResponse.builder().build());
                            return !reply.hasAttributes()
                                            && reply.consumedCapacity() == null
                                            && answer.attributes() == null
                                            && answer.capacity() == null
                                    ? reply
                                    : reply.toBuilder()
                                            .attributes(answer.attributes())
                                            .consumedCapacity(answer.capacity())
                                            .build();
                        }));
    }

    private static PutItemRequest commit(Exchange exchange, PutItemRequest request, Stored stored) {
        // A put's size is known exactly, so only metrics need its capacity, which takes the SDK a while to parse.
        if (stored.writes().get(0).isAsGiven() && !exchange.metrics.isOn()) {
            return request;
        }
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
