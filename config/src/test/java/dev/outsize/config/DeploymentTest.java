package dev.outsize.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

@ExtendWith(LocalServersExtension.class)
class DeploymentTest {
    private final LocalServers servers = LocalServers.shared();

    @TempDir
    Path folder;

    private OutsizeClient client(Deployment deployment) {
        return deployment
                .applyTo(
                        OutsizeClient.builder().dynamoDbClient(servers.dynamoDb()),
                        store -> store.s3Client(servers.s3()))
                .build();
    }

    private static Map<String, AttributeValue> item(int seed) {
        byte[] noise = new byte[9_000];
        new Random(seed).nextBytes(noise);
        return Map.of("id", AttributeValue.fromS("a"), "History", AttributeValue.fromB(SdkBytes.fromByteArray(noise)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bucket: BUCKET\nkey-prefix: app\ntables:\n  TABLE:\n    attributes:\n      History: { rule: offloaded, threshold: 1KB }\n",
                "\uFEFF# Ours\r\n\r\nBucket: s3://BUCKET/\r\nKEY_PREFIX: app/\r\nTables:\r\n  TABLE:\r\n    attributes:\r\n      History: Offloaded\r\n",
                "outsize:\n  bucket: BUCKET\n  keyPrefix: app\n  table-defaults:\n    attributes: {History: offloaded}\n  tables:\n    TABLE:\n",
                "{\"bucket\": \"BUCKET\", \"key-prefix\": \"app\", \"tables\": {\"TABLE\": {\"attributes\": {\"History\": \"offloaded\"}}}}"
            })
    void everySpellingGivesTheSameClient(String yaml) throws IOException {
        String table = servers.createTable("id", ScalarAttributeType.S);
        String bucket = servers.createBucket();
        Deployment deployment = Deployment.load(Files.writeString(
                        folder.resolve("outsize.yaml"),
                        yaml.replace("BUCKET", bucket).replace("TABLE", table))
                .toString());

        client(deployment).dynamoDbClient().putItem(put -> put.tableName(table).item(item(1)));

        assertThat(deployment.tables()).containsExactly(table);
        assertThat(servers.s3()
                        .listObjectsV2(list -> list.bucket(bucket).prefix("app/" + table + "/"))
                        .contents())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "bukket: b|2|is not a setting here",
                "max-item-size: big|2|a size such as",
                "max-concurrency: 0|2|from 1 to 1024",
                "lease:|2|has no value",
                "codec: none|2|given twice",
                "key-prefix: app|2|needs a bucket",
                "lease: {hours: 1}|2|takes a value",
                "cleanup: 24h|2|needs keys under it",
                "cleanup: {every: 24h}|2|no table is named",
                "tables: [chats]|2|needs names as keys",
                "tables:;  - chats: {}|3|no dash",
                "tables:;  chats:;    row-target: 1GB|4|rowTarget",
                "tables:;  chats:;    attributes:;      a: offloaded|5|needs a bucket",
                "tables:;  chats:;    attributes:;      a: {codec: gzip}|5|needs a rule",
                "tables:;  chats:;    attributes:;      a:;        rule: compressed;        incremental: yes|7|can be incremental",
                "lease: [1h|2|not valid YAML",
                "tables: &loop {a: *loop}|2|nested too deeply"
            })
    void aMistakeIsRefusedWithItsLine(String lines, int line, String problem) {
        assertThatThrownBy(() -> client(Deployment.load("codec: gzip\n" + lines.replace(';', '\n'))))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("line " + line + ":", problem);
    }

    @Test
    @Timeout(60)
    void instancesShareOneScheduledCleanUp() throws InterruptedException {
        String table = servers.createTable("id", ScalarAttributeType.S);
        String bucket = servers.createBucket();
        Deployment deployment =
                Deployment.load("{bucket: %s, cleanup: {every: 1s}, tables: {%s: {attributes: {History: offloaded}}}}"
                        .formatted(bucket, table));
        OutsizeClient yesterday = deployment
                .applyTo(
                        OutsizeClient.builder()
                                .dynamoDbClient(servers.dynamoDb())
                                .clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(-1))),
                        store -> store.s3Client(servers.s3()))
                .build();
        IntStream.range(0, 2)
                .forEach(seed -> yesterday
                        .dynamoDbClient()
                        .putItem(put -> put.tableName(table).item(item(seed))));

        ScheduledCleanup schedule = ScheduledCleanup.start(
                deployment, client(deployment), RecoveryPoints.create(servers.dynamoDb(), Map.of()));
        while (client(deployment).cleanup(table).dryRun().run().waiting().parts() == 0) {
            Thread.sleep(100);
        }
        schedule.close();

        assertThat(client(deployment).cleanup(table).runIfDue(Duration.ofHours(1)))
                .isEmpty();
        assertThat(yesterday.cleanup(table).runIfDue(Duration.ofHours(1))).isPresent();
    }
}
