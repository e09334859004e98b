package dev.outsize.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.outsize.Codec;
import dev.outsize.ItemTooLargeException;
import dev.outsize.Place;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A value that may be packed, and what the planner has decided for it so far. */
public final class Candidate {
    /** About the most that a manifest takes with its tail. */
    private static final int MANIFEST_BYTES = 6 << 10;

    final Packing packing;
    final long plainSize;
    /** A reader would take the value for something else, so it cannot be stored plain. */
    final boolean mustWrap;

    boolean packed;

    /** Null while the value is in the row. */
    @Nullable
    Place place;

    private final String attribute;
    private final AttributeValue value;
    private @Nullable Payload payload;
    private @Nullable Frames frames;
    private @Nullable Envelope earlier;
    private boolean leavesUncompressed;
    private @Nullable RequestRefusedException unpackable;

    Candidate(String attribute, AttributeValue value, long plainSize, Packing packing, boolean mustWrap) {
        this.attribute = attribute;
        this.value = value;

        this.plainSize = plainSize;
        this.packing = packing;
        this.mustWrap = mustWrap;
    }

    public String attribute() {
        return attribute;
    }

    public AttributeValue value() {
        return value;
    }

    /** Where the value goes, or null if it stays in the row. */
    public @Nullable Place place() {
        return place;
    }

    boolean isCompressedInRow() {
        return packed && place == null;
    }

    /** Present for every value that is not plain. */
    public Payload payload() {
        return requireNonNull(payload);
    }

    /** The earlier pointer of a value that has not changed, if the value would be stored in the same way today. */
    public @Nullable Envelope reused() {
        if (packing.incremental()) {
            return null;
        } else if (earlier == null || frames == null) {
            return earlier;
        }
        return place != null && frames.envelope(earlier.body()).codec() == earlier.codec() ? earlier : null;
    }

    /** Present for every value that is neither plain nor reused. */
    public Frames frames() {
        return requireNonNull(frames);
    }

    public Packing rule() {
        return packing;
    }

    /** Whether the value is known to leave the row, without having been compressed to find out. */
    boolean isLeaving() {
        return leavesUncompressed || reused() != null;
    }

    boolean isEncoded() {
        return frames != null;
    }

    /** The bytes that an envelope in the row would save. */
    long saving() {
        return frames == null ? 0 : plainSize - frames.inlineSize();
    }

    long sizeInRow(int pointerSize) {
        if (place == null) {
            return packed ? frames().inlineSize() : plainSize;
        }
        return pointerSize + (packing.incremental() ? Math.min(MANIFEST_BYTES, plainSize - Math.max(0, saving())) : 0);
    }

    /** Why the value has to stay plain although DynamoDB would take it, if it has to. */
    @Nullable
    RequestRefusedException unpackable() {
        return unpackable;
    }

    /**
     * Compresses the value, unless its earlier pointer shows that it would come out the same and leave the row again.
     *
     * @param room the most that the value may take up in its row
     */
    Task<Unit> encode(
            Settings settings, Frames.Effort effort, long room, Function<Payload, @Nullable Envelope> unchanged) {
        return compress(settings, effort, room, unchanged).recover(RequestRefusedException.class, refusal -> {
            // The stock client sends half a surrogate pair, as a cut emoji leaves, but no payload can hold one.
            if (mustWrap) {
                throw refusal;
            }
            unpackable = refusal;
            return Task.unit();
        });
    }

    /** Compresses an encoded value again, as tightly as its codec can, and keeps the result if that is smaller. */
    Task<Unit> tighten(Settings settings) {
        return Frames.compress(payload(), codec(settings), Frames.Effort.SMALLEST)
                .map(tight -> {
                    if (tight.inlineSize() < frames().inlineSize()) {
                        frames = tight;
                    }
                    return Unit.UNIT;
                });
    }

    private Codec codec(Settings settings) {
        return packing.codec() == Codec.DEFAULT ? settings.codec() : packing.codec();
    }

    private Task<Unit> compress(
            Settings settings, Frames.Effort effort, long room, Function<Payload, @Nullable Envelope> unchanged) {
        Codec codec = codec(settings);
        return Task.compute(() -> payload == null ? serialise(settings.maxItemSize()) : payload)
                .then(bytes -> {
                    payload = bytes;
                    earlier = frames == null ? unchanged.apply(bytes) : earlier;
                    // Segments are compressed one by one, and only those that have changed.
                    leavesUncompressed = packing.incremental()
                            && frames == null
                            && (plainSize > Planner.UNLIKELY_RATIO * room
                                    || (earlier != null && plainSize > MANIFEST_BYTES));
                    boolean settled = leavesUncompressed
                            || (!packing.incremental()
                                    && frames == null
                                    && earlier != null
                                    && earlier.codec() == codec
                                    && Math.min(plainSize, earlier.body().storedLength()) > room);
                    return settled
                            ? Task.unit()
                            : Frames.compress(bytes, codec, effort).map(compressed -> {
                                frames = compressed;
                                return Unit.UNIT;
                            });
                });
    }

    private Payload serialise(int maximum) {
        String subject = "Cannot pack attribute " + Printable.quote(attribute) + ". ";
        try {
            return Payload.of(value, maximum);
        } catch (Invalid invalid) {
            throw Invalid.request(invalid.problem() + " " + subject.strip());
        } catch (RequestRefusedException invalid) {
            throw new RequestRefusedException(subject + invalid.getMessage());
        } catch (ItemTooLargeException tooLarge) {
            throw new ItemTooLargeException(subject + tooLarge.getMessage());
        }
    }
}
