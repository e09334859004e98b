package dev.outsize.it.expression;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.RequestRefusedException;
import dev.outsize.Rule;
import dev.outsize.it.Rig;
import dev.outsize.testkit.LocalServersExtension;
import dev.outsize.testkit.RequestRecorder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;
import software.amazon.awssdk.services.dynamodb.model.Select;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** Requests so near DynamoDB's limits that no guard fits beside them. */
@ExtendWith(LocalServersExtension.class)
class LongExpressionTest {
    private static final AttributeValue TEXT = prose(9_000);
    private static final Map<String, AttributeValue> WORD = Map.of(":w", fromS("limit"));

    private final Rig rig = new Rig();
    private final DynamoDbClient client = rig.client(table -> {});
    private final RequestRecorder sent = rig.record();

    /** Each is true if {@code v} has the word, and names many absent attributes. */
    static Stream<Arguments> conditions() {
        String byBytes = "contains(v,:w)" + repeated(10, i -> " OR " + "a".repeat(200) + i + "=:w");
        String byNames = "contains(v,:w)" + repeated(149, i -> " OR a" + i + "=:w");
        String oneAttribute = "contains(v,:w)" + repeated(149, i -> " OR v[" + i + "]=:w");
        String longest = byBytes + repeated(8, i -> " OR " + "b".repeat(240) + i + "=:w");
        return Stream.of(
                        Named.of("4 KB", longest),
                        Named.of("299 operators", byNames),
                        Named.of("299 operators on one attribute", oneAttribute))
                .flatMap(condition -> Stream.of(Arguments.of(condition, false), Arguments.of(condition, true)));
    }

    @ParameterizedTest
    @MethodSource("conditions")
    void aConditionIsAnswered(String condition, boolean packed) {
        Runnable delete = () -> client.deleteItem(request -> request.tableName(rig.table)
                .key(key("a", "1"))
                .conditionExpression(condition)
                .expressionAttributeValues(WORD));

        rig.put(writer(packed), item("v", fromS("x".repeat(9_000))));
        assertThatThrownBy(delete::run).isInstanceOf(ConditionalCheckFailedException.class);
        rig.put(writer(packed), item("v", TEXT));
        delete.run();

        assertThat(rig.get(client)).isEmpty();
        assertWithinOperators();
    }

    @ParameterizedTest
    @MethodSource("conditions")
    void aFilterIsAnswered(String filter, boolean packed) {
        rig.put(writer(packed), item("v", TEXT));
        rig.put(writer(packed), item(key("a", "2"), "v", fromS("x".repeat(9_000))));

        ScanResponse scan = client.scan(
                request -> request.tableName(rig.table).filterExpression(filter).expressionAttributeValues(WORD));
        QueryResponse count = client.query(request -> request.tableName(rig.table)
                .keyConditionExpression("id = :a")
                .filterExpression(filter)
                .select(Select.COUNT)
                .expressionAttributeValues(item(WORD, ":a", fromS("a"))));

        assertThat(scan.items()).containsExactly(item("v", TEXT));
        assertThat(List.of(scan.count(), scan.scannedCount(), count.count(), count.scannedCount()))
                .containsExactly(1, 2, 1, 2);
        assertWithinOperators();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUpdateInsideManyAttributesIsApplied(boolean packed) {
        Map<String, AttributeValue> before = item("v", fromM(Map.of("text", TEXT)));
        Map<String, AttributeValue> after = item("v", fromM(Map.of("text", TEXT, "x", fromS("limit"))));
        for (int i = 0; i < 380; i++) {
            before.put("a" + i, fromM(Map.of()));
            after.put("a" + i, fromM(Map.of("x", fromS("limit"))));
        }
        rig.put(writer(packed), before);

        client.updateItem(request -> request.tableName(rig.table)
                .key(key("a", "1"))
                .updateExpression("SET v.x=:w" + repeated(380, i -> ",a" + i + ".x=:w"))
                .expressionAttributeValues(WORD));

        assertThat(rig.get(client)).isEqualTo(after);
        assertWithinOperators();
    }

    @Test
    void aFalseConditionOnManyAttributesDoesNotPassWhenARivalPacksOne() {
        rig.put(Rig.RAW, wide(140));
        try (Wire wire = new Wire(rig)) {
            wire.beforeCommits(1, () -> rig.put(writer(true), item(wide(140), "v", TEXT)));
            assertThatThrownBy(() -> delete(wire, "v<>:text" + repeated(140, i -> " AND a" + i + "=:w")))
                    .isInstanceOf(ConditionalCheckFailedException.class);
        }
        assertThat(rig.get(client)).containsEntry("v", TEXT);
    }

    @Test
    void aTrueConditionOnManyAttributesHoldsWhenARivalPacksOne() {
        rig.put(Rig.RAW, item(wide(140), "v", TEXT));
        try (Wire wire = new Wire(rig)) {
            wire.beforeCommits(1, () -> rig.put(writer(true), item(wide(140), "v", TEXT)));
            delete(wire, "v=:text" + repeated(140, i -> " AND a" + i + "=:w"));
        }
        assertThat(rig.get(client)).isEmpty();
    }

    @Test
    void aConditionThatCanNeitherBeGuardedNorPinnedIsRefused() {
        Map<String, AttributeValue> item = item(wide(200), "v", fromS("other"));
        rig.put(Rig.RAW, item);
        try (Wire wire = new Wire(rig)) {
            assertThatThrownBy(() -> delete(wire, "v<>:w" + repeated(200, i -> " AND a" + i + "<>:text")))
                    .isInstanceOf(RequestRefusedException.class)
                    .hasMessageContaining("fewer attributes");
        }
        assertThat(rig.get(client)).isEqualTo(item);
    }

    private static Map<String, AttributeValue> wide(int attributes) {
        Map<String, AttributeValue> item = item("v", fromS("other"));
        IntStream.range(0, attributes).forEach(i -> item.put("a" + i, WORD.get(":w")));
        return item;
    }

    private void delete(Wire wire, String condition) {
        wire.client(false, table -> {})
                .deleteItem(request -> request.tableName(rig.table)
                        .key(key("a", "1"))
                        .conditionExpression(condition)
                        .expressionAttributeValues(item(WORD, ":text", TEXT)));
    }

    /** The test kit checks an expression's bytes, but neither it nor dynalite counts operators. */
    private void assertWithinOperators() {
        Pattern operator = Pattern.compile("\\b(AND|OR|NOT)\\b|=|\\w\\(");
        assertThat(Stream.of(
                                sent.requests(DeleteItemRequest.class).stream()
                                        .map(DeleteItemRequest::conditionExpression),
                                sent.requests(UpdateItemRequest.class).stream()
                                        .map(UpdateItemRequest::conditionExpression),
                                sent.requests(QueryRequest.class).stream().map(QueryRequest::filterExpression),
                                sent.requests(ScanRequest.class).stream().map(ScanRequest::filterExpression))
                        .flatMap(each -> each)
                        .filter(Objects::nonNull))
                .allSatisfy(expression -> assertThat(
                                operator.matcher(expression).results().count())
                        .isLessThanOrEqualTo(300));
    }

    private DynamoDbClient writer(boolean packed) {
        return packed ? rig.client(Rule.split(0)) : Rig.RAW;
    }

    private static String repeated(int times, IntFunction<String> piece) {
        return IntStream.range(0, times).mapToObj(piece).collect(Collectors.joining());
    }
}
