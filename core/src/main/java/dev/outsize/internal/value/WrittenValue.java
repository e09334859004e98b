package dev.outsize.internal.value;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.store.NewPart;
import dev.outsize.internal.store.PackedValue;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A value's envelope, and what must happen before a row may hold it.
 *
 * @param parts those that are still to be stored
 * @param pin the earlier envelope whose parts it keeps. The commit must be on the condition that the row still holds that
 *     one, since the parts' lease may be over and nothing else protects them.
 * @param hasNonce whether the envelope holds the value itself, and differs from every other writer's for the same value
 */
public record WrittenValue(
        PackedValue value, List<NewPart> parts, @Nullable Envelope pin, boolean hasNonce) {
    public WrittenValue(PackedValue value, List<NewPart> parts, @Nullable Envelope pin) {
        this(value, parts, pin, false);
    }

    /** Whether {@link #showsIn} can ever be true. */
    public boolean isRecognisable() {
        return hasNonce || isStamped() || !leased().isEmpty();
    }

    /** The parts that must be committed within their lease. */
    public List<PartId> leased() {
        List<Pointer> pinned = pin == null ? List.of() : pin.parts();
        return value.envelope().parts().stream()
                .filter(part -> !pinned.contains(part))
                .map(Pointer::id)
                .toList();
    }

    /** Whether the envelope has a random stamp, which makes every writing of the value another request. */
    public boolean isStamped() {
        return !stampsOf(value.envelope()).isEmpty();
    }

    /** Whether a stored value shows that this one was committed: it has a nonce, stamp or part that no other write knows of. */
    public boolean showsIn(@Nullable AttributeValue stored) {
        return Envelope.ifSound(stored)
                .filter(now -> (hasNonce && now.equals(value.envelope()))
                        || (isStamped()
                                && stampsOf(now)
                                        .contains(stampsOf(value.envelope()).get(0)))
                        || now.parts().stream().map(Pointer::id).anyMatch(leased()::contains))
                .isPresent();
    }

    /**
     * How many edits a stored value is past the envelope that this one is pinned to, or -1 if its stamps do not reach back to
     * that. If this write had been one of them, it would show.
     */
    public int editsSincePin(@Nullable AttributeValue stored) {
        List<Long> pinned = pin == null ? List.of() : stampsOf(pin);
        return pinned.isEmpty()
                ? -1
                : Envelope.ifSound(stored)
                        .map(now -> stampsOf(now).indexOf(pinned.get(0)))
                        .orElse(-1);
    }

    private static List<Long> stampsOf(Envelope envelope) {
        return envelope.body().match(inline -> List.of(), pointer -> List.of(), Manifest::stamps);
    }
}
