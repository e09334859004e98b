package dev.outsize.cli;

import static dev.outsize.cli.Run.outsize;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBool;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNul;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import dev.outsize.Blob;
import dev.outsize.BlobConverter;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.maintenance.Existing;
import dev.outsize.maintenance.Inspection;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import dev.outsize.transfer.ItemFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** Backups, imports and copies. */
class TransferTest {
    private final LocalServers servers = LocalServers.shared();
    private final Shop source = new Shop();
    private final Shop target = new Shop();

    @TempDir
    Path folder;

    private final class Shop {
        final String table = servers.createTable("id", ScalarAttributeType.S, "sk", ScalarAttributeType.S);
        final String bucket = servers.createBucket();
        final String flags = " --table " + table + " --bucket " + bucket;
        final OutsizeClient client = OutsizeClient.builder()
                .dynamoDbClient(servers.dynamoDb())
                .objectStore(S3ObjectStore.create(servers.s3(), bucket))
                .table(
                        table,
                        rules -> rules.rule("gzip", Rule.compressed())
                                .rule("rows", Rule.split())
                                .rule("object", Rule.offloaded())
                                .rule("list", Rule.split().incremental())
                                .rule("blob", Rule.blob()))
                .build();

        void put(String id, Map<String, AttributeValue> values) {
            Map<String, AttributeValue> item = new HashMap<>(values);
            item.putAll(key(id));
            client.dynamoDbClient().putItem(put -> put.tableName(table).item(item));
        }

        void putEveryKind(String id) {
            put(
                    id,
                    Map.of(
                            "gzip",
                            fromS("text ".repeat(2000)),
                            "rows",
                            noise(500_000),
                            "object",
                            fromM(Map.of("b", noise(9000))),
                            "list",
                            fromL(List.of(noise(9000), noise(9001))),
                            "blob",
                            new BlobConverter()
                                    .transformFrom(
                                            Blob.fromBytes(noise(70_000).b().asByteArray(), "image/png")),
                            "plain",
                            fromL(List.of(
                                    fromN("1.5"),
                                    fromBool(true),
                                    fromNul(true),
                                    fromS(""),
                                    fromSs(List.of("x")),
                                    fromNs(List.of("2")),
                                    fromBs(List.of(noise(3).b())))),
                            "lookalike",
                            fromB(SdkBytes.fromByteArray(Base64.getDecoder().decode("/OutsizeEnv/AAAAAAAAAAAA")))));
        }

        /** By id, with each blob as its type and hash. */
        Map<String, Map<String, Object>> items() {
            Map<String, Map<String, Object>> items = new TreeMap<>();
            client.dynamoDbClient()
                    .scanPaginator(scan -> scan.tableName(table))
                    .items()
                    .forEach(item -> {
                        Map<String, Object> values = new HashMap<>(item);
                        values.computeIfPresent("blob", (name, token) -> {
                            Blob blob = new BlobConverter().transformTo(item.get(name));
                            return blob.contentType() + Arrays.hashCode(blob.read(0, (int) blob.size()));
                        });
                        items.put(item.get("id").s(), values);
                    });
            return items;
        }

        Map<String, String> storage(String id) {
            return client.maintenance(table).inspect(key(id)).orElseThrow().attributes().stream()
                    .collect(Collectors.toMap(
                            Inspection.Attribute::name,
                            each -> each.placement() + " " + each.detail().startsWith("incremental")));
        }

        void loseObjects() {
            servers.s3()
                    .listObjectsV2(list -> list.bucket(bucket))
                    .contents()
                    .forEach(object -> servers.s3()
                            .deleteObject(delete -> delete.bucket(bucket).key(object.key())));
        }

        void lose() {
            loseObjects();
            servers.dynamoDb().deleteTable(delete -> delete.tableName(table));
        }
    }

    private static Map<String, AttributeValue> key(String id) {
        return Map.of("id", fromS(id), "sk", fromS("1"));
    }

    private static AttributeValue noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return fromB(SdkBytes.fromByteArray(bytes));
    }

    private void fill(int count) {
        IntStream.range(0, count).forEach(n -> source.put("n" + n, Map.of("v", fromN("" + n))));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBackupOutlivesItsTableAndBucket(boolean inS3) {
        Stream.of("a", "b", "c").forEach(source::putEveryKind);
        var expected = source.items();
        String backup = inS3
                ? "s3://" + servers.createBucket() + "/monday"
                : folder.resolve("monday").toString();
        String export = "export" + source.flags + " --format backup --output " + backup;
        String load = "import" + target.flags + " --from " + backup;

        outsize(export + " --shard 0/2").exits(0);
        outsize(load).failsInOneLine(2, "Shard 1", "unfinished");
        outsize(export + " --shard 1/2").exits(0);
        outsize(export + " --shard 1/2").failsInOneLine(2, "holds a backup already");
        source.lose();
        outsize(load + " --dry-run").exits(0).prints("3 would be written");
        assertThat(target.items()).isEmpty();
        IntStream.range(0, 3)
                .forEach(shard -> outsize(load + " --shard " + shard + "/3").exits(0));

        assertThat(target.items()).isEqualTo(expected);
    }

    @Test
    void aCopyKeepsEachKindOfStorageAndNeedsNothingOfItsSource() {
        source.putEveryKind("a");
        fill(60);
        target.put("n1", Map.of("v", fromS("newer")));
        var expected = source.items();
        var storage = source.storage("a");
        String copy = "copy" + source.flags + " --to " + target.table + " --to-bucket " + target.bucket;

        outsize(copy).exits(0).prints("61 items visited, 60 written", "were kept");
        assertThat(target.items().get("n1")).containsEntry("v", fromS("newer"));
        outsize(copy + " --overwrite").exits(0).prints("61 written");
        outsize("copy" + source.flags + " --to " + source.table).failsInOneLine(2, "both the source and the target");
        source.lose();

        assertThat(target.items()).isEqualTo(expected);
        assertThat(target.storage("a")).isEqualTo(storage);
    }

    @Test
    void jobsThatAreCutShortAgainAndAgainEndWithTheSameItems() {
        fill(40);
        ItemFiles files = new ItemFiles();
        String backup = folder.resolve("backup").toString();
        int runs = 0;
        for (boolean done = false; !done; runs++) {
            ItemJob job = files.backUp(source.client.maintenance(source.table), backup);
            done = job.onProgress(progress -> job.stop()).run().resumeToken().isEmpty();
            if (!done) {
                // A run that dies leaves what it wrote after the last manifest.
                assertThatThrownBy(files.backUp(source.client.maintenance(source.table), backup)
                                .onProgress(progress -> {
                                    throw new IllegalStateException("killed");
                                })::run)
                        .hasMessage("killed");
            }
        }
        long written = 0;
        Optional<String> place = Optional.empty();
        do {
            ItemJob job = target.client.maintenance(target.table).importFrom(files.source(backup), Existing.OVERWRITE);
            place.ifPresent(job::resumeFrom);
            ItemJob.Report report = job.onProgress(progress -> job.stop()).run();
            written += report.affected();
            place = report.resumeToken();
            runs++;
        } while (place.isPresent());

        assertThat(runs).isGreaterThan(6);
        assertThat(written).isEqualTo(40);
        assertThat(target.items()).isEqualTo(source.items());
    }

    @Test
    void damageToABackupIsNeverImported() throws IOException {
        source.putEveryKind("a");
        fill(1);
        outsize("export" + source.flags + " --format backup --output " + folder).exits(0);
        Files.write(folder.resolve("blobs").toFile().listFiles()[0].toPath(), new byte[70_000]);

        outsize("import" + target.flags + " --from " + folder).exits(1).prints("ALTERED_PART", "1 written");
        assertThat(target.items()).containsOnlyKeys("n0");

        Files.write(folder.resolve("shard-0/items-000000.jsonl.gz"), new byte[1], StandardOpenOption.APPEND);
        outsize("import" + target.flags + " --from " + folder).failsInOneLine(3, "fails its SHA-256 check");
    }

    @Test
    void anExportedBlobIsFetchedOrElseItsItemIsLeftOut() {
        source.putEveryKind("a");
        Path file = folder.resolve("X.JSONL.GZ");
        outsize("export" + source.flags + " --format dynamodb --output " + file).exits(0);
        assertThat(file).binaryContent().startsWith(0x1f, 0x8b);

        outsize("import" + target.flags + " --from " + file).exits(0);
        assertThat(target.items()).isEqualTo(source.items());

        source.loseObjects();
        outsize("import" + target.flags + " --overwrite --from " + file)
                .exits(1)
                .prints("MISSING_PART", "line 1", "0 written");
    }

    @Test
    void anImportRepairsALostPartOnTheClientThatWroteIt() throws IOException {
        source.put("a", Map.of("object", noise(9000)));
        var expected = source.items();
        Path file = folder.resolve("a.jsonl");
        outsize("export" + source.flags + " --format dynamodb --output " + file).exits(0);
        source.loseObjects();

        source.client
                .maintenance(source.table)
                .importFrom(new ItemFiles().source(file.toString()), Existing.OVERWRITE)
                .run();

        outsize("verify" + source.flags).exits(0);
        assertThat(source.items()).isEqualTo(expected);
    }

    @Test
    void badLinesAreReportedByNumberAndTheRestGoOn() throws IOException {
        Path file = Files.writeString(
                folder.resolve("items.jsonl"),
                "\uFEFF"
                        + String.join(
                                        "\r\n",
                                        "{'id': 'a', 'sk': '1', 'v': [1.50, null]}",
                                        "",
                                        "not json",
                                        "{'Item': {'id': {'S': 'b'}, 'sk': {'S': '1'}}}",
                                        "{'id': {'S': 'c'}, 'sk': {'S': '1'}, 'v': {'SS': []}}",
                                        "{'id': 'd'}",
                                        "{'id': 'a', 'sk': '1'}",
                                        "{'id': {'S': 'e'}, 'sk': {'S': '1'}}")
                                .replace('\'', '"'));

        outsize("import" + target.flags + " --from " + file)
                .exits(1)
                .prints("line 3", "line 5", "line 6", "3 written, 3 problems");

        assertThat(target.items()).containsOnlyKeys("a", "b", "e");
        assertThat(target.items().get("a")).containsEntry("v", fromL(List.of(fromN("1.5"), fromNul(true))));
    }

    @Test
    void objectsCopiedWithoutTheirMetadataAreNamedAsThatAndCanBeMended() {
        source.put("a", Map.of("object", noise(9000)));
        servers.s3()
                .listObjectsV2(list -> list.bucket(source.bucket))
                .contents()
                .forEach(object -> servers.s3()
                        .putObject(
                                put -> put.bucket(source.bucket).key(object.key()),
                                RequestBody.fromBytes(servers.s3()
                                        .getObjectAsBytes(
                                                get -> get.bucket(source.bucket).key(object.key()))
                                        .asByteArray())));

        outsize("verify" + source.flags).exits(1).prints("LOST_BACK_LINK", "without its metadata");
        outsize("migrate adopt" + source.flags + " --from " + source.table).exits(0);
        outsize("verify" + source.flags).exits(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n0,1\nn2,1",
                "\uFEFFKeys to erase\r\nSK;note;Id\r\n1;x;n0\r\n;;\r\n\r\n\"1\";\"a;b\"; n2 \r\n",
                "n0\t1\n\nn2\t1\nn0\t1\n"
            })
    void eraseTakesAFileOfKeys(String keys) throws IOException {
        fill(3);
        String erase = "erase" + source.flags + " --keys " + Files.writeString(folder.resolve("keys.csv"), keys);

        outsize(erase + " --dry-run").exits(0).prints("1 item", "Nothing was erased");
        assertThat(source.items()).hasSize(3);
        assertThat(outsize(erase + " --yes --json").exits(0).json().getAsJsonArray("receipts"))
                .hasSize(2);
        assertThat(source.items()).containsOnlyKeys("n1");

        Files.writeString(folder.resolve("keys.csv"), "\"a, b\",id,sk,note\nFlat 3,n1,1,1,");
        outsize(erase + " --yes").failsInOneLine(2, "Line 2");
        Files.writeString(folder.resolve("keys.csv"), "n1,1\nn,2,1");
        outsize(erase + " --yes").failsInOneLine(2, "Line 2");
        assertThat(source.items()).hasSize(1);
    }

    @Test
    void ordinaryInputIsTaken() throws IOException {
        fill(12);
        source.put("a", Map.of("body", fromS("a".repeat(9000)), "notes", fromS("b".repeat(9000))));
        outsize("help migrate pack").exits(0).prints("--compressed");
        outsize(
                        "migrate pack" + source.flags
                                + " --compressed body,notes --max-units-per-second 10,000 --time-budget 1h30m --max-item-size 128MiB")
                .exits(0);
        assertThat(source.storage("a"))
                .containsEntry("body", "COMPRESSED false")
                .containsEntry("notes", "COMPRESSED false");

        Path place = folder.resolve("place");
        Run.outOfTime("verify" + source.flags + " --checkpoint " + place).exits(4);
        Files.writeString(place, "\uFEFF" + Files.readString(place).replace("\n", "\r\n"));
        outsize("verify" + source.flags + " --checkpoint " + place).exits(0).prints("resumed");
    }

    @Test
    void ctrlCReportsAndLeavesNoPartialFile() throws Exception {
        fill(30);
        Path output = Files.createDirectory(folder.resolve("out"));
        try (FaultProxy proxy = FaultProxy.forDynamoDb(servers);
                Child child = Child.start(
                        folder,
                        Map.of("AWS_ENDPOINT_URL", proxy.endpoint().toString()),
                        "export",
                        "--table",
                        source.table,
                        "--max-units-per-second",
                        "0.1",
                        "--output",
                        output + "/items.jsonl")) {
            while (proxy.requests("Scan").isEmpty() && child.process().isAlive()) {
                Thread.sleep(20);
            }
            child.signal("TERM");

            child.result().exits(130).prints("8 items written", "It was interrupted", "--checkpoint");
        }
        assertThat(output).isEmptyDirectory();
    }

    @Test
    void anUploadWhoseReplyWasLostIsItsOwn() {
        fill(1);
        try (FaultProxy proxy = FaultProxy.forS3(servers)) {
            proxy.inject(request -> !request.is("PutObject")
                    ? Fault.none()
                    : proxy.requests("PutObject").size() == 1
                            ? Fault.dropReply()
                            : Fault.error(412, "PreconditionFailed"));

            Run.with(
                            Map.of("AWS_ENDPOINT_URL_S3", proxy.endpoint().toString()),
                            "export --table " + source.table + " --output s3://" + target.bucket + "/items.jsonl")
                    .exits(0);

            assertThat(proxy.requests("PutObject")).hasSize(2);
        }
    }
}
