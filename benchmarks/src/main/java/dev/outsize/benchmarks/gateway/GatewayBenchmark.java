package dev.outsize.benchmarks.gateway;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.OutsizeClient;
import dev.outsize.benchmarks.Figure;
import dev.outsize.benchmarks.Targets;
import dev.outsize.benchmarks.corpus.Corpus;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** A stock client through the gateway, beside the same client talking straight to the server. */
public final class GatewayBenchmark {
    private static final int CALLERS = 64;

    private final Targets targets = new Targets();
    private final LocalServers servers;
    private final Corpus corpus;
    private final String table;
    private final String bucket;

    private GatewayBenchmark(LocalServers servers, Corpus corpus) {
        this.servers = servers;
        this.corpus = corpus;
        this.table = newTable();
        this.bucket = servers.createBucket();
    }

    public static boolean run(Path folder) throws IOException, InterruptedException, ExecutionException {
        try (LocalServers servers = LocalServers.start()) {
            return new GatewayBenchmark(servers, Corpus.load(folder)).all();
        }
    }

    private boolean all() throws IOException, InterruptedException, ExecutionException {
        try (GatewayProcess gateway =
                        GatewayProcess.start(servers, servers.dynamoDbEndpoint(), "{bucket: " + bucket + "}");
                DynamoDbClient straight = stock(servers.dynamoDbEndpoint());
                DynamoDbClient through = stock(gateway.endpoint())) {
            targets.atMost("Seconds until it is ready", gateway.startSeconds(), 2);
            put(through, "small", corpus.text(1_000));
            targets.atMost("Megabytes when idle, after one call", gateway.residentMegabytes(), 200);

            String small = corpus.text(1_000);
            double[] puts = medians(8_000, () -> put(straight, "small", small), () -> put(through, "small", small));
            targets.atMost("Milliseconds added to a 1 KB put", new Figure(puts[1] - puts[0], describe(puts)), 1);
            double[] gets = medians(8_000, () -> get(straight, "small", small), () -> get(through, "small", small));
            targets.atMost("Milliseconds added to a 1 KB get", new Figure(gets[1] - gets[0], describe(gets)), 1);

            String large = corpus.text(10 << 20);
            put(through, "large", large);
            DynamoDbClient library = OutsizeClient.builder()
                    .dynamoDbClient(straight)
                    .objectStore(S3ObjectStore.create(servers.s3(), bucket))
                    .build()
                    .dynamoDbClient();
            double[] times = medians(30, () -> get(library, "large", large), () -> get(through, "large", large));
            targets.atMost(
                    "A 10 MB get, as a multiple of the Java library's time",
                    new Figure(times[1] / times[0], describe(times)),
                    1.5);
            targets.atLeast("Callers that put and got 8 MB, in a 512 MB heap", crowd(gateway.endpoint()), CALLERS);
        }
        String ruled = newTable();
        try (GatewayProcess gateway = GatewayProcess.start(
                servers,
                servers.dynamoDbEndpoint(),
                "{tables: {" + ruled + ": {attributes: {messages: {rule: split, incremental: true}}}}}")) {
            targets.note(
                    "LangChain, straight to the server",
                    LangChainChat.run(servers.dynamoDbEndpoint(), newTable(), corpus));
            targets.note("LangChain, with the default rule", LangChainChat.run(gateway.endpoint(), newTable(), corpus));
            targets.note("LangChain, with an incremental rule", LangChainChat.run(gateway.endpoint(), ruled, corpus));
        }
        return targets.allMet();
    }

    private int crowd(URI gateway) throws InterruptedException, ExecutionException {
        String text = corpus.text(8 << 20);
        ExecutorService threads = Executors.newFixedThreadPool(CALLERS);
        CyclicBarrier together = new CyclicBarrier(CALLERS);
        try {
            List<Future<Integer>> callers = threads.invokeAll(IntStream.range(0, CALLERS)
                    .<Callable<Integer>>mapToObj(caller -> () -> {
                        try (DynamoDbClient client = stock(gateway)) {
                            put(client, "caller-" + caller, text);
                            together.await(5, TimeUnit.MINUTES);
                            get(client, "caller-" + caller, text);
                            return 1;
                        }
                    })
                    .toList());
            int succeeded = 0;
            for (Future<Integer> caller : callers) {
                succeeded += caller.get();
            }
            return succeeded;
        } finally {
            threads.shutdownNow();
        }
    }

    /** The two take turns. The first half of the rounds only warms up. */
    private static double[] medians(int rounds, Runnable first, Runnable second) {
        List<Runnable> sides = List.of(first, second);
        double[][] millis = new double[2][rounds / 2];
        for (int round = 0; round < rounds; round++) {
            for (int side = 0; side < 2; side++) {
                long start = System.nanoTime();
                sides.get(side).run();
                millis[side][round % (rounds / 2)] = (System.nanoTime() - start) / 1e6;
            }
        }
        return Stream.of(millis)
                .mapToDouble(side -> DoubleStream.of(side).sorted().toArray()[side.length / 2])
                .toArray();
    }

    private static String describe(double[] millis) {
        return String.format(Locale.ROOT, "%.2f ms beside %.2f ms", millis[1], millis[0]);
    }

    private void put(DynamoDbClient client, String id, String text) {
        client.putItem(put -> put.tableName(table).item(Map.of("id", fromS(id), "sort", fromS("1"), "v", fromS(text))));
    }

    private void get(DynamoDbClient client, String id, String expected) {
        if (!fromS(expected)
                .equals(client.getItem(get -> get.tableName(table).key(Map.of("id", fromS(id), "sort", fromS("1"))))
                        .item()
                        .get("v"))) {
            throw new IllegalStateException("Item " + id + " did not come back");
        }
    }

    private String newTable() {
        return servers.createTable("id", ScalarAttributeType.S, "sort", ScalarAttributeType.S);
    }

    private DynamoDbClient stock(URI endpoint) {
        return servers.configureUnchecked(DynamoDbClient.builder())
                .endpointOverride(endpoint)
                .build();
    }
}
