package dev.outsize.it.iam;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.Blob;
import dev.outsize.BlobConverter;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.it.Data;
import dev.outsize.it.IndexedTables;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.RequestRecorder;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The tables and bucket that the policies name. Only the requests of {@link #role} are recorded. */
final class Shop implements AutoCloseable {
    private final LocalServers servers = LocalServers.shared();
    private final RequestRecorder recorder = new RequestRecorder();
    private final Random random = new Random(1);
    private final AtomicReference<Runnable> beforeUpdate = new AtomicReference<>(() -> {});
    private final DynamoDbClient dynamoDb = servers.configure(DynamoDbClient.builder())
            .overrideConfiguration(c -> c.addExecutionInterceptor(new ExecutionInterceptor() {
                @Override
                public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes attributes) {
                    if (context.request() instanceof UpdateItemRequest) {
                        beforeUpdate.getAndSet(() -> {}).run();
                    }
                }
            }))
            .addPlugin(recorder)
            .build();
    private final S3Client s3 =
            servers.configure(S3Client.builder()).addPlugin(recorder).build();
    private final String bucket = servers.createBucket();
    private final String source = servers.createTable("id", S, "sort", S);
    private final String partsTable;
    private final boolean usesPartsTable;
    private final boolean usesBucket;
    private final List<Access> elsewhere = new ArrayList<>();

    final String table;

    /** Where parts go. */
    enum Layout {
        BUCKET,
        VERSIONED_BUCKET_AND_PARTS_TABLE,
        OWN_TABLE_ONLY,
        PARTS_TABLE_ONLY,
        INDEXED_TABLE,
        INDEXED_PARTS_TABLE
    }

    Shop(Layout layout) {
        table = layout == Layout.INDEXED_TABLE
                ? IndexedTables.create("id", S, "sort", S)
                : servers.createTable("id", S, "sort", S);
        partsTable = layout == Layout.INDEXED_PARTS_TABLE
                ? IndexedTables.create("pk", S, "sk", S)
                : servers.createTable("pk", S, "sk", S);
        usesPartsTable = layout == Layout.VERSIONED_BUCKET_AND_PARTS_TABLE
                || layout == Layout.PARTS_TABLE_ONLY
                || layout == Layout.INDEXED_PARTS_TABLE;
        usesBucket = layout == Layout.VERSIONED_BUCKET_AND_PARTS_TABLE || layout == Layout.BUCKET;
        if (layout == Layout.VERSIONED_BUCKET_AND_PARTS_TABLE) {
            servers.s3()
                    .putBucketVersioning(put -> put.bucket(bucket)
                            .versioningConfiguration(versioning -> versioning.status(BucketVersioningStatus.ENABLED)));
        }
    }

    static Map<String, AttributeValue> key(String id) {
        return Map.of("id", fromS(id), "sort", fromS("1"));
    }

    OutsizeClient role() {
        return role(Clock.systemUTC());
    }

    OutsizeClient role(Clock clock) {
        return client(dynamoDb, s3, clock);
    }

    Map<String, AttributeValue> item(String id) {
        return item(id, 1_000);
    }

    private Map<String, AttributeValue> item(String id, int valueBytes) {
        Map<String, AttributeValue> item = new HashMap<>(key(id));
        for (String attribute : List.of("reviews", "image")) {
            byte[] noise = new byte[valueBytes];
            random.nextBytes(noise);
            item.put(attribute, AttributeValue.fromB(SdkBytes.fromByteArray(noise)));
        }
        return item;
    }

    void put(String id) {
        writer().putItem(put -> put.tableName(table).item(item(id)));
    }

    /** Writes an item whose part rows fill more than one page of a scan. */
    void putLarge(String id) {
        writer().putItem(put -> put.tableName(table).item(item(id, 1_500_000)));
    }

    /** Writes a list in segments, and drops its first element. */
    void putShortenedList(String id) {
        AttributeValue list = AttributeValue.fromL(List.of(Data.noise(900), Data.noise(901)));
        Map<String, AttributeValue> item = Data.item(Data.item(key(id), "rowList", list), "objectList", list);
        DynamoDbClient writer = writer();
        writer.putItem(put -> put.tableName(table).item(item));
        writer.updateItem(
                update -> update.tableName(table).key(key(id)).updateExpression("REMOVE rowList[0], objectList[0]"));
    }

    static Map<String, AttributeValue> withBlob(Map<String, AttributeValue> item, int bytes) {
        return Data.item(
                item, "video", new BlobConverter().transformFrom(Blob.fromBytes(new byte[bytes], "video/mp4")));
    }

    void putPlain(String id) {
        servers.dynamoDb().putItem(put -> put.tableName(table).item(item(id)));
    }

    /** Writes an item to another table and copies its row here, as a restore does. Returns that table's name. */
    String putRestored(String id) {
        Map<String, AttributeValue> item = item(id);
        if (!usesPartsTable) {
            item.remove("reviews");
        }
        writer().putItem(put -> put.tableName(source).item(withBlob(item, 10)));
        var row = servers.dynamoDb()
                .getItem(get -> get.tableName(source).key(key(id)))
                .item();
        servers.dynamoDb().putItem(put -> put.tableName(table).item(row));
        return source;
    }

    void beforeNextUpdate(Runnable action) {
        beforeUpdate.set(action);
    }

    List<String> objects() {
        return servers.s3().listObjectsV2(list -> list.bucket(bucket).prefix("outsize/" + table)).contents().stream()
                .map(S3Object::key)
                .toList();
    }

    /** In a versioned bucket, this leaves noncurrent versions. */
    void loseObjects() {
        objects()
                .forEach(key -> servers.s3()
                        .deleteObject(delete -> delete.bucket(bucket).key(key)));
    }

    /** Starts an upload beside each object, under another id with the same deadline. */
    void abandonUploads() {
        for (String object : objects()) {
            String key = object.substring(0, object.length() - 16) + "0".repeat(16);
            servers.s3().createMultipartUpload(upload -> upload.bucket(bucket).key(key));
        }
    }

    /** What the role's requests needed, under the names that the policies use. */
    List<Access> needed() {
        return Stream.concat(recorder.calls().stream().flatMap(Access::of), elsewhere.stream())
                .map(access -> new Access(
                        access.action(),
                        access.resource()
                                .replace(table, "products")
                                .replace(partsTable, "products-parts")
                                .replace(source, "source-table")
                                .replace(bucket, "my-bucket")))
                .distinct()
                .toList();
    }

    /** The job's question to AWS Backup, which IAM cannot limit to one table. */
    List<Instant> recoveryPoints(String tableArn) {
        elsewhere.add(new Access("backup:ListRecoveryPointsByResource", "*"));
        return List.of();
    }

    @Override
    public void close() {
        dynamoDb.close();
        s3.close();
    }

    private DynamoDbClient writer() {
        return client(servers.dynamoDb(), servers.s3(), Clock.systemUTC()).dynamoDbClient();
    }

    private OutsizeClient client(DynamoDbClient rows, S3Client objects, Clock clock) {
        OutsizeClient.Builder builder =
                OutsizeClient.builder().dynamoDbClient(rows).clock(clock);
        if (usesBucket) {
            builder.objectStore(S3ObjectStore.create(objects, bucket));
        }
        return builder.tableDefaults(settings -> {
                    settings.rule("reviews", Rule.split(100))
                            .rule("image", usesBucket ? Rule.offloaded(100) : Rule.split(100));
                    if (usesBucket) {
                        settings.rule("video", Rule.blob())
                                .rule("rowList", Rule.split(100).incremental())
                                .rule("objectList", Rule.offloaded(100).incremental());
                    }
                    if (usesPartsTable) {
                        settings.partsTable(partsTable);
                    }
                })
                .build();
    }
}
