package dev.outsize.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBool;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNul;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/** An item, and a placeholder for every value that the tests of expressions use. */
final class Samples {
    static final Map<String, AttributeValue> ITEM = Map.of(
            "s",
            fromS("é\uD834\uDD1Eabab"),
            "n",
            fromN("10"),
            "big",
            fromN("9".repeat(38)),
            "b",
            binary(1, 2, 255),
            "ok",
            fromBool(true),
            "l",
            list(0, 1, 2, 3),
            "m",
            fromM(Map.of("n", fromN("1.5"), "l", list(7))),
            "ss",
            fromSs(List.of("a", "b")),
            "ns",
            fromNs(List.of("1", "2")),
            "wide",
            fromS("\uFF21"));

    static final Placeholders PLACEHOLDERS = new Placeholders(
            Map.of("#m", "m"),
            Map.ofEntries(
                    Map.entry(":1", fromN("1")),
                    Map.entry(":7", fromN("7")),
                    Map.entry(":ten", fromN("1.0E1")),
                    Map.entry(":tenth", fromN("0.1")),
                    Map.entry(":a", fromS("a")),
                    Map.entry(":bab", fromS("bab")),
                    Map.entry(":emoji", fromS("\uD83D\uDE00")),
                    Map.entry(":L", fromS("L")),
                    Map.entry(":N", fromS("N")),
                    Map.entry(":l", list(7)),
                    Map.entry(":ba", fromSs(List.of("b", "a"))),
                    Map.entry(":ns", fromNs(List.of("2.0", "3"))),
                    Map.entry(":b", binary(2, 255)),
                    Map.entry(":null", fromNul(true)),
                    Map.entry(":empty", fromSs(List.of()))));

    private Samples() {}

    static AttributeValue list(int... numbers) {
        return fromL(IntStream.of(numbers)
                .mapToObj(number -> fromN(Integer.toString(number)))
                .toList());
    }

    static void assertInvalid(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOf(DynamoDbException.class)
                .satisfies(failure -> assertThat(
                                ((DynamoDbException) failure).awsErrorDetails().errorCode())
                        .isEqualTo("ValidationException"));
    }

    private static AttributeValue binary(int... values) {
        byte[] bytes = new byte[values.length];
        IntStream.range(0, values.length).forEach(i -> bytes[i] = (byte) values[i]);
        return fromB(SdkBytes.fromByteArray(bytes));
    }
}
