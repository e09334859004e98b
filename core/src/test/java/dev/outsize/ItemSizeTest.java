package dev.outsize;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBool;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNul;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Sizes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkBytes;

class ItemSizeTest {
    @Provide
    Arbitrary<BigDecimal> numbers() {
        return Values.numbers();
    }

    @Provide
    Arbitrary<String> strings() {
        return Values.strings();
    }

    @Property(seed = "1", tries = 2000)
    void aNumberIsBoundedOnBothSidesUnderEitherMeasuredRule(@ForAll("numbers") BigDecimal number) {
        long paired = byPairsFromThePoint(number);
        long halved = byHalvesOfEachSide(number);
        for (String spelling : List.of(number.toPlainString(), number.toString())) {
            assertThat(ItemSize.of(fromN(spelling))).isBetween(Math.max(paired, halved), paired + 2);
            assertThat(Sizes.AT_LEAST.of(fromN(spelling))).isLessThanOrEqualTo(Math.min(paired, halved));
        }
    }

    @Property(seed = "2")
    void namesAndStringsCountTheirUtf8Bytes(@ForAll("strings") String text) {
        assertThat(ItemSize.of(Map.of(text, fromS(text)))).isEqualTo(2L * text.getBytes(UTF_8).length);
    }

    @Test
    void listsAndMapsHaveOverheadAndSetsHaveNone() {
        assertThat(ItemSize.of(fromL(List.of()))).isEqualTo(3);
        assertThat(ItemSize.of(fromM(Map.of()))).isEqualTo(3);
        assertThat(ItemSize.of(fromL(List.of(fromNul(true), fromBool(false), Values.binary(new byte[5])))))
                .isEqualTo(13);
        assertThat(ItemSize.of(fromM(Map.of("é", fromS("abc"))))).isEqualTo(9);
        assertThat(ItemSize.of(fromSs(List.of("a", "€")))).isEqualTo(4);
        assertThat(ItemSize.of(fromNs(List.of("0", "7")))).isEqualTo(3);
        assertThat(ItemSize.of(fromBs(List.of(SdkBytes.fromUtf8String("abc"))))).isEqualTo(3);
    }

    @Test
    void nestingPastTwiceDynamoDbsLimitIsRefused() {
        assertThat(ItemSize.of(Values.nested(64))).isEqualTo(63 * 4 + 1);
        assertThatThrownBy(() -> ItemSize.of(Values.nested(65))).isInstanceOf(Invalid.class);
        assertThatThrownBy(() -> ItemSize.of(Values.nested(50_000))).isInstanceOf(Invalid.class);
    }

    private static long byPairsFromThePoint(BigDecimal number) {
        if (number.signum() == 0) {
            return 1;
        }
        int lowest = -number.scale();
        int highest = lowest + number.precision() - 1;
        int pairs = Math.floorDiv(highest, 2) - Math.floorDiv(lowest, 2) + 1;
        return Math.min(21, 1 + pairs + (number.signum() < 0 ? 1 : 0));
    }

    private static long byHalvesOfEachSide(BigDecimal number) {
        int digits = number.signum() == 0 ? 0 : number.precision();
        int fraction = Math.min(digits, Math.max(0, number.scale()));
        return 1L + (digits - fraction + 1) / 2 + (fraction + 1) / 2 + (number.signum() < 0 ? 1 : 0);
    }
}
