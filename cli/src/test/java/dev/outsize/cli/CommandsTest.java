package dev.outsize.cli;

import static dev.outsize.cli.Run.outsize;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.B;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.N;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.s3.model.S3Object;

class CommandsTest {
    private final LocalServers servers = LocalServers.shared();
    private final String table = servers.createTable("pk", S, "sk", S);
    private final String bucket = servers.createBucket();
    private final String on = " --table " + table + " --bucket " + bucket;
    private final String first = " --partition-key p --sort-key 0";

    @Test
    void analyzeAdvisesAndCostsAtTheGivenPrices() {
        put(2, 100_000);
        outsize("analyze --table " + table).exits(0).prints("2 items", "pk=\"p\"", "@Compressed", "a million writes");
        Run sample = outsize("analyze --json --max-items 1 --price-writes 0 --table " + table)
                .exits(0);
        assertThat(sample.json().get("complete").getAsBoolean()).isFalse();
        assertThat(sample.json()
                        .getAsJsonArray("attributes")
                        .get(0)
                        .getAsJsonObject()
                        .getAsJsonObject("before")
                        .get("write")
                        .getAsDouble())
                .isZero();
    }

    @Test
    void rowsSurvivePackingAndUnpackingInEachCodec() {
        put(1, 20_000);
        List<Map<String, AttributeValue>> plain = rows(table);
        String value = outsize("inspect --value" + on + first).exits(0).out();
        for (String codec : List.of("gzip", "zstd", "lzo")) {
            String pack = "migrate pack --compressed text --offloaded image --codec " + codec + on;
            outsize(pack + " --dry-run").exits(0).prints("1 would be rewritten");
            assertThat(rows(table)).isEqualTo(plain);
            outsize(pack).exits(0).prints("1 rewritten");
            outsize("inspect" + on + first).exits(0).prints("compressed", codec, "object");
            assertThat(outsize("inspect --value" + on + first).exits(0).out()).isEqualTo(value);
            outsize("migrate unpack" + on).exits(0).prints("1 rewritten");
            assertThat(rows(table)).isEqualTo(plain);
        }
    }

    @Test
    void inspectFindsAnObjectsItemAndSaysWhenItIsGone() {
        packed(1);
        String command = "inspect" + on + " --object " + objects().get(0);
        outsize(command).exits(0).prints("written for item pk=\"p\" sk=\"0\"");
        delete("0");
        outsize(command).exits(1).prints("no longer exists");
    }

    @Test
    void everyRequestToTheBucketNamesItsExpectedOwner() {
        packed(1);
        try (FaultProxy proxy = FaultProxy.forS3(servers)) {
            outsize("verify --expected-bucket-owner 123456789012 --s3-endpoint-url " + proxy.endpoint() + on)
                    .exits(0);

            assertThat(proxy.requests())
                    .isNotEmpty()
                    .allSatisfy(request ->
                            assertThat(request.headers()).containsEntry("x-amz-expected-bucket-owner", "123456789012"));
        }
        outsize("verify --expected-bucket-owner 1234" + on).failsInOneLine(2, "--expected-bucket-owner", "12 digits");
        outsize("verify --expected-bucket-owner 123456789012 --table " + table).failsInOneLine(2, "needs --bucket");
    }

    @Test
    void aPartsTableIsFilledVerifiedAndErased() {
        String parts = servers.createTable("pk", S, "sk", S);
        String with = on + " --parts-table " + parts;
        put(1, 20_000);

        outsize("migrate pack --split image" + with).exits(0).prints("1 rewritten");
        assertThat(rows(parts)).hasSize(1);
        outsize("verify" + with).exits(0);
        outsize("verify" + on).exits(1).prints("NO_STORE");
        outsize("erase --yes" + with + first).exits(0);

        assertThat(rows(parts)).isEmpty();
    }

    @Test
    void keysTakeTheTablesTypes() {
        String typed = servers.createTable("n", N, "b", B);
        servers.dynamoDb()
                .putItem(put -> put.tableName(typed)
                        .item(Map.of("n", fromN("-1.5"), "b", fromB(SdkBytes.fromUtf8String("hi")))));
        String inspect = "inspect --table " + typed + " --partition-key ";
        outsize(inspect + "-1.50 --sort-key aGk= --value").exits(0).prints("\"N\": \"-1.5\"", "\"B\": \"aGk=\"");
        outsize(inspect + "2 --sort-key aGk=").exits(1).prints("has no item n=2 b=aGk=");
        outsize(inspect + "x --sort-key aGk=").failsInOneLine(2, "is a number");
        outsize(inspect + "1 --sort-key !").failsInOneLine(2, "Base64");
        outsize(inspect + "1").failsInOneLine(2, "--sort-key");
    }

    @Test
    void storedTextCannotDriveTheTerminalAndSurvivesJson() {
        String hostile = "@\033[2J\u009b\u202e\n%s${user.home}日本";
        servers.dynamoDb()
                .putItem(put -> put.tableName(table)
                        .item(Map.of("pk", fromS(hostile), "sk", fromS("0"), hostile, fromS(hostile))));
        String inspect = "inspect --table " + table + " --sort-key 0 --partition-key";
        Run value = outsize(inspect, hostile, "--value");
        for (Run run : List.of(value, outsize(inspect, hostile), outsize("analyze --table " + table))) {
            assertThat(run.exits(0).out())
                    .contains("%s${user.home}日本")
                    .doesNotContain("\033", "\u009b", "\u202e", "\n%s");
        }
        assertThat(value.json().getAsJsonObject(hostile).get("S").getAsString()).isEqualTo(hostile);
    }

    @Test
    void verifyListsDamageAndDoesNotPassWhatItCouldNotRead() {
        packed(2);
        outsize("verify" + on).exits(0).prints("2 packed and sound", "0 problems");
        outsize("verify --table " + table).exits(1).prints("Give --bucket", "Not searched: any bucket");
        servers.s3().deleteObject(delete -> delete.bucket(bucket).key(objects().get(0)));
        assertThat(outsize("verify --json" + on).exits(1).prints("MISSING_PART").number("problemCount"))
                .isEqualTo(1);
    }

    @Test
    void aMigrationGoesOnFromItsCheckpoint(@TempDir Path folder) throws IOException {
        put(12, 120_000);
        Path file = folder.resolve("place");
        String pack = "migrate pack --compressed text --json --checkpoint " + file + on;
        long early = Run.outOfTime(pack).exits(4).number("affected");
        outsize("migrate unpack --checkpoint " + file + on).failsInOneLine(2, "not a checkpoint of");
        outsize("migrate pack --offloaded image --checkpoint " + file + on).exits(2);
        outsize("verify --checkpoint " + folder.resolve("absent/place") + " --table " + table)
                .failsInOneLine(2, "folder");
        assertThat(early + outsize(pack).exits(0).number("affected")).isEqualTo(12);
        assertThat(file).doesNotExist();

        Files.writeString(file, "notes");
        outsize("verify --checkpoint " + file + on).failsInOneLine(2, "not a checkpoint of");
        assertThat(file).hasContent("notes");
    }

    @Test
    void aResumedVerificationRemembersDamage(@TempDir Path folder) {
        packed(12);
        servers.dynamoDb()
                .putItem(put -> put.tableName(table)
                        .item(Map.of(
                                "pk",
                                AttributeValue.fromS("p"),
                                "sk",
                                AttributeValue.fromS("0"),
                                "text",
                                AttributeValue.fromS("/OutsizeEnv/AAAA"))));
        String verify = "verify --json --checkpoint " + folder.resolve("place") + on;
        assertThat(Run.outOfTime(verify).exits(1).number("problemCount")).isEqualTo(1);

        Run resumed = outsize(verify).exits(1);

        assertThat(List.of(resumed.number("problemCount"), resumed.number("earlierProblemCount")))
                .containsExactly(0L, 1L);
    }

    @Test
    void aMisspeltAttributeOrPrefixGetsANoteEveryTime() {
        packed(1);
        assertThat(outsize("migrate pack --compressed txet --compressed text" + on)
                        .exits(0)
                        .out())
                .contains("attribute \"txet\"")
                .doesNotContain("\"text\"");
        for (int run = 0; run < 2; run++) {
            assertThat(outsize("cleanup --key-prefix typo" + on).exits(3).err())
                    .contains("Items point at parts that are not in", "--key-prefix");
            assertThat(outsize("migrate pack --offloaded text --key-prefix typo" + on)
                            .exits(2)
                            .err())
                    .contains("Nothing was changed", "--key-prefix");
            assertThat(outsize("cleanup --json" + on).exits(0).json().getAsJsonArray("warnings"))
                    .isEmpty();
        }
    }

    @Test
    void aCopyAdoptsItsSourcesObjects() {
        packed(1);
        String copy = servers.createTable("pk", S, "sk", S);
        rows(table)
                .forEach(row ->
                        servers.dynamoDb().putItem(put -> put.tableName(copy).item(row)));
        String onCopy = " --table " + copy + " --bucket " + bucket;
        outsize("verify" + onCopy).exits(1).prints("migrate adopt");
        outsize("migrate adopt --from " + table + onCopy).exits(0).prints("1 rewritten");
        outsize("verify" + onCopy).exits(0);
    }

    @Test
    void shardsTakeTheirIndexFromTheSchedulerAndCoverTheTable() {
        put(3, 10);
        String verify = "verify --json --shard 2 --table " + table;
        assertThat(Run.with(Map.of("AWS_BATCH_JOB_ARRAY_INDEX", "0"), verify)
                                .exits(0)
                                .number("items")
                        + Run.with(Map.of("JOB_COMPLETION_INDEX", "1"), verify)
                                .exits(0)
                                .number("items"))
                .isEqualTo(3);
    }

    @Test
    void cleanupDeletesOnlyOnceConfirmed() {
        packed(2);
        delete("0");
        String now = "cleanup --retention 0 --writers-stopped" + on;
        assertThat(outsize(now + " --dry-run --json").exits(0).parts("deleted")).isEqualTo(1);
        outsize(now).failsInOneLine(2, "shorter than the default of 2d", "--writers-stopped", "--yes");
        Run.onTerminal("no", now).exits(2);
        assertThat(outsize("cleanup --json" + on).exits(0).parts("underLease")).isEqualTo(2);

        Run confirmed = Run.onTerminal("yes", now + " --json").exits(0);
        assertThat(confirmed.err()).contains("Type yes", "examined");
        assertThat(List.of(confirmed.parts("live"), confirmed.parts("deleted"))).containsOnly(1L);
        outsize("verify" + on).exits(0);
    }

    @Test
    void onlyDangerousCleanupsAsk() {
        packed(1);
        assertThat(outsize("cleanup --retention 3d" + on).exits(0).err()).isEmpty();
        assertThat(outsize("cleanup --table " + table)
                        .exits(3)
                        .prints("Not searched: any bucket", "Not searched: any parts table")
                        .err())
                .contains("Items point into an object store", "--bucket");
        for (String danger : List.of("--retention 47h", "--accept-recreated-table", "--table-dropped 000000000000")) {
            outsize("cleanup " + danger + on).failsInOneLine(2, "--yes");
        }
    }

    @Test
    void aRetentionBelowTheRecoveryWindowAsks() {
        packed(1);
        try (FaultProxy proxy = FaultProxy.forDynamoDb(servers)) {
            proxy.always("DescribeContinuousBackups", Fault.reply(200, """
                    {"ContinuousBackupsDescription": {"ContinuousBackupsStatus": "ENABLED", "PointInTimeRecoveryDescription":
                      {"PointInTimeRecoveryStatus": "ENABLED", "RecoveryPeriodInDays": 14}}}"""));
            Run.with(Map.of("AWS_ENDPOINT_URL_DYNAMODB", proxy.endpoint().toString()), "cleanup --retention 3d" + on)
                    .failsInOneLine(2, "shorter than the default of 14d");
        }
    }

    @Test
    void aHoldStopsDeletionUntilItIsReleased() {
        packed(1);
        delete("0");
        String now = "cleanup --retention 0 --writers-stopped --yes --json" + on;
        outsize("hold place --name audit" + on + " --reason", "For the audit").exits(0);
        outsize("hold release --name audit" + on).failsInOneLine(2, "--yes");
        outsize("hold list" + on).exits(0).prints("1 hold", "For the audit");
        assertThat(outsize(now).exits(0).parts("held")).isEqualTo(1);
        outsize("hold release --name other --yes" + on).exits(1);
        outsize("hold release --name audit --yes" + on).exits(0).prints("0 holds");
        assertThat(outsize(now).exits(0).parts("deleted")).isEqualTo(1);
    }

    @Test
    void eraseNeedsConsentAndTheItemsStoresAndGivesAReceipt() {
        packed(3);
        outsize("erase" + on + first).failsInOneLine(2, "for good", "--yes");
        outsize("erase --yes --table " + table + first).failsInOneLine(2, "Nothing was erased", "--bucket");
        assertThat(outsize("erase --yes --key-prefix typo --partition-key p --whole-partition" + on)
                        .exits(2)
                        .err())
                .contains("Nothing was erased", "typo");
        outsize("erase --yes --partition-key p" + on).failsInOneLine(2, "--whole-partition");
        outsize("erase --yes --table " + table + " --bucket misspelt" + first).failsInOneLine(3, "No such bucket");
        assertThat(rows(table)).hasSize(3);

        outsize("erase --yes" + on + first).exits(0).prints("1 item", "1 object", "Not searched: any parts table");
        assertThat(outsize("erase --yes --json --partition-key p --whole-partition" + on)
                        .exits(0)
                        .number("items"))
                .isEqualTo(2);
        assertThat(rows(table)).isEmpty();
        assertThat(objects()).isEmpty();
    }

    private void put(int items, int size) {
        Random random = new Random(1);
        for (int i = 0; i < items; i++) {
            byte[] image = new byte[size];
            random.nextBytes(image);
            Map<String, AttributeValue> item = Map.of(
                    "pk",
                    fromS("p"),
                    "sk",
                    fromS("" + i),
                    "text",
                    fromS("a".repeat(size)),
                    "image",
                    fromB(SdkBytes.fromByteArray(image)));
            servers.dynamoDb().putItem(put -> put.tableName(table).item(item));
        }
    }

    private void packed(int items) {
        put(items, 10_000);
        outsize("migrate pack --offloaded image" + on).exits(0);
    }

    private void delete(String sortKey) {
        servers.dynamoDb()
                .deleteItem(delete -> delete.tableName(table).key(Map.of("pk", fromS("p"), "sk", fromS(sortKey))));
    }

    private List<Map<String, AttributeValue>> rows(String name) {
        return servers.dynamoDb().scan(scan -> scan.tableName(name)).items();
    }

    private List<String> objects() {
        return servers.s3().listObjectsV2(list -> list.bucket(bucket)).contents().stream()
                .map(S3Object::key)
                .toList();
    }
}
