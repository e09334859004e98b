package dev.outsize.gateway;

import static dev.outsize.gateway.Bench.item;
import static dev.outsize.gateway.Bench.noise;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.TableSettings;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

@Timeout(120)
@ExtendWith(LocalServersExtension.class)
class GatewayTest {
    @AutoClose
    private final Bench bench = new Bench();

    @Test
    void aStockClientPasses400KbAndSharesItemsWithJava() {
        AttributeValue value = AttributeValue.fromM(Map.of(
                "bytes",
                noise(900_000),
                "text",
                fromS("é😀\"\n".repeat(90_000)),
                "none",
                AttributeValue.fromNul(true),
                "empty",
                fromL(List.of()),
                "numbers",
                AttributeValue.fromNs(List.of("1.5"))));
        bench.put(value);
        DynamoDbClient java = bench.java()
                .tableDefaults(TableSettings::largeByDefault)
                .build()
                .dynamoDbClient();
        assertThat(bench.get(java)).isEqualTo(item(value));

        java.putItem(put -> put.tableName(bench.table).item(item(noise(700_000))));
        assertThat(bench.get(bench.client)).isEqualTo(item(noise(700_000)));
    }

    @Test
    void anItemThatFitsIsStoredPlainWithOneRequest() {
        bench.put(fromS("first"));
        bench.behind.reset();

        bench.put(fromS("x".repeat(409_000)));

        assertThat(bench.get(bench.client)).isEqualTo(bench.get(bench.servers.dynamoDb()));
        assertThat(bench.behind.operations()).containsExactly("PutItem", "GetItem");
    }

    @Test
    void operationsOnTablesAndTheirErrorsPassThrough() {
        assertThat(bench.client
                        .describeTable(table -> table.tableName(bench.table))
                        .table())
                .isEqualTo(bench.servers
                        .dynamoDb()
                        .describeTable(table -> table.tableName(bench.table))
                        .table());
        assertThatThrownBy(() -> bench.client.describeTable(table -> table.tableName("absent")))
                .isInstanceOf(ResourceNotFoundException.class);
        assertThat(Bench.codeOf(bench.client::describeEndpoints)).isEqualTo("UnknownOperationException");
    }

    @Test
    void aCancelledTransactionHasItsReasonsAndTheWholeItem() {
        try (Bench full = new Bench(LocalServers.sharedFull(), builder -> {})) {
            full.put(noise(500_000));
            TransactWriteItem check = TransactWriteItem.builder()
                    .conditionCheck(it -> it.tableName(full.table)
                            .key(Bench.KEY)
                            .conditionExpression("attribute_not_exists(v)")
                            .returnValuesOnConditionCheckFailure("ALL_OLD"))
                    .build();

            assertThatThrownBy(() -> full.client.transactWriteItems(it -> it.transactItems(check)))
                    .isInstanceOfSatisfying(
                            TransactionCanceledException.class,
                            cancelled -> assertThat(cancelled
                                            .cancellationReasons()
                                            .get(0)
                                            .item())
                                    .isEqualTo(item(noise(500_000))));
        }
    }

    @Test
    void aTableWithNoRoomForPartsSaysWhatToAdd() {
        try (Gateway bare = Gateway.start(bench.servers.dynamoDb(), OutsizeClient.builder(), 0, null);
                DynamoDbClient client = bench.stock(bare.endpoint()).build()) {
            client.putItem(put -> put.tableName(bench.table).item(item(noise(300_000))));

            assertThatThrownBy(() ->
                            client.putItem(put -> put.tableName(bench.table).item(item(noise(500_000)))))
                    .hasMessageContaining("that is bucket or parts-table");
            assertThat(bench.get(client)).isEqualTo(item(noise(300_000)));
        }
    }

    @Test
    void strangersBrowsersAndOtherRegionsAreRefused() throws IOException {
        try (DynamoDbClient stranger = bench.stock(bench.gateway.endpoint().resolve("/0123456789abcdef"))
                        .build();
                DynamoDbClient abroad = bench.stock(bench.gateway.endpoint())
                        .region(Region.EU_WEST_1)
                        .build()) {
            assertThat(Bench.codeOf(stranger::listTables)).isEqualTo("AccessDeniedException");
            assertThatThrownBy(abroad::listTables).hasMessageContainingAll("eu-west-1", "us-east-1");
        }
        assertThat(bench.post("ListTables", "\nOrigin: http://localhost", "{}".getBytes(UTF_8)))
                .startsWith("HTTP/1.1 403")
                .contains("browser");
        assertThat(bench.raw("GET /metrics HTTP/1.1", new byte[0])).startsWith("HTTP/1.1 403");
        assertThat(bench.behind.requests()).isEmpty();
        assertThat(bench.gateway.endpoint().getHost()).isEqualTo("127.0.0.1");
    }

    @Test
    void outsizeRefusesToRunOnTopOfIt() throws IOException {
        bench.put(noise(500_000));
        OutsizeClient stacked = bench.java().dynamoDbClient(bench.client).build();

        assertThatThrownBy(() -> stacked.cleanup(bench.table)
                        .retention(Duration.ZERO)
                        .writersStopped()
                        .run())
                .hasMessageContaining("gateway");
        assertThatThrownBy(() -> bench.get(stacked.dynamoDbClient())).isInstanceOf(ConfigurationException.class);
        assertThatThrownBy(() -> bench.put(bench.get(bench.servers.dynamoDb()).get("v")))
                .hasMessageContaining("that Outsize has packed");
        assertThat(bench.get(bench.client)).isEqualTo(item(noise(500_000)));
        assertThat(bench.post("ListTables", "", "{}".getBytes(UTF_8)))
                .as("what release 0.2.0 looks for")
                .contains("x-outsize-unpacked: true");
    }

    @Test
    void itRefusesToStartOnItsOwnEndpointATakenPortOrAWeakToken() {
        int port = bench.gateway.endpoint().getPort();
        try (DynamoDbClient loop = bench.stock(bench.gateway.endpoint()).build()) {
            assertThatThrownBy(() -> Gateway.start(loop, OutsizeClient.builder(), port, null))
                    .hasMessageContaining("its own port");
        }
        assertThatThrownBy(() -> Gateway.start(bench.servers.dynamoDb(), OutsizeClient.builder(), port, null))
                .hasMessageContaining("another port");
        assertThatThrownBy(() -> Gateway.start(bench.servers.dynamoDb(), OutsizeClient.builder(), 0, "secret"))
                .hasMessageContaining("16 to 200")
                .hasMessageNotContaining("secret");
    }

    @Test
    void healthAndMetricsAreServed() throws IOException {
        bench.put(noise(500_000));

        assertThat(bench.raw("GET /health HTTP/1.1", new byte[0])).startsWith("HTTP/1.1 200");
        assertThat(bench.raw("GET /TOKEN/metrics HTTP/1.1", new byte[0]))
                .contains(
                        "outsize_gateway_request_seconds_count{operation=\"PutItem\",outcome=\"OK\"} 1\n",
                        "outsize_item_size_bytes_sum{operation=\"PutItem\",table=\"" + bench.table + "\"} 500004.0\n");
    }
}
