package dev.outsize.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.testkit.Fault;
import dev.outsize.testkit.Gate;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

@Timeout(120)
@ExtendWith(LocalServersExtension.class)
class RetryTest {
    @AutoClose
    private final Bench bench = new Bench();

    private String count(DynamoDbClient client) {
        return client.updateItem(update -> update.tableName(bench.table)
                        .key(Bench.KEY)
                        .updateExpression("ADD n :one")
                        .expressionAttributeValues(Map.of(":one", AttributeValue.fromN("1")))
                        .returnValues(ReturnValue.UPDATED_NEW))
                .attributes()
                .get("n")
                .n();
    }

    @Test
    void aCallWhoseReplyWasLostGetsItsFirstOutcome() {
        bench.before.once("UpdateItem", Fault.dropReply());

        assertThat(List.of(count(bench.client), count(bench.client))).containsExactly("1", "2");
        assertThat(bench.before.requests("UpdateItem")).hasSize(3);
    }

    @Test
    void aRetryJoinsTheCallThatIsUnderWay() {
        Gate slow = new Gate();
        bench.behind.once("UpdateItem", Fault.hold(slow));
        bench.before.inject(request -> {
            if (request.headers().get("amz-sdk-request").contains("attempt=3")) {
                slow.release();
            }
            return Fault.none();
        });
        try (DynamoDbClient impatient = bench.stock(
                        bench.before.endpoint().resolve(bench.gateway.endpoint().getPath()))
                .overrideConfiguration(own -> own.apiCallAttemptTimeout(Duration.ofMillis(700)))
                .build()) {
            assertThat(count(impatient)).isEqualTo("1");
        }
        assertThat(bench.behind.requests("UpdateItem")).hasSize(1);
    }

    @Test
    void aThrottledWriteAndAFailedReadAreSentAgain() {
        bench.behind.once("UpdateItem", Fault.throttle());
        bench.behind.once("GetItem", Fault.dropReply());

        assertThat(count(bench.client)).isEqualTo("1");
        assertThat(bench.get(bench.client).get("n").n()).isEqualTo("1");
    }

    @Test
    void aWriteThatMayHaveLandedIsNotSentAgain() {
        bench.behind.once("UpdateItem", Fault.dropReply());

        assertThat(Bench.codeOf(() -> count(bench.client))).isEqualTo("WriteOutcomeUnknownException");
        assertThat(bench.get(bench.client).get("n").n()).isEqualTo("1");
    }
}
