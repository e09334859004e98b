package dev.outsize.internal.store;

import dev.outsize.UnreadableValueException;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.table.Table;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** An envelope in a row that has been read, with enough context to say where a failure is. */
public record PackedValue(Table table, Map<String, AttributeValue> key, String attribute, Envelope envelope) {

    /** A list of small maps takes about this many times its bytes, as the SDK's objects. */
    private static final int COLLECTION_GROWTH = 20;

    public static PackedValue parse(
            Table table, Map<String, AttributeValue> key, String attribute, AttributeValue value, long maximum) {
        try {
            Envelope envelope = Envelope.parse(value);
            if (!envelope.isBlob() || !table.rules().isBlob(attribute)) {
                envelope.requireAtMost(maximum);
            }
            return new PackedValue(table, key, attribute, envelope);
        } catch (FormatException problem) {
            throw unreadable(table, key, attribute, problem);
        }
    }

    public UnreadableValueException unreadable(FormatException problem) {
        return unreadable(table, key, attribute, problem);
    }

    public static UnreadableValueException unreadable(
            Table table, Map<String, AttributeValue> key, String attribute, FormatException problem) {
        return new UnreadableValueException(
                problem.reason(),
                table.name(),
                table.keys().select(key),
                attribute,
                "Cannot read attribute " + Printable.quote(attribute) + " of " + table.describe(key) + ". "
                        + problem.getMessage());
    }

    public UnreadableValueException missing(String what) {
        return unreadable(FormatException.damaged(
                Reason.MISSING_PART,
                what + " is missing. Check that this client has the writer's settings. On a global table the part may"
                        + " not have arrived yet; otherwise it was deleted"));
    }

    public void requireLength(String what, long expected, long found) {
        if (found != expected) {
            throw unreadable(FormatException.damaged(
                    found < expected ? Reason.TRUNCATED_PART : Reason.ALTERED_PART,
                    what + " is " + (found < expected ? "shorter" : "longer") + " than the " + Printable.bytes(expected)
                            + " that were written"));
        }
    }

    /** Whether the caller gets a handle. A client that does not know the attribute for a blob gets its bytes. */
    public boolean isLazy() {
        return envelope.isBlob() && table.rules().isBlob(attribute);
    }

    /**
     * About the heap that the value takes once it is unpacked. Nothing stored says how many objects a collection becomes, so
     * each is taken to be of small elements.
     */
    public long heapBytes() {
        boolean flat = envelope.type() == ValueType.S || envelope.type() == ValueType.B;
        return isLazy() ? 0 : envelope.length() * (flat ? 1 : COLLECTION_GROWTH);
    }

    public List<StoredPart> parts() {
        List<Pointer> pointers = envelope.parts();
        return pointers.isEmpty()
                ? List.of()
                : pointers.stream()
                        .map(pointer -> new StoredPart(this, pointer))
                        .toList();
    }
}
