package dev.outsize.lambda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import com.amazonaws.services.lambda.runtime.serialization.factories.JacksonFactory;
import dev.outsize.CleanupException;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.OutsizeException;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import dev.outsize.testkit.RequestRecorder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

@ExtendWith(LocalServersExtension.class)
class CleanupHandlerTest {
    private static final int FULL_TIME = 900_000;

    private final Shop shop = new Shop();
    private final LocalServers servers = shop.servers;
    private final Map<String, String> environment =
            new HashMap<>(Map.of("OUTSIZE_TABLE", shop.table, "OUTSIZE_BUCKET", shop.bucket, "TZ", ":UTC"));

    @Test
    void marksReplacedPartsAndDeletesThemAfterTheRetention() {
        shop.put("a");
        var current = shop.put("a");
        Invocation last = new Invocation(FULL_TIME);

        assertThat(run(0)).containsEntry("markedParts", 0L);
        assertThat(run(1)).containsEntry("markedParts", 2L).containsEntry("deletedParts", 0L);
        assertThat(handler(4).handleRequest(Map.of("source", "aws.events"), last))
                .containsEntry("table", shop.table)
                .containsEntry("complete", true)
                .containsEntry("deletedParts", 2L)
                .containsEntry("warnings", List.of());
        assertThat(last.log()).contains(shop.table);
        assertThat(shop.get(shop.reader(), "a")).isEqualTo(current);
    }

    @ParameterizedTest
    @CsvSource({"app/parts, app/parts", "/, ''"})
    void findsThePartsTableAndThePrefix(String variable, String prefix) {
        String parts = servers.createTable("pk", S, "sk", S);
        OutsizeClient.Builder writer = shop.writer()
                .objectStore(S3ObjectStore.builder()
                        .s3Client(servers.s3())
                        .bucket(shop.bucket)
                        .keyPrefix(prefix)
                        .build())
                .table(shop.table, table -> table.partsTable(parts));
        shop.put(writer, Shop.key("a"));
        shop.put(writer, Shop.key("a"));
        environment.putAll(Map.of("OUTSIZE_PARTS_TABLE", parts, "OUTSIZE_KEY_PREFIX", variable));

        assertThat(run(1)).containsEntry("markedParts", 2L).containsEntry("warnings", List.of());
    }

    @Test
    void stopsWhenItsTimeRunsOutAndGoesOnTheNextTime() {
        shop.put("a");
        shop.put("a");

        Map<String, Object> first = handler(1).handleRequest(null, new Invocation(0));
        Map<String, Object> second = run(1);

        assertThat(first).containsEntry("complete", false).containsEntry("markedParts", 1L);
        assertThat(second)
                .containsEntry("complete", true)
                .containsEntry("resumed", true)
                .containsEntry("markedParts", 1L);
    }

    @Test
    void theShardsShareTheWork() {
        IntStream.range(0, 16).forEach(n -> shop.put("item-" + n / 2));
        CleanupHandler handler = handler(1);

        List<Long> marked = IntStream.range(0, 2)
                .mapToObj(n -> (Long) handler.handleRequest(Map.of("shard", n + "/2"), new Invocation(FULL_TIME))
                        .get("markedParts"))
                .toList();

        assertThat(marked).allMatch(parts -> parts > 0);
        assertThat(marked.get(0) + marked.get(1)).isEqualTo(16);
    }

    @Test
    void aDryRunWritesNothing() {
        shop.put("a");
        shop.put("a");
        environment.put("OUTSIZE_DRY_RUN", "true");
        assertThat(run(1)).containsEntry("dryRun", true).containsEntry("markedParts", 2L);

        environment.put("OUTSIZE_DRY_RUN", "");
        assertThat(run(1)).containsEntry("dryRun", false).containsEntry("markedParts", 2L);
    }

    @Test
    void anEventCanAskForADryRunButCannotCallOneOff() {
        shop.put("a");
        shop.put("a");

        assertThat(run("{\"dryRun\": true}")).containsEntry("dryRun", true).containsEntry("markedParts", 2L);
        assertThat(run("{\"dryRun\": \"true\", \"shard\": \"0/1\"}")).containsEntry("dryRun", true);
        environment.put("OUTSIZE_DRY_RUN", "true");
        assertThat(run("{\"dryRun\": false}")).containsEntry("dryRun", true);
        environment.remove("OUTSIZE_DRY_RUN");
        assertThat(run("{\"dryRun\": false}")).containsEntry("dryRun", false).containsEntry("markedParts", 2L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"dry_run": true}                                      | dry_run
            {"DryRun": true}                                       | DryRun
            {"OUTSIZE_DRY_RUN": "true"}                            | OUTSIZE_DRY_RUN
            {"shard": "0/1", "table": "other"}                     | table
            {"source": "aws.events", "detail": {"dryRun": true}}   | detail
            {"dryRun": "yes"}                                      | true or false
            {"dryRun": 1}                                          | true or false
            """)
    void anEventThatIsNotWhollyUnderstoodDoesNothing(String event, String named) {
        shop.put("a");
        shop.put("a");

        assertThatThrownBy(() -> run(event))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(named);
        assertThat(run(1)).containsEntry("markedParts", 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "\"{}\""})
    void takesTheEventOfAScheduleWithoutInput(String detail) {
        assertThat(run("""
                {"version": "0", "id": "1", "detail-type": "Scheduled Event", "source": "aws.events", "account": "1",
                 "time": "2030-01-01T03:15:00Z", "region": "us-east-1", "resources": ["rule"], "detail":\s""" + detail + "}")).containsEntry("complete", true);
    }

    @Test
    void keepsObjectsWhileAwsBackupHasARecoveryPointFromTheirLifetime() {
        shop.put("a");
        long taken = Instant.now().getEpochSecond();
        shop.put("a");
        try (FaultProxy backup = FaultProxy.forDynamoDb(servers)) {
            environment.put("AWS_ENDPOINT_URL_BACKUP", backup.endpoint().toString());
            backup.inject(request -> Fault.reply(
                    200,
                    request.target().contains("nextToken=more")
                            ? "{\"RecoveryPoints\": [{\"CreationDate\": " + taken + "}]}"
                            : "{\"RecoveryPoints\": [], \"NextToken\": \"more\"}"));
            run(1);
            assertThat(run(4))
                    .as("a restore brings back the part rows")
                    .containsEntry("deletedParts", 1L)
                    .containsEntry("keptForBackupsParts", 1L);
            assertThat(backup.requests().get(0).target()).endsWith("table%2F" + shop.table + "/recovery-points/");

            assertThat(backup.requests().get(0).headers().get("Authorization")).contains("/us-east-1/backup/");

            for (Fault noList : List.of(
                    Fault.reply(200, "<html>"), Fault.reply(200, ""), Fault.reply(404, ""), Fault.dropRequest())) {
                backup.inject(request -> noList);
                assertThatThrownBy(() -> run(4)).hasMessageContaining("cannot be listed");
            }
            backup.inject(request -> Fault.reply(403, "{\"__type\": \"AccessDeniedException\"}"));
            assertThatThrownBy(() -> run(4)).hasMessageContaining("backup:ListRecoveryPointsByResource");

            backup.inject(request -> Fault.reply(200, "{\"RecoveryPoints\": []}"));
            assertThat(run(4)).containsEntry("deletedParts", 1L).containsEntry("keptForBackupsParts", 0L);
        }
    }

    @Test
    void takesItsTableAndStoresFromTheConfiguration() {
        shop.put("a");
        shop.put("a");
        environment.keySet().removeIf(name -> name.startsWith("OUTSIZE_"));
        environment.put("OUTSIZE_CONFIG", "{bucket: " + shop.bucket + ", tables: {" + shop.table + ": {}}}");

        assertThat(run(1)).containsEntry("markedParts", 2L).containsEntry("warnings", List.of());
    }

    @Test
    void aLongerRetentionKeepsPartsForLonger() {
        shop.put("a");
        shop.put("a");
        environment.put("OUTSIZE_RETENTION_DAYS", "10");

        assertThat(run(1)).containsEntry("markedParts", 2L);
        assertThat(run(10)).containsEntry("deletedParts", 0L);
        assertThat(run(12)).containsEntry("deletedParts", 2L);
    }

    @Test
    void refusesARetentionBelowTheTablesRecoveryWindow() {
        shop.put("a");
        shop.put("a");
        environment.put("OUTSIZE_RETENTION_DAYS", "10");
        try (FaultProxy proxy = FaultProxy.forDynamoDb(servers);
                DynamoDbClient dynamoDb =
                        proxy.configure(DynamoDbClient.builder()).build()) {
            proxy.always("DescribeContinuousBackups", Fault.reply(200, """
                    {"ContinuousBackupsDescription": {"ContinuousBackupsStatus": "ENABLED", "PointInTimeRecoveryDescription":
                        {"PointInTimeRecoveryStatus": "ENABLED", "RecoveryPeriodInDays": 14}}}"""));

            assertThatThrownBy(() -> run(handler(1, dynamoDb, servers.s3())))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("is 10 days, and this table's default is 14 days");
        }
        assertThat(run(1)).containsEntry("markedParts", 2L);
    }

    @Test
    void passesTheOtherSettingsOnToTheRequests() {
        shop.put("a");
        RequestRecorder recorder = new RequestRecorder();
        environment.putAll(
                Map.of("OUTSIZE_EXPECTED_BUCKET_OWNER", "123456789012", "OUTSIZE_KMS_KEY_ID", "alias/parts"));
        try (FaultProxy proxy = FaultProxy.forS3(servers);
                S3Client s3 =
                        proxy.configure(S3Client.builder()).addPlugin(recorder).build();
                DynamoDbClient dynamoDb = servers.configure(DynamoDbClient.builder())
                        .addPlugin(recorder)
                        .build()) {
            // The local S3 has no KMS.
            proxy.always("PutObject", Fault.reply(200, ""));
            environment.put("OUTSIZE_MAX_UNITS_PER_SECOND", "50");
            run(handler(1, dynamoDb, s3));

            assertThat(recorder.requests(PutObjectRequest.class))
                    .isNotEmpty()
                    .allMatch(put -> "123456789012".equals(put.expectedBucketOwner())
                            && "alias/parts".equals(put.ssekmsKeyId()));
            assertThat(recorder.requests(ScanRequest.class).get(0).limit()).isLessThanOrEqualTo(50);

            recorder.clear();
            environment.put("OUTSIZE_SKIP_PART_ROWS", "true");
            run(handler(1, dynamoDb, s3));
            assertThat(recorder.operations()).isNotEmpty().doesNotContain("Scan");
        }
    }

    @Test
    void aFailedRequestFailsTheInvocation() {
        shop.put("a");
        shop.put("a");
        run(1);
        try (FaultProxy proxy = FaultProxy.forS3(servers);
                S3Client s3 = proxy.configure(S3Client.builder()).build()) {
            proxy.always("DeleteObjects", Fault.error(403, "AccessDenied"));

            assertThatThrownBy(() -> run(handler(4, servers.dynamoDb(), s3)))
                    .isInstanceOf(CleanupException.class)
                    .hasMessageContaining("403");
        }
    }

    @Test
    void damageFailsTheInvocation() {
        shop.put("a");
        Map<String, AttributeValue> row = new HashMap<>(shop.row("a"));
        byte[] envelope = row.get("image").b().asByteArray();
        envelope[envelope.length - 1] ^= 1;
        row.put("image", AttributeValue.fromB(SdkBytes.fromByteArray(envelope)));
        servers.dynamoDb().putItem(put -> put.tableName(shop.table).item(row));

        assertThatThrownBy(() -> run(1))
                .isInstanceOf(OutsizeException.class)
                .hasMessageContaining("found damaged data");
    }

    @Test
    void anotherBucketThanTheWritersFailsTheInvocation() {
        shop.put("a");
        environment.put("OUTSIZE_BUCKET", servers.createBucket());

        assertThatThrownBy(() -> run(1))
                .hasMessageContainingAll("Checking the stores", environment.get("OUTSIZE_BUCKET"));
    }

    @Test
    void havingNothingToSearchFailsTheInvocation() {
        environment.putAll(Map.of("OUTSIZE_TABLE", servers.createTable("id", S), "OUTSIZE_BUCKET", ""));

        assertThatThrownBy(() -> run(1)).hasMessageContaining("Nothing was searched");
    }

    @Test
    void aBucketThatIsStillEmptyIsNoCauseForAWarning() {
        assertThat(run(0)).containsEntry("complete", true).containsEntry("warnings", List.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OUTSIZE_TABLE                | ''        | OUTSIZE_TABLE is not set
            OUTSIZE_RETENTION            | 90        | is not a setting of the clean-up
            outsize_dry_run              | true      | is not a setting of the clean-up
            OUTSIZE-DRY-RUN              | true      | is not a setting of the clean-up
            ' OUTSIZE_DRY_RUN'           | true      | is not a setting of the clean-up
            AWS_ENDPOINT_URL_BACKUP      | nowhere   | Give a URL
            OUTSIZE_RETENTION_DAYS       | 48h       | a whole number of days
            OUTSIZE_RETENTION_DAYS       | 0         | a whole number of days
            OUTSIZE_MAX_UNITS_PER_SECOND | NaN       | Give a number
            OUTSIZE_DRY_RUN              | perhaps   | true or false
            OUTSIZE_PARTS_TABLE          | no such   | Give a table's name or ARN
            OUTSIZE_BUCKET               | ''        | needs a bucket
            """)
    void refusesABadVariableAtTheStart(String name, String value, String message) {
        environment.put("OUTSIZE_KEY_PREFIX", "outsize");
        environment.put(name, value);

        assertThatThrownBy(() -> new CleanupHandler(environment, servers.dynamoDb(), servers.s3()))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "4/4", "0/0", "-1/4", "0/4\n", "0/99999999999"})
    void refusesABadShard(String shard) {
        assertThatThrownBy(() -> handler(0).handleRequest(Map.of("shard", shard), new Invocation(FULL_TIME)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("shard")
                .hasMessageNotContaining("\n");
    }

    private Map<String, Object> run(int daysLater) {
        return run(handler(daysLater));
    }

    @SuppressWarnings("unchecked") // Lambda's runtime makes such a map of any JSON object.
    private Map<String, Object> run(String event) {
        Map<String, Object> keys =
                JacksonFactory.getInstance().getSerializer(Map.class).fromJson(event);
        return handler(1).handleRequest(keys, new Invocation(FULL_TIME));
    }

    private static Map<String, Object> run(CleanupHandler handler) {
        return handler.handleRequest(Map.of(), new Invocation(FULL_TIME));
    }

    private CleanupHandler handler(int daysLater) {
        return handler(daysLater, servers.dynamoDb(), servers.s3());
    }

    private CleanupHandler handler(int daysLater, DynamoDbClient dynamoDb, S3Client s3) {
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(daysLater));
        return new CleanupHandler(environment, OutsizeClient.builder().clock(later), dynamoDb, () -> s3);
    }
}
