package dev.outsize.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Pointer;
import dev.outsize.it.Data;
import dev.outsize.it.simulation.ListHistory.Edit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;

/** Draws edits and slices of one incremental list, and checks them against its history. Every edit raises its version. */
final class ListEdits {
    static final String TAIL_ONLY = "list edits that made no segment";
    static final String SEALED = "list edits that made a segment and kept others";
    static final String MERGED = "list edits that merged segments";

    private static final String ID = "journal";
    private static final Map<String, AttributeValue> KEY = Journal.keyMap(ID);
    /** The list never gets shorter, so it stays packed and these indexes exist. */
    private static final int SHORTEST = 8;

    private final Deployment deployment;
    private final Random random;
    private final LongSupplier step;
    private final Tally tally;
    private final ListHistory history;
    private AttributeValue stored;

    /** The list starts one segment short of its first merge. */
    ListEdits(Deployment deployment, Random random, LongSupplier step, Tally tally) {
        this.deployment = deployment;
        this.random = random;
        this.step = step;
        this.tally = tally;
        List<String> first = Stream.generate(() -> Journal.longEntry(random))
                .limit(deployment.place == Place.OBJECTS ? 9 : 11)
                .toList();
        first.forEach(entry -> deployment.direct.entries().append(Journal.key(ID), List.of(entry)));
        history = new ListHistory(first);
        stored = deployment.stored(KEY, Journal.ENTRIES);
    }

    /** @param converter a client whose rule for the list is not incremental */
    Operation edit(Application writer, Application converter) {
        List<String> more = IntStream.rangeClosed(0, random.nextInt(4) / 3)
                .mapToObj(i -> step.getAsLong() + "." + i + (random.nextBoolean() ? "" : Journal.longEntry(random)))
                .toList();
        Map<String, AttributeValue> values = Map.of(":x", Journal.valueOf(more));
        int index = random.nextInt(history.current().size());
        Edit append = new Edit(list -> true, list -> list.addAll(more));
        String appending = "SET entries = list_append(entries, :x)";
        return switch (random.nextInt(17)) {
            case 0, 1 ->
                editing(
                        "prepend",
                        new Edit(list -> true, list -> list.addAll(0, more)),
                        update(writer, "SET entries = list_append(:x, entries)", null, values));
            case 2, 3 ->
                editing(
                        "drop of the oldest",
                        new Edit(list -> list.size() > SHORTEST, list -> list.remove(0)),
                        update(writer, "REMOVE entries[0]", "size(entries) > :x", Map.of(":x", fromN("" + SHORTEST))));
            case 4, 5 -> {
                String seen = history.current().get(index);
                yield editing(
                        "change of an element",
                        new Edit(list -> list.indexOf(seen) == index, list -> list.set(index, more.get(0))),
                        update(
                                writer,
                                "SET entries[" + index + "] = :x",
                                "entries[" + index + "] = :seen",
                                Map.of(":x", fromS(more.get(0)), ":seen", fromS(seen))));
            }
            case 6, 7 -> getChangePut(writer, more);
            case 8 ->
                random.nextInt(3) == 0
                        ? editing("append in format 1", append, update(converter, appending, null, values))
                        : slice(writer);
            case 9, 10, 11 -> editing("list_append", append, update(writer, appending, null, values));
            case 12, 13 -> {
                String key = "key " + step.getAsLong();
                yield editing(
                        "keyed append",
                        append,
                        () -> writer.entries().append(Journal.key(ID), more, options -> options.idempotencyKey(key)));
            }
            case 16 -> {
                String seen = history.current().get(index);
                yield editing(
                        "replace",
                        new Edit(list -> list.indexOf(seen) == index, list -> list.set(index, more.get(0))),
                        () -> writer.entries().replace(Journal.key(ID), index, seen, more.get(0)));
            }
            default ->
                editing("ListAttribute.append", append, () -> writer.entries().append(Journal.key(ID), more));
        };
    }

    Operation slice(Application reader) {
        int from = random.nextInt(history.current().size() + 1);
        int count = 1 + random.nextInt(6);
        int known = random.nextInt(SHORTEST);
        return switch (random.nextInt(8)) {
            case 6 ->
                reading(
                        "page",
                        () -> reader.entries().latest(Journal.key(ID), count).elements(),
                        list -> list.subList(Math.max(0, list.size() - count), list.size()));
            case 7 ->
                reading(
                        "first page",
                        () -> reader.entries().earliest(Journal.key(ID), count).elements(),
                        list -> list.stream().limit(count).toList());
            case 0, 1 ->
                reading(
                        "last",
                        () -> reader.entries().last(Journal.key(ID), count),
                        list -> list.subList(Math.max(0, list.size() - count), list.size()));
            case 2 ->
                reading(
                        "range",
                        () -> reader.entries().range(Journal.key(ID), from, from + count),
                        list -> list.stream().skip(from).limit(count).toList());
            case 3 -> reading("size", () -> reader.entries().size(Journal.key(ID)), List::size);
            case 4 ->
                reading(
                        "projection",
                        () -> Journal.entriesOf(reader.dynamoDb()
                                .getItem(get -> get.tableName(deployment.table)
                                        .key(KEY)
                                        .consistentRead(true)
                                        .projectionExpression(
                                                "entries[" + known + "], entries[" + (SHORTEST + from) + "]"))
                                .item()),
                        list -> Stream.of(known, SHORTEST + from)
                                .filter(at -> at < list.size())
                                .map(list::get)
                                .toList());
            default -> reading("whole", () -> Journal.entriesOf(reader.get(KEY)), list -> list);
        };
    }

    /** Reads as a client that has cached nothing. */
    void checkTheList() {
        assertThat(Journal.entriesOf(Editor.NO_RULE.of(deployment).direct.get(KEY)))
                .isEqualTo(history.current());
    }

    private Operation getChangePut(Application writer, List<String> more) {
        int place = random.nextInt(1_000);
        boolean replacing = random.nextBoolean();
        boolean sized = random.nextBoolean();
        Consumer<List<String>> change = list -> {
            if (replacing) {
                list.set(place % list.size(), more.get(0));
            } else {
                list.addAll(list.size() - place % 3, more);
            }
        };
        AtomicReference<List<String>> read = new AtomicReference<>();
        Edit edit = new Edit(list -> list.equals(read.get()), change);
        long start = step.getAsLong();
        return new Operation(
                "list edit: get, change, put",
                () -> {
                    Map<String, AttributeValue> item = new HashMap<>(writer.get(KEY));
                    read.set(Journal.entriesOf(item));
                    List<String> changed = new ArrayList<>(read.get());
                    change.accept(changed);
                    Map<String, AttributeValue> values = new HashMap<>(Map.of(":seen", item.get("version")));
                    if (sized) {
                        values.put(":size", fromN("" + read.get().size()));
                    }
                    item.put(Journal.ENTRIES, Journal.valueOf(changed));
                    item.put(
                            "version",
                            fromN("" + (Long.parseLong(item.get("version").n()) + 1)));
                    // As on a plain item, a put that fails after a lost reply may have landed.
                    try {
                        writer.dynamoDb()
                                .putItem(put -> put.tableName(deployment.table)
                                        .item(item)
                                        .conditionExpression(
                                                "version = :seen" + (sized ? " AND size(entries) = :size" : ""))
                                        .expressionAttributeValues(values));
                    } catch (ConditionalCheckFailedException stale) {
                        return () -> assertThat(history.since(start))
                                .as("the states that a stale put met")
                                .hasSizeGreaterThan(1);
                    }
                    return () -> confirm("get, change, put", edit);
                },
                () -> observe(edit));
    }

    private Runnable update(Application writer, String action, String condition, Map<String, AttributeValue> values) {
        return () -> writer.dynamoDb()
                .updateItem(update -> update.tableName(deployment.table)
                        .key(KEY)
                        .updateExpression(action + " ADD version :one")
                        .conditionExpression(condition)
                        .expressionAttributeValues(Data.item(values, ":one", fromN("1"))));
    }

    private Operation editing(String name, Edit edit, Runnable call) {
        long start = step.getAsLong();
        return new Operation(
                "list edit: " + name,
                () -> {
                    try {
                        call.run();
                    } catch (ConditionalCheckFailedException refused) {
                        edit.fail(refused);
                        return () -> assertThat(history.since(start))
                                .as("the states that a false condition met")
                                .anyMatch(edit::isRefusedBy);
                    } catch (WriteOutcomeUnknownException unknown) {
                        tally.count("list edits whose outcome was unknown");
                        throw unknown;
                    } catch (SdkException failure) {
                        edit.fail(failure);
                        throw failure;
                    }
                    return () -> confirm(name, edit);
                },
                () -> observe(edit));
    }

    private void confirm(String name, Edit edit) {
        edit.confirm();
        tally.count("list edits that succeeded: " + name);
    }

    private <T> Operation reading(String name, Supplier<T> call, Function<List<String>, T> expected) {
        long start = step.getAsLong();
        return new Operation("list slice: " + name, () -> {
            T read = call.get();
            return () -> assertThat(read)
                    .as(name)
                    .isIn(history.since(start).stream().map(expected).toList());
        });
    }

    private void observe(Edit edit) {
        AttributeValue before = stored;
        stored = deployment.stored(KEY, Journal.ENTRIES);
        if (stored.equals(before)) {
            history.observe(edit, history.current(), step.getAsLong());
            return;
        }
        history.observe(edit, Journal.entriesOf(deployment.direct.get(KEY)), step.getAsLong());
        List<Pointer> old = Envelope.parse(before).parts();
        List<Pointer> now = Envelope.parse(stored).parts();
        if (old.containsAll(now)) {
            tally.count(TAIL_ONLY);
        } else if (now.size() < old.size() - 5 && Envelope.parse(stored).body() instanceof Manifest) {
            tally.count(MERGED);
        } else if (!Collections.disjoint(old, now)) {
            tally.count(SEALED);
        }
    }
}
