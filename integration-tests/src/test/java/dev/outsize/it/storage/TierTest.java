package dev.outsize.it.storage;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Codec;
import dev.outsize.ItemSize;
import dev.outsize.ItemTooLargeException;
import dev.outsize.Rule;
import dev.outsize.it.Rig;
import dev.outsize.it.Rig.Place;
import dev.outsize.testkit.LocalServersExtension;
import dev.outsize.testkit.RequestRecorder;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

@ExtendWith(LocalServersExtension.class)
class TierTest {
    /** The key and the name {@code v}. */
    private static final int REST_OF_ROW = 12;

    private final Rig rig = new Rig();

    @ParameterizedTest
    @CsvSource({"4095,PLAIN,PLAIN", "4096,PLAIN,PLAIN", "4097,PART_ROWS,OBJECT"})
    void aValueLeavesTheRowOnceItPassesTheThreshold(int size, Place split, Place offloaded) {
        assertThat(roundTrip(rig.client(Rule.split()), noise(size))).isEqualTo(split);
        assertThat(roundTrip(rig.client(Rule.offloaded()), noise(size))).isEqualTo(offloaded);
    }

    @Test
    void theThresholdAppliesToTheCompressedSize() {
        assertThat(roundTrip(rig.client(Rule.split()), prose(12_000))).isEqualTo(Place.IN_ROW);
    }

    @ParameterizedTest
    @CsvSource({"1023,PLAIN", "1024,PLAIN", "1025,IN_ROW"})
    void aValueIsCompressedOnlyWhenThatSavesAWriteUnit(int rowSize, Place place) {
        assertThat(roundTrip(rig.client(Rule.compressed()), prose(rowSize - REST_OF_ROW)))
                .isEqualTo(place);
    }

    @ParameterizedTest
    @CsvSource({"199999,PLAIN,PLAIN", "200000,PLAIN,PLAIN", "200001,OBJECT,PART_ROWS"})
    void aLargeValueLeavesOnceTheRowPassesItsTarget(int rowSize, Place withStore, Place without) {
        DynamoDbClient noStore = rig.withoutStore()
                .table(rig.table, t -> t.rule("v", Rule.large()).rowTarget(200_000))
                .build()
                .dynamoDbClient();
        assertThat(roundTrip(
                        rig.client(t -> t.rule("v", Rule.large()).rowTarget(200_000)), noise(rowSize - REST_OF_ROW)))
                .isEqualTo(withStore);
        assertThat(roundTrip(noStore, noise(rowSize - REST_OF_ROW))).isEqualTo(without);
    }

    @Test
    void theLargestLargeValuesLeaveFirstAndOnlyAsManyAsNeeded() {
        DynamoDbClient client = rig.client(t -> Stream.of("x", "y", "z").forEach(name -> t.rule(name, Rule.large())));

        rig.put(client, item(item(item("x", noise(100_000)), "y", noise(250_000)), "z", noise(150_000)));

        assertThat(Stream.of("x", "y", "z").map(rig::placeOf)).containsExactly(Place.PLAIN, Place.OBJECT, Place.PLAIN);
    }

    @Test
    void aRowOfExactlyTheLimitIsStoredAndOneByteMoreIsRefused() {
        DynamoDbClient client = rig.client(Rule.compressed());

        assertThat(roundTrip(client, noise(ItemSize.LIMIT - REST_OF_ROW - 1))).isEqualTo(Place.PLAIN);
        assertThat(roundTrip(client, noise(ItemSize.LIMIT - REST_OF_ROW))).isEqualTo(Place.PLAIN);
        assertThatThrownBy(() -> roundTrip(client, noise(ItemSize.LIMIT - REST_OF_ROW + 1)))
                .isInstanceOf(ItemTooLargeException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 1})
    void aValueThatEndsAtAPartBoundaryComesBack(int beyond) {
        DynamoDbClient client = rig.client(t -> t.rule("v", Rule.split()).partSize(8192));
        roundTrip(client, noise(20_000));
        int chunk = rig.partRows().get(0).get("outsize:data").b().asByteArray().length;
        int frameHeader = 12;

        roundTrip(client, noise(2 * chunk - frameHeader + beyond));

        assertThat(rig.partRows()).hasSize(3 + (beyond > 0 ? 3 : 2));
        assertThat(rig.partRows().stream().mapToLong(ItemSize::of).max()).hasValue(8192);
    }

    @Test
    void anItemOversizedOnlyByListOrMapOverheadIsPacked() {
        AttributeValue list = fromL(Collections.nCopies(210_000, fromS("x")));
        Map<String, AttributeValue> map = new HashMap<>();
        IntStream.range(0, 62_000).forEach(i -> map.put(String.valueOf(10_000 + i), fromS("x")));
        DynamoDbClient client = rig.client(Rule.large().withCodec(Codec.NONE));

        assertThat(roundTrip(client, list)).isEqualTo(Place.OBJECT);
        assertThat(roundTrip(client, fromM(map))).isEqualTo(Place.OBJECT);
        assertThatThrownBy(() -> rig.put(client, item("plain", list))).isInstanceOf(ItemTooLargeException.class);
        assertThatThrownBy(() -> rig.put(client, item("plain", fromM(map)))).isInstanceOf(ItemTooLargeException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "ab", "abc"})
    void multiByteCharactersSurviveTheBoundariesOfManyParts(String shift) {
        DynamoDbClient client =
                rig.client(t -> t.rule("v", Rule.split().withCodec(Codec.NONE)).partSize(1024));

        assertThat(roundTrip(client, fromS(shift + "😀語é".repeat(10_000)))).isEqualTo(Place.PART_ROWS);
        assertThat(rig.partRows()).hasSizeGreaterThan(100);
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "GZIP", "ZSTD", "LZO"})
    void aValueOfSeveralFramesComesBackFromEveryTier(Codec codec) {
        AttributeValue text = fromS(prose(2_000).s().repeat(1_500) + "語".repeat(100_000));

        assertThat(roundTrip(rig.client(Rule.split(0).withCodec(codec)), text)).isEqualTo(Place.PART_ROWS);
        assertThat(roundTrip(rig.client(Rule.offloaded(0).withCodec(codec)), text))
                .isEqualTo(Place.OBJECT);
        assertThat(roundTrip(rig.client(Rule.large().withCodec(codec)), text))
                .isEqualTo(codec == Codec.NONE ? Place.OBJECT : Place.IN_ROW);
    }

    @Test
    void anObjectOfSeveralRangesComesBack() {
        assertThat(roundTrip(rig.client(Rule.offloaded()), noise(17_000_000))).isEqualTo(Place.OBJECT);
    }

    @Test
    void aValueGrowsShrinksAndChangesTier() {
        DynamoDbClient large = rig.client(Rule.large());

        assertThat(List.of(
                        roundTrip(large, prose(10)),
                        roundTrip(large, prose(500_000)),
                        roundTrip(large, noise(900_000)),
                        roundTrip(rig.client(Rule.split()), noise(800_000)),
                        roundTrip(rig.client(Rule.split()), noise(300_000)),
                        roundTrip(large, prose(20))))
                .containsExactly(
                        Place.PLAIN, Place.IN_ROW, Place.OBJECT, Place.PART_ROWS, Place.PART_ROWS, Place.PLAIN);
    }

    @Test
    void anUpdateThatOverfillsTheRowIsTriedAgainWithItsValueMovedOut() {
        DynamoDbClient client = rig.client(Rule.large());
        rig.put(client, item("plain", noise(380 * 1024)));

        set(client, noise(50 * 1024));

        assertThat(rig.placeOf("v")).isEqualTo(Place.OBJECT);
        assertThat(rig.get(client)).isEqualTo(item(item("plain", noise(380 * 1024)), "v", noise(50 * 1024)));
    }

    @Test
    void anUpdateThatCanMakeNoRoomFailsWithDynamoDbsOwnError() {
        DynamoDbClient client = rig.client(Rule.compressed());
        rig.put(client, item("plain", noise(380 * 1024)));
        RequestRecorder sent = rig.record();

        assertThatThrownBy(() -> set(client, noise(50 * 1024)))
                .isInstanceOf(DynamoDbException.class)
                .hasMessageContaining("exceeded the maximum");
        assertThat(sent.operations()).containsExactly("UpdateItem", "GetItem");
    }

    @Test
    void aUsersValueThatStartsLikeAnEnvelopeComesBackAsItWas() {
        rig.put(rig.client(Rule.offloaded()), item("v", noise(9_000)));
        AttributeValue envelope = rig.get(Rig.RAW).get("v");
        AttributeValue asText =
                fromS(Base64.getEncoder().encodeToString(envelope.b().asByteArray()));

        for (DynamoDbClient client : List.of(rig.client(t -> {}), rig.client(Rule.compressed()))) {
            assertThat(roundTrip(client, envelope)).isEqualTo(Place.IN_ROW);
            assertThat(roundTrip(client, asText)).isEqualTo(Place.IN_ROW);
            assertThat(set(client, envelope)).containsEntry("v", envelope);
        }
    }

    private Map<String, AttributeValue> set(DynamoDbClient client, AttributeValue value) {
        return client.updateItem(update -> update.tableName(rig.table)
                        .key(key("a", "1"))
                        .updateExpression("SET v = :v")
                        .expressionAttributeValues(Map.of(":v", value))
                        .returnValues(ReturnValue.UPDATED_NEW))
                .attributes();
    }

    private Place roundTrip(DynamoDbClient client, AttributeValue value) {
        rig.put(client, item("v", value));
        assertThat(rig.get(client).equals(item("v", value)))
                .as("the item comes back")
                .isTrue();
        return rig.placeOf("v");
    }

    @Test
    void aCallersTimeOutIsForAllItsRequestsTogether() {
        RequestRecorder sent = rig.record();

        rig.client(Rule.split())
                .putItem(put -> put.tableName(rig.table)
                        .item(item("v", noise(9_000)))
                        .overrideConfiguration(c -> c.apiCallTimeout(Duration.ofMinutes(5))));

        assertThat(sent.requests().stream()
                        .map(request -> request.overrideConfiguration()
                                .orElseThrow()
                                .apiCallTimeout()
                                .orElseThrow()))
                .hasSize(3)
                .doesNotHaveDuplicates()
                .isSortedAccordingTo(Comparator.reverseOrder());
    }
}
