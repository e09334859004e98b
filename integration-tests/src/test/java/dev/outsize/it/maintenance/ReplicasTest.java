package dev.outsize.it.maintenance;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.it.Rig;
import dev.outsize.maintenance.Receipt;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.ReplicaDescription;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** A global table with its replica in another account. It also runs on SDKs that cannot name a replica's account. */
@ExtendWith(LocalServersExtension.class)
class ReplicasTest {
    private static final String HOME = "us-east-1:111111111111";
    private static final String REPLICA = "eu-north-1:222222222222";
    private static final Optional<SdkField<?>> REPLICA_ARN = ReplicaDescription.builder().sdkFields().stream()
            .filter(field -> field.memberName().equals("ReplicaArn"))
            .findFirst();

    private final Rig rig = new Rig();
    private final String parts = Rig.SERVERS.createTable("pk", ScalarAttributeType.S, "sk", ScalarAttributeType.S);
    private final List<DynamoDbClient> opened = new ArrayList<>();
    private final List<String> replicas = new CopyOnWriteArrayList<>(List.of(REPLICA));
    private final OutsizeClient home = clientIn(HOME);

    @AfterEach
    void close() {
        opened.forEach(DynamoDbClient::close);
    }

    @Test
    void eraseRemovesWhatAReplicaWroteOrFails() {
        writeIn(REPLICA);

        if (REPLICA_ARN.isPresent()) {
            Receipt receipt = erase();
            assertThat(List.of(receipt.rows(), receipt.objects())).containsExactly(1L, 1L);
        } else {
            assertThatThrownBy(this::erase).hasMessageContaining("222222222222").hasMessageContaining("SDK");
            assertThat(rig.objects()).hasSize(1);
        }
    }

    @Test
    void theCleanUpRemovesWhatAReplicaWroteOrWarns() {
        writeIn(REPLICA);
        writeIn(HOME);

        CleanupReport report = cleanUp();

        assertThat(report.live().parts()).isEqualTo(2);
        assertThat(report.deleted().parts()).isEqualTo(REPLICA_ARN.isPresent() ? 2 : 0);
        assertThat(report.toString().contains("SDK")).isEqualTo(REPLICA_ARN.isEmpty());
    }

    @Test
    void verifyAndAdoptTakeAReplicasPartsForTheTablesOwn() {
        assumeTrue(REPLICA_ARN.isPresent());
        writeIn(REPLICA);

        assertThat(home.maintenance(rig.table).verify().run().problems()).isEmpty();
        assertThat(home.maintenance(rig.table).adopt(rig.table).run().affected())
                .isZero();
    }

    @Test
    void aReplicaAddedSinceTheClientLookedIsKnown() {
        assumeTrue(REPLICA_ARN.isPresent());
        replicas.clear();
        home.maintenance(rig.table).verify().run();
        replicas.add(REPLICA);
        writeIn(REPLICA);

        assertThat(erase().objects()).isEqualTo(1);
    }

    @Test
    void aNamesakeInTheReplicasRegionKeepsItsPartsAndTheReceiptSaysSo() {
        assumeTrue(REPLICA_ARN.isPresent());
        writeIn("eu-north-1:111111111111");

        Receipt receipt = erase();

        assertThat(List.of(receipt.rows(), receipt.objects())).containsExactly(0L, 0L);
        assertThat(receipt.outOfReach())
                .anyMatch(place -> place.contains("111111111111") && place.contains("eu-north-1"));
        assertThat(cleanUp().skipped()).containsOnlyKeys(SkipReason.OTHER_TABLE);
    }

    @Test
    void theDefaultRetentionCoversTheLongestWindowThatAReplicaCanHave() {
        assertThat(retentionsInDays()).containsExactly(2L, 35L, 35L);

        replicas.set(0, HOME);
        assertThat(retentionsInDays()).containsExactly(2L, 2L, 2L);
    }

    @ParameterizedTest
    @CsvSource({
        "v,eu-west-1:111111111111",
        "w,eu-west-1:111111111111",
        "b,eu-west-1:111111111111",
        "w,us-east-1:333333333333"
    })
    void aCopyKeepsThePartsThatItHasReadUntilItAdoptsThem(String attribute, String place) {
        replicas.clear();
        rig.put(home.dynamoDbClient(), item(attribute, noise(6_000)));
        var row = rig.get(Rig.RAW);
        OutsizeClient copy = clientIn(place);
        rig.put(copy.dynamoDbClient(), rig.get(copy.dynamoDbClient()));

        // One local table stands for both, so it is empty while it plays the source.
        Rig.RAW.deleteItem(delete -> delete.tableName(rig.table).key(key("a", "1")));
        assertThat(cleanUp().deleted().parts()).isZero();
        rig.put(Rig.RAW, row);

        assertThat(copy.maintenance(rig.table).adopt(rig.table).run().affected())
                .isEqualTo(1);
        String[] where = place.split(":", 2);
        assertThat(copy.holds(rig.table).release("copy." + where[1] + "." + where[0]))
                .isTrue();
        assertThat(cleanUp().deleted().parts()).isEqualTo(1);
        assertThat(copy.maintenance(rig.table).verify().run().problems()).isEmpty();
    }

    @Test
    void aRemovedReplicasItemsStayReadableAndTheCleanUpGoesOn() {
        var written = item(item("v", noise(5_000)), "w", noise(6_000));
        rig.put(clientIn(REPLICA).dynamoDbClient(), written);
        assertThat(rig.get(home.dynamoDbClient())).isEqualTo(written);
        assertThat(home.holds(rig.table).list()).isEmpty();

        replicas.clear();
        assertThat(rig.get(clientIn(HOME).dynamoDbClient())).isEqualTo(written);
        rig.put(clientIn(HOME).dynamoDbClient(), item("w", noise(7_000)));
        writeIn(HOME);

        assertThat(home.holds(rig.table).list()).hasSize(1);
        assertThat(cleanUp().deleted().parts()).isEqualTo(1);
    }

    private Stream<Long> retentionsInDays() {
        return home.cleanup(rig.table).run().retentions().values().stream()
                .map(retention -> retention.duration().toDays());
    }

    private void writeIn(String place) {
        rig.put(clientIn(place).dynamoDbClient(), item(item("v", noise(5_000)), "w", noise(6_000)));
    }

    private Receipt erase() {
        return home.maintenance(rig.table).eraseItem(key("a", "1"));
    }

    private CleanupReport cleanUp() {
        return home.cleanup(rig.table).retention(Duration.ZERO).writersStopped().run();
    }

    /** The local server has one account and no replicas, so its description of the table is changed. */
    private OutsizeClient clientIn(String place) {
        ExecutionInterceptor describing = new ExecutionInterceptor() {
            @Override
            public SdkResponse modifyResponse(Context.ModifyResponse context, ExecutionAttributes attributes) {
                return context.response() instanceof DescribeTableResponse reply
                        ? reply.copy(copy -> copy.table(reply.table()
                                .copy(table -> table.tableArn(arn(place))
                                        .replicas(replicas.stream()
                                                .map(each -> replica(each))
                                                .toList()))))
                        : context.response();
            }
        };
        DynamoDbClient dynamoDb = Rig.SERVERS
                .configure(DynamoDbClient.builder().overrideConfiguration(c -> c.addExecutionInterceptor(describing)))
                .build();
        opened.add(dynamoDb);
        return rig.builder()
                .dynamoDbClient(dynamoDb)
                .table(
                        rig.table,
                        t -> t.rule("v", Rule.split())
                                .rule("w", Rule.offloaded())
                                .rule("b", Rule.blob())
                                .partsTable(parts))
                .build();
    }

    private ReplicaDescription replica(String place) {
        ReplicaDescription.Builder replica =
                ReplicaDescription.builder().regionName(place.substring(0, place.indexOf(':')));
        REPLICA_ARN.ifPresent(field -> field.set(replica, arn(place)));
        return replica.build();
    }

    private String arn(String place) {
        return "arn:aws:dynamodb:" + place + ":table/" + rig.table;
    }
}
