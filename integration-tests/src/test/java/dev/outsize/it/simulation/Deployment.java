package dev.outsize.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.ObjectStore;
import dev.outsize.OutsizeBuilder;
import dev.outsize.Rule;
import dev.outsize.SeededIds;
import dev.outsize.TableSettings;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Pointer;
import dev.outsize.it.IndexedTables;
import dev.outsize.testkit.LocalServers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A fresh table, the stores of its parts, and the clock that all its clients share. */
public final class Deployment {
    public static final Duration LEASE = Duration.ofHours(1);
    /** Includes the job's margin for clock skew. */
    public static final Duration PAST_LEASE = LEASE.plusMinutes(6);

    private static final Pattern PIECE =
            Pattern.compile("(?<![0-9a-f])[0-9a-f]{" + PartId.CHARACTERS + "}([#.][^/]*)?$");

    public final SimulatedClock clock;
    public final String table;
    public final Duration retention;
    /** Meets no faults. */
    public final Application direct;

    private final LocalServers servers;
    final Place place;
    private final String store;
    private final Consumer<TableSettings> rules;
    private final Random ids;

    public Deployment(LocalServers servers, Place place, Duration retention) {
        this(servers, place, retention, false);
    }

    /** With {@code indexed}, the table and its parts table have the parts index. */
    public Deployment(LocalServers servers, Place place, Duration retention, boolean indexed) {
        this(
                servers,
                place,
                retention,
                indexed,
                false,
                ThreadLocalRandom.current().nextLong());
    }

    /** The seed fixes the part ids and the tables' names, which together set the order in which a job meets parts. */
    Deployment(LocalServers servers, Place place, Duration retention, boolean indexed, boolean incremental, long seed) {
        this(
                servers,
                place,
                retention,
                indexed,
                seed,
                table -> table.partSize(1024)
                        .rule("a", outOfRow(place))
                        .rule("b", incremental ? Rule.split(8).incremental() : Rule.split(100))
                        .rule(Journal.ENTRIES, outOfRow(place).incremental()));
    }

    public Deployment(LocalServers servers, Place place, Duration retention, Consumer<TableSettings> rules) {
        this(servers, place, retention, false, ThreadLocalRandom.current().nextLong(), rules);
    }

    private Deployment(
            LocalServers servers,
            Place place,
            Duration retention,
            boolean indexed,
            long seed,
            Consumer<TableSettings> rules) {
        this.servers = servers;
        this.place = place;
        this.retention = retention;
        this.rules = rules;
        clock = new SimulatedClock();
        ids = new Random(seed);
        table = createTable("items-" + Long.toHexString(seed), "id", "sort", indexed);
        store = switch (place) {
            case PART_ROWS -> table;
            case PARTS_TABLE ->
                createTable("parts-" + Long.toHexString(seed), PartRow.PARTITION_KEY, PartRow.SORT_KEY, indexed);
            case OBJECTS -> servers.createBucket();
        };
        direct = Application.of(this, servers.dynamoDb(), servers.s3());
    }

    private Deployment(Deployment same, Consumer<TableSettings> rules) {
        this.rules = rules;
        servers = same.servers;
        place = same.place;
        retention = same.retention;
        clock = same.clock;
        ids = same.ids;
        table = same.table;
        store = same.store;
        direct = Application.of(this, servers.dynamoDb(), servers.s3());
    }

    /** The same table, stores and clock, for clients with other rules. */
    Deployment withRules(Consumer<TableSettings> others) {
        return new Deployment(this, others);
    }

    Rule outOfRow() {
        return outOfRow(place);
    }

    private static Rule outOfRow(Place place) {
        return place == Place.OBJECTS ? Rule.offloaded(100) : Rule.split(100);
    }

    @SuppressWarnings("unchecked") // The SDK takes the keys as generic varargs.
    private String createTable(String name, String partitionKey, String sortKey, boolean indexed) {
        if (indexed) {
            return servers.createTable(
                    IndexedTables.definition(partitionKey, S, sortKey, S).andThen(table -> table.tableName(name)));
        }
        return servers.createTable(table -> table.tableName(name)
                .keySchema(
                        key -> key.attributeName(partitionKey).keyType(KeyType.HASH),
                        key -> key.attributeName(sortKey).keyType(KeyType.RANGE))
                .attributeDefinitions(
                        key -> key.attributeName(partitionKey).attributeType(S),
                        key -> key.attributeName(sortKey).attributeType(S)));
    }

    /** Frees the tables' names, so that the same seed can run again. */
    void deleteTables() {
        for (String name : place == Place.PARTS_TABLE ? List.of(table, store) : List.of(table)) {
            servers.dynamoDb().deleteTable(delete -> delete.tableName(name));
            while (servers.dynamoDb().listTablesPaginator().tableNames().stream()
                    .anyMatch(name::equals)) {
                Thread.onSpinWait();
            }
        }
    }

    /** The attributes whose values may leave the row. */
    List<String> large() {
        return place == Place.OBJECTS ? List.of("a", "b", Blobs.ATTRIBUTE) : List.of("a", "b");
    }

    /** Two neighbouring numbers share a partition. */
    public static Map<String, AttributeValue> key(int number) {
        return Map.of("id", fromS("p" + number / 2), "sort", fromS("s" + number % 2));
    }

    /** Once every request has landed, two runs must do: one to mark and one to delete. */
    public void assertCleanUpLeavesExactlyTheLiveParts() {
        clock.advance(PAST_LEASE);
        // A run that resumes an interrupted pass covers only the rest of it.
        if (direct.cleanUp().resumed()) {
            direct.cleanUp();
        }
        clock.advance(retention);
        direct.cleanUp();
        assertThat(storedPieces()).as("parts and marks").containsExactlyInAnyOrderElementsOf(livePieces());
        if (place == Place.OBJECTS) {
            assertThat(servers.s3()
                            .listMultipartUploads(list -> list.bucket(store))
                            .uploads())
                    .as("unfinished uploads")
                    .isEmpty();
        }
    }

    /** Deletes the part rows and objects, and leaves the items that point at them. */
    public void loseEveryPart() {
        String home = place == Place.PARTS_TABLE ? store : table;
        List<String> keyNames =
                place == Place.PARTS_TABLE ? List.of(PartRow.PARTITION_KEY, PartRow.SORT_KEY) : List.of("id", "sort");
        rows(home)
                .filter(row -> row.containsKey(PartRow.KIND))
                .map(row -> keyNames.stream().collect(Collectors.toMap(name -> name, row::get)))
                .forEach(key -> servers.dynamoDb()
                        .deleteItem(delete -> delete.tableName(home).key(key)));
        objects()
                .forEach(name ->
                        servers.s3().deleteObject(delete -> delete.bucket(store).key(name)));
    }

    /** An attribute as its row holds it. */
    public AttributeValue stored(Map<String, AttributeValue> key, String attribute) {
        return servers.dynamoDb()
                .getItem(get -> get.tableName(table).key(key).consistentRead(true))
                .item()
                .get(attribute);
    }

    /** Every part row, object and mark, by its id and ending. The job's notes on the table are none of these. */
    public List<String> storedPieces() {
        Stream<String> rows = Stream.of(table, place == Place.PARTS_TABLE ? store : table)
                .distinct()
                .flatMap(this::rows)
                .filter(row -> PartRow.PART.equals(row.get(PartRow.KIND)) || Marks.KIND.equals(row.get(PartRow.KIND)))
                .map(row -> row.getOrDefault(PartRow.SORT_KEY, row.get("sort")).s());
        return Stream.concat(rows, objects())
                .flatMap(name -> PIECE.matcher(name).results())
                .map(MatchResult::group)
                .toList();
    }

    private Stream<String> objects() {
        return place == Place.OBJECTS
                ? servers.s3().listObjectsV2Paginator(list -> list.bucket(store)).contents().stream()
                        .map(S3Object::key)
                : Stream.empty();
    }

    private List<String> livePieces() {
        return rows(table)
                .filter(row -> !row.containsKey(PartRow.KIND))
                .flatMap(row -> row.values().stream())
                .filter(Envelope::resembles)
                .flatMap(value -> Envelope.parse(value).parts().stream())
                .flatMap(Deployment::pieces)
                .toList();
    }

    private static Stream<String> pieces(Pointer pointer) {
        return !pointer.place().isTable()
                ? Stream.of(pointer.id().hex())
                : IntStream.range(0, pointer.rows()).mapToObj(index -> PartRow.suffix(pointer.id(), index));
    }

    private Stream<Map<String, AttributeValue>> rows(String name) {
        return servers.dynamoDb().scanPaginator(scan -> scan.tableName(name).consistentRead(true)).items().stream();
    }

    /** One request at a time, so that a client's requests have an order without an {@link Interleaver}. */
    <B extends OutsizeBuilder<B>> B configure(B builder, Function<String, ObjectStore> objects) {
        SeededIds.from(ids, builder)
                .clock(clock)
                .lease(LEASE)
                // Longer than the lease and retention, so that pointers are tried whose parts have been removed.
                .reuseWindow(Duration.ofDays(1))
                .maxConcurrency(1)
                .onSizeAlarm(alarm -> {})
                .table(table, rules);
        return switch (place) {
            case PART_ROWS -> builder;
            case PARTS_TABLE -> builder.table(table, settings -> settings.partsTable(store));
            case OBJECTS ->
                builder.objectStore(objects.apply(store))
                        .table(table, settings -> settings.rule(Blobs.ATTRIBUTE, Rule.blob()));
        };
    }
}
