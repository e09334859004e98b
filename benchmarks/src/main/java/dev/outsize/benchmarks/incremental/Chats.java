package dev.outsize.benchmarks.incremental;

import static java.util.Objects.requireNonNull;

import dev.outsize.CleanupReport;
import dev.outsize.ListAttribute;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.benchmarks.Targets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import software.amazon.awssdk.enhanced.dynamodb.Expression;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** What a chat service does with a list. Every figure includes the clean-up. */
record Chats(Function<Rule, Store> stores, Bill bill, List<AttributeValue> messages, Targets targets) {
    private static final Key KEY =
            Key.builder().partitionValue("a").sortValue("0").build();
    private static final int WRITERS = 32;

    private record Cost(double units, double garbage, double longestSeconds) {}

    void measure() {
        for (int cap : List.of(20, 200)) {
            Store store = stores.apply(Rule.split().keepLast(cap));
            ListAttribute<String> list = listOf(store);
            store.put(store.dynamoDb(), "a", AttributeValue.fromL(List.of()));
            Expression exists =
                    Expression.builder().expression("attribute_exists(id)").build();
            targets.atMost(
                    "An append with a condition, a key and a cap of " + cap,
                    bill.of(() -> {
                                        IntStream.range(0, 1_000)
                                                .forEach(n -> list.append(
                                                        KEY,
                                                        List.of(messages.get(n).s()),
                                                        append -> append.condition(exists)
                                                                .idempotencyKey("turn " + n)));
                                        store.cleanUp();
                                    })
                                    .writes()
                            / 1_000,
                    5);
            store.require("a", AttributeValue.fromL(messages.subList(1_000 - cap, 1_000)));
            targets.atMost("A turn that puts a window of " + cap + " twice", turns(cap, 300), 12);
        }
        Cost alone = appends(1, false);
        Cost threads = appends(WRITERS, false);
        Cost clients = appends(WRITERS, true);
        targets.note("A lone appender's units", alone.units);
        targets.atMost("32 threads: units beside a lone appender", threads.units / alone.units, 1);
        targets.atMost("32 clients: units beside a lone appender", clients.units / alone.units, 4);
        targets.atMost("32 clients: garbage beside a lone appender", clients.garbage / alone.garbage, 4);
        targets.note("32 clients: the longest append, in seconds", clients.longestSeconds);
    }

    /** The first message stays, and the window is full from the start. */
    private double turns(int size, int turns) {
        Store store = stores.apply(Rule.split().incremental());
        DynamoDbClient client = store.builder().build().dynamoDbClient();
        List<AttributeValue> window = new ArrayList<>();
        IntConsumer add = n -> {
            window.add(messages.get(n));
            if (window.size() > size) {
                window.remove(1);
            }
            store.put(client, "a", AttributeValue.fromL(window));
        };
        IntStream.range(0, size).forEach(add);
        store.cleanUp();
        double units = bill.of(() -> {
                    IntStream.range(size, size + 2 * turns).forEach(add);
                    store.cleanUp();
                })
                .writes();
        store.require("a", AttributeValue.fromL(window));
        return units / turns;
    }

    private Cost appends(int writers, boolean separate) {
        int total = WRITERS * 25;
        Store store = stores.apply(Rule.split().incremental());
        ListAttribute<String> shared = listOf(store);
        LongAccumulator longest = new LongAccumulator(Math::max, 0);
        AtomicReference<CleanupReport> report = new AtomicReference<>();
        ExecutorService threads = Executors.newFixedThreadPool(writers);
        double units = bill.of(() -> {
                    IntStream.range(0, writers)
                            .mapToObj(writer -> CompletableFuture.runAsync(
                                    () -> {
                                        ListAttribute<String> list = separate ? listOf(store) : shared;
                                        for (int n = writer; n < total; n += writers) {
                                            long start = System.nanoTime();
                                            list.append(
                                                    KEY, List.of(messages.get(n).s()));
                                            longest.accumulate(System.nanoTime() - start);
                                        }
                                    },
                                    threads))
                            .toList()
                            .forEach(CompletableFuture::join);
                    report.set(store.cleanUp());
                })
                .writes();
        threads.shutdown();
        if (shared.size(KEY) != total) {
            throw new IllegalStateException("Appends were lost or doubled");
        }
        return new Cost(
                units / total, (double) requireNonNull(report.get()).deleted().bytes(), longest.get() / 1e9);
    }

    private static ListAttribute<String> listOf(Store store) {
        OutsizeClient client = store.builder().build();
        return client.listAttribute(client.table(store.table(), Store.schema()), "v", String.class);
    }
}
