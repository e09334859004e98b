package dev.outsize.it.limits;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import dev.outsize.ItemTooLargeException;
import dev.outsize.LeaseExpiredException;
import dev.outsize.RequestRefusedException;
import dev.outsize.Rule;
import dev.outsize.TableSettings;
import dev.outsize.it.Product;
import dev.outsize.it.Rig;
import dev.outsize.testkit.LocalServersExtension;
import dev.outsize.testkit.RequestRecorder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;

@ExtendWith(LocalServersExtension.class)
class RefusalTest {
    private final Rig rig = new Rig();

    @Test
    void anItemThatCannotFitIsRefusedBeforeAnyPartIsWritten() {
        Map<String, AttributeValue> item = item(item("v", noise(50_000)), "plain", fromS("é".repeat(210_000)));

        assertThatThrownBy(() -> rig.put(rig.client(Rule.offloaded()), item))
                .isInstanceOf(ItemTooLargeException.class)
                .hasMessageContainingAll("\"plain\" (420,005 bytes)", "@Large", "Nothing was written");
        rig.assertNothingWritten();
    }

    @Test
    void anItemOfTheMaximumIsStoredAndOneByteMoreIsRefused() {
        DynamoDbClient client = rig.builder()
                .maxItemSize(100_012)
                .table(rig.table, t -> t.rule("v", Rule.split()))
                .build()
                .dynamoDbClient();

        assertThatThrownBy(() -> rig.put(client, item("v", noise(100_001))))
                .isInstanceOf(ItemTooLargeException.class)
                .hasMessageContainingAll("\"v\" (100,002 bytes)", "maxItemSize");
        rig.assertNothingWritten();
        rig.put(client, item("v", noise(100_000)));
        assertThat(rig.get(client)).containsEntry("v", noise(100_000));
    }

    @ParameterizedTest
    @MethodSource
    void aValueThatDynamoDbWouldRefuseOrChangeIsRefused(AttributeValue bad) {
        DynamoDbClient client = rig.client(t -> t.rule("v", Rule.split()).rule("w", Rule.offloaded()));

        assertThatThrownBy(() -> rig.put(client, item(item("w", noise(9_000)), "v", fromL(List.of(noise(9_000), bad)))))
                .isInstanceOf(bad.s() != null ? RequestRefusedException.class : DynamoDbException.class);
        rig.assertNothingWritten();
    }

    static Stream<AttributeValue> aValueThatDynamoDbWouldRefuseOrChangeIsRefused() {
        return Stream.of(
                fromS("a".repeat(500_000) + "\uD800"),
                fromSs(List.of()),
                fromNs(List.of("1", "1.0")),
                fromN("1E126"),
                fromN("NaN"));
    }

    @Test
    void aKeyThatDynamoDbWouldRefuseLeavesNoPart() {
        DynamoDbClient client = rig.client(Rule.offloaded());

        for (Map<String, AttributeValue> key :
                List.of(key("a", ""), key("a", "x".repeat(1025)), Map.of("id", fromS("a")), item("id", fromN("1")))) {
            assertThatThrownBy(() -> rig.put(client, item(key, "v", noise(9_000))))
                    .isInstanceOf(DynamoDbException.class);
        }
        rig.assertNothingWritten();
    }

    @Test
    void aCommitIsNotSentAfterTheLease() {
        Clock hurried = new Clock() {
            private final AtomicLong hours = new AtomicLong();

            @Override
            public Instant instant() {
                return Instant.EPOCH.plus(Duration.ofHours(hours.incrementAndGet()));
            }

            @Override
            public java.time.ZoneId getZone() {
                return java.time.ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(java.time.ZoneId zone) {
                return this;
            }
        };

        assertThatThrownBy(() -> rig.builder()
                        .clock(hurried)
                        .build()
                        .table(rig.table, Product.SCHEMA)
                        .putItem(Product.large("a")))
                .isInstanceOf(LeaseExpiredException.class);
        assertThat(rig.get(Rig.RAW)).isEmpty();
    }

    @Test
    void aCommitsTimeOutIsCutToTheLeaseButNeverLengthened() {
        RequestRecorder sent = rig.record();
        rig.put(rig.client(Rule.split()), item("v", noise(9_000)));
        try (DynamoDbClient impatient = Rig.SERVERS
                .configure(DynamoDbClient.builder().overrideConfiguration(c -> c.apiCallTimeout(Duration.ofMinutes(1))))
                .addPlugin(sent)
                .build()) {
            rig.builder()
                    .dynamoDbClient(impatient)
                    .build()
                    .table(rig.table, Product.SCHEMA)
                    .putItem(Product.large("b"));
        }

        List<Duration> timeouts = sent.requests(PutItemRequest.class).stream()
                .map(put -> put.overrideConfiguration()
                        .orElseThrow()
                        .apiCallTimeout()
                        .orElseThrow())
                .toList();
        assertThat(timeouts.get(0)).isGreaterThan(Duration.ofMinutes(1)).isLessThanOrEqualTo(Duration.ofHours(1));
        assertThat(timeouts.get(1)).isLessThanOrEqualTo(Duration.ofMinutes(1));
    }

    @Test
    void anExportThatWouldLookInsideAPackedValueIsRefused() {
        DynamoDbClient client = rig.client(TableSettings::largeByDefault);

        assertThatThrownBy(() -> client.exportTableToPointInTime(export -> export.tableArn(rig.table)
                        .filterSpecification(filter -> filter.filterExpression("size(v) > n"))))
                .isInstanceOf(RequestRefusedException.class);
    }
}
