package dev.outsize.it.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeBuilder;
import dev.outsize.OutsizeClient;
import dev.outsize.gateway.Gateway;
import dev.outsize.it.Rig;
import dev.outsize.it.Rig.Place;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.paginators.ScanIterable;

/** Two tables that get the same operations, one through the stock client and one through Outsize. */
final class Twins implements AutoCloseable {
    /** How a step ended, the same on both sides. */
    enum Verdict {
        ANSWERED,
        FAILED
    }

    private final Setup setup;
    private final DynamoDbClient stock;
    private final DynamoDbClient outsize;
    private final DynamoDbClient filler;
    private final String stockTable;
    private final String outsizeTable;
    private final Set<Place> places = EnumSet.noneOf(Place.class);
    private Set<Map<String, AttributeValue>> rows = Set.of();
    private Gateway gateway;

    Twins(LocalServers servers, Setup setup, Mode mode) {
        this.setup = setup;
        this.stock = servers.dynamoDb();
        this.stockTable = servers.createTable(Layout::define);
        this.outsizeTable = servers.createTable(Layout::define);
        String bucket = servers.createBucket();
        OutsizeClient sync = configure(
                        setup.filler(), OutsizeClient.builder(), S3ObjectStore.create(servers.s3(), bucket))
                .dynamoDbClient(stock)
                .build();
        if (setup == Setup.RULES_WITH_PARTS_TABLE) {
            sync.createPartsTable(outsizeTable + "-parts");
        }
        this.outsize = switch (mode) {
            case SYNC ->
                configure(setup, OutsizeClient.builder(), S3ObjectStore.create(servers.s3(), bucket))
                        .dynamoDbClient(stock)
                        .build()
                        .dynamoDbClient();
            case GATEWAY -> {
                gateway = Gateway.start(
                        stock,
                        configure(setup, OutsizeClient.builder(), S3ObjectStore.create(servers.s3(), bucket)),
                        0,
                        null);
                yield servers.configureUnchecked(DynamoDbClient.builder())
                        .endpointOverride(gateway.endpoint())
                        .build();
            }
            case ASYNC ->
                Mode.blocking(
                        configure(setup, OutsizeAsyncClient.builder(), S3ObjectStore.create(servers.s3Async(), bucket))
                                .dynamoDbClient(servers.dynamoDbAsync())
                                .build()
                                .dynamoDbAsyncClient());
        };
        this.filler = setup.filler() == setup ? outsize : sync.dynamoDbClient();
    }

    private <B extends OutsizeBuilder<B>> B configure(Setup wanted, B builder, S3ObjectStore store) {
        if (wanted.hasStore()) {
            builder.objectStore(store);
        }
        return builder.table(outsizeTable, table -> {
            wanted.configure(table);
            if (setup == Setup.RULES_WITH_PARTS_TABLE) {
                table.partsTable(outsizeTable + "-parts");
            }
        });
    }

    /** The item as the stock client's table has it, or an empty map. */
    Map<String, AttributeValue> item(Map<String, AttributeValue> key) {
        return stock.getItem(get -> get.tableName(stockTable).key(key).consistentRead(true))
                .item();
    }

    /** Runs the operation on both sides. */
    Verdict compare(Operation<?> operation) {
        DynamoDbClient client =
                operation.request().apply(outsizeTable) instanceof BatchWriteItemRequest ? filler : outsize;
        Object actual = Outcomes.attempt(() -> operation.run(client, outsizeTable));
        Set<Map<String, AttributeValue>> before = rows;
        rows = itemRows();
        rows.forEach(row -> row.values().forEach(value -> places.add(Rig.placeOf(value))));
        if (actual instanceof Exception) {
            assertThat(rows).as("rows after %s", actual).isEqualTo(before);
        }

        Object expected = Outcomes.attempt(() -> operation.runOnStock(stock, stockTable));

        assertThat(Outcomes.comparable(actual))
                .as("Outsize threw %s; the stock client threw %s", thrown(actual), thrown(expected))
                .isEqualTo(Outcomes.comparable(expected));
        return actual instanceof Exception ? Verdict.FAILED : Verdict.ANSWERED;
    }

    void assertSameItemsAndReallyPacked() {
        assertThat(items(outsize, outsizeTable)).isEqualTo(items(stock, stockTable));
        assertThat(places).containsAll(setup.places);
    }

    @Override
    public void close() {
        if (gateway != null) {
            outsize.close();
            gateway.close();
        }
        stock.deleteTable(table -> table.tableName(stockTable));
        stock.deleteTable(table -> table.tableName(outsizeTable));
    }

    /** The items as they are stored, without part rows. */
    private Set<Map<String, AttributeValue>> itemRows() {
        KeysAndAttributes all = KeysAndAttributes.builder()
                .keys(Dice.allKeys())
                .consistentRead(true)
                .build();
        return Set.copyOf(stock.batchGetItem(get -> get.requestItems(Map.of(outsizeTable, all)))
                .responses()
                .get(outsizeTable));
    }

    private static List<Map<String, AttributeValue>> items(DynamoDbClient client, String table) {
        return Outcomes.items(
                new ScanIterable(client, ScanRequest.builder().tableName(table).build())
                        .items().stream().toList());
    }

    private static Object thrown(Object outcome) {
        return outcome instanceof Exception ? outcome : "nothing";
    }
}
