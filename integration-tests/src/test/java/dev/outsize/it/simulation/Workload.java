package dev.outsize.it.simulation;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.CleanupReport;
import dev.outsize.it.simulation.History.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** Draws operations on a few items, and checks their results against the items' histories. */
final class Workload {
    private static final int ITEMS = 4;

    private record Cell(Map<String, AttributeValue> key, String attribute) {}

    private final Deployment deployment;
    private final Random random;
    private final LongSupplier step;
    private final Tally tally;
    private final Handles handles;
    private final Map<Cell, History> histories = new HashMap<>();
    private final IdentityHashMap<Application, Map<Cell, Version>> seen = new IdentityHashMap<>();

    Workload(Deployment deployment, Random random, LongSupplier step, Tally tally) {
        this.deployment = deployment;
        this.random = random;
        this.step = step;
        this.tally = tally;
        handles = new Handles(random);
    }

    Operation write(Application writer) {
        int item = random.nextInt(ITEMS);
        Map<String, AttributeValue> key = Deployment.key(item);
        return switch (random.nextInt(13)) {
            case 0, 1 -> put(writer, key);
            case 2, 3 -> conditionalPut(writer, key);
            case 4, 5 -> update(writer, key);
            case 6 -> batch(writer, key, Deployment.key((item + 1) % ITEMS));
            case 7 -> delete(writer, key);
            case 8, 9 -> putBack(writer, key);
            default -> get(writer, key);
        };
    }

    /**
     * A put of one item, together with either a write of another or an edit of the turnstile. Rivals make that edit
     * valid and invalid in turn, so a transaction that the client expects to fail may find that it no longer would.
     */
    Operation transact(Application writer) {
        int number = random.nextInt(ITEMS);
        Map<String, AttributeValue> key = Deployment.key(number);
        Map<String, AttributeValue> item = newItem(writer, key);
        List<History.Write> writes = begin(writer, key, item, deployment.large());
        List<TransactWriteItem> actions = new ArrayList<>(List.of(putAction(item)));
        Instant blobRead = handles.readAt(item);
        boolean turnstile = random.nextInt(3) > 0;
        if (turnstile) {
            actions.add(Turnstile.edit(deployment));
        } else {
            Map<String, AttributeValue> otherKey = Deployment.key((number + 1) % ITEMS);
            Map<String, AttributeValue> other = random.nextInt(3) == 0 ? Map.of() : newItem(writer, otherKey);
            writes.addAll(begin(writer, otherKey, other, deployment.large()));
            blobRead = Collections.min(List.of(blobRead, handles.readAt(other)));
            actions.add(
                    other.isEmpty()
                            ? TransactWriteItem.builder()
                                    .delete(delete ->
                                            delete.tableName(deployment.table).key(otherKey))
                                    .build()
                            : putAction(other));
        }
        Collections.shuffle(actions, random);
        String token = Long.toHexString(random.nextLong());
        String name = turnstile ? Turnstile.TRANSACTION : "transaction of two writes";
        return new Operation(
                name,
                () -> {
                    writer.dynamoDb()
                            .transactWriteItems(
                                    write -> write.transactItems(actions).clientRequestToken(token));
                    return () -> {
                        confirm(writes);
                        tally.count("succeeded: " + name);
                    };
                },
                writes,
                blobRead);
    }

    private TransactWriteItem putAction(Map<String, AttributeValue> item) {
        return TransactWriteItem.builder()
                .put(put -> put.tableName(deployment.table).item(item))
                .build();
    }

    Operation read(Application reader) {
        int item = random.nextInt(ITEMS);
        return random.nextInt(5) > 0 ? get(reader, Deployment.key(item)) : query(reader, item - item % 2);
    }

    Operation cleanUp(Application job) {
        return new Operation("clean-up", () -> {
            CleanupReport report = job.cleanUp();
            return () -> {
                tally.add("parts marked", report.marked().parts());
                tally.add("parts deleted", report.deleted().parts());
            };
        });
    }

    void checkEveryItem() {
        for (int item = 0; item < ITEMS; item++) {
            get(deployment.direct, Deployment.key(item)).call().get().run();
        }
    }

    void forgetBefore(long oldestStep) {
        histories.values().forEach(history -> history.forgetBefore(oldestStep));
    }

    private Operation put(Application writer, Map<String, AttributeValue> key) {
        Map<String, AttributeValue> item = newItem(writer, key);
        return writing("put", item, begin(writer, key, item, deployment.large()), () -> writer.put(item));
    }

    /** Only the stamps are new. */
    private Operation putBack(Application writer, Map<String, AttributeValue> key) {
        Map<String, AttributeValue> item = newItem(writer, key, true);
        return writing("put back", item, begin(writer, key, item, deployment.large()), () -> writer.put(item));
    }

    private Operation conditionalPut(Application writer, Map<String, AttributeValue> key) {
        AttributeValue expected = lastSeen(writer, key, "a").stamp();
        Map<String, AttributeValue> item = newItem(writer, key);
        PutItemRequest request = PutItemRequest.builder()
                .tableName(deployment.table)
                .item(item)
                .conditionExpression(expected == null ? "attribute_not_exists(aStamp)" : "aStamp = :seen")
                .expressionAttributeValues(expected == null ? null : Map.of(":seen", expected))
                .build();
        return writing(
                "conditional put",
                item,
                begin(writer, key, item, deployment.large()),
                () -> writer.dynamoDb().putItem(request));
    }

    private Operation update(Application writer, Map<String, AttributeValue> key) {
        String attribute =
                deployment.large().get(random.nextInt(deployment.large().size()));
        String stamp = Version.stampOf(attribute);
        Map<String, AttributeValue> item = random.nextInt(5) == 0 ? Map.of() : newItem(writer, key);
        UpdateItemRequest request = UpdateItemRequest.builder()
                .tableName(deployment.table)
                .key(key)
                .updateExpression(item.isEmpty() ? "REMOVE #value, #stamp" : "SET #value = :value, #stamp = :stamp")
                .expressionAttributeNames(Map.of("#value", attribute, "#stamp", stamp))
                .expressionAttributeValues(
                        item.isEmpty() ? null : Map.of(":value", item.get(attribute), ":stamp", item.get(stamp)))
                .build();
        return writing(
                "update",
                attribute.equals(Blobs.ATTRIBUTE) ? item : Map.of(),
                begin(writer, key, item, List.of(attribute)),
                () -> writer.dynamoDb().updateItem(request));
    }

    private Operation delete(Application writer, Map<String, AttributeValue> key) {
        return writing(
                "delete",
                Map.of(),
                begin(writer, key, Map.of(), deployment.large()),
                () -> writer.dynamoDb()
                        .deleteItem(delete -> delete.tableName(deployment.table).key(key)));
    }

    private Operation batch(Application writer, Map<String, AttributeValue> first, Map<String, AttributeValue> second) {
        Map<WriteRequest, List<History.Write>> entries = new LinkedHashMap<>();
        List<Instant> blobsRead = new ArrayList<>();
        for (Map<String, AttributeValue> key : List.of(first, second)) {
            Map<String, AttributeValue> item = random.nextInt(3) == 0 ? Map.of() : newItem(writer, key);
            WriteRequest.Builder entry = item.isEmpty()
                    ? WriteRequest.builder().deleteRequest(delete -> delete.key(key))
                    : WriteRequest.builder().putRequest(put -> put.item(item));
            blobsRead.add(handles.readAt(item));
            entries.put(entry.build(), begin(writer, key, item, deployment.large()));
        }
        Supplier<Runnable> call = () -> {
            List<WriteRequest> left = writer.dynamoDb()
                    .batchWriteItem(batch -> batch.requestItems(Map.of(deployment.table, entries.keySet())))
                    .unprocessedItems()
                    .getOrDefault(deployment.table, List.of());
            return () -> {
                assertThat(entries.keySet())
                        .as("the entries that came back unprocessed")
                        .containsAll(left);
                entries.forEach((entry, writes) -> {
                    if (!left.contains(entry)) {
                        confirm(writes);
                    }
                });
            };
        };
        return new Operation(
                "batch", call, entries.values().stream().flatMap(List::stream).toList(), Collections.min(blobsRead));
    }

    private Operation get(Application reader, Map<String, AttributeValue> key) {
        long start = step.getAsLong();
        return new Operation("get", () -> {
            Instant time = deployment.clock.instant();
            Map<String, AttributeValue> item = reader.get(key);
            Map<String, AttributeValue> whole = Blobs.downloaded(item);
            return () -> {
                check(reader, key, whole, start);
                if (item.containsKey(Blobs.ATTRIBUTE)) {
                    handles.keep(reader, key, item.get(Blobs.ATTRIBUTE), whole.get(Blobs.ATTRIBUTE), time);
                }
            };
        });
    }

    private Operation query(Application reader, int firstItem) {
        long start = step.getAsLong();
        List<Map<String, AttributeValue>> keys = List.of(Deployment.key(firstItem), Deployment.key(firstItem + 1));
        QueryRequest request = QueryRequest.builder()
                .tableName(deployment.table)
                .keyConditionExpression("id = :id")
                .expressionAttributeValues(Map.of(":id", keys.get(0).get("id")))
                .consistentRead(true)
                .build();
        return new Operation("query", () -> {
            Map<AttributeValue, Map<String, AttributeValue>> found = new HashMap<>();
            reader.dynamoDb()
                    .query(request)
                    .items()
                    .forEach(item -> found.put(item.get("sort"), Blobs.downloaded(item)));
            return () -> {
                keys.forEach(
                        key -> check(reader, key, requireNonNullElse(found.remove(key.get("sort")), Map.of()), start));
                assertThat(found).as("rows that are no items").isEmpty();
            };
        });
    }

    private void check(
            Application reader, Map<String, AttributeValue> key, Map<String, AttributeValue> item, long start) {
        for (String attribute : deployment.large()) {
            Version version = Version.in(item, attribute);
            see(reader, new Cell(key, attribute), version).check(version, start, step.getAsLong());
        }
    }

    private Operation writing(
            String name, Map<String, AttributeValue> item, List<History.Write> writes, Runnable call) {
        return new Operation(
                name,
                () -> {
                    call.run();
                    return () -> confirm(writes);
                },
                writes,
                handles.readAt(item));
    }

    private void confirm(List<History.Write> writes) {
        writes.forEach(write -> write.confirm(step.getAsLong()));
    }

    private Map<String, AttributeValue> newItem(Application writer, Map<String, AttributeValue> key) {
        return newItem(writer, key, false);
    }

    private Map<String, AttributeValue> newItem(
            Application writer, Map<String, AttributeValue> key, boolean unchanged) {
        Map<String, AttributeValue> item = new HashMap<>(key);
        for (String attribute : deployment.large()) {
            if (attribute.equals(Blobs.ATTRIBUTE)) {
                item.put(attribute, unchanged ? handles.unchanged(writer, key) : handles.any(writer, key));
            } else {
                ValueKind kind = unchanged ? ValueKind.UNCHANGED : ValueKind.any(random);
                item.put(
                        attribute,
                        kind.make(
                                random,
                                Optional.ofNullable(
                                        lastSeen(writer, key, attribute).value())));
            }
            item.put(Version.stampOf(attribute), AttributeValue.fromN(Long.toString(step.getAsLong())));
        }
        return item;
    }

    private List<History.Write> begin(
            Application writer,
            Map<String, AttributeValue> key,
            Map<String, AttributeValue> item,
            List<String> attributes) {
        List<History.Write> writes = new ArrayList<>();
        for (String attribute : attributes) {
            Version version = Version.in(handles.expected(item), attribute);
            writes.add(see(writer, new Cell(key, attribute), version).begin(version, step.getAsLong()));
        }
        return writes;
    }

    private History see(Application application, Cell cell, Version version) {
        seen.computeIfAbsent(application, any -> new HashMap<>()).put(cell, version);
        return histories.computeIfAbsent(cell, any -> new History(cell.toString()));
    }

    private Version lastSeen(Application application, Map<String, AttributeValue> key, String attribute) {
        return seen.getOrDefault(application, Map.of()).getOrDefault(new Cell(key, attribute), Version.ABSENT);
    }
}
