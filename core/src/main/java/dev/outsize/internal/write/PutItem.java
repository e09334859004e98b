package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.task.Task;
import java.util.List;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;

/** {@code PutItem}. */
public final class PutItem {
    private PutItem() {}

    public static Task<PutItemResponse> run(Exchange exchange, PutItemRequest request) {
        exchange.refuseLegacy(request.tableName(), request.hasExpected(), "Expected");
        if (!SmallPut.asksForNothing(request) || exchange.metrics.isOn()) {
            return pack(exchange, request);
        }
        return exchange.table(request.tableName())
                .then(table -> SmallPut.needsNothing(table, exchange.settings, request.item())
                        ? exchange.dynamo.putItem(request)
                        : pack(exchange, request));
    }

    private static Task<PutItemResponse> pack(Exchange exchange, PutItemRequest request) {
        Write write = new Write(
                Write.Kind.PUT,
                request.tableName(),
                request.item(),
                null,
                request.conditionExpression(),
                request.expressionAttributeNames(),
                request.expressionAttributeValues(),
                request.returnValuesOnConditionCheckFailureAsString());
        return new SingleWrite<>(
                        exchange,
                        write,
                        new Returned(request.returnValues(), request.returnConsumedCapacity()),
                        packed -> exchange.commit(
                                        isAsGiven(exchange, packed) ? request : commit(request, packed.sent()),
                                        List.of(packed),
                                        exchange.dynamo::putItem)
                                .map(reply ->
                                        new SingleWrite.Reply<>(reply, reply.attributes(), reply.consumedCapacity())),
                        () -> PutItemResponse.builder().build())
                .run()
                .map(reply -> !reply.response().hasAttributes()
                                && reply.response().consumedCapacity() == null
                                && reply.capacity() == null
                        ? reply.response()
                        : reply.response().toBuilder()
                                .attributes(reply.attributes())
                                .consumedCapacity(reply.capacity())
                                .build());
    }

    /** A put's size is known exactly, so only metrics need its capacity, which takes the SDK a while to parse. */
    private static boolean isAsGiven(Exchange exchange, Prepared packed) {
        return packed.isAsGiven() && !exchange.metrics.isOn();
    }

    private static PutItemRequest commit(PutItemRequest request, Write sent) {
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
