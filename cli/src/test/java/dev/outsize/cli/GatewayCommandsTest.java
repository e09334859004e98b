package dev.outsize.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.OutsizeClient;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.Gate;
import dev.outsize.testkit.LocalServers;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GatewayCommandsTest {
    private static final String TOKEN = "0123456789abcdef";

    private final LocalServers servers = LocalServers.shared();
    private final String table = servers.createTable("id", ScalarAttributeType.S);
    private final String bucket = servers.createBucket();

    @AutoClose
    private final FaultProxy proxy = FaultProxy.forDynamoDb(servers);

    @TempDir
    Path folder;

    private static Map<String, AttributeValue> item(String word) {
        return Map.of("id", AttributeValue.fromS("a"), "v", AttributeValue.fromS(word.repeat(300_000)));
    }

    private Child serve() throws IOException {
        return Child.start(
                folder,
                Map.of(
                        "OUTSIZE_TOKEN",
                        TOKEN,
                        "AWS_ENDPOINT_URL",
                        proxy.endpoint().toString()),
                "serve",
                "--port",
                "0",
                "--bucket",
                bucket);
    }

    private static URI endpointOf(Child gateway) throws IOException {
        String line = gateway.out().readLine();
        assertThat(line).matches("AWS_ENDPOINT_URL_DYNAMODB=http://127.0.0.1:[0-9]+/\\$OUTSIZE_TOKEN");
        return URI.create(line.substring(line.indexOf('=') + 1).replace("$OUTSIZE_TOKEN", TOKEN));
    }

    private DynamoDbClient clientOf(URI endpoint) {
        return servers.configureUnchecked(DynamoDbClient.builder())
                .endpointOverride(endpoint)
                .build();
    }

    private Map<String, AttributeValue> stored() {
        return OutsizeClient.builder()
                .dynamoDbClient(servers.dynamoDb())
                .objectStore(S3ObjectStore.create(servers.s3(), bucket))
                .build()
                .dynamoDbClient()
                .getItem(get -> get.tableName(table).key(Map.of("id", AttributeValue.fromS("a"))))
                .item();
    }

    @Test
    void serveShutsOutACleanUpAndFinishesItsCallsOnSigterm() throws Exception {
        try (Child gateway = serve()) {
            URI endpoint = endpointOf(gateway);
            try (DynamoDbClient client = clientOf(endpoint)) {
                client.putItem(put -> put.tableName(table).item(item("old")));
                Run.with(
                                Map.of("AWS_ENDPOINT_URL_DYNAMODB", endpoint.toString()),
                                "cleanup --retention 0 --writers-stopped --yes --table " + table + " --bucket "
                                        + bucket)
                        .failsInOneLine(2, "gateway");
                assertThat(stored()).isEqualTo(item("old"));

                Gate commit = new Gate();
                proxy.once("PutItem", Fault.hold(commit));
                CompletableFuture<?> put = CompletableFuture.runAsync(
                        () -> client.putItem(it -> it.tableName(table).item(item("new"))));
                commit.awaitArrival();
                gateway.signal("TERM");
                assertThat(gateway.process().waitFor(1500, TimeUnit.MILLISECONDS))
                        .isFalse();
                commit.release();
                put.join();
            }
            Run run = gateway.result().exits(0);
            assertThat(run.out() + run.err()).isEmpty();
            assertThat(stored()).isEqualTo(item("new"));
        }
    }

    @ParameterizedTest
    @CsvSource({"false,old", "true,new"})
    void killedDuringAWriteItLeavesTheItemWhollyOldOrNew(boolean landed, String word) throws Exception {
        try (Child gateway = serve();
                DynamoDbClient client = clientOf(endpointOf(gateway))) {
            client.putItem(put -> put.tableName(table).item(item("old")));
            Gate commit = new Gate();
            proxy.once("PutItem", landed ? Fault.holdReply(commit) : Fault.hold(commit));
            CompletableFuture<?> put = CompletableFuture.runAsync(
                    () -> client.putItem(it -> it.tableName(table).item(item("new"))));
            commit.awaitArrival();

            gateway.process().destroyForcibly().waitFor();

            assertThat(put).isNotCompleted();
            assertThat(stored()).isEqualTo(item(word));
        }
    }

    @Test
    void runPassesOnInputOutputSignalsAndTheExitCode() throws Exception {
        try (Child run = Child.start(
                folder,
                Map.of(),
                "run",
                "sh",
                "-c",
                "trap 'echo bye >&2; exit 7' TERM; read name; echo \"$name $AWS_ENDPOINT_URL_DYNAMODB\"; while :; do sleep 0.1; done")) {
            run.process().outputWriter(UTF_8).append("hello\n").close();
            assertThat(run.out().readLine()).startsWith("hello http://127.0.0.1:");

            run.signal("TERM");

            assertThat(run.result().exits(7).err()).isEqualTo("bye\n");
        }
    }

    @Test
    void theConfigurationServesEveryCommandAndFlagsOverrideIt() throws IOException {
        servers.dynamoDb().putItem(put -> put.tableName(table).item(item("x")));
        Map<String, String> file = Map.of(
                "OUTSIZE_CONFIG",
                Files.writeString(
                                folder.resolve("outsize.yaml"),
                                "bucket: " + bucket + "\ncleanup: {every: 1d}\ntables:\n  " + table
                                        + ":\n    attributes:\n      v: {rule: offloaded, threshold: 0}\n")
                        .toString());

        Run.with(file, "migrate pack --table " + table).exits(0).prints("1 rewritten");
        Run.with(file, "verify --table " + table).exits(0).prints("1 packed and sound");
        Run.with(file, "export --table " + table).exits(0).prints("xxxxx");
        assertThat(Run.with(file, "cleanup --json --table " + table).exits(0).parts("underLease"))
                .isEqualTo(1);
        Run.with(file, "verify --table " + table + " --bucket " + servers.createBucket())
                .exits(1)
                .prints("MISSING_PART");
        Run.outsize(
                        "analyze --table " + table,
                        "--config",
                        Files.writeString(folder.resolve("bad.yaml"), "\nbukket: b")
                                .toString())
                .failsInOneLine(2, "bad.yaml, line 2", "bukket");
    }
}
