package dev.outsize.it.differential;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementResponse;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.paginators.ScanIterable;

/** Random PartiQL. dynalite has none, so the stock client gets the same thing as an expression. */
record Statements(Dice dice, Twins twins) {
    private final class Where {
        final List<AttributeValue> parameters = new ArrayList<>();
        final Map<String, AttributeValue> values = new HashMap<>();
        final Map<String, String> names = new HashMap<>();

        /** The text has the expression's placeholders, and square brackets around a list. */
        String random(List<String> attributes, int depth) {
            if (depth > 0 && !dice.oneIn(4)) {
                return (dice.oneIn(8) ? "NOT " : "") + "(" + random(attributes, depth - 1)
                        + dice.pick(List.of(" AND ", " AND ", " OR ")) + random(attributes, depth - 1) + ")";
            }
            String attribute = dice.pick(attributes);
            Supplier<AttributeValue> any =
                    () -> Dice.CONTENT.contains(attribute) ? fromS(dice.text()) : dice.keyValue(attribute);
            return switch (dice.below(6)) {
                case 0 -> name(attribute) + " IN [" + value(any.get()) + ", " + value(any.get()) + "]";
                case 1 ->
                    attribute.equals("rank")
                            ? name(attribute) + " BETWEEN " + value(fromN("1")) + " AND " + value(fromN("3"))
                            : "begins_with(" + name(attribute) + ", " + value(any.get()) + ")";
                case 2 -> value(any.get()) + " < " + name(attribute);
                default ->
                    name(attribute) + dice.pick(List.of(" = ", " <> ", " <= ", " >= ", " < ")) + value(any.get());
            };
        }

        String name(String attribute) {
            names.put("#" + attribute, attribute);
            return "#" + attribute;
        }

        String value(AttributeValue value) {
            parameters.add(value);
            values.put(":v" + parameters.size(), value);
            return ":v" + parameters.size();
        }
    }

    Operation<?> select() {
        Layout layout = dice.pick(List.of(Layout.TABLE, Layout.TABLE, Layout.BY_SHELF, Layout.INVERTED));
        Where where = new Where();
        String partition = dice.oneIn(5)
                ? ""
                : where.name(layout.partitionKey) + " IN [" + where.value(dice.keyValue(layout.partitionKey)) + ", "
                        + where.value(dice.keyValue(layout.partitionKey)) + "] AND ";
        String text = partition
                + where.random(
                        List.of(layout.sortKey, layout.sortKey, layout.sortKey, layout.partitionKey, "split", "large"),
                        2);
        Integer limit = dice.oneIn(2) ? null : 1 + dice.below(3);
        return Operation.of(table -> List.of(table, text), (client, sent) -> {
                    ExecuteStatementRequest request = ExecuteStatementRequest.builder()
                            .statement("SELECT * FROM \"" + sent.get(0)
                                    + (layout.index() == null ? "" : "\".\"" + layout.index()) + "\" WHERE "
                                    + partiQl(text))
                            .parameters(where.parameters)
                            .limit(limit)
                            .build();
                    List<Map<String, AttributeValue>> items = new ArrayList<>();
                    String token = null;
                    do {
                        ExecuteStatementResponse page = client.executeStatement(
                                request.toBuilder().nextToken(token).build());
                        items.addAll(page.items());
                        token = page.nextToken();
                    } while (token != null);
                    return byKey(items.stream());
                })
                .expecting((client, sent) -> byKey(new ScanIterable(
                                client,
                                ScanRequest.builder()
                                        .tableName(sent.get(0))
                                        .indexName(layout.index())
                                        .filterExpression(expression(text))
                                        .expressionAttributeNames(where.names)
                                        .expressionAttributeValues(where.values)
                                        .build())
                        .items().stream()));
    }

    Operation<?> update() {
        Map<String, AttributeValue> key = dice.key();
        Where where = new Where();
        List<String> changed = dice.shuffled(Dice.CONTENT);
        String update = "SET " + where.name(changed.get(0)) + " = " + where.value(dice.value()) + " REMOVE "
                + where.name(changed.get(1));
        String condition = where.name("id") + " = " + where.value(key.get("id")) + " AND " + where.name("edition")
                + " = " + where.value(key.get("edition")) + " AND " + where.random(Dice.CONTENT, 1);
        return Operation.of(
                        table -> List.of(table, update, condition),
                        (client, sent) -> Outcomes.items(client.executeStatement(run -> run.statement("UPDATE \""
                                                + sent.get(0) + "\" " + partiQl(update + " WHERE " + condition)
                                                + " RETURNING ALL NEW *")
                                        .parameters(where.parameters))
                                .items()))
                .expecting((client, sent) -> Outcomes.items(List.of(client.updateItem(run -> run.tableName(sent.get(0))
                                .key(key)
                                .updateExpression(update)
                                .conditionExpression(expression(condition))
                                .expressionAttributeNames(where.names)
                                .expressionAttributeValues(where.values)
                                .returnValues(ReturnValue.ALL_NEW))
                        .attributes())));
    }

    private static String partiQl(String text) {
        return text.replaceAll("#(\\w+)", "\"$1\"").replaceAll(":v\\d+", "?");
    }

    private static String expression(String text) {
        return text.replace('[', '(').replace(']', ')');
    }

    private static Object byKey(Stream<Map<String, AttributeValue>> items) {
        return Outcomes.items(items.sorted(Comparator.comparing(
                        item -> item.get("id").s() + item.get("edition").s()))
                .toList());
    }
}
