package dev.outsize.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import com.sun.management.ThreadMXBean;
import dev.outsize.Codec;
import dev.outsize.Place;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.Values;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class DamageTest {
    private static final int VERSION_AT = 9;
    private static final AttributeValue VALUE = fromL(List.of(fromS("abc".repeat(30)), fromN("1")));
    private static final BackLink LINK =
            new BackLink("123456789012", "eu-west-1", "products", new ItemKey(fromS("a"), fromN("1")), "body");

    @ParameterizedTest
    @EnumSource(names = {"NONE", "GZIP", "ZSTD", "LZO"})
    void everyCutAndFlipOfAnEnvelopeIsReported(Codec codec) {
        for (Stored sound :
                List.of(Stored.inline(VALUE, codec), Stored.outOfRow(VALUE, codec, Place.PART_ROWS, Stored.ID))) {
            byte[] envelope = sound.envelope();
            for (int at = VERSION_AT; at < envelope.length; at++) {
                assertThat(new Stored(Arrays.copyOf(envelope, at), sound.parts()).refusal())
                        .isEqualTo(Reason.CORRUPT_ENVELOPE);
                for (int bit = 0; bit < Byte.SIZE; bit++) {
                    assertThat(new Stored(flipped(envelope, at, bit), sound.parts()).refusal())
                            .isEqualTo(at == VERSION_AT ? Reason.UNKNOWN_FORMAT : Reason.CORRUPT_ENVELOPE);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "GZIP", "ZSTD", "LZO"})
    void everyCutAndFlipOfTheFramesIsReported(Codec codec) {
        Stored sound = Stored.outOfRow(VALUE, codec, Place.OBJECTS, Stored.ID);
        for (int at = 0; at < sound.parts().length; at++) {
            assertThat(new Stored(sound.envelope(), Arrays.copyOf(sound.parts(), at)).refusal())
                    .isEqualTo(Reason.ALTERED_PART);
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                assertThat(new Stored(sound.envelope(), flipped(sound.parts(), at, bit)).refusal())
                        .isEqualTo(Reason.ALTERED_PART);
            }
        }
    }

    @Test
    void soundFramesInTheWrongOrderFailTheHash() {
        Stored sound = Stored.outOfRow(Values.binary(Values.noise(2 << 20)), Codec.NONE, Place.OBJECTS, Stored.ID);
        int half = sound.parts().length / 2;
        byte[] swapped = ByteBuffer.allocate(2 * half)
                .put(sound.parts(), half, half)
                .put(sound.parts(), 0, half)
                .array();
        assertThatThrownBy(new Stored(sound.envelope(), swapped)::read).hasMessageContaining("SHA-256");
    }

    @ParameterizedTest
    @CsvSource({"GZIP,OVER_INFLATED", "ZSTD,OVER_INFLATED", "LZO,CORRUPT_ENVELOPE"})
    void aBombIsStoppedAtTheLengthThatItClaims(Codec codec, Reason reason) {
        byte[] bomb = Codecs.compressor(codec).compress(new byte[4 << 20], 0, 4 << 20);
        assertRefusedInLittleMemory(inline(codec, ValueType.B, bomb.length + 1, false, bomb), reason);
    }

    @Test
    void aHugeClaimIsRefusedBeforeMemoryIsTakenForIt() {
        byte[] count = new ByteWriter(8).varint(Integer.MAX_VALUE - 8).toByteArray();
        assertRefusedInLittleMemory(inline(Codec.GZIP, ValueType.B, 1L << 40, false, count), Reason.OVER_MAXIMUM);
        assertRefusedInLittleMemory(
                inline(Codec.GZIP, ValueType.B, Stored.MAXIMUM, false, count), Reason.CORRUPT_ENVELOPE);
        assertRefusedInLittleMemory(
                inline(Codec.GZIP, ValueType.B, Stored.MAXIMUM, true, new byte[0]), Reason.CORRUPT_ENVELOPE);
        for (ValueType type : List.of(ValueType.N, ValueType.L, ValueType.M, ValueType.BS)) {
            assertRefusedInLittleMemory(inline(Codec.NONE, type, count.length, false, count), Reason.CORRUPT_ENVELOPE);
        }
    }

    @Test
    void everyCutAndFlipOfAManifestIsReported() {
        Stored sound = incremental(ValueType.L, 0, 3, 1);
        byte[] envelope = sound.envelope();
        assertThat(sound.read()).isEqualTo(fromL(List.of(fromS("a"))));
        for (int at = VERSION_AT; at < envelope.length; at++) {
            assertThat(new Stored(Arrays.copyOf(envelope, at), sound.parts()).refusal())
                    .isEqualTo(Reason.CORRUPT_ENVELOPE);
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                assertThat(new Stored(flipped(envelope, at, bit), sound.parts()).refusal())
                        .isEqualTo(at == VERSION_AT ? Reason.UNKNOWN_FORMAT : Reason.CORRUPT_ENVELOPE);
            }
        }
    }

    @Test
    void aManifestsHugeClaimIsRefusedBeforeMemoryIsTakenForIt() {
        assertRefusedInLittleMemory(
                incremental(ValueType.L, 0, Integer.MAX_VALUE, Integer.MAX_VALUE), Reason.OVER_MAXIMUM);
        assertRefusedInLittleMemory(incremental(ValueType.L, 0, 3, Integer.MAX_VALUE), Reason.CORRUPT_ENVELOPE);
        assertRefusedInLittleMemory(incremental(ValueType.M, Integer.MAX_VALUE, 3, 0), Reason.CORRUPT_ENVELOPE);
        // These claims agree with each other, and only the segment's frames show them to be false.
        assertRefusedInLittleMemory(incremental(ValueType.L, 0, Stored.MAXIMUM, Stored.MAXIMUM), Reason.ALTERED_PART);
    }

    @Test
    void endlessNestingDoesNotOverflowTheStack() {
        byte[] lists = "\1\6".repeat(100_000).getBytes(UTF_8);
        assertThat(inline(Codec.NONE, ValueType.L, lists.length, false, lists).refusal())
                .isEqualTo(Reason.CORRUPT_ENVELOPE);
    }

    @Test
    void anEnvelopeWrittenBackAsAStringIsReportedAndCanBeSalvaged() {
        Stored sound = Stored.outOfRow(VALUE, Codec.GZIP, Place.OBJECTS, Stored.ID);
        AttributeValue text = fromS(Base64.getEncoder().encodeToString(sound.envelope()));

        assertThat(Envelope.resembles(text)).isTrue();
        assertThat(assertThrows(FormatException.class, () -> Envelope.parse(text))
                        .reason())
                .isEqualTo(Reason.WRITTEN_BACK_AS_STRING);
        assertThat(Envelope.salvage(text)).isEqualTo(sound.parse());
        assertThrows(FormatException.class, () -> Envelope.salvage(fromS(text.s() + "!")));
    }

    @Test
    void aCutBackLinkIsRefused() {
        byte[] bytes = LINK.encode();
        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThrows(FormatException.class, () -> BackLink.decode(cut));
        }
        Map<String, String> metadata = LINK.toMetadata().orElseThrow();
        for (String name : metadata.keySet()) {
            Map<String, String> lacking = new HashMap<>(metadata);
            lacking.remove(name);
            assertThatThrownBy(() -> BackLink.fromMetadata(lacking))
                    .isInstanceOf(FormatException.class)
                    .hasMessageContaining(name);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0203312e30", "0401", "0101ff", "01810061", "010161010161010161", "020178"})
    void bytesThatAreNoCanonicalKeyAreRefused(String hex) {
        assertThrows(FormatException.class, () -> ItemKey.decode(HexFormat.of().parseHex(hex)));
    }

    private static Stored inline(Codec codec, ValueType type, long length, boolean framed, byte[] body) {
        return Stored.of(
                new Envelope(codec, type, length, new Envelope.Inline(framed, ByteBuffer.wrap(body))), new byte[0]);
    }

    /** One segment that holds the three bytes of one tagged string, whatever its manifest claims. */
    private static Stored incremental(ValueType type, int members, int length, int count) {
        byte[] content = {1, 1, 'a'};
        Frames frames = Stored.frames(Values.binary(content), Codec.NONE);
        Sha256 hash = Sha256.of(content).first(Manifest.HASH_BYTES);
        Pointer part =
                new Pointer(Place.OBJECTS, Stored.ID.forSegment(hash), frames.storedLength(), 0, hash, "products");
        Manifest manifest = new Manifest(
                List.of(1L),
                members,
                Manifest.End.EMPTY,
                List.of(new Manifest.Segment(part, length, count, 0, 0)),
                Manifest.End.EMPTY,
                null);
        return Stored.of(manifest.envelope(Codec.NONE, type), frames.stored().copy(0, frames.storedLength()));
    }

    private static void assertRefusedInLittleMemory(Stored stored, Reason reason) {
        // The first reading also loads classes. A single block is read on the calling thread.
        assertThat(stored.refusal()).isEqualTo(reason);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        assertThat(stored.refusal()).isEqualTo(reason);
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1 << 20);
    }

    private static byte[] flipped(byte[] bytes, int at, int bit) {
        byte[] copy = bytes.clone();
        copy[at] ^= (byte) (1 << bit);
        return copy;
    }
}
