package dev.outsize.cli;

import static dev.outsize.cli.Products.key;
import static dev.outsize.cli.Products.noise;
import static dev.outsize.cli.Run.outsize;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Blob;
import dev.outsize.BlobConverter;
import dev.outsize.OutsizeClient;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class LosslessMigrationTest {
    private static final String TEXT =
            "Größe " + Base64.getEncoder().encodeToString(noise(1, 20_000).b().asByteArray());

    private final LocalServers servers = LocalServers.shared();
    private final Products products = new Products(false);
    private final String on = " --table " + products.table + " --bucket " + products.bucket;
    private final String pack = "migrate pack" + on;

    @Test
    void analyzeCountsTheValuesThatAreGzip() throws IOException {
        putPlain(gzip(TEXT.getBytes(UTF_8)));
        products.put("other", Map.of("body", noise(2, 9_000)));

        outsize("analyze --table " + products.table).exits(0).prints("\"body\" holds gzip in 1 item", "--gzipped-text");
        outsize("analyze --json --table " + products.table).prints("\"gzippedItems\": 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--compressed body",
                "--split body",
                "--offloaded body",
                "--blob body",
                "--large-by-default --row-target 4KB"
            })
    void packLeavesGzipUntilItIsToldWhatThatIs(String rule) throws IOException {
        AttributeValue gzip = gzip(TEXT.getBytes(UTF_8));
        putPlain(gzip);

        outsize(pack + " " + rule).exits(1).prints("holds gzip", "--gzipped-text", "--keep-gzip");
        assertThat(get(servers.dynamoDb(), "body")).isEqualTo(gzip);

        outsize(pack + " --keep-gzip body " + rule).exits(0);
        assertThat(read()).isEqualTo(gzip);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--split body", "--offloaded body --incremental body"})
    void aRerunWithTheFlagMendsTextThatWasPackedAsGzip(String rule) throws IOException {
        putPlain(gzip(TEXT.getBytes(UTF_8)));
        outsize(pack + " --keep-gzip body " + rule).exits(0).prints("1 rewritten");

        outsize(pack + " --gzipped-text body " + rule).exits(0).prints("1 rewritten");

        assertThat(read()).isEqualTo(fromS(TEXT));
        outsize(pack + " --gzipped-text body " + rule).exits(0).prints("0 rewritten");
    }

    @Test
    void packedGzipWhereBytesBelongIsReportedAndUnzippedOnlyOnRequest() throws IOException {
        AttributeValue bytes = noise(1, 20_000);
        AttributeValue gzip = gzip(bytes.b().asByteArray());
        putPlain(gzip);
        outsize(pack + " --split body --keep-gzip body").exits(0);
        String rerun = pack + " --split body --gzipped-binary body";

        outsize(rerun).exits(1).prints("--unzip-packed", "--keep-gzip");
        outsize(rerun + " --keep-gzip body").exits(0).prints("0 rewritten");
        assertThat(read()).isEqualTo(gzip);

        outsize(rerun + " --unzip-packed body").exits(0).prints("1 rewritten");
        assertThat(read()).isEqualTo(bytes);
        outsize(rerun).exits(0).prints("0 rewritten");
        assertThat(outsize(pack + " --split body --unzip-packed body").exits(2).err())
                .contains("--gzipped-binary");
    }

    @Test
    void unpackDropsAContentTypeOnlyOnRequest() {
        byte[] bytes = noise(1, 100).b().asByteArray();
        products.put("p", Map.of("video", new BlobConverter().transformFrom(Blob.fromBytes(bytes, "video/mp4"))));
        products.put("untyped", Map.of("video", noise(2, 100)));
        AttributeValue stored = get(servers.dynamoDb(), "video");

        outsize("migrate unpack" + on).exits(1).prints("video/mp4", "--drop-content-types", "1 rewritten");
        assertThat(get(servers.dynamoDb(), "video")).isEqualTo(stored);

        outsize("migrate unpack --drop-content-types" + on).exits(0).prints("1 rewritten");
        assertThat(get(servers.dynamoDb(), "video")).isEqualTo(noise(1, 100));
    }

    private void putPlain(AttributeValue body) {
        Map<String, AttributeValue> item = new HashMap<>(key("p"));
        item.put("body", body);
        servers.dynamoDb().putItem(put -> put.tableName(products.table).item(item));
    }

    private AttributeValue read() {
        return get(
                OutsizeClient.builder()
                        .dynamoDbClient(servers.dynamoDb())
                        .objectStore(S3ObjectStore.create(servers.s3(), products.bucket))
                        .build()
                        .dynamoDbClient(),
                "body");
    }

    private AttributeValue get(DynamoDbClient client, String attribute) {
        return client.getItem(get -> get.tableName(products.table).key(key("p")))
                .item()
                .get(attribute);
    }

    private static AttributeValue gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(out)) {
            gzip.write(bytes);
        }
        return fromB(SdkBytes.fromByteArray(out.toByteArray()));
    }
}
