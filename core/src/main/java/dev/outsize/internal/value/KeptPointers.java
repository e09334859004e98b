package dev.outsize.internal.value;

import static dev.outsize.internal.memory.Slot.Topic.LATEST_MANIFEST;
import static dev.outsize.internal.memory.Slot.Topic.PARTS_SEEN;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.memory.Memory;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pointer of a value that has not changed since this client stored or fetched its parts.
 *
 * <p>Its lease may be over, another writer may have replaced it, and the clean-up may have marked or removed it. So it is
 * committed only under a pin: the condition that the row still holds it.
 *
 * <p>A pin cannot tell that the parts have been lost, and a write that kept their pointer would succeed without
 * storing the value. So a pointer is trusted only for the reuse window after its parts were seen. Using the pointer, or
 * finding its value in the part cache, says nothing about the parts and does not start the window again.
 */
public record KeptPointers(Memory memory, Settings settings) {

    /** The attribute's envelope, if it stands for this very payload. */
    @Nullable
    Envelope find(ItemAttribute attribute, Payload payload) {
        Envelope last = trusted(attribute);
        // The hash comes last, since only it takes time.
        return last != null
                        && !last.isBlob()
                        && last.type() == payload.type()
                        && last.length() == payload.length()
                        && last.body() instanceof Pointer pointer
                        && pointer.hash().equals(payload.hash())
                ? last
                : null;
    }

    /** The attribute's envelope, if its parts were seen within the window. */
    @Nullable
    Envelope trusted(ItemAttribute attribute) {
        Memory.Fact<Envelope> last = memory.recall(attribute.slot(PARTS_SEEN), Envelope.class);
        return last != null
                        && last.isNewerThan(
                                settings.reuseWindow(), settings.clock().instant())
                ? last.value()
                : null;
    }

    /**
     * Notes that a value's parts have just been stored, fetched or found. A restored item's pointer is not remembered, so
     * that writing the item gives it parts of its own.
     */
    public void saw(PackedValue value) {
        List<Pointer> parts = value.envelope().parts();
        if (!parts.isEmpty()
                && !isExcerpt(value)
                && parts.stream()
                        .allMatch(part -> part.table().equals(value.table().name()))) {
            memory.remember(
                    ItemAttribute.of(value).slot(PARTS_SEEN),
                    value.envelope(),
                    settings.clock().instant());
        }
    }

    /** Notes what a commit has stored. Segments that it kept are trusted for no longer than they were. */
    public void committed(WrittenValue written) {
        PackedValue value = written.value();
        sawInRow(value);
        if (written.pin() == null
                || written.leased().size() == value.envelope().parts().size()) {
            saw(value);
            return;
        }
        Slot slot = ItemAttribute.of(value).slot(PARTS_SEEN);
        Memory.Fact<Envelope> before = memory.recall(slot, Envelope.class);
        if (before != null && before.value().equals(written.pin())) {
            memory.remember(slot, value.envelope(), before.at());
        }
    }

    /** Notes the manifest that a row holds, so that an append can do without reading it. */
    public void sawInRow(PackedValue value) {
        if (value.envelope().body() instanceof Manifest seen && !seen.isExcerpt()) {
            Envelope known = latest(ItemAttribute.of(value));
            // A slow read must not undo what a later commit has taught.
            if (known == null
                    || ((Manifest) known.body()).stamps().indexOf(seen.stamps().get(0)) <= 0) {
                memory.remember(
                        ItemAttribute.of(value).slot(LATEST_MANIFEST),
                        value.envelope(),
                        settings.clock().instant());
            }
        }
    }

    /** The last manifest that the attribute was seen to hold. It may be out of date, and says nothing about the parts. */
    public @Nullable Envelope latest(ItemAttribute attribute) {
        Memory.Fact<Envelope> last = memory.recall(attribute.slot(LATEST_MANIFEST), Envelope.class);
        return last == null ? null : last.value();
    }

    public boolean trusts(PackedValue value) {
        return value.envelope().equals(trusted(ItemAttribute.of(value)));
    }

    private static boolean isExcerpt(PackedValue value) {
        return value.envelope().body() instanceof Manifest manifest && manifest.isExcerpt();
    }

    /** Makes the next write of a value that could not be read store it afresh. */
    public void forget(PackedValue value) {
        if (!value.envelope().parts().isEmpty()) {
            memory.forget(ItemAttribute.of(value).slot(PARTS_SEEN));
        }
    }
}
