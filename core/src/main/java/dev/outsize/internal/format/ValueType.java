package dev.outsize.internal.format;

import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** DynamoDB's types, with their stored codes. */
public enum ValueType {
    S(1),
    N(2),
    B(3),
    BOOL(4),
    NULL(5),
    L(6),
    M(7),
    SS(8),
    NS(9),
    BS(10);

    private static final List<ValueType> ALL = List.of(values());

    final int code;

    ValueType(int code) {
        this.code = code;
    }

    static ValueType fromCode(int code) {
        for (ValueType type : ALL) {
            if (type.code == code) {
                return type;
            }
        }
        throw FormatException.unknown("Type " + code);
    }

    public static ValueType of(@Nullable AttributeValue value) {
        AttributeValue.Type type = value == null ? null : value.type();
        return switch (type == null ? AttributeValue.Type.UNKNOWN_TO_SDK_VERSION : type) {
            case S -> S;
            case N -> N;
            case B -> B;
            case BOOL -> BOOL;
            case NUL -> NULL;
            case L -> L;
            case M -> M;
            case SS -> SS;
            case NS -> NS;
            case BS -> BS;
            case UNKNOWN_TO_SDK_VERSION ->
                throw Invalid.parameter("A value has no type or several, so DynamoDB would refuse it."
                        + " Set exactly one member of each AttributeValue.");
        };
    }
}
