package dev.outsize.internal.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.internal.format.Numbers;
import dev.outsize.internal.format.ValueType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Equality, order and size as DynamoDB has them. A null value is a path that leads nowhere. */
public final class Values {
    private Values() {}

    /** Numbers are equal by value, and sets whatever their order. A missing value equals nothing. */
    public static boolean equal(@Nullable AttributeValue a, @Nullable AttributeValue b) {
        if (a == null || b == null || a.type() != b.type()) {
            return false;
        }
        return switch (ValueType.of(a)) {
            case N -> number(a).compareTo(number(b)) == 0;
            case SS, NS, BS -> members(a).equals(members(b));
            case L ->
                a.l().size() == b.l().size()
                        && IntStream.range(0, a.l().size()).allMatch(i -> equal(a.l().get(i), b.l().get(i)));
            case M ->
                a.m().size() == b.m().size()
                        && a.m().entrySet().stream()
                                .allMatch(member -> equal(member.getValue(), b.m().get(member.getKey())));
            case S, B, BOOL, NULL -> a.equals(b);
        };
    }

    /** Empty unless both are strings, both numbers or both binary. Strings are in the order of their UTF-8 bytes. */
    public static OptionalInt compare(@Nullable AttributeValue a, @Nullable AttributeValue b) {
        if (a == null || b == null || a.type() != b.type()) {
            return OptionalInt.empty();
        }
        return switch (ValueType.of(a)) {
            case N -> OptionalInt.of(number(a).compareTo(number(b)));
            case S, B -> OptionalInt.of(Arrays.compareUnsigned(bytes(a), bytes(b)));
            default -> OptionalInt.empty();
        };
    }

    /** A string's size is its UTF-16 length, although the order of strings goes by UTF-8. */
    static @Nullable AttributeValue size(@Nullable AttributeValue value) {
        int size = value == null
                ? -1
                : switch (ValueType.of(value)) {
                    case S -> value.s().length();
                    case B -> bytes(value).length;
                    case L -> value.l().size();
                    case M -> value.m().size();
                    case SS, NS, BS ->
                        value.ss().size() + value.ns().size() + value.bs().size();
                    case N, BOOL, NULL -> -1;
                };
        return size < 0 ? null : AttributeValue.fromN(Integer.toString(size));
    }

    static boolean beginsWith(@Nullable AttributeValue value, @Nullable AttributeValue prefix) {
        if (value == null || prefix == null) {
            return false;
        } else if (value.s() != null && prefix.s() != null) {
            return value.s().startsWith(prefix.s());
        }
        return value.b() != null
                && prefix.b() != null
                && bytes(prefix).length <= bytes(value).length
                && Arrays.equals(bytes(value), 0, bytes(prefix).length, bytes(prefix), 0, bytes(prefix).length);
    }

    static boolean contains(@Nullable AttributeValue value, @Nullable AttributeValue sought) {
        if (value == null || sought == null) {
            return false;
        }
        return switch (ValueType.of(value)) {
            case S, B -> value.type() == sought.type() && contains(bytes(value), bytes(sought));
            case L -> value.l().stream().anyMatch(element -> equal(element, sought));
            case SS -> sought.s() != null && value.ss().contains(sought.s());
            case NS -> sought.n() != null && members(value).contains(Numbers.normalise(sought.n()));
            case BS -> sought.b() != null && value.bs().contains(sought.b());
            case N, BOOL, NULL, M -> false;
        };
    }

    /** Knuth, Morris and Pratt's search. The JDK's can take the product of the two lengths, and a packed value is long. */
    private static boolean contains(byte[] text, byte[] sought) {
        int[] border = new int[sought.length + 1];
        border[0] = -1;
        for (int i = 0; i < sought.length; i++) {
            int matched = border[i];
            while (matched >= 0 && sought[matched] != sought[i]) {
                matched = border[matched];
            }
            border[i + 1] = matched + 1;
        }
        int matched = 0;
        for (int i = 0; i < text.length && matched < sought.length; i++) {
            while (matched >= 0 && sought[matched] != text[i]) {
                matched = border[matched];
            }
            matched++;
        }
        return matched == sought.length;
    }

    /** A set's members, in their order, as objects that are equal when the members are. */
    static Set<Object> members(AttributeValue set) {
        Set<Object> members = new LinkedHashSet<>(set.ss());
        set.ns().forEach(number -> members.add(Numbers.normalise(number)));
        // Unlike SdkBytes, buffers are comparable, so members that share a hash code do not slow the set down.
        set.bs().forEach(binary -> members.add(binary.asByteBuffer()));
        return members;
    }

    /** The reverse of {@link #members}. */
    static AttributeValue set(ValueType type, Set<Object> members) {
        if (type == ValueType.BS) {
            return AttributeValue.fromBs(members.stream()
                    .map(member -> SdkBytes.fromByteBuffer(((ByteBuffer) member).duplicate()))
                    .toList());
        }
        List<String> texts = members.stream().map(String.class::cast).toList();
        return type == ValueType.SS ? AttributeValue.fromSs(texts) : AttributeValue.fromNs(texts);
    }

    static BigDecimal number(AttributeValue value) {
        return new BigDecimal(Numbers.normalise(value.n()));
    }

    private static byte[] bytes(AttributeValue value) {
        return value.s() != null ? value.s().getBytes(UTF_8) : value.b().asByteArrayUnsafe();
    }
}
