package dev.outsize.internal.format;

import dev.outsize.Codec;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.compression.Algorithm;
import dev.outsize.compression.Compressibility;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A payload cut into frames, which are packed and unpacked side by side. */
public final class Frames {
    /** Each frame starts with an empty dictionary. At this size that costs gzip under half a percent. */
    private static final int TARGET_LENGTH = 1 << 20;

    /**
     * A longer gzipped value gets two frames, so that two cores can work on it. That adds a kilobyte or two. Zstandard finds
     * repeats much further apart, so a cut could double its output.
     */
    private static final int LONGEST_SINGLE = 400 << 10;

    private static final int QUICK_LENGTH = 256 << 10;
    private static final int GZIP_TIME_AT = 4;

    /** How hard to try to compress. */
    public enum Effort {
        /** As {@link #SAMPLE}, but gzip gives up some size for speed. S3 charges little for size. */
        QUICK,
        /** Skip frames that sampling says will not shrink. */
        SAMPLE,
        ALWAYS,
        /** As {@link #ALWAYS}, and gives up no size for speed. */
        SMALLEST
    }

    private final Codec codec;
    private final ValueType type;
    private final List<Frame> frames;

    private Frames(Codec codec, ValueType type, List<Frame> frames) {
        this.codec = codec;
        this.type = type;
        this.frames = frames;
    }

    public static Task<Frames> compress(Payload payload, Codec codec, Effort effort) {
        byte[] bytes = payload.bytes();
        boolean quick = effort == Effort.QUICK && codec == Codec.GZIP;
        int target = quick ? QUICK_LENGTH : TARGET_LENGTH;
        boolean smallest = effort == Effort.SMALLEST;
        boolean sampled = !smallest && effort != Effort.ALWAYS;
        Algorithm.Goal goal = quick ? Algorithm.Goal.SPEED : smallest ? Algorithm.Goal.SMALLEST : Algorithm.Goal.SIZE;
        int longestSingle = codec == Codec.GZIP && !smallest ? Math.min(target, LONGEST_SINGLE) : target;
        // An even number of equal frames keeps two cores busy to the end.
        int count = bytes.length <= longestSingle ? 1 : 2 * ((bytes.length - 1) / (2 * target) + 1);
        List<Task<Frame>> work = new ArrayList<>(count);
        for (long i = 0; i < count; i++) {
            int offset = (int) (bytes.length * i / count);
            int length = (int) (bytes.length * (i + 1) / count) - offset;
            // A value that is bound for S3 needs its hash, which one core makes while the others start on the frames.
            Task<?> first = i == 0 && effort == Effort.QUICK ? Task.compute(payload::hash) : Task.unit();
            work.add(first.then(hashed -> Task.compute(
                    () -> codec != Codec.NONE && (!sampled || Compressibility.looksCompressible(bytes, offset, length))
                            ? Frame.compress(bytes, offset, length, Codecs.compressor(codec, goal))
                            : Frame.raw(bytes, offset, length))));
        }
        return Task.all(work, Task.cores())
                .map(frames -> new Frames(
                        frames.stream().anyMatch(Frame::isCompressed) ? codec : Codec.NONE, payload.type(), frames));
    }

    /** The value that an envelope holds itself. */
    public static Task<AttributeValue> unpack(Envelope envelope, Envelope.Inline inline) {
        return Task.compute(() -> inline.framed()
                        ? split(inline.bytes(), Reason.CORRUPT_ENVELOPE)
                        : List.of(new Frame((int) Math.min(envelope.length(), Integer.MAX_VALUE), inline.bytes())))
                .then(frames -> inflate(envelope, frames, Reason.CORRUPT_ENVELOPE))
                .then(Payload::decode);
    }

    /** The value that an envelope points at, from the bytes of its parts. */
    public static Task<AttributeValue> unpack(Envelope envelope, Pointer pointer, byte[] stored) {
        Task<Payload> inflated = envelope.isBlob()
                ? Task.compute(() -> new Payload(ValueType.B, stored))
                : Task.compute(() -> split(ByteBuffer.wrap(stored), Reason.ALTERED_PART))
                        .then(frames -> inflate(envelope, frames, Reason.ALTERED_PART));
        return inflated.then(payload -> payload.decode(pointer.hash()));
    }

    /** The most bytes that the frames of a payload of this length can take. */
    static long maxStoredLength(long length) {
        return length + Frame.HEADER * (length / Frame.MIN_LENGTH + 1);
    }

    private static List<Frame> split(ByteBuffer stored, Reason damage) {
        ByteBuffer in = stored.duplicate();
        List<Frame> frames = new ArrayList<>();
        while (in.hasRemaining()) {
            Frame frame = Frame.read(in, damage);
            if (in.hasRemaining() && frame.length() < Frame.MIN_LENGTH) {
                throw FormatException.damaged(damage, "A frame is shorter than the format allows");
            }
            frames.add(frame);
        }
        return frames;
    }

    private static Task<Payload> inflate(Envelope envelope, List<Frame> frames, Reason damage) {
        long total = 0;
        for (Frame frame : frames) {
            if (frame.length() < frame.block().remaining() || frame.length() > Frame.MAX_LENGTH) {
                throw FormatException.damaged(damage, "A frame claims an impossible length");
            }
            total += frame.length();
        }
        if (total != envelope.length()) {
            throw FormatException.damaged(damage, "The frames do not add up to the value's length");
        }
        byte[] payload = new byte[Math.toIntExact(total)];
        List<Task<Unit>> work = new ArrayList<>(frames.size());
        int next = 0;
        for (Frame frame : frames) {
            int offset = next;
            work.add(Task.compute(() -> {
                frame.inflate(envelope.codec(), payload, offset, damage);
                return Unit.UNIT;
            }));
            next += frame.length();
        }
        return Task.all(work, Task.cores()).map(done -> new Payload(envelope.type(), payload));
    }

    /** The bytes that a part holds. Frames that did not shrink are views of the payload, not copies. */
    public StoredBytes stored() {
        List<ByteBuffer> buffers = new ArrayList<>(2 * frames.size());
        for (Frame frame : frames) {
            buffers.add(frame.header());
            buffers.add(frame.block());
        }
        return new StoredBytes(buffers);
    }

    public int storedLength() {
        return frames.stream()
                .mapToInt(frame -> Frame.HEADER + frame.block().remaining())
                .sum();
    }

    /** The size of {@link #inline}'s envelope, without making it. */
    public int inlineSize() {
        return Envelope.headerSize(length()) + storedLength() - (frames.size() == 1 ? Frame.HEADER : 0);
    }

    public Envelope inline() {
        return envelope(
                frames.size() == 1
                        ? new Envelope.Inline(false, frames.get(0).block())
                        : new Envelope.Inline(true, ByteBuffer.wrap(stored().copy(0, storedLength()))));
    }

    /**
     * The same frames with a number in the first gzip header's time field, which every reader ignores. Other codecs have no such
     * room, so the result is then empty.
     */
    public Optional<Frames> withNonce(int nonce) {
        Frame first = frames.get(0);
        if (codec != Codec.GZIP || !first.isCompressed()) {
            return Optional.empty();
        }
        List<Frame> marked = new ArrayList<>(frames);
        ByteBuffer block = ByteBuffer.allocate(first.block().remaining())
                .put(first.block().duplicate())
                .flip();
        marked.set(0, new Frame(first.length(), block.putInt(GZIP_TIME_AT, nonce)));
        return Optional.of(new Frames(codec, type, marked));
    }

    public Envelope envelope(Envelope.Body body) {
        return new Envelope(codec, type, length(), body);
    }

    private long length() {
        return frames.stream().mapToLong(Frame::length).sum();
    }
}
