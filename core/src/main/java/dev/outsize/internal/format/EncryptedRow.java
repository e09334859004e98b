package dev.outsize.internal.format;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** What can be told without the key about a row of AWS's Database Encryption SDK, or of the DynamoDB Encryption Client. */
public final class EncryptedRow {
    private static final List<String> SDK_MARKERS = List.of("aws_dbe_head", "aws_dbe_foot");
    private static final List<String> CLIENT_MARKERS = List.of("*amzn-ddb-map-desc*", "*amzn-ddb-map-sig*");

    /** The SDK leaves a value's type readable in the first two bytes of its ciphertext. These are all but binary. */
    private static final Set<Integer> OTHER_TYPES =
            Set.of(0x0000, 0x0001, 0x0002, 0x0004, 0x0101, 0x0102, 0x01ff, 0x0200, 0x0300);

    /** No envelope that has parts is shorter. */
    private static final int SHORTEST_POINTER = 64;

    private EncryptedRow() {}

    public static boolean isEncrypted(Map<String, AttributeValue> row) {
        return Stream.concat(SDK_MARKERS.stream(), CLIENT_MARKERS.stream()).anyMatch(row::containsKey);
    }

    /** Whether an attribute, other than a key, may be the ciphertext of an envelope that has parts. */
    public static boolean mayHidePointer(Map<String, AttributeValue> row, String attribute) {
        AttributeValue value = row.get(attribute);
        if (value == null || value.b() == null || Envelope.resembles(value) || !isEncrypted(row)) {
            return false;
        }
        ByteBuffer bytes = value.b().asByteBuffer();
        return !SDK_MARKERS.contains(attribute)
                && !CLIENT_MARKERS.contains(attribute)
                && bytes.remaining() >= SHORTEST_POINTER
                && (CLIENT_MARKERS.stream().anyMatch(row::containsKey)
                        || !OTHER_TYPES.contains(Short.toUnsignedInt(bytes.getShort())));
    }
}
