package dev.outsize.benchmarks.transfer;

import dev.outsize.Blob;
import dev.outsize.BlobConverter;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.benchmarks.Figure;
import dev.outsize.benchmarks.Targets;
import dev.outsize.maintenance.Existing;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import dev.outsize.transfer.ItemFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;
import software.amazon.awssdk.services.s3.S3Client;

/** Times a copy beside one by hand, and sends a large table and a large blob through a small heap. */
public final class TransferBenchmark {
    private static final int ITEMS = 5_000;
    private static final int SEGMENTS = 8;
    private static final int ROUNDS = 8;

    private TransferBenchmark() {}

    /** Whether the targets were met. */
    public static boolean run() throws IOException, InterruptedException {
        Targets targets = new Targets();
        try (LocalServers servers = LocalServers.start()) {
            DynamoDbClient stock = servers.dynamoDb();
            String bucket = servers.createBucket();
            String source = table(servers, ITEMS);
            OutsizeClient client = client(stock, servers.s3(), bucket);
            long[] best = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};
            for (int round = 0; round < ROUNDS * best.length; round++) {
                int way = round % best.length;
                String target = table(servers, 0);
                long started = System.nanoTime();
                if (way == 0) {
                    byHand(stock, source, target);
                } else {
                    require(
                            client.maintenance(target)
                                    .importFrom(
                                            client.maintenance(source).items(),
                                            way == 1 ? Existing.OVERWRITE : Existing.KEEP),
                            ITEMS);
                }
                best[way] = Math.min(best[way], (System.nanoTime() - started) / 1_000_000);
                stock.deleteTable(delete -> delete.tableName(target));
            }
            targets.heading(
                    "A copy of 5,000 items of 1 KB: its best time in ms, over that of 8 parallel scans with batch writes");
            targets.atMost("overwriting", Figure.ofCounts(best[1], best[0]), 1);
            targets.note("keeping existing items, with a condition on each put", Figure.ofCounts(best[2], best[0]));

            String large = table(servers, 10 * ITEMS);
            InputStream zeros = new InputStream() {
                private long left = 1L << 30;

                @Override
                public int read() {
                    return left-- > 0 ? 0 : -1;
                }

                @Override
                public int read(byte[] into, int offset, int length) {
                    int count = (int) Math.min(left, length);
                    left -= count;
                    return count == 0 && length > 0 ? -1 : count;
                }
            };
            client.dynamoDbClient()
                    .putItem(put -> put.tableName(large)
                            .item(Map.of(
                                    "id",
                                    AttributeValue.fromS("blob"),
                                    "blob",
                                    new BlobConverter().transformFrom(Blob.fromStream(zeros, 1L << 30, "video/mp4")))));
            Process child = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx256m",
                            "-XX:+ExitOnOutOfMemoryError",
                            "-classpath",
                            System.getProperty("java.class.path"),
                            TransferBenchmark.class.getName(),
                            servers.dynamoDbEndpoint().toString(),
                            servers.s3Endpoint().toString(),
                            bucket,
                            large,
                            table(servers, 0))
                    .inheritIO()
                    .start();
            targets.heading("A backup and an import of 50,000 items and a 1 GB blob, in a heap of 256 MB");
            targets.atMost("exit code", child.waitFor(), 0);
        }
        return targets.allMet();
    }

    /** The small heap's side. It takes the two endpoints, the bucket, the source and the target. */
    public static void main(String[] args) throws IOException {
        StaticCredentialsProvider keys = StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test"));
        Path folder = Files.createTempDirectory("outsize-backup");
        try (DynamoDbClient dynamo = DynamoDbClient.builder()
                        .region(Region.US_EAST_1)
                        .credentialsProvider(keys)
                        .endpointOverride(URI.create(args[0]))
                        .build();
                S3Client s3 = S3Client.builder()
                        .region(Region.US_EAST_1)
                        .credentialsProvider(keys)
                        .endpointOverride(URI.create(args[1]))
                        .forcePathStyle(true)
                        .build()) {
            OutsizeClient client = client(dynamo, s3, args[2]);
            require(new ItemFiles().backUp(client.maintenance(args[3]), folder.toString()), 10 * ITEMS + 1);
            require(
                    client.maintenance(args[4])
                            .importFrom(new ItemFiles().source(folder.toString()), Existing.OVERWRITE),
                    10 * ITEMS + 1);
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
    }

    private static OutsizeClient client(DynamoDbClient dynamo, S3Client s3, String bucket) {
        return OutsizeClient.builder()
                .dynamoDbClient(dynamo)
                .objectStore(S3ObjectStore.create(s3, bucket))
                .tableDefaults(table -> table.rule("blob", Rule.blob()))
                .build();
    }

    private static void require(ItemJob job, int items) {
        ItemJob.Report report = job.run();
        if (report.affected() != items) {
            throw new IllegalStateException("Not every item was written: " + report);
        }
    }

    private static String table(LocalServers servers, int items) {
        String table = servers.createTable("id", ScalarAttributeType.S);
        write(
                servers.dynamoDb(),
                table,
                IntStream.range(0, items)
                        .mapToObj(n -> Map.of(
                                "id", AttributeValue.fromS("item" + n), "text", AttributeValue.fromS("x".repeat(950))))
                        .toList());
        return table;
    }

    private static void byHand(DynamoDbClient stock, String source, String target) throws InterruptedException {
        List<Thread> threads = IntStream.range(0, SEGMENTS)
                .mapToObj(segment -> new Thread(() -> stock.scanPaginator(
                                scan -> scan.tableName(source).segment(segment).totalSegments(SEGMENTS))
                        .forEach(page -> write(stock, target, page.items()))))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void write(DynamoDbClient stock, String table, List<Map<String, AttributeValue>> items) {
        for (int from = 0; from < items.size(); from += 25) {
            Map<String, List<WriteRequest>> left = Map.of(
                    table,
                    items.subList(from, Math.min(items.size(), from + 25)).stream()
                            .map(item -> WriteRequest.builder()
                                    .putRequest(put -> put.item(item))
                                    .build())
                            .toList());
            while (!left.isEmpty()) {
                left = stock.batchWriteItem(BatchWriteItemRequest.builder()
                                .requestItems(left)
                                .build())
                        .unprocessedItems();
            }
        }
    }
}
