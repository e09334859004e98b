package dev.outsize.it.differential;

import static dev.outsize.it.Data.item;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import dev.outsize.it.Data;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.Select;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** Requests that DynamoDB refuses. Rewriting one must not make it valid. */
record InvalidRequests(Dice dice) {
    private static final AttributeValue TEXT = Data.prose(2000);
    private static final Map<String, String> SPLIT = Map.of("#s", "split");

    List<Operation<?>> all() {
        Map<String, AttributeValue> key = dice.key();
        return Stream.of(values(key), writes(key), reads(key), conditions(key), updates(key))
                .flatMap(List::stream)
                .toList();
    }

    private List<Operation<?>> values(Map<String, AttributeValue> key) {
        return Stream.of(
                        fromSs(List.of()),
                        fromSs(List.of("twice", "twice")),
                        fromNs(List.of("1", "1.0")),
                        fromN("one"),
                        fromN("1e200"),
                        fromN("1".repeat(39)),
                        AttributeValue.builder().build())
                .<Operation<?>>map(bad -> {
                    Map<String, AttributeValue> item = item(key, dice.pick(Dice.CONTENT), fromL(List.of(TEXT, bad)));
                    return unstorable(
                            "the value " + bad,
                            (c, t) -> c.putItem(r -> r.tableName(t).item(item)));
                })
                .toList();
    }

    private static List<Operation<?>> writes(Map<String, AttributeValue> key) {
        Map<String, AttributeValue> item = item(key, "split", TEXT);
        WriteRequest put = WriteRequest.builder().putRequest(r -> r.item(item)).build();
        return List.of(
                unstorable(
                        "no sort key",
                        (c, t) -> c.putItem(r -> r.tableName(t).item(Map.of("id", fromS("a"), "split", TEXT)))),
                unstorable(
                        "a key of the wrong type",
                        (c, t) -> c.putItem(r -> r.tableName(t).item(item(item, "id", fromN("1"))))),
                unstorable(
                        "an empty key", (c, t) -> c.putItem(r -> r.tableName(t).item(item(item, "id", fromS(""))))),
                invalid(
                        "an unclosed parenthesis",
                        (c, t) ->
                                c.putItem(r -> r.tableName(t).item(item).conditionExpression("(attribute_exists(id)"))),
                invalid(
                        "an index key of the wrong type",
                        (c, t) -> c.putItem(r -> r.tableName(t).item(item(item, "rank", TEXT)))),
                invalid(
                        "a put that returns the new item",
                        (c, t) -> c.putItem(r -> r.tableName(t).item(item).returnValues(ReturnValue.ALL_NEW))),
                invalid(
                        "an unused value",
                        (c, t) -> c.putItem(r -> r.tableName(t)
                                .item(item)
                                .conditionExpression("attribute_exists(id)")
                                .expressionAttributeValues(Map.of(":v", TEXT)))),
                invalid(
                        "an unused name",
                        (c, t) -> c.updateItem(r -> r.tableName(t)
                                .key(key)
                                .updateExpression("REMOVE tally")
                                .expressionAttributeNames(SPLIT))),
                invalid(
                        "an undefined value",
                        (c, t) -> c.updateItem(r -> r.tableName(t)
                                .key(key)
                                .updateExpression("SET #s = :v")
                                .expressionAttributeNames(SPLIT))),
                invalid(
                        "an attribute set and removed",
                        (c, t) -> c.updateItem(r -> r.tableName(t)
                                .key(key)
                                .updateExpression("SET #s = :v REMOVE #s")
                                .expressionAttributeNames(SPLIT)
                                .expressionAttributeValues(Map.of(":v", TEXT)))),
                invalid(
                        "an update of the key",
                        (c, t) -> c.updateItem(r -> r.tableName(t)
                                .key(key)
                                .updateExpression("SET edition = :v")
                                .expressionAttributeValues(Map.of(":v", fromS("9"))))),
                invalid(
                        "a key with more attributes",
                        (c, t) -> c.deleteItem(r -> r.tableName(t).key(item))),
                invalid(
                        "one key twice in a batch write",
                        (c, t) -> c.batchWriteItem(r -> r.requestItems(Map.of(t, List.of(put, put))))),
                invalid(
                        "a missing table",
                        (c, t) -> c.putItem(r -> r.tableName(t + "-absent").item(item))));
    }

    /** Each flaw is in a term that the client replaces with its result, so DynamoDB may never see it. */
    private static List<Operation<?>> conditions(Map<String, AttributeValue> key) {
        return Stream.of(
                        "contains(#s, :text) AND",
                        "contains(#s)",
                        "CONTAINS(#s, :text)",
                        "size(#s)",
                        "((contains(#s, :text)))",
                        "contains(#s, :undefined)",
                        "#s.#undefined = :text",
                        "#s[0].status = :text",
                        "#s = #s",
                        "begins_with(#s, :one)",
                        "attribute_type(#s, :text)",
                        "#s[0] BETWEEN :two AND :one",
                        "#s[0] BETWEEN :one AND :text",
                        "#s[-1] = :text",
                        "list_append(#s, :list) = :list")
                .<Operation<?>>mapMulti((condition, each) -> {
                    each.accept(invalid(
                            "the condition " + condition,
                            (c, t) -> c.deleteItem(r -> r.tableName(t)
                                    .key(key)
                                    .conditionExpression(condition)
                                    .expressionAttributeNames(SPLIT)
                                    .expressionAttributeValues(operands(condition)))));
                    each.accept(invalid(
                            "the filter " + condition,
                            (c, t) -> c.scan(r -> r.tableName(t)
                                    .filterExpression(condition)
                                    .expressionAttributeNames(SPLIT)
                                    .expressionAttributeValues(operands(condition)))));
                })
                .toList();
    }

    private static List<Operation<?>> updates(Map<String, AttributeValue> key) {
        return Stream.of(
                        "SET #s[0] = :one SET tally = :two",
                        "SET #s[0] = :one REMOVE #s",
                        "SET #s[0] = :one, #s.x = :two",
                        "SET #s[0] = :undefined",
                        "SET #s[50].x = :one",
                        "SET #s = list_append(#s, :text)",
                        "SET #s = list_append(#s, absent)",
                        "SET #s[0] = #s[0] + :text",
                        "SET #s[0] = size(#s)",
                        "SET #s = if_not_exists(:list, #s)",
                        "SET edition = #s[0]",
                        "SET shelf = #s[50]",
                        "ADD #s :list",
                        "DELETE #s :one")
                .<Operation<?>>map(update -> invalid(
                        "the update " + update,
                        (c, t) -> c.updateItem(r -> r.tableName(t)
                                .key(key)
                                .updateExpression(update)
                                .expressionAttributeNames(SPLIT)
                                .expressionAttributeValues(operands(update)))))
                .toList();
    }

    private static @Nullable Map<String, AttributeValue> operands(String expression) {
        Map<String, AttributeValue> used = new HashMap<>(
                Map.of(":text", TEXT, ":one", fromN("1"), ":two", fromN("2"), ":list", fromL(List.of(TEXT))));
        used.keySet().removeIf(placeholder -> !expression.contains(placeholder));
        return used.isEmpty() ? null : used;
    }

    private static List<Operation<?>> reads(Map<String, AttributeValue> key) {
        Map<String, AttributeValue> id = Map.of(":id", fromS("a"));
        KeysAndAttributes twice =
                KeysAndAttributes.builder().keys(List.of(key, key)).build();
        return List.of(
                invalid("half a key", (c, t) -> c.getItem(r -> r.tableName(t).key(Map.of("id", fromS("a"))))),
                invalid(
                        "overlapping paths",
                        (c, t) -> c.getItem(r -> r.tableName(t)
                                .key(key)
                                .projectionExpression("#s, #s.x")
                                .expressionAttributeNames(SPLIT))),
                invalid(
                        "conflicting paths",
                        (c, t) -> c.getItem(r -> r.tableName(t)
                                .key(key)
                                .projectionExpression("#s[0], #s.x")
                                .expressionAttributeNames(SPLIT))),
                invalid(
                        "an undefined name",
                        (c, t) -> c.getItem(r -> r.tableName(t).key(key).projectionExpression("#s"))),
                invalid(
                        "an unused name in a get",
                        (c, t) -> c.getItem(r -> r.tableName(t)
                                .key(key)
                                .projectionExpression("tally")
                                .expressionAttributeNames(SPLIT))),
                invalid(
                        "one key twice in a batch get",
                        (c, t) -> c.batchGetItem(r -> r.requestItems(Map.of(t, twice)))),
                invalid(
                        "a query without the partition key",
                        (c, t) -> c.query(r -> r.tableName(t)
                                .keyConditionExpression("edition = :id")
                                .expressionAttributeValues(id))),
                invalid(
                        "an unused value in a query",
                        (c, t) -> c.query(r -> r.tableName(t)
                                .keyConditionExpression("id = :id")
                                .expressionAttributeValues(item(id, ":v", TEXT)))),
                invalid(
                        "a range that runs backwards",
                        (c, t) -> c.query(r -> r.tableName(t)
                                .keyConditionExpression("id = :id AND edition BETWEEN :id AND :v")
                                .expressionAttributeValues(item(id, ":v", fromS("1"))))),
                invalid(
                        "a filter on the key",
                        (c, t) -> c.query(r -> r.tableName(t)
                                .keyConditionExpression("id = :id")
                                .filterExpression("edition = :id")
                                .expressionAttributeValues(id))),
                invalid("a missing index", (c, t) -> c.scan(r -> r.tableName(t).indexName("absent"))),
                invalid("a limit of zero", (c, t) -> c.scan(r -> r.tableName(t).limit(0))),
                invalid(
                        "a segment past the last",
                        (c, t) -> c.scan(r -> r.tableName(t).segment(2).totalSegments(2))),
                invalid(
                        "an unused name in a scan",
                        (c, t) -> c.scan(r -> r.tableName(t)
                                .filterExpression("attribute_exists(id)")
                                .expressionAttributeNames(SPLIT))),
                invalid(
                        "doubled parentheses",
                        (c, t) -> c.scan(r -> r.tableName(t).filterExpression("((attribute_exists(id)))"))),
                invalid(
                        "an empty filter",
                        (c, t) ->
                                c.scan(r -> r.tableName(t).select(Select.COUNT).filterExpression(""))));
    }

    private static Operation<?> unstorable(String flaw, BiConsumer<DynamoDbClient, String> send) {
        return invalid(flaw, send);
    }

    private record Flawed(String flaw, String table) {}

    private static Operation<?> invalid(String flaw, BiConsumer<DynamoDbClient, String> send) {
        return Operation.of(table -> new Flawed(flaw, table), (client, request) -> {
            send.accept(client, request.table());
            return "accepted";
        });
    }
}
