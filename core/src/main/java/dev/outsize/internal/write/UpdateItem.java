package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.task.Task;
import java.util.List;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;

/** {@code UpdateItem}. */
public final class UpdateItem {
    private UpdateItem() {}

    public static Task<UpdateItemResponse> run(Exchange exchange, UpdateItemRequest request) {
        exchange.refuseLegacy(
                request.tableName(),
                request.hasExpected() || request.hasAttributeUpdates(),
                "Expected and AttributeUpdates");
        request.attributeUpdates().forEach((attribute, update) -> {
            if (attribute.equals(PartRow.KIND) || (update != null && Envelope.resembles(update.value()))) {
                throw new RequestRefusedException("Attribute " + Printable.quote(attribute) + " would be taken for"
                        + " Outsize's own if AttributeUpdates stored it. Use an update expression instead.");
            }
        });
        Write write = new Write(
                Write.Kind.UPDATE,
                request.tableName(),
                request.key(),
                request.updateExpression(),
                request.conditionExpression(),
                request.expressionAttributeNames(),
                request.expressionAttributeValues(),
                request.returnValuesOnConditionCheckFailureAsString());
        return new SingleWrite<>(
                        exchange,
                        write,
                        new Returned(request.returnValues(), request.returnConsumedCapacity()),
                        packed -> exchange.commit(
                                        commit(request, packed.sent()), List.of(packed), exchange.dynamo::updateItem)
                                .map(reply ->
                                        new SingleWrite.Reply<>(reply, reply.attributes(), reply.consumedCapacity())),
                        () -> UpdateItemResponse.builder().build())
                .run()
                .map(reply -> reply.response().toBuilder()
                        .attributes(reply.attributes().isEmpty() ? null : reply.attributes())
                        .consumedCapacity(reply.capacity())
                        .build());
    }

    private static UpdateItemRequest commit(UpdateItemRequest request, Write sent) {
        return request.toBuilder()
                .updateExpression(sent.update())
                .conditionExpression(sent.condition())
                .expressionAttributeNames(sent.names())
                .expressionAttributeValues(sent.values())
                .returnValuesOnConditionCheckFailure(sent.oldItemOnFailure())
                .returnConsumedCapacity(ReturnConsumedCapacity.INDEXES)
                .build();
    }
}
