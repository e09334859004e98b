package dev.outsize.it.dialect;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Rule;
import dev.outsize.it.Rig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ExpectedAttributeValue;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** A request that DynamoDB would refuse gets DynamoDB's error. */
class ErrorsTest {
    private final Rig rig = new Rig();
    private final DynamoDbClient client = rig.builder()
            .tableDefaults(table -> table.rule("v", Rule.split(0)))
            .build()
            .dynamoDbClient();

    private static List<Object> refusal(Consumer<DynamoDbClient> request, DynamoDbClient client) {
        DynamoDbException failure = catchThrowableOfType(DynamoDbException.class, () -> request.accept(client));
        return List.of(
                failure.getClass(),
                failure.awsErrorDetails().errorCode(),
                failure.awsErrorDetails().errorMessage());
    }

    private UpdateItemRequest.Builder update(String expression) {
        return UpdateItemRequest.builder()
                .tableName(rig.table)
                .key(key("a", "1"))
                .updateExpression(expression);
    }

    @Test
    void theWordsAreTheServers() {
        AttributeValue repeated = AttributeValue.fromSs(List.of("x", "x"));
        List<Consumer<DynamoDbClient>> requests = new ArrayList<>();
        for (String table : Arrays.asList("absent", "a", "bad name!", null)) {
            requests.add(any -> any.getItem(get -> get.tableName(table).key(key("a", "1"))));
            requests.add(any -> any.putItem(put -> put.tableName(table).item(item("v", noise(3000)))));
            requests.add(any -> any.deleteItem(
                    delete -> delete.tableName(table).key(key("a", "1")).returnValues("bogus")));
            requests.add(any -> any.scan(scan -> scan.tableName(table).limit(0)));
        }
        requests.add(any -> rig.put(any, item("v", repeated)));
        requests.add(any -> rig.put(any, item("v", AttributeValue.fromSs(List.of()))));
        requests.add(any -> any.updateItem(update("SET v = missing(v)").build()));
        requests.add(any ->
                any.updateItem(update("REMOVE v").returnConsumedCapacity("SOME").build()));
        requests.add(any -> any.updateItem(
                update("REMOVE v[0]").expressionAttributeNames(Map.of()).build()));
        requests.add(any -> any.updateItem(update("REMOVE v")
                .expected(Map.of(
                        "v", ExpectedAttributeValue.builder().exists(false).build()))
                .build()));

        requests.forEach(request -> assertThat(refusal(request, client)).isEqualTo(refusal(request, Rig.RAW)));
        rig.assertNothingWritten();
    }

    @Test
    void whatAwsRefusesOnAPlainValueIsRefusedOnAPackedOne() {
        Map<String, AttributeValue> item =
                item(item("v", AttributeValue.fromL(List.of(noise(3000)))), "kind", fromS("L"));
        rig.put(client, item);
        Map<String, AttributeValue> list = Map.of(":l", AttributeValue.fromL(List.of(fromS("x"))));
        List<Consumer<DynamoDbClient>> requests = List.of(
                any -> any.deleteItem(delete ->
                        delete.tableName(rig.table).key(key("a", "1")).conditionExpression("attribute_type(v, kind)")),
                any -> any.updateItem(update("SET v = list_append(list_append(v, :l), :l)")
                        .expressionAttributeValues(list)
                        .build()),
                any -> any.updateItem(update("REMOVE v[0]._x").build()),
                any -> any.updateItem(update("REMOVE\u2003v[0]").build()),
                any -> any.updateItem(update("SET v[0] = #" + "n".repeat(255))
                        .expressionAttributeNames(Map.of("#" + "n".repeat(255), "kind"))
                        .build()),
                any -> any.updateItem(update("REMOVE v[0]")
                        .returnValuesOnConditionCheckFailure("ALL_NEW")
                        .build()),
                any -> any.getItem(get ->
                        get.tableName(rig.table).key(key("a", "1")).projectionExpression("v" + "[0]".repeat(32))),
                any -> any.getItem(
                        get -> get.tableName(rig.table).key(key("a", "1")).projectionExpression("v[0].name")),
                any -> rig.put(any, Map.of("id", fromS("a"), "v", noise(3000))));

        requests.forEach(request ->
                assertThat(refusal(request, client)).startsWith(DynamoDbException.class, "ValidationException"));
        assertThat(rig.get(client)).isEqualTo(item);
    }
}
