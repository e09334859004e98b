package dev.outsize.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.SdkBytes;

@ExtendWith(LocalServersExtension.class)
class CleanupBackupsTest {
    @Test
    void keepsWhatARecoveryPointNeedsAndRefusesIfItMayNotLook(LocalServers servers) {
        String table = servers.createTable("id", S);
        String bucket = servers.createBucket();
        Clock lastWeek = Clock.offset(Clock.systemUTC(), Duration.ofDays(-7));
        OutsizeClient client = OutsizeClient.builder()
                .dynamoDbClient(servers.dynamoDb())
                .objectStore(S3ObjectStore.create(servers.s3(), bucket))
                .table(table, settings -> settings.rule("body", Rule.offloaded(100)))
                .clock(lastWeek)
                .build();
        Random random = new Random(1);
        for (int version = 0; version < 2; version++) {
            byte[] body = new byte[2_000];
            random.nextBytes(body);
            client.dynamoDbClient()
                    .putItem(put -> put.tableName(table)
                            .item(Map.of("id", fromS("a"), "body", fromB(SdkBytes.fromByteArray(body)))));
        }
        client.cleanup(table).writersStopped().run();
        String cleanup = "cleanup --table " + table + " --bucket " + bucket;

        try (FaultProxy backup = FaultProxy.forDynamoDb(servers)) {
            Map<String, String> variables =
                    Map.of("AWS_ENDPOINT_URL_BACKUP", backup.endpoint().toString());
            backup.inject(request ->
                    Fault.reply(200, "{\"RecoveryPoints\": [{\"CreationDate\": " + lastWeek.millis() / 1000 + "}]}"));
            Run.with(variables, cleanup).exits(0).prints("kept for backups");
            assertThat(Run.with(variables, cleanup + " --json").parts("keptForBackups"))
                    .isOne();

            backup.inject(request -> Fault.reply(403, "{\"__type\": \"AccessDeniedException\"}"));
            Run.with(variables, cleanup).failsInOneLine(3, "backup:ListRecoveryPointsByResource");
        }
        assertThat(Run.outsize(cleanup + " --json").exits(0).parts("deleted"))
                .as("a local server has no AWS Backup")
                .isOne();
    }
}
