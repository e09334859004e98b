package dev.outsize.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** Unchanged clients in other languages, under {@code outsize run}. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RealClientsTest {
    private static final Path CACHE = Path.of(System.getProperty("user.home"), ".cache", "outsize");
    private static final String PROGRAMS = """
    set -e
    here=src/test/resources/clients
    "$PYTHON" $here/with_boto3.py "$1"
    node $here/with-document-client.cjs "$1"
    sh $here/with-aws-cli.sh "$1" "$2"
    "$PYTHON" ../examples/gateway/report.py "$1"
    node ../examples/gateway/chat.cjs "$1"
    """;

    @Test
    void eachReadsWhatJavaWroteAndJavaReadsTheirs(@TempDir Path folder) throws Exception {
        boolean installed = Files.exists(CACHE.resolve("clients/installed"))
                && Files.exists(CACHE.resolve("python-tools/installed"));
        Assumptions.assumeTrue(
                installed || "true".equals(System.getenv("CI")),
                "Run python/install-tools and examples/gateway/install-clients.");
        LocalServers servers = LocalServers.shared();
        String table = servers.createTable("id", ScalarAttributeType.S);
        String bucket = servers.createBucket();
        DynamoDbClient java = OutsizeClient.builder()
                .dynamoDbClient(servers.dynamoDb())
                .objectStore(S3ObjectStore.create(servers.s3(), bucket))
                .table(table, rules -> rules.rule("body", Rule.offloaded()).rule("list", Rule.compressed()))
                .build()
                .dynamoDbClient();
        Function<String, Map<String, AttributeValue>> item = id -> Map.of(
                "id",
                fromS(id),
                "body",
                fromS("Grüße 😀 ".repeat(90_000)),
                "list",
                AttributeValue.fromL(Collections.nCopies(3_000, AttributeValue.fromN("1.5"))));
        Function<String, Map<String, AttributeValue>> get =
                id -> java.getItem(it -> it.tableName(table).key(Map.of("id", fromS(id))))
                        .item();
        java.putItem(put -> put.tableName(table).item(item.apply("java")));
        Map<String, String> tools = Map.of(
                "PYTHON",
                CACHE.resolve("python-tools/bin/python3").toString(),
                "NODE_PATH",
                CACHE.resolve("clients/node_modules").toString(),
                "PATH",
                System.getenv("PATH").replaceFirst("^", CACHE.resolve("clients/aws/bin") + ":"),
                "LC_ALL",
                "C.UTF-8");

        try (Child run = Child.start(
                folder,
                tools,
                "run",
                "--bucket",
                bucket,
                "--",
                "sh",
                "-c",
                PROGRAMS,
                "sh",
                table,
                folder.resolve("item.json").toString())) {
            run.result()
                    .exits(0)
                    .prints("refused", "2,100,000 characters, notes: ['Checked']", "30 messages, 624156 characters");
        }

        for (String id : List.of("boto3", "node", "cli")) {
            assertThat(get.apply(id)).isEqualTo(item.apply(id));
        }
        assertThat(get.apply("chat").get("messages").l()).hasSize(30);
    }
}
