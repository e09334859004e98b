package dev.outsize.internal.format;

import dev.outsize.Codec;
import dev.outsize.ItemSize;
import dev.outsize.Place;
import dev.outsize.internal.task.Task;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The body of an incremental value: in format 3 if it has a ledger, and otherwise in format 2.
 * The value's content is its head, its segments in order, and its tail.
 *
 * <p>Every append writes the whole manifest, so each byte here is paid for again and again. That is why the segments share
 * their place and table, and why an id is stored without the bytes that it shares with the hash.
 *
 * @param stamps the random ids of the last edits, newest first. They tell a writer that lost its reply whether it landed.
 * @param members the entries of a map or set. A list's pieces count their own elements.
 */
public record Manifest(
        List<Long> stamps,
        int members,
        End head,
        List<Segment> segments,
        End tail,
        @Nullable Ledger ledger) implements Envelope.Body {
    public static final int MAX_STAMPS = 16;
    public static final int MAX_SEGMENTS = 4096;
    static final int STAMP_BYTES = 6;
    static final int HASH_BYTES = 16;

    /**
     * A part that holds a stretch of the content.
     *
     * @param count a list's elements in it, including the dropped ones; otherwise zero
     * @param dropped how many of its first elements are no longer in the list
     * @param anchor lets a writer find these bytes again in a changed value
     */
    public record Segment(Pointer part, int length, int count, int dropped, int anchor) {
        public int live() {
            return count - dropped;
        }

        public Segment dropping(int more) {
            return new Segment(part, length, count, dropped + more, anchor);
        }

        public Segment movedTo(Pointer copy) {
            return new Segment(copy, length, count, dropped, anchor);
        }

        /** The segment's bytes as a value of their own. */
        public Envelope asBytes(Codec codec) {
            return new Envelope(codec, ValueType.B, length, part);
        }
    }

    /** The head or the tail: a stretch of the content that is in the row, as one block. */
    public record End(int length, int count, ByteBuffer block) {
        public static final End EMPTY = new End(0, 0, ByteBuffer.allocate(0));

        static End read(ByteReader in) {
            int length = in.atMost(Frame.MAX_LENGTH);
            return length == 0 ? EMPTY : new End(length, in.atMost(length), ByteBuffer.wrap(in.raw(in.atMost(length))));
        }

        void write(ByteWriter out) {
            out.varint(length);
            if (length > 0) {
                out.varint(count).varint(block.remaining()).raw(block);
            }
        }

        Task<AttributeValue> unpack(Codec codec) {
            Envelope.Inline inline = new Envelope.Inline(false, block);
            return Frames.unpack(new Envelope(codec, ValueType.B, length, inline), inline);
        }
    }

    @Override
    public List<Pointer> parts() {
        return segments.stream().map(Segment::part).toList();
    }

    @Override
    public long storedLength() {
        return head.block.remaining()
                + tail.block.remaining()
                + segments.stream().mapToLong(each -> each.part.storedLength()).sum();
    }

    @Override
    public <T> T match(
            Function<Envelope.Inline, T> ifInline, Function<Pointer, T> ifPointer, Function<Manifest, T> ifManifest) {
        return ifManifest.apply(this);
    }

    public int version() {
        return ledger == null ? 2 : 3;
    }

    /** The elements of a list. */
    public long size() {
        return (long) head.count
                + tail.count
                + segments.stream().mapToLong(Segment::live).sum();
    }

    public Envelope envelope(Codec codec, ValueType type) {
        return new Envelope(codec, type, length(), this);
    }

    /** A shorter list, of the same head and tail around some of the segments. It is only ever read. */
    public Manifest excerpt(List<Segment> some) {
        return new Manifest(List.of(), members, head, some, tail, null);
    }

    /** Every stored manifest has a stamp. */
    public boolean isExcerpt() {
        return stamps.isEmpty();
    }

    /** The stamps of the edit that follows these. */
    public static List<Long> stamped(List<Long> earlier, RandomGenerator random) {
        return Stream.concat(Stream.of(random.nextLong() >>> (Long.SIZE - Byte.SIZE * STAMP_BYTES)), earlier.stream())
                .limit(MAX_STAMPS)
                .toList();
    }

    /** The value, given the stored bytes of each segment. */
    public Task<AttributeValue> unpack(Envelope envelope, List<byte[]> stored) {
        List<Task<Stretch>> pieces = new ArrayList<>();
        boolean list = envelope.type() == ValueType.L;
        pieces.add(head.unpack(envelope.codec()).map(bytes -> Stretch.checked(bytes, list, head.count, 0)));
        for (int i = 0; i < segments.size(); i++) {
            Segment segment = segments.get(i);
            pieces.add(Frames.unpack(segment.asBytes(envelope.codec()), segment.part, stored.get(i))
                    .map(bytes -> Stretch.checked(bytes, list, segment.count, segment.dropped)));
        }
        pieces.add(tail.unpack(envelope.codec()).map(bytes -> Stretch.checked(bytes, list, tail.count, 0)));
        return inOrder(pieces)
                .then(content ->
                        Task.compute(() -> Stretch.payloadOf(envelope.type(), list ? size() : members, content)))
                .then(Payload::decode);
    }

    /** Unpacks the pieces side by side. Of several faults it reports the first, whichever thread finds one sooner. */
    private Task<List<Stretch>> inOrder(List<Task<Stretch>> pieces) {
        return Task.each(
                        pieces,
                        segments.isEmpty() ? 1 : Task.cores(),
                        piece -> piece.<Supplier<Stretch>>map(sound -> () -> sound)
                                .recover(
                                        FormatException.class,
                                        fault -> Task.of(() -> {
                                            throw fault;
                                        })))
                .map(outcomes -> outcomes.stream().map(Supplier::get).toList());
    }

    /** Checks every count and length against the envelope's own, which a reader then holds to its maximum. */
    static Manifest read(ByteReader in, ValueType type, long length, @Nullable Ledger ledger) {
        List<Long> stamps = new ArrayList<>();
        for (int left = in.atMost(MAX_STAMPS); left > 0; left--) {
            stamps.add(in.unsigned(STAMP_BYTES));
        }
        int members = in.atMost(length);
        End head = End.read(in);
        List<Segment> segments = readSegments(in, length);
        Manifest manifest = new Manifest(List.copyOf(stamps), members, head, segments, End.read(in), ledger);
        boolean list = type == ValueType.L;
        boolean counted = Stream.of(head, manifest.tail).allMatch(end -> end.count > 0 == (list && end.length > 0))
                && segments.stream().allMatch(each -> list ? each.dropped < each.count : each.count == 0);
        boolean typed = switch (type) {
            case L, S, B -> members == 0;
            case M -> true;
            case SS, NS, BS -> members > 0;
            case N, BOOL, NULL -> false;
        };
        if (stamps.isEmpty() || !counted || !typed || (ledger != null && !list) || manifest.length() != length) {
            throw FormatException.corrupt("The manifest's counts and lengths do not fit its value");
        } else if (segments.stream().map(each -> each.part.id()).distinct().count() < segments.size()) {
            throw FormatException.corrupt("The manifest repeats a segment");
        }
        return manifest;
    }

    private static List<Segment> readSegments(ByteReader in, long total) {
        int size = in.atMost(MAX_SEGMENTS);
        if (size == 0) {
            return List.of();
        }
        int form = in.u8();
        Place place = Pointer.placeOf(form);
        String table = in.text();
        long earliest = in.varint();
        List<Segment> segments = new ArrayList<>();
        int chunk = 0;
        while (segments.size() < size) {
            long deadline = earliest + in.varint();
            long nonce = in.unsigned(Long.BYTES);
            Sha256 hash = Sha256.fromBytes(in.raw(HASH_BYTES));
            int anchor = (int) in.unsigned(Integer.BYTES);
            int length = in.atMost(total);
            long stored = in.varint();
            int ownChunk = in.atMost(ItemSize.LIMIT);
            chunk = ownChunk == 0 ? chunk : ownChunk;
            int count = in.atMost(length);
            if (form == Pointer.BLOB_FORM
                    || length == 0
                    || stored <= Frame.HEADER
                    || stored > Frames.maxStoredLength(length)) {
                throw FormatException.corrupt("A segment has an impossible place or length");
            }
            Pointer part =
                    new Pointer(place, PartId.ofSegment(deadline, nonce, hash), stored, chunk, hash, table).checked();
            segments.add(new Segment(part, length, count, in.atMost(count), anchor));
        }
        return List.copyOf(segments);
    }

    ByteWriter write(ByteWriter out) {
        if (ledger != null) {
            ledger.write(out);
        }
        out.varint(stamps.size());
        stamps.forEach(stamp -> out.unsigned(stamp, STAMP_BYTES));
        head.write(out.varint(members));
        out.varint(segments.size());
        if (!segments.isEmpty()) {
            writeSegments(out);
        }
        tail.write(out);
        return out;
    }

    private void writeSegments(ByteWriter out) {
        Pointer first = segments.get(0).part;
        long earliest = segments.stream()
                .mapToLong(each -> each.part.id().deadline().toEpochMilli())
                .min()
                .orElseThrow();
        out.u8(first.form()).text(first.table()).varint(earliest);
        int chunk = 0;
        for (Segment segment : segments) {
            Pointer part = segment.part;
            if (part.place() != first.place() || !part.table().equals(first.table())) {
                throw new IllegalStateException("The segments of one value are in different places");
            }
            out.varint(part.id().deadline().toEpochMilli() - earliest)
                    .unsigned(part.id().nonce(), Long.BYTES)
                    .raw(part.hash().bytes())
                    .unsigned(segment.anchor, Integer.BYTES)
                    .varint(segment.length)
                    .varint(part.storedLength())
                    .varint(part.chunk() == chunk ? 0 : part.chunk())
                    .varint(segment.count)
                    .varint(segment.dropped);
            chunk = part.chunk();
        }
    }

    private long length() {
        return (long) head.length
                + tail.length
                + segments.stream().mapToLong(Segment::length).sum();
    }
}
