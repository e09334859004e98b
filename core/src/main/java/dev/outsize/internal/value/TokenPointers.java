package dev.outsize.internal.value;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.memory.Memory;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.store.PackedValue;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a repeated transaction the pointers of its first sending, so that DynamoDB sees the same request again.
 *
 * <p>While their lease lasts, the clean-up leaves the parts alone, whatever became of the first sending. An erasure does
 * not, it may have run in any process, and a pin would make the request another one. So the parts are looked for before
 * each repeat.
 *
 * @param hashes of the whole payloads of this call's incremental values, whose manifests do not hold them
 */
record TokenPointers(Memory memory, Clock clock, String token, Map<Envelope, Sha256> hashes) {
    /** The content type is a blob's, and otherwise empty. */
    @Nullable
    Envelope find(ItemAttribute attribute, Sha256 hash, ValueType type, String contentType) {
        return leased(slot(attribute, hash, type, contentType));
    }

    /** Remembers parts that are now stored. False if another sending got there first, and its pointers count. */
    boolean claim(List<PackedValue> values) {
        Map<Slot, Envelope> claimed = new HashMap<>();
        values.forEach(value -> claimed.put(slot(value), value.envelope()));
        synchronized (memory) {
            for (Map.Entry<Slot, Envelope> claim : claimed.entrySet()) {
                Envelope first = leased(claim.getKey());
                if (first != null && !first.equals(claim.getValue())) {
                    return false;
                }
            }
            claimed.forEach((slot, envelope) -> memory.remember(slot, envelope, clock.instant()));
            return true;
        }
    }

    void forget(PackedValue value) {
        memory.forget(slot(value), value.envelope());
    }

    private @Nullable Envelope leased(Slot slot) {
        Memory.Fact<Envelope> earlier = memory.recall(slot, Envelope.class);
        return earlier != null
                        && earlier.value().parts().stream()
                                .allMatch(part -> part.id().deadline().isAfter(clock.instant()))
                ? earlier.value()
                : null;
    }

    private Slot slot(PackedValue value) {
        Sha256 whole = hashes.get(value.envelope());
        if (whole != null) {
            return slot(ItemAttribute.of(value), whole, value.envelope().type(), "");
        }
        Pointer pointer = value.envelope().parts().get(0);
        return slot(ItemAttribute.of(value), pointer.hash(), value.envelope().type(), pointer.contentType());
    }

    /** No content type has a line break, so none can run into the token. */
    private Slot slot(ItemAttribute attribute, Sha256 hash, ValueType type, String contentType) {
        return Slot.of(
                Slot.Topic.SENT_UNDER_TOKEN,
                attribute.table().id(),
                attribute.key(),
                hash.hex() + type + " " + contentType + "\n" + token.length() + " " + token + attribute.name());
    }
}
