package dev.outsize.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNul;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import dev.outsize.ItemTooLargeException;
import dev.outsize.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class PayloadTest {
    @ParameterizedTest
    @CsvSource({
        "1.0,1",
        "-0.00,0",
        "0e99999999999,0",
        "+007,7",
        ".50,0.5",
        "5.,5",
        "1E3,1000",
        "-12.5e-3,-0.0125",
        "100,100"
    })
    void aNumberReadsBackNormalised(String written, String read) {
        assertThat(payload(fromL(List.of(fromN(written), fromNs(List.of(written)))))
                        .toValue()
                        .l())
                .containsExactly(fromN(read), fromNs(List.of(read)));
    }

    @Test
    void numbersAtDynamoDbsLimitsAreKept() {
        for (String number : List.of(
                "1E-130", "-1E-130", "9".repeat(38) + "E88", "1" + "0".repeat(125), "-" + "9".repeat(38) + "E-167")) {
            assertThat(new BigDecimal(payload(fromN(number)).toValue().n())).isEqualByComparingTo(number);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "abc",
                "",
                "-",
                ".",
                "1.",
                ".5",
                "-.5",
                "1.2.3",
                "1.0",
                "01",
                "00.5",
                "-0",
                "+1",
                "--1",
                "1E3",
                "1,\"admin\":true",
                "\u0661"
            })
    void textThatNoWriterStoresAsANumberIsDamage(String text) {
        assertDamaged(ValueType.N, new ByteWriter(64).text(text));
        assertDamaged(ValueType.NS, new ByteWriter(64).varint(1).text(text));
    }

    @Test
    void soIsANumberThatIsTooLongOrABooleanOfTwo() {
        assertDamaged(ValueType.N, new ByteWriter(64).text("1".repeat(127)));
        assertDamaged(ValueType.N, new ByteWriter(64).text("0." + "1".repeat(168)));
        assertDamaged(ValueType.BOOL, new ByteWriter(64).u8(2));
    }

    private static void assertDamaged(ValueType type, ByteWriter payload) {
        assertThatThrownBy(new Payload(type, payload.toByteArray())::toValue)
                .isInstanceOf(FormatException.class)
                .hasMessageMatching(".*A (number|boolean) is .*");
    }

    @Test
    void theOrderOfMapsAndSetsDoesNotChangeTheHash() {
        Map<String, AttributeValue> forwards = new TreeMap<>(Map.of("a", fromSs(List.of("x", "y")), "b", fromN("1")));
        Map<String, AttributeValue> backwards =
                new TreeMap<>(Map.of("a", fromSs(List.of("y", "x")), "b", fromN("1.0"))).descendingMap();
        assertThat(payload(fromM(forwards)).hash())
                .isEqualTo(payload(fromM(backwards)).hash());
    }

    static Stream<Arguments> refused() {
        SdkBytes bytes = SdkBytes.fromUtf8String("a");
        return Stream.of(
                arguments("unpaired surrogate at index 1", fromS("a\uD83D")),
                arguments("unpaired surrogate", fromS("\uDE00\uD83D")),
                arguments("unpaired surrogate", fromSs(List.of("\uDE00"))),
                arguments("unpaired surrogate", fromM(Map.of("\uD83Dx", fromNul(true)))),
                arguments("set is empty", fromSs(List.of())),
                arguments("set is empty", fromNs(List.of())),
                arguments("set is empty", fromBs(List.of())),
                arguments("repeated", fromSs(List.of("a", "a"))),
                arguments("repeated", fromNs(List.of("1", "1.0"))),
                arguments("repeated", fromBs(List.of(bytes, bytes))),
                arguments("null", fromSs(Arrays.asList("a", null))),
                arguments("38 significant digits", fromN("1".repeat(39))),
                arguments("outside the range", fromN("1E126")),
                arguments("outside the range", fromN("9E-131")),
                arguments("outside the range", fromN("1E2147483647")),
                arguments("outside the range", fromN("1E99999999999")),
                arguments("not a decimal number", fromN("")),
                arguments("not a decimal number", fromN("NaN")),
                arguments("not a decimal number", fromN("\u0661")),
                arguments("not a decimal number", fromN("0".repeat(1025))),
                arguments("empty key", fromM(Map.of("", fromNul(true)))),
                arguments("NULL value is false", fromNul(false)),
                arguments("no type or several", AttributeValue.builder().build()),
                arguments(
                        "no type or several",
                        AttributeValue.builder().s("a").n("1").build()));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("refused")
    void whatDynamoDbWouldRefuseIsRefusedAtAnyLevel(String cause, AttributeValue value) {
        for (AttributeValue outer : List.of(value, fromM(Map.of("k", fromL(List.of(value)))))) {
            assertThatThrownBy(() -> payload(outer))
                    .isInstanceOf(SdkException.class)
                    .hasMessageContaining(cause);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {33, 50_000})
    void nestingPast32LevelsIsRefused(int levels) {
        assertThatThrownBy(() -> payload(Values.nested(levels)))
                .isInstanceOf(SdkException.class)
                .hasMessageContaining("32 levels");
    }

    @Test
    void aPayloadThatGrowsPastTheMaximumIsRefused() {
        AttributeValue value = fromL(List.of(fromN("1E125")));
        assertThat(Payload.of(value, 129).length()).isEqualTo(129);
        assertThatThrownBy(() -> Payload.of(value, 128)).isInstanceOf(ItemTooLargeException.class);
    }

    private static Payload payload(AttributeValue value) {
        return Payload.of(value, Stored.MAXIMUM);
    }
}
