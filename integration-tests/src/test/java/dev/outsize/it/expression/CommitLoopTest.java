package dev.outsize.it.expression;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.ItemTooLargeException;
import dev.outsize.Rule;
import dev.outsize.TableSettings;
import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.it.Data;
import dev.outsize.it.Rig;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.LocalServers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

class CommitLoopTest {
    private static final AttributeValue FIRST = prose(3_000);
    private static final AttributeValue X = fromS("x");
    private static final Fault TOKEN_USED = Fault.error(400, "IdempotentParameterMismatchException");
    private static final Fault NO_ROW = Fault.error(400, "ConditionalCheckFailedException");

    private final Rig rig = new Rig(LocalServers.sharedFull());
    private final Wire wire = new Wire(rig);
    private final DynamoDbClient direct = rig.client(Rule.split(0));

    @AfterEach
    void close() {
        wire.close();
    }

    @ParameterizedTest
    @CsvSource({"false,3000", "true,3000", "false,600000"})
    void anEditOfAValueInItsRowIsMadeOnceWhenTheNetworkRepeatsItOrLosesItsReply(boolean async, int length) {
        AttributeValue first = fromS("word ".repeat(length / 5));
        DynamoDbClient client = wire.client(async, table -> table.rule("v", Rule.compressed()));
        rig.put(client, item("v", fromL(List.of(first))));

        wire.commitsMeet(Fault.repeat());
        client.updateItem(append(rig, X));
        wire.commitsMeet(Fault.dropReply());
        client.updateItem(append(rig, X));

        assertThat(rig.placeOf("v")).isEqualTo(Rig.Place.IN_ROW);
        assertThat(rig.get(direct).get("v").l()).containsExactly(first, X, X);
    }

    @Test
    void aRivalsEqualEditIsNotTakenForOnesOwn() {
        DynamoDbClient rival = rig.client(Rule.compressed());
        rig.put(rival, item("v", fromL(List.of(FIRST))));
        wire.beforeCommits(1, () -> rival.updateItem(append(rig, X)));

        wire.client(false, table -> table.rule("v", Rule.compressed())).updateItem(append(rig, X));

        assertThat(rig.get(direct).get("v").l()).containsExactly(FIRST, X, X);
    }

    @Test
    void aFailureThatBringsNoRowIsNotTakenForAMissingItemAfterOneThatDid() {
        rig.put(direct, item("v", FIRST));
        DynamoDbClient client = wire.client(false, table -> {});
        assertThatThrownBy(() -> client.transactWriteItems(request -> request.transactItems(TransactWriteItem.builder()
                        .conditionCheck(check -> check.tableName(rig.table)
                                .key(key("a", "1"))
                                .conditionExpression("v = :x")
                                .expressionAttributeValues(Map.of(":x", X)))
                        .build())))
                .isInstanceOf(TransactionCanceledException.class);

        wire.commitsMeet(NO_ROW);
        deleteIf(client, FIRST);

        assertThat(rig.get(direct)).isEmpty();
    }

    @Test
    void aRoleThatMayNotAskForTheOldRowStillWrites() {
        rig.put(direct, item("v", fromL(List.of(FIRST))));
        AtomicInteger denied = new AtomicInteger();
        wire.proxy.inject(request -> request.body().contains("ALL_OLD") && denied.incrementAndGet() > 0
                ? Fault.error(400, "AccessDeniedException")
                : Fault.none());
        DynamoDbClient client = wire.client(false, table -> {});

        client.updateItem(append(rig, X));
        client.updateItem(append(rig, X));

        assertThat(rig.get(direct).get("v").l()).containsExactly(FIRST, X, X);
        assertThat(denied).hasValue(1);
    }

    @Test
    void aTokenThatIsHeldToACancelledAttemptGivesWayToADerivedOne() {
        rig.put(direct, item("v", fromL(List.of(FIRST))));
        Map<String, String> firstUse = new ConcurrentHashMap<>();
        wire.proxy.inject(request -> {
            Matcher token = Pattern.compile("\"ClientRequestToken\":\"([^\"]+)").matcher(request.body());
            return !token.find()
                            || firstUse.computeIfAbsent(token.group(1), first -> request.body())
                                    .equals(request.body())
                    ? Fault.none()
                    : TOKEN_USED;
        });

        wire.client(false, table -> {})
                .transactWriteItems(appendTo(1, X).copy(request -> request.clientRequestToken("mine")));

        assertThat(rig.get(direct).get("v").l()).containsExactly(FIRST, X);
        assertThat(firstUse).hasSize(2).containsKey("mine");
    }

    @Test
    void aTokenThatAnotherSendingHasCommittedIsNotLeftForAnother() {
        rig.put(direct, item("v", fromL(List.of(FIRST))));
        wire.commitsMeet(Fault.none(), TOKEN_USED, TOKEN_USED);

        assertThatThrownBy(() -> wire.client(false, table -> {})
                        .transactWriteItems(appendTo(1, X).copy(request -> request.clientRequestToken("mine"))))
                .isInstanceOf(WriteOutcomeUnknownException.class);

        assertThat(rig.get(direct).get("v").l()).containsExactly(FIRST);
    }

    @Test
    void attributesThatATransactionLeavesAloneDoNotCountTowardsItsSize() {
        DynamoDbClient client = rig.client(table -> table.largeByDefault().rule("v", Rule.split(0)));
        for (int i = 1; i <= 15; i++) {
            rig.put(direct, item(item(key("a", "" + i), "v", fromL(List.of(FIRST))), "other", noise(290 << 10)));
        }

        client.transactWriteItems(appendTo(15, X));

        assertThat(rig.get(direct, key("a", "15")).get("v").l()).containsExactly(FIRST, X);
    }

    @Test
    void pinsCountTowardsATransactionsSize() {
        DynamoDbClient client = rig.client(Rule.compressed());
        AttributeValue list = fromL(List.of(noise(250 << 10), fromS("x".repeat(300_000))));
        for (int i = 1; i <= 10; i++) {
            rig.put(client, item(key("a", "" + i), "v", list));
        }

        assertThatThrownBy(() -> client.transactWriteItems(appendTo(10, X)))
                .isInstanceOf(ItemTooLargeException.class)
                .hasMessageContaining("4 MB");

        assertThat(rig.get(client).get("v").equals(list)).isTrue();
    }

    @Test
    void anOperandOverDynamoDbsLimitOnValuesIsNeverSent() {
        AttributeValue huge = fromS("x".repeat(3 << 20));
        AtomicInteger longest = new AtomicInteger();
        wire.proxy.inject(request -> {
            longest.accumulateAndGet(request.body().length(), Math::max);
            return Fault.none();
        });
        DynamoDbClient client = wire.client(false, TableSettings::largeByDefault);

        rig.put(client, item("v", X));
        assertThatThrownBy(() -> deleteIf(client, huge)).isInstanceOf(ConditionalCheckFailedException.class);
        rig.put(client, item("v", huge));
        deleteIf(client, huge);

        assertThat(rig.get(direct)).isEmpty();
        assertThat(longest).hasValueLessThan(2 << 20);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void threadsOfOneClientTakeTurnsAndSendOneCommitEach(boolean async) {
        Rig races = new Rig();
        AtomicInteger commits = new AtomicInteger();
        try (Wire own = new Wire(races)) {
            DynamoDbClient client =
                    own.client(async, table -> table.rule("v", Rule.split().incremental()));
            races.put(client, item("v", fromL(List.of())));
            own.beforeCommits(1_000, commits::incrementAndGet);
            ExecutorService threads = Executors.newFixedThreadPool(16);
            IntStream.range(0, 64)
                    .mapToObj(i -> CompletableFuture.runAsync(
                            () -> client.updateItem(append(races, prose(1_000 + i))), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
            threads.shutdown();

            assertThat(races.get(client).get("v").l()).hasSize(64).doesNotHaveDuplicates();
            assertThat(commits).hasValue(64);
        }
    }

    private void deleteIf(DynamoDbClient client, AttributeValue value) {
        client.deleteItem(request -> request.tableName(rig.table)
                .key(key("a", "1"))
                .conditionExpression("v = :v")
                .expressionAttributeValues(Map.of(":v", value)));
    }

    private static UpdateItemRequest append(Rig rig, AttributeValue element) {
        return UpdateItemRequest.builder()
                .tableName(rig.table)
                .key(key("a", "1"))
                .updateExpression("SET v = list_append(v, :more)")
                .expressionAttributeValues(Map.of(":more", fromL(List.of(element))))
                .build();
    }

    private TransactWriteItemsRequest appendTo(int items, AttributeValue element) {
        UpdateItemRequest each = append(rig, element);
        return TransactWriteItemsRequest.builder()
                .transactItems(IntStream.rangeClosed(1, items)
                        .mapToObj(i -> TransactWriteItem.builder()
                                .update(update -> update.tableName(rig.table)
                                        .key(key("a", "" + i))
                                        .updateExpression(each.updateExpression())
                                        .expressionAttributeValues(each.expressionAttributeValues()))
                                .build())
                        .toList())
                .build();
    }

    @Test
    void aFilterNearDynamoDbsLimitGoesOutWithinIt() {
        Rig scanned = new Rig();
        DynamoDbClient client = scanned.client(Rule.split());
        scanned.put(client, Data.item("v", Data.noise(20_000)));
        scanned.put(client, Data.item(Data.key("b", "1"), "v", Data.noise(30_000)));
        String start = "size(v) = :size AND attribute_not_exists(";
        String filter = start + "x".repeat(4_089 - start.length()) + ")";

        // The test kit's client fails any request that is over a limit.
        assertThat(client.scan(scan -> scan.tableName(scanned.table)
                                .filterExpression(filter)
                                .expressionAttributeValues(Map.of(":size", AttributeValue.fromN("30000"))))
                        .items())
                .singleElement()
                .satisfies(item -> assertThat(item).containsEntry("v", Data.noise(30_000)));
    }
}
