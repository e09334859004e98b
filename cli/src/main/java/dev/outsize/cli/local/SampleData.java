package dev.outsize.cli.local;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;

/** The generated tables of {@code outsize local}. */
final class SampleData {
    private static final List<String> WORDS = List.of(
            "the", "parcel", "arrived", "early", "and", "well", "packed", "but", "its", "handle", "is", "smaller",
            "than", "shown", "in", "blue", "steel", "after", "a", "month", "of", "daily", "use", "still", "works");

    private final Random random = new Random(1);

    private SampleData() {}

    static void load(LocalServers servers) {
        SampleData data = new SampleData();
        servers.s3().createBucket(bucket -> bucket.bucket("sample"));
        data.articles(servers);
        data.products(servers);
    }

    private void articles(LocalServers servers) {
        servers.createTable(table ->
                table.tableName("articles").keySchema(key("id", KeyType.HASH)).attributeDefinitions(string("id")));
        for (int i = 1; i <= 40; i++) {
            Map<String, AttributeValue> item = Map.of(
                    "id", fromS("a" + i),
                    "title", prose(40),
                    "body", prose(120_000 / i),
                    "picture", noise(270_000 / i));
            servers.dynamoDb().putItem(put -> put.tableName("articles").item(item));
        }
    }

    private void products(LocalServers servers) {
        servers.createTable(table -> table.tableName("products")
                .keySchema(key("id", KeyType.HASH), key("edition", KeyType.RANGE))
                .attributeDefinitions(string("id"), string("edition")));
        // Written as of yesterday, so that the leases have run out and the clean-up has work at once.
        DynamoDbClient writer = OutsizeClient.builder()
                .dynamoDbClient(servers.dynamoDb())
                .objectStore(S3ObjectStore.create(servers.s3(), "sample"))
                .clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(-1)))
                .table(
                        "products",
                        table -> table.rule("description", Rule.compressed())
                                .rule("reviews", Rule.split())
                                .rule("image", Rule.offloaded()))
                .build()
                .dynamoDbClient();
        for (String id : List.of("p1", "p2", "p3", "p4", "p1", "p2")) {
            Map<String, AttributeValue> item = Map.of(
                    "id", fromS(id),
                    "edition", fromS("1"),
                    "price", fromN("19.99"),
                    "description", prose(20_000),
                    "reviews", prose(600_000),
                    "image", noise(500_000));
            writer.putItem(put -> put.tableName("products").item(item));
        }
        writer.deleteItem(delete -> delete.tableName("products").key(Map.of("id", fromS("p4"), "edition", fromS("1"))));
    }

    private static KeySchemaElement key(String name, KeyType type) {
        return KeySchemaElement.builder().attributeName(name).keyType(type).build();
    }

    private static AttributeDefinition string(String name) {
        return AttributeDefinition.builder()
                .attributeName(name)
                .attributeType("S")
                .build();
    }

    private AttributeValue prose(int length) {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            text.append(WORDS.get(random.nextInt(WORDS.size()))).append(' ');
        }
        return fromS(text.toString());
    }

    private AttributeValue noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return fromB(SdkBytes.fromByteArrayUnsafe(bytes));
    }
}
