package dev.outsize.it.simulation;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.it.Data;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;

/**
 * An item whose edit has a true condition on a packed value, and appends to a plain list that comes and goes. The
 * client judges the first, and DynamoDB the second.
 */
final class Turnstile {
    static final String TRANSACTION = "transaction through the turnstile";

    private static final Map<String, AttributeValue> KEY = Map.of("id", fromS("turnstile"), "sort", fromS("s"));

    private Turnstile() {}

    static void create(Deployment deployment) {
        deployment.direct.put(Data.item(KEY, "a", Data.noise(1_500)));
    }

    static TransactWriteItem edit(Deployment deployment) {
        return TransactWriteItem.builder()
                .update(update -> update.tableName(deployment.table)
                        .key(KEY)
                        .conditionExpression("size(a) = :size")
                        .updateExpression("SET passed = list_append(passed, :one)")
                        .expressionAttributeValues(Map.of(":size", fromN("1500"), ":one", fromL(List.of(fromS("x"))))))
                .build();
    }

    static Operation turn(Application writer, boolean open) {
        return new Operation("turn of the turnstile", () -> {
            writer.dynamoDb()
                    .updateItem(update -> update.tableName(writer.deployment().table)
                            .key(KEY)
                            .updateExpression(open ? "SET passed = :none" : "REMOVE passed")
                            .expressionAttributeValues(open ? Map.of(":none", fromL(List.of())) : null));
            return () -> {};
        });
    }
}
