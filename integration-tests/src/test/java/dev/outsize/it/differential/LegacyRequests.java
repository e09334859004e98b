package dev.outsize.it.differential;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeAction;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.AttributeValueUpdate;
import software.amazon.awssdk.services.dynamodb.model.Condition;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ExpectedAttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.paginators.QueryIterable;
import software.amazon.awssdk.services.dynamodb.paginators.ScanIterable;

/**
 * Random requests with the legacy parameters. They leave out what dynalite answers otherwise than AWS, and {@code
 * LegacyTest} has: {@code OR}, {@code NOT_CONTAINS}, and deleting attributes of an item that is missing.
 */
record LegacyRequests(Dice dice, Twins twins) {
    Operation<?> put() {
        Map<String, AttributeValue> key = dice.key();
        PutItemRequest request = PutItemRequest.builder()
                .item(dice.item(key))
                .expected(expected(key))
                .returnValues(ReturnValue.ALL_OLD)
                .build();
        return Operation.of(
                table -> request.copy(r -> r.tableName(table)),
                (client, sent) -> Outcomes.updated(client.putItem(sent).attributes()));
    }

    Operation<?> delete() {
        Map<String, AttributeValue> key = dice.key();
        DeleteItemRequest request = DeleteItemRequest.builder()
                .key(key)
                .expected(expected(key))
                .returnValues(ReturnValue.ALL_OLD)
                .build();
        return Operation.of(
                table -> request.copy(r -> r.tableName(table)),
                (client, sent) -> Outcomes.updated(client.deleteItem(sent).attributes()));
    }

    Operation<?> update() {
        Map<String, AttributeValue> key = dice.key();
        Map<String, AttributeValueUpdate> updates =
                new LinkedHashMap<>(Map.of("tally", update(AttributeAction.ADD, dice.number())));
        for (String attribute : dice.some(Dice.CONTENT, 3)) {
            AttributeValue old = twins.item(key).get(attribute);
            updates.put(
                    attribute,
                    old == null || old.hasL()
                            ? update(AttributeAction.ADD, fromL(List.of(dice.value())))
                            : old.hasSs()
                                    ? update(
                                            dice.oneIn(2) ? AttributeAction.ADD : AttributeAction.DELETE,
                                            fromSs(List.of(dice.pick(List.of("tag", "new")))))
                                    : dice.oneIn(3)
                                            ? update(AttributeAction.DELETE, null)
                                            : update(AttributeAction.PUT, dice.value()));
        }
        UpdateItemRequest request = UpdateItemRequest.builder()
                .key(key)
                .attributeUpdates(updates)
                .expected(dice.oneIn(2) ? expected(key) : null)
                .returnValues(dice.pick(List.of(ReturnValue.ALL_NEW, ReturnValue.UPDATED_NEW, ReturnValue.UPDATED_OLD)))
                .build();
        return Operation.of(
                table -> request.copy(r -> r.tableName(table)),
                (client, sent) -> Outcomes.updated(client.updateItem(sent).attributes()));
    }

    Operation<?> get() {
        GetItemRequest request = GetItemRequest.builder()
                .key(dice.key())
                .attributesToGet(dice.some(Dice.CONTENT, 3))
                .build();
        return Operation.of(
                table -> request.copy(r -> r.tableName(table)),
                (client, sent) -> Outcomes.updated(client.getItem(sent).item()));
    }

    Operation<?> query() {
        Map<String, Condition> keys = Map.of(
                "id",
                condition("EQ", dice.keyValue("id")),
                "edition",
                condition(dice.pick(List.of("LT", "LE", "GT", "GE", "BEGINS_WITH")), dice.keyValue("edition")));
        QueryRequest request = QueryRequest.builder()
                .keyConditions(keys)
                .queryFilter(filter(dice.key()))
                .attributesToGet(dice.oneIn(2) ? dice.some(Dice.CONTENT, 3) : null)
                .build();
        return Operation.of(
                table -> request.copy(r -> r.tableName(table)),
                (client, sent) -> Outcomes.items(
                        new QueryIterable(client, sent).items().stream().toList()));
    }

    Operation<?> scan() {
        ScanRequest request =
                ScanRequest.builder().scanFilter(filter(dice.key())).build();
        return Operation.of(
                table -> request.copy(r -> r.tableName(table)),
                (client, sent) -> Outcomes.items(
                        new ScanIterable(client, sent).items().stream().toList()));
    }

    private static AttributeValueUpdate update(AttributeAction action, AttributeValue value) {
        return AttributeValueUpdate.builder().action(action).value(value).build();
    }

    private Map<String, ExpectedAttributeValue> expected(Map<String, AttributeValue> key) {
        Map<String, ExpectedAttributeValue> expected = new LinkedHashMap<>();
        filter(key)
                .forEach((attribute, condition) -> expected.put(
                        attribute,
                        (switch (condition.comparisonOperator()) {
                                    case EQ ->
                                        ExpectedAttributeValue.builder()
                                                .value(condition
                                                        .attributeValueList()
                                                        .get(0));
                                    case NULL ->
                                        ExpectedAttributeValue.builder().exists(false);
                                    default ->
                                        ExpectedAttributeValue.builder()
                                                .comparisonOperator(condition.comparisonOperator())
                                                .attributeValueList(condition.attributeValueList());
                                })
                                .build()));
        return expected;
    }

    private Map<String, Condition> filter(Map<String, AttributeValue> key) {
        Map<String, Condition> filter = new LinkedHashMap<>();
        for (String attribute : dice.some(Dice.CONTENT, 2)) {
            AttributeValue held = twins.item(key).get(attribute);
            AttributeValue text = held != null && held.s() != null && !held.s().isEmpty() ? held : fromS(dice.text());
            filter.put(
                    attribute,
                    switch (dice.below(7)) {
                        case 0 -> condition(held == null ? "NULL" : "NOT_NULL");
                        case 1 -> condition("CONTAINS", fromS(dice.pick(List.of("tag", "e"))));
                        case 2 -> condition(dice.pick(List.of("LE", "GE", "BEGINS_WITH")), text);
                        case 3 -> condition("IN", fromS("other"), text);
                        case 4 -> condition("BETWEEN", fromS(" "), text);
                        default -> condition(dice.pick(List.of("EQ", "NE")), text);
                    });
        }
        return filter;
    }

    private static Condition condition(String operator, AttributeValue... values) {
        return Condition.builder()
                .comparisonOperator(operator)
                .attributeValueList(values.length == 0 ? null : List.of(values))
                .build();
    }
}
