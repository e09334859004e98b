package dev.outsize.it.expression;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import dev.outsize.Codec;
import dev.outsize.Rule;
import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.it.Rig;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.RequestRecorder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;

/** Updates of packed values: what they cost, and what becomes of them beside rivals and lost replies. */
class PinnedWriteTest {
    private static final String APPEND = "SET v = list_append(if_not_exists(v, :none), :more)";

    private final Rig rig = new Rig();

    @Test
    void anUncontendedUpdateTakesOneReadItsPartsAndOneCommit() {
        DynamoDbClient client = rig.client(Rule.split());
        rig.put(client, item("v", fromL(List.of(noise(9_000)))));
        RequestRecorder sent = rig.record();

        UpdateItemResponse reply = client.updateItem(append(fromS("x"))
                .copy(update ->
                        update.returnValues(ReturnValue.ALL_NEW).returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)));

        assertThat(sent.operations()).containsExactly("GetItem", "BatchGetItem", "BatchWriteItem", "UpdateItem");
        assertThat(reply.attributes()).isEqualTo(item("v", fromL(List.of(noise(9_000), fromS("x")))));
        // The row's read, the part's read at half price, its write, and the commit.
        assertThat(reply.consumedCapacity().capacityUnits()).isEqualTo(1 + 1.5 + 10 + 1);
    }

    @Test
    void aClientWithNoRuleEditsAPackedValueAndLeavesItInItsPlace() {
        rig.put(rig.client(Rule.offloaded()), item("v", fromL(List.of(noise(9_000)))));
        DynamoDbClient client = rig.client(table -> {});

        client.updateItem(append(fromS("x")));

        assertThat(rig.get(client).get("v").l()).containsExactly(noise(9_000), fromS("x"));
        assertThat(rig.placeOf("v")).isEqualTo(Rig.Place.OBJECT);
    }

    @ParameterizedTest
    @ValueSource(ints = {300 << 10, 409_600})
    void aListThatStartsAbsentGrowsPastTheRowLimit(int rowTarget) {
        DynamoDbClient client = rig.client(table -> table.largeByDefault().rowTarget(rowTarget));
        List<AttributeValue> elements =
                IntStream.range(0, 25).mapToObj(i -> noise(20_480 + i)).toList();

        elements.forEach(element -> client.updateItem(append(element)));

        assertThat(rig.get(client).get("v").l()).isEqualTo(elements);
    }

    @Test
    void aFullRowMakesRoomByPackingWhatTheUpdateLeavesAlone() {
        rig.put(Rig.RAW, item("other", noise(409_000)));
        DynamoDbClient client = rig.client(table -> table.rule("other", Rule.large()));

        client.updateItem(append(noise(900)));

        assertThat(rig.get(client)).isEqualTo(item(item("other", noise(409_000)), "v", fromL(List.of(noise(900)))));
        assertThat(List.of(rig.placeOf("other"), rig.placeOf("v"))).containsExactly(Rig.Place.OBJECT, Rig.Place.PLAIN);
    }

    @Test
    void eightClientsAppendAndAddBesideACounterAndEveryChangeLandsOnce() {
        List<CompletableFuture<Void>> writers = IntStream.range(0, 8)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> {
                            DynamoDbClient client = rig.client(
                                    table -> table.rule("v", Rule.split(0)).rule("tags", Rule.compressed()));
                            for (int i = 0; i < 5; i++) {
                                String name = writer + "-" + i;
                                client.updateItem(update -> update.tableName(rig.table)
                                        .key(key("a", "1"))
                                        .updateExpression(APPEND + " ADD tags :tag, n :one")
                                        .expressionAttributeValues(Map.of(
                                                ":none",
                                                fromL(List.of()),
                                                ":more",
                                                fromL(List.of(fromS(name))),
                                                ":tag",
                                                fromSs(List.of(name + " ".repeat(200))),
                                                ":one",
                                                fromN("1"))));
                                Rig.RAW.updateItem(update -> update.tableName(rig.table)
                                        .key(key("a", "1"))
                                        .updateExpression("ADD n :one")
                                        .expressionAttributeValues(Map.of(":one", fromN("1"))));
                            }
                        },
                        work -> new Thread(work).start()))
                .toList();
        writers.forEach(CompletableFuture::join);

        Map<String, AttributeValue> item = rig.get(rig.client(table -> {}));
        List<String> names = item.get("v").l().stream().map(AttributeValue::s).toList();
        assertThat(names).hasSize(40).doesNotHaveDuplicates();
        IntStream.range(0, 8)
                .forEach(writer -> assertThat(names.stream()
                                .filter(name -> name.startsWith(writer + "-"))
                                .toList())
                        .isSorted());
        assertThat(item.get("tags").ss()).map(String::strip).containsExactlyInAnyOrderElementsOf(names);
        assertThat(item.get("n")).isEqualTo(fromN("80"));
        assertThat(List.of(rig.placeOf("v"), rig.placeOf("tags")))
                .containsExactly(Rig.Place.PART_ROWS, Rig.Place.IN_ROW);
    }

    @Test
    void aLostReplyIsSettledByTheFreshPartAndIsUnknownWhereNothingShowsIt() {
        try (FaultProxy proxy = FaultProxy.forDynamoDb(Rig.SERVERS);
                DynamoDbClient faulty =
                        proxy.configure(DynamoDbClient.builder()).build()) {
            Function<Rule, DynamoDbClient> with = rule -> rig.builder()
                    .dynamoDbClient(faulty)
                    .table(rig.table, table -> table.rule("v", rule))
                    .build()
                    .dynamoDbClient();
            DynamoDbClient split = with.apply(Rule.split(0));
            rig.put(split, item("v", fromL(List.of(prose(9_000)))));

            proxy.once("UpdateItem", Fault.dropReply());
            assertThat(split.updateItem(append(fromS("x")).copy(update -> update.returnValues(ReturnValue.UPDATED_NEW)))
                            .attributes())
                    .isEqualTo(Map.of("v", fromL(List.of(prose(9_000), fromS("x")))));

            proxy.once("UpdateItem", Fault.dropReply());
            assertThatThrownBy(() ->
                            with.apply(Rule.compressed().withCodec(Codec.ZSTD)).updateItem(append(fromS("y"))))
                    .isInstanceOf(WriteOutcomeUnknownException.class);
            assertThat(rig.get(split).get("v").l()).containsExactly(prose(9_000), fromS("x"), fromS("y"));
        }
    }

    private UpdateItemRequest append(AttributeValue element) {
        return UpdateItemRequest.builder()
                .tableName(rig.table)
                .key(key("a", "1"))
                .updateExpression(APPEND)
                .expressionAttributeValues(Map.of(":none", fromL(List.of()), ":more", fromL(List.of(element))))
                .build();
    }
}
