package dev.outsize.it.expression;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Rule;
import dev.outsize.TableSettings;
import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.it.Rig;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.ProxiedRequest;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.IdempotentParameterMismatchException;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/** Transactions on packed values. The local server ignores client tokens, so the proxy gives DynamoDB's answers to them. */
@SuppressWarnings("UnnecessaryLambda") // The settings read best as named constants.
class PinnedTransactionTest {
    private static final Consumer<TableSettings> SPLIT = table -> table.rule("v", Rule.split(0));
    private static final AttributeValue FIRST = prose(3_000);
    private static final AttributeValue X = fromS("x");
    private static final Fault TOKEN_USED = Fault.error(400, "IdempotentParameterMismatchException");

    private final Rig rig = new Rig(LocalServers.sharedFull());
    private final Wire wire = new Wire(rig);
    private final DynamoDbClient direct = rig.client(SPLIT);

    @BeforeEach
    void putTwoLists() {
        for (String id : List.of("a", "b")) {
            rig.put(direct, item(key(id, "1"), "v", fromL(List.of(FIRST))));
        }
    }

    @AfterEach
    void close() {
        wire.close();
    }

    @ParameterizedTest
    @CsvSource({"false,true", "true,true", "false,false", "true,false"})
    void aRivalOnOneItemMakesAllTheActionsStartAgain(boolean async, boolean hasRule) {
        wire.beforeCommits(2, () -> direct.transactWriteItems(transaction(null, append("b", fromS("rival")))));

        wire.client(async, hasRule ? SPLIT : table -> {})
                .transactWriteItems(transaction(null, append("a", X), append("b", X)));

        assertThat(list("a")).containsExactly(FIRST, X);
        assertThat(list("b")).containsExactly(FIRST, fromS("rival"), fromS("rival"), X);
    }

    @Test
    void aRivalThatMakesACheckFalseCancelsTheTransaction() {
        wire.beforeCommits(1, () -> direct.transactWriteItems(transaction(null, append("b", X))));

        assertThatThrownBy(() -> wire.client(false, SPLIT)
                        .transactWriteItems(transaction(null, append("a", X), check("b", "NOT contains(v, :x)"))))
                .isInstanceOfSatisfying(
                        TransactionCanceledException.class, cancelled -> assertSecondFailed(cancelled, FIRST, X));

        assertThat(list("a")).containsExactly(FIRST);
    }

    @ParameterizedTest
    @CsvSource({"false,false", "true,false", "false,true"})
    void aFalseConditionGivesItsReasonAndStoresNoPart(boolean async, boolean replyLost) {
        List<Map<String, AttributeValue>> before = rig.rows();
        wire.commitsMeet(replyLost ? Fault.dropReply() : Fault.none());

        assertThatThrownBy(() -> wire.client(async, SPLIT)
                        .transactWriteItems(transaction(null, append("a", X), check("b", "contains(v, :x)"))))
                .isInstanceOfSatisfying(
                        TransactionCanceledException.class, cancelled -> assertSecondFailed(cancelled, FIRST));

        assertThat(rig.rows()).containsExactlyInAnyOrderElementsOf(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTransactionThatStoredNoPartsFailsAlthoughARivalMakesItValid(boolean async) {
        TransactWriteItem toMissingList = TransactWriteItem.builder()
                .update(update -> update.tableName(rig.table)
                        .key(key("a", "1"))
                        .updateExpression("SET tags = list_append(tags, :t)")
                        .conditionExpression("contains(v, :w)")
                        .expressionAttributeValues(Map.of(":t", fromL(List.of(X)), ":w", FIRST)))
                .build();
        TransactWriteItem large = TransactWriteItem.builder()
                .put(put -> put.tableName(rig.table).item(item(key("b", "1"), "v", noise(9_000))))
                .build();
        wire.beforeCommits(
                1,
                () -> direct.updateItem(update -> update.tableName(rig.table)
                        .key(key("a", "1"))
                        .updateExpression("SET tags = :none")
                        .expressionAttributeValues(Map.of(":none", fromL(List.of())))));

        assertThatThrownBy(() -> wire.client(async, SPLIT).transactWriteItems(transaction(null, toMissingList, large)))
                .isInstanceOfSatisfying(
                        TransactionCanceledException.class,
                        cancelled -> assertThat(cancelled.cancellationReasons())
                                .map(CancellationReason::code)
                                .containsExactly("ValidationError", "None"));
        assertThat(list("b")).containsExactly(FIRST);
    }

    @Test
    void aPlainListGrowsPastTheRowLimit() {
        rig.put(rig.servers.dynamoDb(), item("v", fromL(List.of(noise(390_000)))));
        // DynamoDB cancels such a transaction, whereas the local server calls it invalid.
        wire.commitsMeet(Fault.reply(400, """
                {"__type":"com.amazonaws.dynamodb.v20120810#TransactionCanceledException","Message":"Cancelled",
                 "CancellationReasons":[{"Code":"ValidationError",
                 "Message":"Item size to update has exceeded the maximum allowed size"}]}"""));

        wire.client(false, TableSettings::largeByDefault)
                .transactWriteItems(transaction(null, append("a", noise(30_000))));

        assertThat(list("a").equals(List.of(noise(390_000), noise(30_000)))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRepeatAfterSuccessSucceedsAndChangesNothing(boolean async) {
        DynamoDbClient client = wire.client(async, SPLIT);
        wire.commitsMeet(Fault.dropReply());
        client.transactWriteItems(transaction("token", append("a", X), append("b", X)));

        client.transactWriteItems(transaction("token", append("a", X), append("b", X)));

        assertThat(List.of(list("a"), list("b"))).containsOnly(List.of(FIRST, X));
        wire.commitsMeet(TOKEN_USED);
        assertThatThrownBy(() -> client.transactWriteItems(transaction("token", append("a", fromS("other")))))
                .isInstanceOf(IdempotentParameterMismatchException.class);
    }

    @Test
    void aRepeatSucceedsAlthoughTheValueHasBeenPackedSince() {
        rig.put(rig.servers.dynamoDb(), item("v", fromL(List.of(FIRST))));
        DynamoDbClient client = wire.client(false, table -> {});
        client.transactWriteItems(transaction("token", append("a", X)));
        direct.transactWriteItems(transaction(null, append("a", fromS("y"))));

        client.transactWriteItems(transaction("token", append("a", X)));

        assertThat(list("a")).containsExactly(FIRST, X, fromS("y"));
    }

    @Test
    void aRepeatFromAnotherClientKeepsTheTokenAndIsNotReportedAsFailed() {
        direct.transactWriteItems(transaction("the-token", append("a", X)));
        wire.commitsMeet(TOKEN_USED);

        assertThatThrownBy(() -> wire.client(false, SPLIT).transactWriteItems(transaction("the-token", append("a", X))))
                .isInstanceOf(WriteOutcomeUnknownException.class)
                .hasCauseInstanceOf(IdempotentParameterMismatchException.class);

        assertThat(wire.proxy.requests("TransactWriteItems"))
                .singleElement()
                .matches(sent -> sent.body().contains("the-token"));
    }

    @Test
    void aRepeatAfterAnUnknownOutcomeThatDidNotLandIsTheSameRequest() {
        DynamoDbClient client = wire.client(false, SPLIT);
        wire.commitsMeet(Fault.dropRequest(), Fault.dropRequest(), Fault.dropRequest());
        assertThatThrownBy(() -> client.transactWriteItems(transaction("token", append("a", X))))
                .isInstanceOf(WriteOutcomeUnknownException.class);

        client.transactWriteItems(transaction("token", append("a", X)));

        List<String> sent = wire.proxy.requests("TransactWriteItems").stream()
                .map(ProxiedRequest::body)
                .toList();
        assertThat(sent).hasSize(4).containsOnly(sent.get(0));
        assertThat(list("a")).containsExactly(FIRST, X);
    }

    @Test
    void aCancellationAfterALostReplyIsNotTakenForAFailure() {
        Fault conflict = Fault.reply(400, """
                {"__type":"com.amazonaws.dynamodb.v20120810#TransactionCanceledException","Message":"Cancelled",
                 "CancellationReasons":[{"Code":"TransactionConflict"}]}""");
        wire.commitsMeet(Fault.dropReply(), conflict);
        wire.client(false, SPLIT).transactWriteItems(transaction(null, append("a", X)));
        assertThat(list("a")).containsExactly(FIRST, X);

        wire.commitsMeet(Fault.dropRequest(), conflict);
        assertThatThrownBy(() -> wire.client(false, SPLIT).transactWriteItems(transaction(null, append("b", X))))
                .isInstanceOf(WriteOutcomeUnknownException.class);
    }

    private static void assertSecondFailed(TransactionCanceledException cancelled, AttributeValue... shown) {
        assertThat(cancelled.cancellationReasons())
                .map(CancellationReason::code)
                .containsExactly("None", "ConditionalCheckFailed");
        assertThat(cancelled.cancellationReasons().get(0).item()).isEmpty();
        assertThat(cancelled.cancellationReasons().get(1).item().get("v").l()).containsExactly(shown);
    }

    private List<AttributeValue> list(String id) {
        return rig.get(direct, key(id, "1")).get("v").l();
    }

    private static TransactWriteItemsRequest transaction(String token, TransactWriteItem... actions) {
        return TransactWriteItemsRequest.builder()
                .clientRequestToken(token)
                .transactItems(actions)
                .build();
    }

    private TransactWriteItem append(String id, AttributeValue element) {
        return TransactWriteItem.builder()
                .update(update -> update.tableName(rig.table)
                        .key(key(id, "1"))
                        .updateExpression("SET v = list_append(v, :more)")
                        .expressionAttributeValues(Map.of(":more", fromL(List.of(element)))))
                .build();
    }

    private TransactWriteItem check(String id, String condition) {
        return TransactWriteItem.builder()
                .conditionCheck(check -> check.tableName(rig.table)
                        .key(key(id, "1"))
                        .conditionExpression(condition)
                        .expressionAttributeValues(Map.of(":x", X))
                        .returnValuesOnConditionCheckFailure("ALL_OLD"))
                .build();
    }
}
