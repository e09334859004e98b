package dev.outsize.cli;

import static dev.outsize.cli.Run.outsize;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.outsize.Blob;
import dev.outsize.BlobConverter;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import dev.outsize.transfer.internal.S3Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class ExportTableTest {
    private final LocalServers servers = LocalServers.shared();
    private final Products products = new Products(false);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itemsComeWholeFromEveryPlaceAndShardsShareThem(boolean withPartsTable) {
        Products all = new Products(withPartsTable);
        List<JsonElement> expected = Stream.of("a", "b", "c").map(all::putWhole).toList();

        String lines =
                outsize(all.live() + " --format dynamodb --shard 0/2").exits(0).out()
                        + outsize(all.live() + " --format dynamodb --shard 1/2")
                                .exits(0)
                                .out();

        assertThat(Products.parse(lines)).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void plainJsonKeepsEveryDigitAndEveryType() {
        products.put(
                "a",
                Map.of(
                        "n", fromN("-1234567890123456789.0123456789012345678"),
                        "ns", AttributeValue.fromNs(List.of("1E30")),
                        "ss", AttributeValue.fromSs(List.of("a\n\"b\"")),
                        "bs", AttributeValue.fromBs(List.of(SdkBytes.fromUtf8String("hi"))),
                        "m",
                                AttributeValue.fromM(Map.of(
                                        "l",
                                        fromL(List.of(
                                                AttributeValue.fromNul(true), AttributeValue.fromBool(false)))))));

        assertThat(outsize(products.live()).exits(0).out())
                .isEqualTo(
                        "{'bs':['aGk='],'id':'a','m':{'l':[null,false]},'n':-1234567890123456789.0123456789012345678,"
                                        .replace('\'', '"')
                                + "'ns':[1000000000000000000000000000000],'sort':'1','ss':['a\\n\\'b\\'']}\n"
                                        .replace('\'', '"'));
    }

    @Test
    void aBlobIsGivenByALocationThatHoldsIt() {
        products.put(
                "a",
                Map.of("video", new BlobConverter().transformFrom(Blob.fromBytes(new byte[] {1, 2}, "video/mp4"))));

        JsonObject video = outsize(products.live()).exits(0).json().getAsJsonObject("video");

        S3Location object =
                S3Location.parse(video.get("location").getAsString()).orElseThrow();
        assertThat(servers.s3()
                        .getObjectAsBytes(get -> get.bucket(object.bucket()).key(object.key()))
                        .asByteArray())
                .containsExactly(1, 2);
        assertThat(video.get("contentType").getAsString()).isEqualTo("video/mp4");
        assertThat(video.get("size").getAsInt()).isEqualTo(2);
        assertThat(outsize(products.live() + " --key-prefix typo").exits(1).out())
                .isEmpty();
    }

    @Test
    void aDamagedItemIsListedAndTheRestAreWritten() {
        JsonElement sound = products.putWhole("a");
        products.putWhole("b");
        Map<String, AttributeValue> part = products.rows(products.table).stream()
                .filter(row -> row.get("id").s().equals("b") && row.containsKey("outsize:row"))
                .findFirst()
                .orElseThrow();
        servers.dynamoDb()
                .deleteItem(delete ->
                        delete.tableName(products.table).key(Map.of("id", part.get("id"), "sort", part.get("sort"))));

        Run run = outsize(products.live() + " --format dynamodb").exits(1);

        assertThat(Products.parse(run.out())).containsExactly(sound);
        assertThat(run.err()).contains("MISSING_PART", "\"b\"", "1 item written, 1 problem");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aResumedExportHasEachItemOnce(boolean toS3) throws IOException {
        List<String> ids = IntStream.range(0, 30).mapToObj(n -> "item" + n).toList();
        ids.forEach(id -> products.put(id, Map.of()));
        Path file = folder.resolve("items.jsonl.gz");
        Path partial = folder.resolve(toS3 ? "place.partial" : "items.jsonl.gz.partial");
        String line = products.live() + " --checkpoint " + folder.resolve("place") + " --output "
                + (toS3 ? "s3://" + products.bucket + "/items.jsonl.gz" : file);

        Run.outOfTime(line).exits(4);
        try (FaultProxy proxy = FaultProxy.forDynamoDb(servers)) {
            proxy.inject(request -> request.is("Scan") && proxy.requests("Scan").size() > 1
                    ? Fault.error(400, "AccessDeniedException")
                    : Fault.none());
            Run.with(Map.of("AWS_ENDPOINT_URL", proxy.endpoint().toString()), line)
                    .exits(3);
        }
        // This is what a kill leaves: bytes beyond the checkpoint.
        Files.write(partial, new byte[5_000], StandardOpenOption.APPEND);
        assertThat(file).doesNotExist();
        outsize(line + " --format dynamodb").failsInOneLine(2, "is not a checkpoint of");
        outsize(line).exits(0).prints("resumed");

        if (toS3) {
            servers.s3().getObject(get -> get.bucket(products.bucket).key("items.jsonl.gz"), file);
        }
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            assertThat(Products.parse(new String(in.readAllBytes(), UTF_8)))
                    .map(item -> item.getAsJsonObject().get("id").getAsString())
                    .containsExactlyInAnyOrderElementsOf(ids);
        }
        assertThat(folder.toFile().list()).containsExactly("items.jsonl.gz");
    }

    @Test
    void aCheckpointIsRefusedWithoutTheItemsThatItCovers() throws IOException {
        IntStream.range(0, 10).forEach(n -> products.put("item" + n, Map.of()));
        String line =
                products.live() + " --checkpoint " + folder.resolve("place") + " --output " + folder.resolve("items");
        Run.outOfTime(line).exits(4);
        Path partial = folder.resolve("items.partial");

        Files.writeString(partial, Files.readString(partial).replace("item", "ITEM"));
        outsize(line).exits(2);
        Files.delete(partial);
        assertThat(outsize(line).exits(2).err()).contains("delete the checkpoint to start again");
        assertThat(folder.resolve("items")).doesNotExist();
    }

    @Test
    void aFailedExportLeavesNoOutput() {
        products.putWhole("a");
        try (FaultProxy proxy = FaultProxy.forS3(servers)) {
            proxy.always("GetObject", Fault.error(403, "AccessDenied"));
            Run.with(
                            Map.of("AWS_ENDPOINT_URL_S3", proxy.endpoint().toString()),
                            products.live() + " --output " + folder.resolve("items"))
                    .failsInOneLine(3, "Permission is denied");
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anOutputIsReplacedOnlyOnRequest() {
        products.putWhole("a");
        for (String output : List.of(folder.resolve("items").toString(), "s3://" + products.bucket + "/items")) {
            outsize(products.live() + " --output " + output).exits(0);
            outsize(products.live() + " --output " + output).failsInOneLine(2, "--overwrite");
            outsize(products.live() + " --overwrite --output " + output).exits(0);
        }
        outsize(products.live() + " --overwrite --output " + folder).failsInOneLine(2, "not an ordinary file");
    }

    @Test
    void anExportThatLacksItemsNeverReplacesAnOutput() throws IOException {
        products.putWhole("a");
        Path file = Files.writeString(folder.resolve("items"), "good");
        servers.s3().putObject(put -> put.bucket(products.bucket).key("items"), file);
        String line = "export --table " + products.table + " --overwrite --output ";

        for (Object output : List.of(file, "s3://" + products.bucket + "/items")) {
            assertThat(outsize(line + output).exits(3).err()).contains("NO_STORE", "--bucket", "was left as it is");
        }

        assertThat(file).hasContent("good");
        assertThat(folder.toFile().list()).containsExactly("items");
        assertThat(servers.s3()
                        .getObjectAsBytes(get -> get.bucket(products.bucket).key("items"))
                        .asUtf8String())
                .isEqualTo("good");
        outsize(line + folder.resolve("new")).exits(1);
        assertThat(folder.resolve("new")).exists();
    }

    @Test
    void itemsThatAnEarlierRunLeftOutAlsoKeepTheOldOutput() throws IOException {
        IntStream.range(0, 10).forEach(n -> products.put("item" + n, Map.of("object", Products.noise(n, 500))));
        Path file = Files.writeString(folder.resolve("items"), "good");
        String rest = " --overwrite --checkpoint " + folder.resolve("place") + " --output " + file;
        servers.s3()
                .listObjectsV2(list -> list.bucket(products.bucket))
                .contents()
                .forEach(object -> servers.s3()
                        .deleteObject(delete -> delete.bucket(products.bucket).key(object.key())));
        Run.outOfTime(products.live() + rest).exits(4);
        IntStream.range(0, 10).forEach(n -> products.put("item" + n, Map.of()));

        assertThat(outsize(products.live() + rest).exits(3).err()).contains("delete the checkpoint");
        assertThat(file).hasContent("good");

        Files.delete(folder.resolve("place"));
        outsize(products.live() + rest).exits(0);
        assertThat(Files.readAllLines(file)).hasSize(10);
    }

    @ParameterizedTest
    @CsvSource({"10, PutObject", "7000000, CreateMultipartUpload"})
    void everyRequestNamesTheOwnerAndTheOutputGetsTheKeyAndTheStorageClass(int size, String creation)
            throws IOException {
        products.put("a", Map.of("text", AttributeValue.fromB(SdkBytes.fromByteArray(new byte[size]))));
        products.export(folder, "full", products.table);
        ExportFiles.upload(folder, products.bucket);
        String line = "export --from s3://" + products.bucket + "/AWSDynamoDB/full --partition-key-name id"
                + " --sort-key-name sort --expected-bucket-owner 123456789012 --storage-class STANDARD_IA --overwrite"
                + " --output s3://" + products.bucket + "/items";

        try (FaultProxy proxy = FaultProxy.forS3(servers)) {
            Map<String, String> environment =
                    Map.of("AWS_ENDPOINT_URL_S3", proxy.endpoint().toString());
            Run.with(environment, line).exits(0);
            proxy.always("UploadPart", Fault.error(403, "AccessDenied"));
            Run.with(environment, line + " --bucket " + products.bucket);
            // The local server has no KMS.
            proxy.always(creation, Fault.error(403, "AccessDenied"));
            Run.with(environment, line + " --kms-key-id alias/exports").exits(3);

            assertThat(proxy.requests())
                    .allSatisfy(request -> assertThat(request.headers())
                            .as(request.operation())
                            .containsEntry("x-amz-expected-bucket-owner", "123456789012"));
            assertThat(proxy.requests(creation))
                    .last()
                    .satisfies(request -> assertThat(request.headers())
                            .containsEntry("x-amz-server-side-encryption", "aws:kms")
                            .containsEntry("x-amz-server-side-encryption-aws-kms-key-id", "alias/exports")
                            .containsEntry("x-amz-storage-class", "STANDARD_IA"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            export                                            | Give --table
            export --table t --from f                         | not both
            export --from f                                   | --partition-key-name
            export --from f --shard 0/2                       | only with --table
            export --table t --parts-from f                   | only with --from
            export --table t --checkpoint c                   | needs --output
            export --table t --output o --time-budget 1m      | needs --checkpoint
            export --table t --output o --checkpoint o        | different files
            export --table t --output s3://bucket             | s3://bucket/key
            export --table t --output s3://bucket/folder/     | must name a file
            export --table t --output absent/o                | does not exist
            export --table t --output s3://b/o --expected-bucket-owner 1 | 12 digits
            export --table t --expected-bucket-owner 123456789012 | needs --bucket
            export --from absent --partition-key-name id      | folder of a finished export
            """)
    void wrongUsageIsRefused(String line, String message) {
        outsize(line).failsInOneLine(2, message);
    }

    @ParameterizedTest
    @CsvSource({"ListObjectsV2, 10", "PutObject, 10", "CompleteMultipartUpload, 7000000"})
    void anObjectThatAppearsMeanwhileIsNotReplaced(String before, int size) {
        products.put("a", Map.of("object", Products.noise(1, size)));
        String exports = servers.createBucket();
        try (FaultProxy proxy = FaultProxy.forS3(servers)) {
            AtomicInteger requests = new AtomicInteger();
            proxy.inject(request -> {
                // The first request is the check at the start.
                if (request.target().contains(exports) && requests.incrementAndGet() > 1 && request.is(before)) {
                    servers.s3().putObject(put -> put.bucket(exports).key("items"), RequestBody.fromString("theirs"));
                }
                return Fault.none();
            });
            Run.with(
                            Map.of("AWS_ENDPOINT_URL_S3", proxy.endpoint().toString()),
                            products.live() + " --output s3://" + exports + "/items")
                    .exits(3);
        }
        assertThat(servers.s3()
                        .getObjectAsBytes(get -> get.bucket(exports).key("items"))
                        .asUtf8String())
                .isEqualTo("theirs");
        assertThat(servers.s3()
                        .listMultipartUploads(list -> list.bucket(exports))
                        .uploads())
                .isEmpty();
    }

    @Test
    void aFileThatAppearsMeanwhileIsNotReplaced() {
        products.putWhole("a");
        Path file = folder.resolve("items");
        try (FaultProxy proxy = FaultProxy.forDynamoDb(servers)) {
            proxy.inject(request -> {
                try {
                    Files.writeString(file, "theirs");
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return Fault.none();
            });
            Run.with(Map.of("AWS_ENDPOINT_URL", proxy.endpoint().toString()), products.live() + " --output " + file)
                    .failsInOneLine(3, "appeared while the export ran", "--overwrite");
        }
        assertThat(file).hasContent("theirs");
        assertThat(folder.toFile().list()).containsExactly("items");
    }

    @Test
    void aSecondRunIsRefusedWhileTheFirstUploads() {
        JsonElement expected = products.putWhole("a");
        String line = products.live() + " --format dynamodb --checkpoint " + folder.resolve("place") + " --output s3://"
                + products.bucket + "/items";
        AtomicReference<Run> second = new AtomicReference<>();
        try (FaultProxy proxy = FaultProxy.forS3(servers)) {
            proxy.inject(request -> {
                if (request.is("PutObject")) {
                    second.set(outsize(line));
                }
                return Fault.none();
            });
            Run.with(Map.of("AWS_ENDPOINT_URL_S3", proxy.endpoint().toString()), line)
                    .exits(0);
        }
        second.get().failsInOneLine(2, "Another export is writing");
        assertThat(Products.parse(servers.s3()
                        .getObjectAsBytes(get -> get.bucket(products.bucket).key("items"))
                        .asUtf8String()))
                .containsExactly(expected);
    }

    @Test
    void anEmptyTableGivesAnEmptyObject() {
        outsize(products.live() + " --output s3://" + products.bucket + "/items")
                .exits(0);

        assertThat(servers.s3()
                        .getObjectAsBytes(get -> get.bucket(products.bucket).key("items"))
                        .asByteArray())
                .isEmpty();
    }
}
