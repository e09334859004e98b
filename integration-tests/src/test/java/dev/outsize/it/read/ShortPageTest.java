package dev.outsize.it.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.Rule;
import dev.outsize.it.Data;
import dev.outsize.it.Rig;
import dev.outsize.testkit.RequestRecorder;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;

class ShortPageTest {
    private final Rig rig = new Rig();
    private final DynamoDbClient client = rig.builder()
            .maxItemSize(100_000)
            .table(rig.table, table -> table.rule("v", Rule.offloaded()))
            .build()
            .dynamoDbClient();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyAConsistentReadPaysAgainForTheRowsThatWereCutOff(boolean consistent) {
        List<Map<String, AttributeValue>> items = IntStream.range(0, 7)
                .mapToObj(n -> Data.item(Data.key("a", "" + n), "v", Data.noise(40_000 + n)))
                .toList();
        items.forEach(item -> rig.put(client, item));
        QueryRequest query = QueryRequest.builder()
                .tableName(rig.table)
                .keyConditionExpression("id = :id")
                .expressionAttributeValues(Map.of(":id", AttributeValue.fromS("a")))
                .consistentRead(consistent)
                .build();
        RequestRecorder sent = rig.record();

        List<QueryResponse> pages = client.queryPaginator(query).stream().toList();

        assertThat(pages).hasSizeGreaterThan(3).flatMap(QueryResponse::items).isEqualTo(items);
        assertThat(sent.requests(QueryRequest.class).size() > 1).isEqualTo(consistent);

        Map<String, AttributeValue> cursor = client.query(query).lastEvaluatedKey();
        assertThat(client.query(query.copy(
                                back -> back.exclusiveStartKey(cursor).scanIndexForward(false)))
                        .items())
                .containsExactly(items.get(0));
    }
}
