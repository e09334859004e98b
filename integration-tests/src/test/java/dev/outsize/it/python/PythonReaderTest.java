package dev.outsize.it.python;

import static dev.outsize.it.Rig.SERVERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.it.Rig;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** Runs the checks and tests of the package in {@code python}, and gives those tests what the Java client wrote. */
class PythonReaderTest {
    private static final String IMPORTS = """
            import sys, boto3, lzo, pytest
            __import__('compression.zstd' if sys.version_info >= (3, 14) else 'backports.zstd')
            """;

    private final Path scratch;
    private final PythonTools tools;

    PythonReaderTest(@TempDir Path scratch) {
        this.scratch = scratch;
        this.tools = new PythonTools(scratch);
    }

    @Test
    void isFormattedAndFreeOfLint() throws Exception {
        tools.need("ruff", "--version");

        tools.run(Map.of(), "ruff", "format", "--diff", ".", "../examples", "../cli/src/test/resources/clients");
        tools.run(Map.of(), "ruff", "check", ".", "../examples", "../cli/src/test/resources/clients");
    }

    @Test
    void isStrictlyTyped() throws Exception {
        tools.need("python3", "-c", IMPORTS + "import mypy");

        tools.run(Map.of(), "python3", "-m", "mypy", "--strict");
    }

    @Test
    void readsTheVectorsAndWhatJavaWrote() throws Exception {
        tools.need("python3", "-c", IMPORTS);
        Rig rig = new Rig(SERVERS.createTable("id", ScalarAttributeType.S, "sort", ScalarAttributeType.S));
        String partsTable = SERVERS.createTable("pk", ScalarAttributeType.S, "sk", ScalarAttributeType.S);

        try (FaultProxy watched = FaultProxy.forDynamoDb(SERVERS);
                FaultProxy lagging = FaultProxy.forDynamoDb(SERVERS);
                FaultProxy stalled = FaultProxy.forDynamoDb(SERVERS)) {
            lagging.inject(
                    request -> !request.is("BatchGetItem") || request.body().matches(".*\"ConsistentRead\": ?true.*")
                            ? Fault.unprocessed(entry -> entry.index() >= 40)
                            : Fault.reply(200, "{\"Responses\": {}}"));
            stalled.always("BatchGetItem", Fault.unprocessed(entry -> true));
            Map<String, Object> settings = Map.of(
                    "dynamoDb", SERVERS.dynamoDbEndpoint(),
                    "watched", watched.endpoint(),
                    "lagging", lagging.endpoint(),
                    "stalled", stalled.endpoint(),
                    "s3", SERVERS.s3Endpoint(),
                    "credential", credential(),
                    "bucket", rig.bucket,
                    "partsTable", partsTable);
            Path written = Files.write(
                    scratch.resolve("written.json"),
                    Json.of(Map.of(
                            "settings", settings,
                            "tables", SoundTable.writeAll(rig.bucket, partsTable),
                            "damaged", DamagedItems.writeAll(rig, partsTable))));

            String output = tools.run(
                    Map.of("OUTSIZE_WRITTEN", written.toString()), "python3", "-m", "pytest", "-q", "--tb=short");

            assertThat(output).contains(" passed").doesNotContain(" skipped");
            assertThat(watched.operations()).containsOnly("DescribeTable", "BatchGetItem");
        }
    }

    /** The local servers have one word for both the key's id and its secret. */
    private static String credential() {
        return SERVERS.s3()
                .serviceClientConfiguration()
                .credentialsProvider()
                .resolveIdentity()
                .join()
                .accessKeyId();
    }
}
