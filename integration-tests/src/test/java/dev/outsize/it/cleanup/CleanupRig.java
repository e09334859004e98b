package dev.outsize.it.cleanup;

import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.Cleanup;
import dev.outsize.CleanupReport;
import dev.outsize.Holds;
import dev.outsize.OutsizeClient;
import dev.outsize.Place;
import dev.outsize.RowKind;
import dev.outsize.Rule;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.Note;
import dev.outsize.internal.format.PartRow;
import dev.outsize.it.IndexedTables;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.RequestRecorder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.retry.backoff.FixedDelayBackoffStrategy;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsRequest;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A table with its parts in one place, a writer, and a job that knows no schema. Only the job meets faults. */
final class CleanupRig {
    static final Map<String, AttributeValue> KEY = key("a");
    static final Duration PAST_LEASE = Duration.ofMinutes(65).plusMillis(1);
    static final Duration RETENTION = Duration.ofDays(2);

    private static final LocalServers SERVERS = LocalServers.shared();
    private static final RequestRecorder RECORDER = new RequestRecorder();
    private static final Faults FAULTS = new Faults();
    private static final DynamoDbClient JOB_DYNAMO = SERVERS.configure(DynamoDbClient.builder())
            .overrideConfiguration(c -> c.addExecutionInterceptor(FAULTS))
            .addPlugin(RECORDER)
            .build();
    private static final S3Client JOB_S3 = SERVERS.configure(S3Client.builder())
            .overrideConfiguration(c -> c.addExecutionInterceptor(FAULTS))
            .addPlugin(RECORDER)
            .build();

    final ManualClock clock = new ManualClock();
    final RequestRecorder recorder = RECORDER;
    final Faults faults = FAULTS;
    final DynamoDbClient raw = SERVERS.dynamoDb();
    final S3Client s3 = SERVERS.s3();
    final String table;

    /** The name of the bucket or table that has the parts. */
    final String store;

    private final Place place;
    private final Random random = new Random(1);
    private final DynamoDbClient writer;
    private final OutsizeClient job;

    CleanupRig(Place place) {
        this(place, S, S);
    }

    CleanupRig(Place place, ScalarAttributeType partitionType, ScalarAttributeType sortType) {
        this(place, partitionType, sortType, false);
    }

    CleanupRig(Place place, ScalarAttributeType partitionType, ScalarAttributeType sortType, boolean indexed) {
        this.place = place;
        table = indexed
                ? IndexedTables.create("id", partitionType, "sort", sortType)
                : sortType == null
                        ? SERVERS.createTable("id", partitionType)
                        : SERVERS.createTable("id", partitionType, "sort", sortType);
        store = switch (place) {
            case PART_ROWS -> table;
            case PARTS_TABLE ->
                indexed
                        ? IndexedTables.create(PartRow.PARTITION_KEY, S, PartRow.SORT_KEY, S)
                        : SERVERS.createTable(PartRow.PARTITION_KEY, S, PartRow.SORT_KEY, S);
            case OBJECTS -> SERVERS.createBucket();
        };
        writer = writerOf(table);
        job = client(JOB_DYNAMO, JOB_S3).build();
        recorder.clear();
        faults.clear();
    }

    static Map<String, AttributeValue> key(String id) {
        return Map.of("id", AttributeValue.fromS(id), "sort", AttributeValue.fromS("1"));
    }

    DynamoDbClient writerOf(String name) {
        Rule rule = place == Place.OBJECTS ? Rule.offloaded(100) : Rule.split(100);
        return client(raw, s3)
                .table(name, t -> t.rule("body", rule).partSize(8 << 10))
                .build()
                .dynamoDbClient();
    }

    Cleanup cleanup() {
        return job.cleanup(table);
    }

    Cleanup atOnce() {
        return cleanup().retention(Duration.ZERO).writersStopped();
    }

    CleanupReport cleanUpNow() {
        return atOnce().run();
    }

    Holds holds() {
        return client(raw, s3).build().holds(table);
    }

    /** Leaves so many unused parts, each of an item of its own. */
    void orphans(int count) {
        IntStream.range(0, count).forEach(i -> orphan(key("item " + i)));
    }

    /** Makes each page of the job's listings this short, and take a minute. */
    void slowPages(int entries) {
        faults.onRequest(SdkRequest.class, request -> {
            if (request instanceof ScanRequest scan) {
                clock.advance(Duration.ofMinutes(1));
                return scan.toBuilder().limit(entries).build();
            } else if (request instanceof ListObjectVersionsRequest list && !isNote(list.prefix())) {
                clock.advance(Duration.ofMinutes(1));
                return list.toBuilder().maxKeys(entries).build();
            }
            return request;
        });
    }

    void dropTable() {
        raw.deleteTable(delete -> delete.tableName(table));
        raw.waiter()
                .waitUntilTableNotExists(
                        describe -> describe.tableName(table),
                        wait -> wait.backoffStrategy(FixedDelayBackoffStrategy.create(Duration.ofMillis(20))));
    }

    void recreateTable() {
        dropTable();
        TableDescription model = raw.describeTable(
                        describe -> describe.tableName(SERVERS.createTable("id", S, "sort", S)))
                .table();
        raw.createTable(create -> create.tableName(table)
                .keySchema(model.keySchema())
                .attributeDefinitions(model.attributeDefinitions())
                .billingMode("PAY_PER_REQUEST"));
        raw.waiter()
                .waitUntilTableExists(
                        describe -> describe.tableName(table),
                        wait -> wait.backoffStrategy(FixedDelayBackoffStrategy.create(Duration.ofMillis(20))));
    }

    long noteRowsInTable() {
        return raw.scanPaginator(scan -> scan.tableName(table).consistentRead(true)).items().stream()
                .filter(row -> RowKind.of(row) == RowKind.NOTE)
                .count();
    }

    void enableVersioning() {
        s3.putBucketVersioning(
                put -> put.bucket(store).versioningConfiguration(c -> c.status(BucketVersioningStatus.ENABLED)));
    }

    /** The name of every version and delete marker, notes included, below the table's folder. */
    List<String> versions() {
        var listing = s3.listObjectVersions(list -> list.bucket(store));
        return Stream.concat(
                        listing.versions().stream().map(version -> version.key()),
                        listing.deleteMarkers().stream().map(marker -> marker.key()))
                .map(name -> name.substring(("outsize/" + table + "/").length()))
                .toList();
    }

    CleanupReport cleanUpAfter(Duration time) {
        clock.advance(time);
        return cleanup().run();
    }

    AttributeValue noise(int bytes) {
        byte[] noise = new byte[bytes];
        random.nextBytes(noise);
        return AttributeValue.fromB(SdkBytes.fromByteArray(noise));
    }

    /** Writes a value that takes one row or object, and returns it. */
    AttributeValue put(Map<String, AttributeValue> key) {
        return put(key, 2_000);
    }

    AttributeValue put(Map<String, AttributeValue> key, int bytes) {
        AttributeValue body = noise(bytes);
        writer.putItem(put -> put.tableName(table).item(with(key, "body", body)));
        return body;
    }

    void delete(Map<String, AttributeValue> key) {
        writer.deleteItem(delete -> delete.tableName(table).key(key));
    }

    /** Leaves one unused part, and returns the row that pointed at it. */
    Map<String, AttributeValue> orphan(Map<String, AttributeValue> key) {
        put(key);
        Map<String, AttributeValue> row = rawRow(key);
        delete(key);
        return row;
    }

    AttributeValue read(Map<String, AttributeValue> key) {
        return writer.getItem(get -> get.tableName(table).key(key).consistentRead(true))
                .item()
                .get("body");
    }

    Map<String, AttributeValue> rawRow(Map<String, AttributeValue> key) {
        return raw.getItem(get -> get.tableName(table).key(key).consistentRead(true))
                .item();
    }

    void putRaw(Map<String, AttributeValue> row) {
        raw.putItem(put -> put.tableName(table).item(row));
    }

    /** How many rows or objects there are besides the items, marks and sidecars included. */
    int stored() {
        return place == Place.OBJECTS ? objects().size() : rows().size();
    }

    /** The bytes of all parts. */
    long storedBytes() {
        return place == Place.OBJECTS
                ? s3.listObjectsV2Paginator(list -> list.bucket(store)).contents().stream()
                        .filter(object -> !isNote(object.key()))
                        .mapToLong(S3Object::size)
                        .sum()
                : rows().stream()
                        .mapToLong(row -> row.get(PartRow.DATA).b().asByteArrayUnsafe().length)
                        .sum();
    }

    List<String> objects() {
        return s3.listObjectsV2Paginator(list -> list.bucket(store)).contents().stream()
                .map(S3Object::key)
                .filter(name -> !isNote(name))
                .toList();
    }

    void putObject(String name, String text) {
        s3.putObject(put -> put.bucket(store).key(name), RequestBody.fromString(text));
    }

    List<Map<String, AttributeValue>> rows() {
        return raw.scanPaginator(scan -> scan.tableName(store).consistentRead(true)).items().stream()
                .filter(row -> row.containsKey(PartRow.KIND) && !Note.KIND.equals(row.get(PartRow.KIND)))
                .toList();
    }

    void putRow(Map<String, AttributeValue> row) {
        raw.putItem(put -> put.tableName(store).item(row));
    }

    /** Changes the back-link of the only part. */
    void relink(UnaryOperator<BackLink> change) {
        if (place == Place.OBJECTS) {
            String name = objects().get(0);
            var object = s3.getObjectAsBytes(get -> get.bucket(store).key(name));
            BackLink link = BackLink.fromMetadata(object.response().metadata()).orElseThrow();
            Map<String, String> metadata = change.apply(link).toMetadata().orElseThrow();
            s3.putObject(
                    put -> put.bucket(store).key(name).metadata(metadata), RequestBody.fromBytes(object.asByteArray()));
        } else {
            Map<String, AttributeValue> row = rows().get(0);
            BackLink link = BackLink.decode(row.get(PartRow.LINK).b().asByteArray());
            putRow(with(row, PartRow.LINK, binary(change.apply(link).encode())));
        }
    }

    static AttributeValue binary(byte[] bytes) {
        return AttributeValue.fromB(SdkBytes.fromByteArray(bytes));
    }

    static Map<String, AttributeValue> with(Map<String, AttributeValue> row, String name, AttributeValue value) {
        Map<String, AttributeValue> changed = new HashMap<>(row);
        changed.put(name, value);
        return changed;
    }

    private boolean isNote(String object) {
        return object.startsWith("outsize/" + Note.folder(table));
    }

    private OutsizeClient.Builder client(DynamoDbClient dynamoDb, S3Client objects) {
        OutsizeClient.Builder builder =
                OutsizeClient.builder().dynamoDbClient(dynamoDb).clock(clock);
        return switch (place) {
            case PART_ROWS -> builder;
            case PARTS_TABLE -> builder.tableDefaults(t -> t.partsTable(store));
            case OBJECTS -> builder.objectStore(S3ObjectStore.create(objects, store));
        };
    }
}
