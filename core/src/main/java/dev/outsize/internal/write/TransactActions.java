package dev.outsize.internal.write;

import dev.outsize.internal.format.Invalid;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.ConditionCheck;
import software.amazon.awssdk.services.dynamodb.model.Delete;
import software.amazon.awssdk.services.dynamodb.model.Put;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.Update;

/** Turns the four actions of a transaction into writes, and back. */
final class TransactActions {
    private TransactActions() {}

    static Write toWrite(TransactWriteItem action) {
        if (Stream.of(action.put(), action.update(), action.delete(), action.conditionCheck())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw Invalid.request("An item of the transaction has no action, or several. Give each exactly one of"
                    + " Put, Update, Delete and ConditionCheck.");
        } else if (action.put() != null) {
            Put put = action.put();
            return new Write(
                    Write.Kind.PUT,
                    put.tableName(),
                    put.item(),
                    null,
                    put.conditionExpression(),
                    put.expressionAttributeNames(),
                    put.expressionAttributeValues(),
                    put.returnValuesOnConditionCheckFailureAsString());
        } else if (action.update() != null) {
            Update update = action.update();
            return new Write(
                    Write.Kind.UPDATE,
                    update.tableName(),
                    update.key(),
                    update.updateExpression(),
                    update.conditionExpression(),
                    update.expressionAttributeNames(),
                    update.expressionAttributeValues(),
                    update.returnValuesOnConditionCheckFailureAsString());
        } else if (action.delete() != null) {
            Delete delete = action.delete();
            return new Write(
                    Write.Kind.KEY_ONLY,
                    delete.tableName(),
                    delete.key(),
                    null,
                    delete.conditionExpression(),
                    delete.expressionAttributeNames(),
                    delete.expressionAttributeValues(),
                    delete.returnValuesOnConditionCheckFailureAsString());
        }
        ConditionCheck check = action.conditionCheck();
        return new Write(
                Write.Kind.KEY_ONLY,
                check.tableName(),
                check.key(),
                null,
                check.conditionExpression(),
                check.expressionAttributeNames(),
                check.expressionAttributeValues(),
                check.returnValuesOnConditionCheckFailureAsString());
    }

    /** The caller's action, carrying the packed write. */
    static TransactWriteItem with(TransactWriteItem action, Write sent) {
        TransactWriteItem.Builder packed = TransactWriteItem.builder();
        if (action.put() != null) {
            packed.put(action.put()
                    .copy(put -> put.item(sent.attributes())
                            .conditionExpression(sent.condition())
                            .expressionAttributeNames(sent.names())
                            .expressionAttributeValues(sent.values())
                            .returnValuesOnConditionCheckFailure(sent.oldItemOnFailure())));
        } else if (action.update() != null) {
            packed.update(action.update()
                    .copy(update -> update.updateExpression(sent.update())
                            .conditionExpression(sent.condition())
                            .expressionAttributeNames(sent.names())
                            .expressionAttributeValues(sent.values())
                            .returnValuesOnConditionCheckFailure(sent.oldItemOnFailure())));
        } else if (action.delete() != null) {
            packed.delete(action.delete()
                    .copy(delete -> delete.conditionExpression(sent.condition())
                            .expressionAttributeNames(sent.names())
                            .expressionAttributeValues(sent.values())
                            .returnValuesOnConditionCheckFailure(sent.oldItemOnFailure())));
        } else {
            packed.conditionCheck(action.conditionCheck()
                    .copy(check -> check.conditionExpression(sent.condition())
                            .expressionAttributeNames(sent.names())
                            .expressionAttributeValues(sent.values())
                            .returnValuesOnConditionCheckFailure(sent.oldItemOnFailure())));
        }
        return packed.build();
    }
}
