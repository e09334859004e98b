package dev.outsize.it.load;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.it.Data;
import dev.outsize.it.Rig;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.s3.S3Client;

/** Without the time-out, these calls would go on for half a minute or more, which the tests' own limit would notice. */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClientTimeOutTest {
    private final Rig rig = new Rig();
    private final FaultProxy proxy = FaultProxy.forDynamoDb(Rig.SERVERS);

    @AfterEach
    void close() {
        proxy.close();
    }

    private <B extends AwsClientBuilder<B, ?>> B timed(B builder) {
        return proxy.configure(builder).overrideConfiguration(client -> client.apiCallTimeout(Duration.ofSeconds(2)));
    }

    @Test
    void itEndsAWriteWhosePartRowsAreThrottled() {
        proxy.always("BatchWriteItem", Fault.throttle());
        try (DynamoDbClient sdk = timed(DynamoDbClient.builder()).build()) {
            DynamoDbClient client = OutsizeClient.builder()
                    .dynamoDbClient(sdk)
                    .table(rig.table, table -> table.rule("v", Rule.split()))
                    .build()
                    .dynamoDbClient();

            assertThatThrownBy(() -> rig.put(client, item("v", noise(900_000))))
                    .isInstanceOf(ApiCallTimeoutException.class);
        }
        rig.assertNothingWritten();
    }

    @Test
    void itEndsAWriteThatABlockingS3ClientDoesNotAnswer() {
        try (FaultProxy slow = FaultProxy.forS3(Rig.SERVERS);
                S3Client s3 = slow.configure(S3Client.builder()).build();
                DynamoDbClient sdk = timed(DynamoDbClient.builder()).build()) {
            slow.always("PutObject", Fault.delay(Duration.ofMinutes(1)));
            DynamoDbClient client = OutsizeClient.builder()
                    .dynamoDbClient(sdk)
                    .objectStore(S3ObjectStore.create(s3, rig.bucket))
                    .table(rig.table, table -> table.rule("v", Rule.offloaded()))
                    .build()
                    .dynamoDbClient();

            assertThatThrownBy(() -> rig.put(client, item("v", noise(9_000))))
                    .isInstanceOf(ApiCallTimeoutException.class);
        }
        assertThat(rig.rows()).isEmpty();
    }

    @Test
    void itEndsAnAsyncReadWhosePartRowsNeverCome() {
        rig.put(rig.client(Rule.split()), item("v", noise(900_000)));
        proxy.always("BatchGetItem", Fault.unprocessed(entry -> true));
        try (DynamoDbAsyncClient sdk = timed(DynamoDbAsyncClient.builder()).build()) {
            DynamoDbAsyncClient client =
                    OutsizeAsyncClient.builder().dynamoDbClient(sdk).build().dynamoDbAsyncClient();

            assertThatThrownBy(() -> client.getItem(
                                    get -> get.tableName(rig.table).key(Data.key("a", "1")))
                            .join())
                    .hasCauseInstanceOf(ApiCallTimeoutException.class);
        }
        assertThat(proxy.requests("BatchGetItem")).hasSizeGreaterThan(1);
    }
}
