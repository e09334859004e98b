package dev.outsize.internal.format;

import dev.outsize.RequestRefusedException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A primary key in its one canonical form: {@code 1.0} and {@code 1} are the same key. */
public record ItemKey(AttributeValue partition, @Nullable AttributeValue sort) {

    public ItemKey {
        partition = canonical(partition);
        sort = sort == null ? null : canonical(sort);
    }

    public static ItemKey decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes, 0);
        try {
            AttributeValue partition = Payload.readTagged(in, 1);
            ItemKey key = new ItemKey(partition, in.remaining() > 0 ? Payload.readTagged(in, 1) : null);
            if (Arrays.equals(key.encode(), bytes)) {
                return key;
            }
        } catch (Invalid | RequestRefusedException notAKey) {
            throw FormatException.corrupt("A key holds a value that no key can have");
        }
        throw FormatException.corrupt("A key is not in its canonical form");
    }

    public byte[] encode() {
        ByteWriter out = Payload.writeTagged(new ByteWriter(64), partition, 1);
        return (sort == null ? out : Payload.writeTagged(out, sort, 1)).toByteArray();
    }

    String partitionHash() {
        return Sha256.of(new ItemKey(partition, null).encode()).hex();
    }

    /** The hash of no bytes, where there is no sort key. */
    public String sortHash() {
        return Sha256.of(sort == null ? new byte[0] : new ItemKey(sort, null).encode())
                .hex();
    }

    private static AttributeValue canonical(AttributeValue value) {
        return switch (ValueType.of(value)) {
            case S, B -> value;
            case N -> AttributeValue.fromN(Numbers.normalise(value.n()));
            default -> throw Invalid.parameter("A key must be a string, a number or binary.");
        };
    }
}
