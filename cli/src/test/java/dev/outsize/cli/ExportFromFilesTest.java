package dev.outsize.cli;

import static dev.outsize.cli.Run.outsize;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import com.google.gson.JsonElement;
import dev.outsize.cli.output.Json;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class ExportFromFilesTest {
    private static final Map<String, AttributeValue> METADATA =
            Map.of("WriteTimestampMicros", fromN("1680109764000001"));

    private final Products products = new Products(false);

    @TempDir
    Path root;

    @Test
    void aFullExportIsReadFromAFolderOrABucketWithoutItsTable() throws IOException {
        List<JsonElement> expected =
                Stream.of("a", "b", "c", "d", "e").map(products::putWhole).toList();
        Path folder = products.export(root, "full", products.table);
        ExportFiles.upload(root, products.bucket);

        try (FaultProxy dynamoDb = FaultProxy.forDynamoDb(LocalServers.shared())) {
            for (Object from : List.of(
                    folder,
                    folder.resolve("manifest-summary.json"),
                    "s3://" + products.bucket + "/AWSDynamoDB/full/")) {
                Run run = Run.with(
                                Map.of("AWS_ENDPOINT_URL", dynamoDb.endpoint().toString()),
                                products.from(from) + " --format dynamodb --temp-dir " + root)
                        .exits(0);
                assertThat(Products.parse(run.out())).containsExactlyInAnyOrderElementsOf(expected);
            }
            assertThat(dynamoDb.requests()).isEmpty();
        }
        assertThat(root.toFile().list()).containsExactly("AWSDynamoDB");
    }

    @Test
    void aFullExportIsImportedWithPartsOfItsOwn() throws IOException {
        Stream.of("a", "b").forEach(products::putWhole);
        Path folder = products.export(root, "full", products.table);
        String table = " --table " + products.table + " --bucket " + products.bucket;
        List<JsonElement> before = Products.parse(outsize(products.live()).out().replaceAll("s3://[^\"]*", ""));
        Stream.of("a", "b").forEach(id -> products.put(id, Map.of()));

        outsize("import" + table + " --overwrite --from " + folder).exits(0).prints("2 items visited, 2 written");

        assertThat(Products.parse(outsize(products.live()).exits(0).out().replaceAll("s3://[^\"]*", "")))
                .containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void aPartsTablesRowsComeFromItsExportOrFromItself() throws IOException {
        Products shared = new Products(true);
        JsonElement expected = shared.putWhole("a");
        String line = shared.from(shared.export(root, "items", shared.table)) + " --format dynamodb";

        LocalServers.shared().dynamoDb().deleteTable(delete -> delete.tableName(shared.table));
        LocalServers.shared()
                .dynamoDb()
                .waiter()
                .waitUntilTableNotExists(
                        table -> table.tableName(shared.table),
                        wait -> wait.backoffStrategyV2(
                                BackoffStrategy.fixedDelayWithoutJitter(Duration.ofMillis(100))));

        assertThat(outsize(line).exits(1).err()).contains("NO_STORE", "--parts-from");
        assertThat(Products.parse(outsize(line + " --parts-table " + shared.partsTable)
                        .exits(0)
                        .out()))
                .containsExactly(expected);
        assertThat(Products.parse(outsize(line + " --parts-from " + shared.export(root, "parts", shared.partsTable))
                        .exits(0)
                        .out()))
                .containsExactly(expected);
    }

    @Test
    void anIncrementalExportGivesWholeImagesAndTakesOlderPartsFromAnEarlierOne() throws IOException {
        Map<String, AttributeValue> before = products.put("a", Map.of("split", Products.noise(1, 9_000)));
        List<Map<String, AttributeValue>> earlier = products.rows(products.table);
        Path full = products.export(root, "full", products.table);
        Map<String, AttributeValue> after = products.put("a", Map.of("split", Products.noise(2, 9_000)));
        String deletion = ExportFiles.line(Map.of("Metadata", METADATA, "Keys", Products.key("gone")));
        List<String> changes = new ArrayList<>(
                List.of(deletion, ExportFiles.line(Map.of("Metadata", METADATA, "Keys", keyOf(earlier.get(1))))));
        for (Map<String, AttributeValue> row : products.rows(products.table)) {
            if (!earlier.contains(row)) {
                changes.add(
                        row.containsKey("split")
                                ? update(earlier.get(0), row)
                                : ExportFiles.line(Map.of("Metadata", METADATA, "Keys", keyOf(row), "NewImage", row)));
            }
        }
        Path folder = ExportFiles.write(root, "next", products.table, true, List.of(changes.stream()));
        ExportFiles.upload(root, products.bucket);

        for (Object from : List.of(folder, "s3://" + products.bucket + "/AWSDynamoDB/next")) {
            assertThat(Products.parse(outsize(products.from(from) + " --format dynamodb --parts-from " + full)
                            .exits(0)
                            .out()))
                    .isEqualTo(Products.parse(deletion + "\n" + update(before, after)));
        }
        assertThat(outsize(products.from(folder)).exits(1).err())
                .contains("MISSING_PART", "--parts-from", "--new-images-only");
        assertThat(outsize(products.from(folder) + " --new-images-only")
                        .exits(0)
                        .out())
                .hasLineCount(2)
                .contains(
                        "\"WriteTimestampMicros\":1680109764000001",
                        Json.base64(after.get("split").b()))
                .doesNotContain("OldImage");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id,sort,title", "id,sort,title,outsize:row", "id,sort,title,outsize:data"})
    void aProjectionGivesEachItemOnce(String projection) throws IOException {
        products.put("a", Map.of("title", fromS("Kettle"), "split", Products.noise(1, 15_000)));
        products.put("b", Map.of());

        assertThat(outsize(products.from(projected(projection))).exits(0).out().lines())
                .containsExactlyInAnyOrder(
                        "{\"id\":\"a\",\"sort\":\"1\",\"title\":\"Kettle\"}", "{\"id\":\"b\",\"sort\":\"1\"}");
    }

    @Test
    void aProjectedValueNeedsItsPartRowsFromThisExportOrAnother() throws IOException {
        JsonElement expected = Products.parse(
                        ExportFiles.item(products.put("a", Map.of("split", Products.noise(1, 15_000)))))
                .get(0);
        String others = " --format dynamodb --parts-from " + products.export(root, "whole", products.table);

        for (String projection : List.of("id,sort,split", "id,sort,split,outsize:row")) {
            String line = products.from(projected(projection));
            Run alone = outsize(line).exits(1);
            assertThat(alone.out()).isEmpty();
            assertThat(alone.err()).contains("MISSING_PART", "projection", "--parts-from");
            assertThat(Products.parse(outsize(line + others).exits(0).out())).containsExactly(expected);
        }
        assertThat(Products.parse(outsize(products.from(projected("id,sort,split,outsize:data,outsize:link"))
                                + " --format dynamodb")
                        .exits(0)
                        .out()))
                .containsExactly(expected);
    }

    @Test
    void anItemWhosePartRowsWereFilteredOutIsListed() throws IOException {
        products.put("a", Map.of("split", Products.noise(1, 15_000)));
        Path folder = write(products.rows(products.table).stream()
                .filter(row -> row.containsKey("split"))
                .map(ExportFiles::item));

        assertThat(outsize(products.from(folder)).exits(1).err()).contains("MISSING_PART", "filter", "0 items written");
    }

    @ParameterizedTest
    @ValueSource(ints = {1_000, 15_000})
    void partRowsNeverPassForItemsWhenTheSortKeyIsLeftOut(int size) throws IOException {
        products.put("a", Map.of("title", fromS("Kettle"), "split", Products.noise(1, size)));
        String keys = " --partition-key-name id";

        outsize("export --from " + projected("id,sort,title") + keys).failsInOneLine(2, "--sort-key-name");
        outsize("export --from " + projected("id,title") + keys).failsInOneLine(2, "must include both keys");
        outsize("export --from " + projected("id") + keys).failsInOneLine(2, "must include both keys");
        outsize("export --from " + projected("id,title") + keys + " --sort-key-name sort")
                .failsInOneLine(2, "projection includes both keys");
    }

    @Test
    void aTableWithoutASortKeyMayHaveItemsThatAreOnlyAKey() throws IOException {
        Path folder = write(Stream.of("a", "b").map(id -> ExportFiles.item(Map.of("id", fromS(id)))));

        assertThat(outsize("export --partition-key-name id --from " + folder)
                        .exits(0)
                        .out())
                .hasLineCount(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"id,sort,title", "title"})
    void aProjectedIncrementalExportGivesEachChangeOnce(String projection) throws IOException {
        products.put("a", Map.of("title", fromS("Kettle"), "split", Products.noise(1, 15_000)));
        Stream<String> changes = products.rows(products.table).stream()
                .map(row -> ExportFiles.line(
                        Map.of("Metadata", METADATA, "Keys", keyOf(row), "NewImage", project(row, projection))));

        assertThat(outsize(products.from(ExportFiles.write(root, "next", products.table, true, List.of(changes))))
                        .exits(0)
                        .out())
                .hasLineCount(1)
                .contains("\"NewImage\":{\"id\":\"a\",\"sort\":\"1\",\"title\":\"Kettle\"}");
    }

    @Test
    void anAlteredPartRowCostsOnlyItsItem() throws IOException {
        JsonElement sound = products.putWhole("a");
        products.putWhole("b");
        Path folder =
                write(products.rows(products.table).stream().map(HashMap::new).map(row -> {
                    if (row.get("id").s().equals("b")) {
                        row.computeIfPresent(
                                "outsize:data",
                                (name, data) -> Products.noise(9, data.b().asByteArray().length));
                    }
                    return ExportFiles.item(row);
                }));

        Run run = outsize(products.from(folder) + " --format dynamodb").exits(1);

        assertThat(Products.parse(run.out())).containsExactly(sound);
        assertThat(run.err()).contains("ALTERED_PART", "\"b\"");
    }

    @Test
    void linesThatAreNotRecordsAreListedByNumber() throws IOException {
        String good = ExportFiles.item(Products.key("a"));
        Path folder = write(Stream.of(
                good,
                "{\"Item\":",
                "{}",
                good + good,
                "{\"Item\":{\"id\":{\"N\":\"1,5\"}}}",
                "{\"Item\":{\"id\":{\"B\":\"*\"}}}",
                "{\"Item\":{\"id\":{\"X\":1}}}",
                "{\"Item\":{\"id\":" + "{\"L\":[".repeat(50_000)));

        Run run = outsize(products.from(folder)).exits(1);

        assertThat(run.out()).hasLineCount(1);
        assertThat(run.err()).contains("BAD_RECORD", "full0.json.gz, line 2,", "line 8,", "7 problems");
    }

    @Test
    void anEndlessLineIsRefused() throws IOException {
        assertThat(outsize(products.from(write(Stream.of("x".repeat(17 << 20)))))
                        .exits(3)
                        .err())
                .contains("has a line that is over");
    }

    @ParameterizedTest
    @ValueSource(strings = {"manifest-summary.json", "manifest-files.json", "data/full2.json.gz"})
    void anAlteredOrMissingFileStopsTheExportBeforeItWrites(String name) throws IOException {
        products.putWhole("a");
        Path folder = products.export(root, "full", products.table);

        Files.writeString(folder.resolve(name), " ", StandardOpenOption.APPEND);
        outsize(products.from(folder)).failsInOneLine(3, name, "MD5");
        Files.delete(folder.resolve(name));
        outsize(products.from(folder)).failsInOneLine(name.contains("summary") ? 2 : 3, name);
    }

    @Test
    void aShortenedManifestIsFoundWithoutItsChecksum() throws IOException {
        products.putWhole("a");
        Path folder = products.export(root, "full", products.table);
        Files.delete(folder.resolve("manifest-files.md5"));
        Files.write(
                folder.resolve("manifest-files.json"),
                Files.readAllLines(folder.resolve("manifest-files.json")).subList(0, 2));

        outsize(products.from(folder)).failsInOneLine(3, "and the summary says");
    }

    @Test
    void aManifestThatListsAFileTwiceIsRefused() throws IOException {
        Path folder = write(Stream.of(ExportFiles.item(Products.key("a"))));
        Path manifest = folder.resolve("manifest-files.json");
        Files.delete(folder.resolve("manifest-files.md5"));
        Files.writeString(manifest, Files.readString(manifest).repeat(2));

        outsize(products.from(folder)).failsInOneLine(3, "line 2, lists a file a second time");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"data/../../outside.json.gz", "data/..", "../outside.json.gz", "data/..\\\\outside.json.gz"})
    void aManifestCannotLeadOutOfTheExport(String key) throws IOException {
        Path folder = write(Stream.of(ExportFiles.item(Products.key("a"))));
        Path manifest = folder.resolve("manifest-files.json");
        Files.delete(folder.resolve("manifest-files.md5"));
        Files.move(folder.resolve("data/full0.json.gz"), folder.resolveSibling("outside.json.gz"));
        Files.writeString(manifest, Files.readString(manifest).replace("data/full0.json.gz", key));

        outsize(products.from(folder)).failsInOneLine(3, "impossible dataFileS3Key");
    }

    @Test
    void textKeepsEveryCharacterEvenHalfASurrogatePair() throws IOException {
        String text = "\\ud800a\\n😀\\udc00\\ud83d😀\\u0000\\u2028\\ud800";
        String line = "{\"Item\":{\"id\":{\"S\":\"a\"},\"sort\":{\"S\":\"1\"},\"z" + text + "\":{\"SS\":[\"" + text
                + "\"]}}}";

        assertThat(outsize(products.from(write(Stream.of(line))) + " --format dynamodb")
                        .exits(0)
                        .out())
                .isEqualTo(line + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"N\":\"1680109764000001\"}", "\"1680109764000001\"", "1680109764000001"})
    void theTimeOfAChangeNeedsNoType(String time) throws IOException {
        String line = "{\"Metadata\":{\"WriteTimestampMicros\":" + time + "},\"Keys\":"
                + ExportFiles.line(Products.key("a")) + "}";
        Path folder = ExportFiles.write(root, "next", products.table, true, List.of(Stream.of(line)));

        outsize(products.from(folder)).exits(0).prints("\"Metadata\":{\"WriteTimestampMicros\":1680109764000001}");
    }

    @Test
    void aDeletionIsKeptIfOnlyItsPartitionKeyLooksReserved() throws IOException {
        products.put("a", Map.of("split", Products.noise(1, 9_000)));
        String reserved = products.rows(products.table).get(1).get("sort").s();
        String deletion = ExportFiles.line(Map.of("Metadata", METADATA, "Keys", Products.key(reserved)));
        Path folder = ExportFiles.write(root, "next", products.table, true, List.of(Stream.of(deletion)));

        assertThat(Products.parse(outsize(products.from(folder) + " --format dynamodb")
                        .exits(0)
                        .out()))
                .isEqualTo(Products.parse(deletion));
    }

    @Test
    void ionIsRefused() throws IOException {
        Files.writeString(root.resolve("manifest-summary.json"), "{\"outputFormat\": \"ION\"}");

        outsize(products.from(root)).failsInOneLine(2, "ION", "--export-format DYNAMODB_JSON");
    }

    @Test
    void wrongKeyNamesAreRefused() throws IOException {
        products.putWhole("a");
        String line = "export --from " + products.export(root, "full", products.table) + " --partition-key-name ";

        outsize(line + "id").failsInOneLine(2, "--sort-key-name");
        outsize(line + "sort --sort-key-name id").failsInOneLine(2, "--sort-key-name");
        outsize(line + "ID --sort-key-name sort").failsInOneLine(2, "\"ID\"", "\"id\"");
    }

    /** {@code -Doutsize.export.megabytes=1024} takes 1 GB through a heap of 256 MB. */
    @Test
    void anExportIsLargerThanTheHeapThatItGoesThrough() throws Exception {
        int megabytes = Integer.getInteger("outsize.export.megabytes", 64);
        convertInHeap(Math.max(48, megabytes / 4), megabytes, Products.noise(1, 1 << 20));
    }

    @Test
    void largeItemsAreUnpackedOneAtATime() throws Exception {
        byte[] bytes = new byte[24 << 20];
        System.arraycopy(Products.noise(1, 9_000).b().asByteArray(), 0, bytes, 0, 9_000);
        convertInHeap(96, 6, fromB(SdkBytes.fromByteArrayUnsafe(bytes)));
    }

    /** The export has copies of one split item. Each one's part rows are in a later file of their own. */
    private void convertInHeap(int heapMegabytes, int copies, AttributeValue split) throws Exception {
        products.put("a", Map.of("split", split));
        List<Map<String, AttributeValue>> rows = products.rows(products.table);
        List<Stream<String>> files = new ArrayList<>();
        files.add(IntStream.range(0, copies).mapToObj(n -> ExportFiles.item(movedTo("item" + n, rows.get(0)))));
        IntStream.range(0, copies)
                .forEach(n -> files.add(rows.stream().skip(1).map(row -> ExportFiles.item(movedTo("item" + n, row)))));
        Path folder = ExportFiles.write(root, "large", products.table, false, files);
        Path output = root.resolve("items.jsonl");

        // With neither a bucket nor a parts table, the command makes no client.
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + heapMegabytes + "m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Outsize.class.getName(),
                        "export",
                        "--from",
                        folder.toString(),
                        "--partition-key-name",
                        "id",
                        "--sort-key-name",
                        "sort")
                .redirectOutput(output.toFile())
                .start();

        String report = new String(java.getErrorStream().readAllBytes(), UTF_8);
        assertThat(java.waitFor()).as(report).isZero();
        String value = Json.base64(split.b());
        try (Stream<String> lines = Files.lines(output)) {
            assertThat(lines.map(line -> line.endsWith(value + "\"}") ? line.substring(0, line.indexOf(',')) : "wrong"))
                    .isEqualTo(IntStream.range(0, copies)
                            .mapToObj(n -> "{\"id\":\"item" + n + "\"")
                            .toList());
        }
    }

    private static Map<String, AttributeValue> movedTo(String id, Map<String, AttributeValue> row) {
        Map<String, AttributeValue> copy = new HashMap<>(row);
        copy.put("id", fromS(id));
        BackLink link =
                new BackLink("123456789012", "us-east-1", "products", new ItemKey(fromS(id), fromS("1")), "split");
        copy.replace("outsize:link", fromB(SdkBytes.fromByteArray(link.encode())));
        return copy;
    }

    private Path projected(String names) throws IOException {
        return write(products.rows(products.table).stream().map(row -> ExportFiles.item(project(row, names))));
    }

    private static Map<String, AttributeValue> project(Map<String, AttributeValue> row, String names) {
        Map<String, AttributeValue> projected = new HashMap<>(row);
        projected.keySet().retainAll(List.of(names.split(",", -1)));
        return projected;
    }

    private Path write(Stream<String> lines) throws IOException {
        return ExportFiles.write(root, "full", products.table, false, List.of(lines));
    }

    private static Map<String, AttributeValue> keyOf(Map<String, AttributeValue> row) {
        return Map.of("id", row.get("id"), "sort", row.get("sort"));
    }

    private static String update(Map<String, AttributeValue> before, Map<String, AttributeValue> after) {
        return ExportFiles.line(
                Map.of("Metadata", METADATA, "Keys", keyOf(after), "OldImage", before, "NewImage", after));
    }
}
