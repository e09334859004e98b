package dev.outsize.internal.format;

import dev.outsize.Codec;
import dev.outsize.UnreadableValueException.Reason;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What stands in a row in place of a packed value.
 *
 * @param length the bytes of the value's payload, or of an incremental value's content
 */
public record Envelope(Codec codec, ValueType type, long length, Body body) {
    public static final int VERSION = 1;

    /** The magic in Base64, which is how a stock client shows an envelope in a string property. */
    static final String MAGIC_TEXT = "/OutsizeEnv/";

    private static final byte[] MAGIC = Base64.getDecoder().decode(MAGIC_TEXT);
    private static final int CHECKSUM_AT = MAGIC.length + 1;
    private static final int CHECKED_FROM = CHECKSUM_AT + Integer.BYTES;
    private static final int BLOCK = 0;
    private static final int FRAMES = 1;

    /** Formats 2 and 3 have one form each, a manifest, whose number is the version's plus this. */
    private static final int MANIFEST_FORMS = 4;

    private static final int LEDGER_VERSION = 3;

    /** With {@code begins_with}, this matches envelopes and nothing else. */
    public static final AttributeValue PREFIX = AttributeValue.fromB(SdkBytes.fromByteArray(MAGIC));

    /** The same for an envelope that a stock client wrote back as a string. */
    public static final AttributeValue TEXT_PREFIX = AttributeValue.fromS(MAGIC_TEXT);

    /** The value itself, or where to find it. */
    public sealed interface Body permits Inline, Pointer, Manifest {
        /** Every part that the value needs. The clean-up deletes whatever is left out here. */
        List<Pointer> parts();

        /** The bytes that the value takes, in its row and in its parts. */
        long storedLength();

        /** Takes one case for each kind of body, so that no caller compiles until it handles a new kind. */
        <T> T match(Function<Inline, T> ifInline, Function<Pointer, T> ifPointer, Function<Manifest, T> ifManifest);
    }

    /** The value in the row: frames, or a single block that the envelope's own header describes. */
    public record Inline(boolean framed, ByteBuffer bytes) implements Body {
        @Override
        public List<Pointer> parts() {
            return List.of();
        }

        @Override
        public long storedLength() {
            return bytes.remaining();
        }

        @Override
        public <T> T match(
                Function<Inline, T> ifInline, Function<Pointer, T> ifPointer, Function<Manifest, T> ifManifest) {
            return ifInline.apply(this);
        }
    }

    /**
     * Whether a reader may take this for an envelope: a sound one, a damaged one or one in {@link Disguise}. A user's
     * value of which this is true is wrapped.
     */
    public static boolean resembles(@Nullable AttributeValue value) {
        return value != null && (hasMagic(value) || Disguise.unmask(value).isPresent());
    }

    static boolean hasMagic(AttributeValue value) {
        return value.b() != null
                ? hasMagic(value.b().asByteArrayUnsafe())
                : value.s() != null && value.s().startsWith(MAGIC_TEXT);
    }

    static boolean hasMagic(byte[] bytes) {
        return bytes.length >= MAGIC.length && Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    /** A cheap test that is true of every envelope with a pointer or a manifest, and of no other sound one. */
    public static boolean mayPoint(AttributeValue value) {
        byte[] bytes = value.b() != null && hasMagic(value) ? value.b().asByteArrayUnsafe() : new byte[0];
        return bytes.length > CHECKED_FROM && bytes[CHECKED_FROM] != BLOCK && bytes[CHECKED_FROM] != FRAMES;
    }

    /** Reads a value that {@link #resembles} an envelope. */
    public static Envelope parse(AttributeValue value) {
        if (value.b() == null || !hasMagic(value)) {
            throw writtenBack();
        }
        return parse(value.b().asByteArrayUnsafe());
    }

    public static FormatException writtenBack() {
        return new FormatException(
                Reason.WRITTEN_BACK_AS_STRING,
                "A client without Outsize read the packed value, and stored its bytes again as Base64 or as numbers."
                        + " Its parts are kept. Decode it until it starts with the byte 0xfc, store that as binary with"
                        + " a stock client, and stop the other client from writing it back.");
    }

    /** Like {@link #parse}, but also reads an envelope that a stock client wrote back in another encoding. */
    public static Envelope salvage(AttributeValue value) {
        if (!hasMagic(value)) {
            return Disguise.unmask(value).orElseThrow();
        } else if (value.b() != null) {
            return parse(value);
        }
        try {
            return parse(Base64.getDecoder().decode(value.s()));
        } catch (IllegalArgumentException notBase64) {
            throw FormatException.corrupt("The envelope was stored as a string, and then changed");
        }
    }

    static Envelope parse(byte[] bytes) {
        ByteReader in = new ByteReader(bytes, MAGIC.length);
        int version = in.u8();
        if (version < VERSION || version > LEDGER_VERSION) {
            throw FormatException.unknown("Format version " + version);
        }
        if (ByteBuffer.wrap(in.raw(Integer.BYTES)).getInt() != checksum(bytes)) {
            throw FormatException.corrupt("The envelope fails its checksum");
        }
        int form = in.u8();
        if (version != VERSION && form != version + MANIFEST_FORMS) {
            throw FormatException.unknown("Envelope form " + form + " of format " + version);
        }
        Codec codec = Codecs.fromCode(in.u8());
        ValueType type = ValueType.fromCode(in.u8());
        long length = in.varint();
        Body body = version != VERSION
                ? Manifest.read(in, type, length, version == LEDGER_VERSION ? Ledger.read(in) : null)
                : form == BLOCK || form == FRAMES ? new Inline(form == FRAMES, in.rest()) : Pointer.read(in, form);
        in.end();
        Envelope envelope = new Envelope(codec, type, length, body);
        if (envelope.isBlob()
                && (codec != Codec.NONE || type != ValueType.B || ((Pointer) body).storedLength() != length)) {
            throw FormatException.corrupt("A blob claims to be something other than plain bytes");
        }
        // A pin is made by writing an envelope out again, so a manifest may have only the one encoding.
        if (body instanceof Manifest && !Arrays.equals(envelope.toValue().b().asByteArrayUnsafe(), bytes)) {
            throw FormatException.corrupt("The manifest is not in its shortest form");
        }
        return envelope;
    }

    static int headerSize(long length) {
        int lengthBytes = Math.max(1, (Long.SIZE - Long.numberOfLeadingZeros(length) + 6) / 7);
        return CHECKED_FROM + 3 + lengthBytes;
    }

    /** The one statement of what this envelope keeps alive. */
    public List<Pointer> parts() {
        return body.parts();
    }

    /** The envelope that a stored value is, if it is a sound one. */
    public static Optional<Envelope> ifSound(@Nullable AttributeValue value) {
        try {
            return value != null && hasMagic(value) ? Optional.of(parse(value)) : Optional.empty();
        } catch (FormatException damaged) {
            return Optional.empty();
        }
    }

    /** Whether a stored value is a blob's sound envelope. */
    public static boolean isBlob(AttributeValue value) {
        return mayPoint(value) && ifSound(value).filter(Envelope::isBlob).isPresent();
    }

    public boolean isBlob() {
        return body instanceof Pointer pointer && pointer.isBlob();
    }

    /** Refuses lengths that would make a reader hold more than it agreed to. */
    public void requireAtMost(long maximum) {
        if (length > maximum) {
            throw new FormatException(
                    Reason.OVER_MAXIMUM,
                    "The value claims " + length + " bytes, and this client's maximum is " + maximum
                            + ". If the value is really that large, raise maxItemSize on the builder.");
        }
        if (body.match(
                inline -> false,
                pointer -> pointer.storedLength() > Frames.maxStoredLength(length),
                manifest -> false)) {
            throw FormatException.corrupt("The pointer claims more stored bytes than its value can take");
        }
    }

    public AttributeValue toValue() {
        int bodySize = body instanceof Inline inline ? inline.bytes().remaining() : 0;
        ByteWriter out = new ByteWriter(headerSize(length) + bodySize)
                .raw(MAGIC)
                .u8(body instanceof Manifest manifest ? manifest.version() : VERSION)
                .raw(new byte[Integer.BYTES])
                .u8(form())
                .u8(Codecs.code(codec))
                .u8(type.code)
                .varint(length);
        body.match(inline -> out.raw(inline.bytes()), pointer -> pointer.write(out), manifest -> manifest.write(out));
        byte[] bytes = out.toByteArray();
        ByteBuffer.wrap(bytes).putInt(CHECKSUM_AT, checksum(bytes));
        return AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(bytes));
    }

    private int form() {
        return body.match(
                inline -> inline.framed() ? FRAMES : BLOCK,
                Pointer::form,
                manifest -> manifest.version() + MANIFEST_FORMS);
    }

    private static int checksum(byte[] envelope) {
        CRC32 checksum = new CRC32();
        checksum.update(envelope, CHECKED_FROM, envelope.length - CHECKED_FROM);
        return (int) checksum.getValue();
    }
}
