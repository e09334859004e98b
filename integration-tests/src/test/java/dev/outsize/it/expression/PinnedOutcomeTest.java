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
import dev.outsize.WriteConflictException;
import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.it.Rig;
import dev.outsize.testkit.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** What the caller of a pinned write is told when its commit meets a fault or a rival. Each test runs sync and async. */
@SuppressWarnings("UnnecessaryLambda") // The settings read best as named constants.
class PinnedOutcomeTest {
    private static final Consumer<TableSettings> SPLIT = table -> table.rule("v", Rule.split(0));
    private static final Consumer<TableSettings> IN_ROW = table -> table.rule("v", Rule.compressed());
    private static final AttributeValue FIRST = prose(3_000);
    private static final AttributeValue X = fromS("x");

    private final Rig rig = new Rig();
    private final Wire wire = new Wire(rig);

    @AfterEach
    void close() {
        wire.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aThrottledAttemptDidNotLandSoTheWriteStartsAgainAfterARival(boolean async) {
        for (Consumer<TableSettings> rules : List.of(SPLIT, IN_ROW)) {
            DynamoDbClient rival = rig.client(rules);
            rig.put(rival, item("v", fromL(List.of(FIRST))));
            AtomicInteger commits = new AtomicInteger();
            wire.proxy.inject(request -> {
                if (request.is("UpdateItem") && commits.getAndIncrement() == 0) {
                    rival.updateItem(append(fromS("rival")));
                    return Fault.throttle();
                }
                return Fault.none();
            });

            wire.client(async, rules).updateItem(append(X));

            assertThat(list()).containsExactly(FIRST, fromS("rival"), X);
            assertThat(commits).hasValue(3);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostReplyIsNotForgottenWhenTheRetryIsThrottled(boolean async) {
        rig.put(rig.client(SPLIT), item("v", fromL(List.of(FIRST))));
        wire.commitsMeet(Fault.dropReply(), Fault.throttle());
        wire.client(async, SPLIT).updateItem(append(X));

        wire.commitsMeet(Fault.dropReply(), Fault.throttle());
        wire.client(async, IN_ROW).updateItem(append(fromS("y")));

        assertThat(list()).containsExactly(FIRST, X, fromS("y"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCommitThatTheNetworkRepeatsIsKnownByItsPart(boolean async) {
        rig.put(rig.client(SPLIT), item("v", fromL(List.of(FIRST))));
        wire.commitsMeet(Fault.repeat());

        wire.client(async, SPLIT).updateItem(append(X));

        assertThat(list()).containsExactly(FIRST, X);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAppendWhoseRetryFindsTheRowFullIsNotMadeAgain(boolean async) {
        rig.put(Rig.RAW, item("v", fromL(List.of(noise(1_000)))));
        wire.commitsMeet(Fault.dropReply(), Fault.reply(400, """
                {"__type":"com.amazon.coral.validate#ValidationException",
                 "message":"Item size to update has exceeded the maximum allowed size"}"""));

        assertThatThrownBy(() -> wire.client(async, table -> table.rule("v", Rule.large()))
                        .updateItem(append(X)))
                .isInstanceOf(WriteOutcomeUnknownException.class);

        assertThat(list()).containsExactly(noise(1_000), X);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteThatAlwaysMeetsARivalEndsInAConflictRatherThanATimeOut(boolean async) {
        DynamoDbClient rival = rig.client(IN_ROW);
        rig.put(rival, item("v", fromL(List.of(FIRST))));
        DynamoDbClient client = wire.client(async, IN_ROW);
        client.updateItem(append(fromS("first")));
        wire.beforeCommits(Integer.MAX_VALUE, () -> rival.updateItem(append(fromS("rival"))));

        assertThatThrownBy(() -> client.updateItem(append(X)
                        .copy(update ->
                                update.overrideConfiguration(call -> call.apiCallTimeout(Duration.ofSeconds(3))))))
                .isInstanceOf(WriteConflictException.class)
                .hasMessageContaining("Nothing was written");

        assertThat(list()).contains(fromS("rival")).doesNotContain(X);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aConditionLooksIntoAValueThatThePutLeavesUnchanged(boolean async) {
        DynamoDbClient client = wire.client(async, TableSettings::largeByDefault);
        Map<String, AttributeValue> item = item("v", fromL(List.of(noise(410_000), X)));
        rig.put(client, item);
        Function<String, PutItemRequest> putIf = condition -> PutItemRequest.builder()
                .tableName(rig.table)
                .item(item)
                .conditionExpression(condition)
                .expressionAttributeValues(Map.of(":x", X))
                .build();

        assertThatThrownBy(() -> client.putItem(putIf.apply("NOT contains(v, :x)")))
                .isInstanceOf(ConditionalCheckFailedException.class);
        client.putItem(putIf.apply("contains(v, :x)"));
    }

    private List<AttributeValue> list() {
        return rig.get(rig.client(table -> {})).get("v").l();
    }

    private UpdateItemRequest append(AttributeValue element) {
        return UpdateItemRequest.builder()
                .tableName(rig.table)
                .key(key("a", "1"))
                .updateExpression("SET v = list_append(v, :more)")
                .expressionAttributeValues(Map.of(":more", fromL(List.of(element))))
                .build();
    }
}
