package dev.outsize.it;

import static dev.outsize.it.Data.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.SizeAlarm;
import dev.outsize.TableSettings;
import dev.outsize.internal.format.Envelope;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.RequestRecorder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbTable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A fresh table and bucket on the local servers, with a record of the requests that Outsize sends to them. */
public final class Rig {
    public static final LocalServers SERVERS = LocalServers.shared();
    public static final DynamoDbClient RAW = SERVERS.dynamoDb();

    private static final RequestRecorder RECORDER = new RequestRecorder();
    private static final Map<LocalServers, Recorded> RECORDED = new ConcurrentHashMap<>();

    private record Recorded(DynamoDbClient dynamo, S3Client s3) {
        Recorded(LocalServers servers) {
            this(
                    servers.configure(DynamoDbClient.builder())
                            .addPlugin(RECORDER)
                            .build(),
                    servers.configure(S3Client.builder()).addPlugin(RECORDER).build());
        }
    }

    /** Where a value is, going by the stored format. */
    public enum Place {
        PLAIN,
        IN_ROW,
        PART_ROWS,
        PARTS_TABLE,
        OBJECT
    }

    public final String table;
    public final String bucket;
    public final LocalServers servers;
    public final List<SizeAlarm> alarms = new CopyOnWriteArrayList<>();

    /** A table keyed on the strings {@code id} and {@code edition}. */
    public Rig() {
        this(SERVERS);
    }

    public Rig(LocalServers servers) {
        this(servers, servers.createTable("id", ScalarAttributeType.S, "edition", ScalarAttributeType.S));
    }

    public Rig(String table) {
        this(SERVERS, table);
    }

    public Rig(LocalServers servers, String table) {
        this.servers = servers;
        this.table = table;
        this.bucket = servers.createBucket();
    }

    public OutsizeClient.Builder withoutStore() {
        return OutsizeClient.builder()
                .dynamoDbClient(RECORDED.computeIfAbsent(servers, Recorded::new).dynamo())
                .onSizeAlarm(alarms::add);
    }

    public OutsizeClient.Builder builder() {
        return withoutStore()
                .objectStore(S3ObjectStore.create(
                        RECORDED.computeIfAbsent(servers, Recorded::new).s3(), bucket));
    }

    public DynamoDbTable<Product> products() {
        return builder().build().table(table, Product.SCHEMA);
    }

    /** A low-level client with a rule for the attribute {@code v}. */
    public DynamoDbClient client(Rule rule) {
        return client(settings -> settings.rule("v", rule));
    }

    public DynamoDbClient client(Consumer<TableSettings> settings) {
        return builder().table(table, settings).build().dynamoDbClient();
    }

    /** The recorder, emptied. */
    public RequestRecorder record() {
        RECORDER.clear();
        return RECORDER;
    }

    public void put(DynamoDbClient client, Map<String, AttributeValue> item) {
        client.putItem(put -> put.tableName(table).item(item));
    }

    /** The item with the key {@code ("a", "1")}. */
    public Map<String, AttributeValue> get(DynamoDbClient client) {
        return get(client, key("a", "1"));
    }

    public Map<String, AttributeValue> get(DynamoDbClient client, Map<String, AttributeValue> key) {
        return client.getItem(get -> get.tableName(table).key(key)).item();
    }

    public Place placeOf(String attribute) {
        return placeOf(get(servers.dynamoDb()).get(attribute));
    }

    public static Place placeOf(AttributeValue stored) {
        byte[] bytes = stored.b() == null ? new byte[0] : stored.b().asByteArray();
        if (!Base64.getEncoder().encodeToString(bytes).startsWith("/OutsizeEnv/")) {
            return Place.PLAIN;
        }
        // An incremental value is where its segments are.
        int form = bytes[14] != 6
                ? bytes[14]
                : Envelope.parse(stored).parts().stream()
                        .mapToInt(part -> 2 + part.place().ordinal())
                        .findFirst()
                        .orElse(0);
        return List.of(Place.IN_ROW, Place.IN_ROW, Place.PART_ROWS, Place.PARTS_TABLE, Place.OBJECT, Place.OBJECT)
                .get(form);
    }

    public List<Map<String, AttributeValue>> rows() {
        return servers.dynamoDb().scanPaginator(scan -> scan.tableName(table)).items().stream()
                .toList();
    }

    public List<Map<String, AttributeValue>> partRows() {
        return rows().stream().filter(row -> row.containsKey("outsize:data")).toList();
    }

    public List<String> objects() {
        return servers.s3().listObjectsV2Paginator(list -> list.bucket(bucket)).contents().stream()
                .map(S3Object::key)
                .toList();
    }

    public void assertNothingWritten() {
        assertThat(rows()).isEmpty();
        assertThat(objects()).isEmpty();
    }
}
