package dev.outsize.fuzz;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.format.Stretch;
import dev.outsize.internal.task.Runner;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.CRC32;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Reads an envelope, with its frames and payload. The input is a byte of flags, two bytes of length, an envelope of that
 * length without its magic, and the bytes of its parts. Checksums are repaired, as no fuzzer would guess them.
 */
final class EnvelopeTarget {
    private static final int KEEP_CHECKSUMS = 1;
    private static final int AS_STRING = 2;
    private static final int MAXIMUM = 1 << 20;
    private static final int FRAME_HEADER = 12;
    private static final byte[] MAGIC = Envelope.PREFIX.b().asByteArray();

    private EnvelopeTarget() {}

    static void read(byte[] input) {
        byte[] padded = Arrays.copyOf(input, Math.max(input.length, 3));
        int length = Math.min(ByteBuffer.wrap(padded).getChar(1), padded.length - 3);
        byte[] stored = ByteBuffer.allocate(MAGIC.length + length)
                .put(MAGIC)
                .put(padded, 3, length)
                .array();
        byte[] parts = Arrays.copyOfRange(padded, 3 + length, padded.length);
        boolean repair = (padded[0] & KEEP_CHECKSUMS) == 0;
        if (repair && length >= 5) {
            ByteBuffer.wrap(stored)
                    .putInt(MAGIC.length + 1, crc(ByteBuffer.wrap(stored).position(MAGIC.length + 5)));
        }
        AttributeValue value = (padded[0] & AS_STRING) == 0
                ? AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(stored))
                : AttributeValue.fromS(Base64.getEncoder().encodeToString(stored));

        Envelope envelope = Envelope.salvage(value);
        assertEquals(!(envelope.body() instanceof Envelope.Inline), Envelope.mayPoint(envelope.toValue()));
        assertEquals(envelope, Envelope.parse(envelope.toValue()));
        envelope.requireAtMost(MAXIMUM);
        if (envelope.body() instanceof Envelope.Inline inline) {
            if (repair && inline.framed()) {
                repairFrames(inline.bytes().duplicate());
            }
            Runner.shared().run(Frames.unpack(envelope, inline));
        } else if (envelope.body() instanceof Pointer pointer) {
            if (repair) {
                repairFrames(ByteBuffer.wrap(parts));
            }
            Runner.shared().run(Frames.unpack(envelope, pointer, parts));
        } else if (envelope.body() instanceof Manifest manifest) {
            // A writer pins a row to the manifest as it would write it, so that must be the bytes that were read.
            assertArrayEquals(stored, envelope.toValue().b().asByteArrayUnsafe());
            readSegments(envelope, manifest, ByteBuffer.wrap(parts), repair);
        }
    }

    /** The segments' bytes follow each other. A raw segment is given its true hash, so that its elements are parsed. */
    private static void readSegments(Envelope envelope, Manifest manifest, ByteBuffer parts, boolean repair) {
        List<Manifest.Segment> segments = new ArrayList<>();
        List<byte[]> stored = new ArrayList<>();
        for (Manifest.Segment segment : manifest.segments()) {
            Pointer part = segment.part();
            byte[] bytes = new byte[(int) Math.min(part.storedLength(), parts.remaining())];
            parts.get(bytes);
            if (repair) {
                repairFrames(ByteBuffer.wrap(bytes));
            }
            if (repair && bytes.length == FRAME_HEADER + segment.length()) {
                Sha256 hash = new Stretch(ByteBuffer.wrap(bytes, FRAME_HEADER, segment.length()), 0).hash();
                part = new Pointer(part.place(), part.id(), part.storedLength(), part.chunk(), hash, part.table());
            }
            segments.add(
                    new Manifest.Segment(part, segment.length(), segment.count(), segment.dropped(), segment.anchor()));
            stored.add(bytes);
        }
        Manifest repaired = new Manifest(
                manifest.stamps(), manifest.members(), manifest.head(), segments, manifest.tail(), manifest.ledger());
        assertEquals(
                manifest.size(),
                Runner.shared().run(repaired.unpack(envelope, stored)).l().size());
    }

    private static void repairFrames(ByteBuffer frames) {
        while (frames.remaining() >= FRAME_HEADER) {
            int start = frames.position();
            int stored = frames.getInt(start + 4);
            if (stored < 0 || stored > frames.remaining() - FRAME_HEADER) {
                return;
            }
            frames.putInt(start + 8, crc(frames.slice(start, 8), frames.slice(start + FRAME_HEADER, stored)));
            frames.position(start + FRAME_HEADER + stored);
        }
    }

    private static int crc(ByteBuffer... pieces) {
        CRC32 crc = new CRC32();
        Arrays.stream(pieces).forEach(crc::update);
        return (int) crc.getValue();
    }
}
