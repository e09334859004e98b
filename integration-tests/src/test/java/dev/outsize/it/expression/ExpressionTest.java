package dev.outsize.it.expression;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.PackedAttributeException;
import dev.outsize.Rule;
import dev.outsize.it.Product;
import dev.outsize.it.Rig;
import dev.outsize.testkit.LocalServersExtension;
import dev.outsize.testkit.RequestRecorder;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

@ExtendWith(LocalServersExtension.class)
class ExpressionTest {
    private static final AttributeValue DOCUMENT = fromM(Map.of(
            "body", prose(30_000),
            "tags", fromL(List.of(fromS("x"), fromM(Map.of("p", fromN("1"), "q", fromN("2"))), fromS("z")))));

    private final Rig rig = new Rig();
    private final DynamoDbClient client =
            rig.client(t -> t.rule("v", Rule.split(0)).schema(Product.SCHEMA));
    private final DynamoDbClient strict =
            rig.client(t -> t.rule("v", Rule.split(0)).schema(Product.SCHEMA).strictExpressions());
    private final DynamoDbClient blobs =
            rig.client(t -> t.rule("v", Rule.blob()).schema(Product.SCHEMA));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "v = :x",
                ":x <> v",
                "size(v) > :x",
                "contains(v, :x)",
                "begins_with(v, :x)",
                "attribute_type(v, :x)",
                "v.body = :x",
                "v[0] = :x",
                "n = :x AND attribute_exists(v.body)",
                "NOT (v IN (:x))",
                "n BETWEEN :x AND v"
            })
    void aConditionOrFilterOnAClosedAttributeIsRefusedBeforeAnyRequest(String expression) {
        Map<String, AttributeValue> values = Map.of(":x", fromS("x"));
        RequestRecorder sent = rig.record();

        assertRefused(closed -> closed.putItem(put -> put.tableName(rig.table)
                .item(item("v", DOCUMENT))
                .conditionExpression(expression)
                .expressionAttributeValues(values)));
        assertRefused(closed -> closed.deleteItem(delete -> delete.tableName(rig.table)
                .key(key("a", "1"))
                .conditionExpression(expression)
                .expressionAttributeValues(values)));
        assertRefused(closed -> closed.scan(
                scan -> scan.tableName(rig.table).filterExpression(expression).expressionAttributeValues(values)));
        assertThat(sent.operations()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET v.body = :x",
                "SET v = list_append(v, :x)",
                "SET n = :x, w = v",
                "ADD v :x",
                "DELETE v :x",
                "SET n = :x REMOVE v[0]",
                "SET w = if_not_exists(v, :x)",
                "SET v = if_not_exists(w, :x)"
            })
    void anUpdateInsideAClosedAttributeIsRefused(String expression) {
        assertRefused(closed -> closed.updateItem(update -> update.tableName(rig.table)
                .key(key("a", "1"))
                .updateExpression(expression)
                .expressionAttributeValues(Map.of(":x", AttributeValue.fromSs(List.of("x"))))));
        rig.assertNothingWritten();
    }

    @Test
    void existenceCanBeTestedAndAValueSetOnlyIfAbsent() {
        update("SET v = if_not_exists(v, :x)", "attribute_not_exists(v)", DOCUMENT);

        assertThat(update("SET v = if_not_exists(v, :x)", "attribute_exists(v)", fromS("other")))
                .containsEntry("v", DOCUMENT);
        assertThatThrownBy(() -> update("SET v = :x", "attribute_not_exists(v)", fromS("other")))
                .isInstanceOf(ConditionalCheckFailedException.class);
    }

    @Test
    void anUpdateReturnsNumbersAsAGetWould() {
        assertThat(update("SET v = :x", null, fromL(List.of(fromN("1.0"), fromN("1E2")))))
                .containsEntry("v", fromL(List.of(fromN("1"), fromN("100"))));
    }

    @Test
    void aPlaceholderSharedWithAPlainAttributeStaysPlainThere() {
        update("SET v = :x, w = :x", null, DOCUMENT);

        assertThat(rig.get(Rig.RAW)).containsEntry("w", DOCUMENT);
        assertThat(rig.placeOf("v")).isEqualTo(Rig.Place.PART_ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"v.tags[1].q, v.tags[0]", "v.body, id", "v.nothing", "v.tags[9], edition", "v[0]"})
    void aNestedProjectionGivesWhatDynamoDbWould(String projection) {
        Rig stock = new Rig();
        stock.put(Rig.RAW, item("v", DOCUMENT));
        rig.put(client, item("v", DOCUMENT));
        GetItemRequest get = GetItemRequest.builder()
                .key(key("a", "1"))
                .projectionExpression(projection)
                .build();

        assertThat(client.getItem(get.copy(to -> to.tableName(rig.table))).item())
                .isEqualTo(Rig.RAW
                        .getItem(get.copy(to -> to.tableName(stock.table)))
                        .item());
    }

    @Test
    void overlappingPathsAreStillRefusedByDynamoDb() {
        assertThatThrownBy(() -> client.getItem(
                        get -> get.tableName(rig.table).key(key("a", "1")).projectionExpression("v, v.body")))
                .isInstanceOf(DynamoDbException.class)
                .hasMessageContaining("overlap");
    }

    private Map<String, AttributeValue> update(String expression, String condition, AttributeValue value) {
        return client.updateItem(update -> update.tableName(rig.table)
                        .key(key("a", "1"))
                        .updateExpression(expression)
                        .conditionExpression(condition)
                        .expressionAttributeValues(Map.of(":x", value))
                        .returnValues(ReturnValue.ALL_NEW))
                .attributes();
    }

    private void assertRefused(Consumer<DynamoDbClient> request) {
        assertThatExceptionOfType(PackedAttributeException.class)
                .isThrownBy(() -> request.accept(strict))
                .withMessageContainingAll("\"v\"", "@Split", "strictExpressions()");
        assertThatExceptionOfType(PackedAttributeException.class)
                .isThrownBy(() -> request.accept(blobs))
                .withMessageContainingAll("\"v\"", "blob", "in your code");
    }
}
