package dev.outsize.internal.dialect;

import static dev.outsize.internal.expression.Validator.SETS;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.expression.Condition;
import dev.outsize.internal.expression.Evaluator;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.expression.UpdateExpression.Clause;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.write.UpdateItem;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeAction;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.AttributeValueUpdate;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;

/** {@code UpdateItem}, with {@code AttributeUpdates} and {@code Expected} respelled if it has them. */
public final class LegacyUpdates {
    private LegacyUpdates() {}

    public static Task<UpdateItemResponse> run(Exchange exchange, UpdateItemRequest request) {
        if (!request.hasAttributeUpdates() && !request.hasExpected() && request.conditionalOperatorAsString() == null) {
            return UpdateItem.run(exchange, request);
        }
        Legacy.requireUnmixed(request);
        Spelling spelling = new Spelling();
        List<Condition> expected =
                new LegacyConditions(spelling).expected(request.expected(), request.conditionalOperatorAsString());
        UpdateExpression.Builder actions = new UpdateExpression.Builder();
        boolean onlyDeletes =
                !request.attributeUpdates().isEmpty() && !request.key().isEmpty();
        for (Map.Entry<String, AttributeValueUpdate> entry :
                request.attributeUpdates().entrySet()) {
            AttributeValueUpdate update = Objects.requireNonNullElseGet(
                    entry.getValue(), () -> AttributeValueUpdate.builder().build());
            add(actions, spelling, spelling.name(entry.getKey()), update);
            onlyDeletes &= update.action() == AttributeAction.DELETE;
        }
        String update = request.attributeUpdates().isEmpty() ? null : actions.build();
        Function<List<Condition>, Task<UpdateItemResponse>> send = conditions -> {
            String condition = Spelling.text(conditions);
            return UpdateItem.run(
                    exchange,
                    request.copy(copy -> copy.attributeUpdates(null)
                            .expected(null)
                            .conditionalOperator((String) null)
                            .updateExpression(update)
                            .conditionExpression(condition)
                            .expressionAttributeNames(spelling.names(update, condition))
                            .expressionAttributeValues(spelling.values(update, condition))));
        };
        if (!onlyDeletes || !expected.stream().allMatch(new Evaluator(Map.of(), spelling.placeholders)::holds)) {
            return send.apply(expected);
        }
        // Unlike an update expression, these create no item.
        Condition exists = Spelling.term(
                Condition.Operator.EXISTS,
                spelling.path(request.key().keySet().iterator().next()));
        return send.apply(Stream.concat(Stream.of(exists), expected.stream()).toList())
                .recover(ConditionalCheckFailedException.class, failed -> {
                    Task<Boolean> missing = expected.isEmpty()
                            ? Task.of(true)
                            : exchange.currentRow(request.tableName(), request.key())
                                    .map(Map::isEmpty);
                    return missing.then(absent ->
                            absent ? Task.of(UpdateItemResponse.builder().build()) : send.apply(expected));
                });
    }

    private static void add(
            UpdateExpression.Builder actions, Spelling spelling, String name, AttributeValueUpdate update) {
        AttributeAction action = Objects.requireNonNullElse(update.action(), AttributeAction.PUT);
        if (update.value() == null) {
            LegacyConditions.require(
                    action == AttributeAction.DELETE,
                    "Only DELETE action is allowed when no attribute value is specified");
            actions.add(Clause.REMOVE, name);
            return;
        }
        ValueType type = ValueType.of(update.value());
        String value = spelling.value(update.value()).placeholder();
        switch (action) {
            case PUT -> actions.add(Clause.SET, name + "=" + value);
            case ADD -> {
                if (type == ValueType.L) {
                    String empty =
                            spelling.value(AttributeValue.fromL(List.of())).placeholder();
                    actions.add(
                            Clause.SET, name + "=list_append(if_not_exists(" + name + "," + empty + ")," + value + ")");
                } else {
                    LegacyConditions.require(
                            type == ValueType.N || SETS.contains(type),
                            "ADD action is not supported for the type " + type);
                    actions.add(Clause.ADD, name + " " + value);
                }
            }
            case DELETE -> {
                LegacyConditions.require(
                        SETS.contains(type), "DELETE action with value is not supported for the type " + type);
                actions.add(Clause.DELETE, name + " " + value);
            }
            case UNKNOWN_TO_SDK_VERSION ->
                throw Invalid.member("action", "Member must satisfy enum value set: [ADD, DELETE, PUT]");
        }
    }
}
