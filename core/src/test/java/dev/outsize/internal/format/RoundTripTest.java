package dev.outsize.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Codec;
import dev.outsize.Place;
import dev.outsize.Values;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class RoundTripTest {
    private static final List<Codec> CODECS = List.of(Codec.NONE, Codec.GZIP, Codec.ZSTD, Codec.LZO);

    @Provide
    Arbitrary<AttributeValue> values() {
        return Values.any();
    }

    @Property(seed = "1")
    void anyValueReadsBackFromEveryCodecAndForm(@ForAll("values") AttributeValue value, @ForAll Place place) {
        CODECS.forEach(codec -> assertRoundTrip(value, codec, place));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 127, 128, 1 << 20, (1 << 20) + 1, (2 << 20) + 1})
    void aValueThatIsHalfNoiseReadsBackAtEachBoundary(int length) {
        AttributeValue value = Values.binary(Arrays.copyOf(Values.noise(length / 2), length));
        CODECS.forEach(codec -> assertRoundTrip(value, codec, Place.OBJECTS));
    }

    @Test
    void aCharacterMayStraddleTwoFrames() {
        assertRoundTrip(fromS("€".repeat(400_001)), Codec.GZIP, Place.PART_ROWS);
    }

    @Test
    void aValueThatDoesNotShrinkNeedsNoCodecToRead() {
        assertThat(Stored.inline(Values.binary(Values.noise(1000)), Codec.ZSTD)
                        .parse()
                        .codec())
                .isEqualTo(Codec.NONE);
    }

    @Test
    void anEnvelopeInsideAnEnvelopeIsUnpackedOnce() {
        AttributeValue inner =
                Values.binary(Stored.inline(fromS("inner"), Codec.NONE).envelope());
        assertRoundTrip(inner, Codec.NONE, Place.OBJECTS);
    }

    @Property(seed = "2")
    void aSliceOfTheStoredBytesIgnoresTheirPieces(
            @ForAll @IntRange(max = 60) int offset, @ForAll @IntRange(max = 40) int length) {
        byte[] all = Values.noise(100);
        StoredBytes pieces = new StoredBytes(List.of(
                ByteBuffer.wrap(all, 0, 12),
                ByteBuffer.wrap(all, 12, 0),
                ByteBuffer.wrap(all, 12, 38),
                ByteBuffer.wrap(all, 50, 50)));
        assertThat(pieces.copy(offset, length)).isEqualTo(Arrays.copyOfRange(all, offset, offset + length));
    }

    private static void assertRoundTrip(AttributeValue value, Codec codec, Place place) {
        Frames frames = Stored.frames(value, codec);
        Stored inline = Stored.of(frames.inline(), new byte[0]);
        assertThat(inline.read()).isEqualTo(value);
        assertThat(inline.envelope()).hasSize(frames.inlineSize());

        Stored outOfRow = Stored.outOfRow(value, codec, place, Stored.ID);
        assertThat(outOfRow.read()).isEqualTo(value);
        assertThat(outOfRow.envelope()).hasSizeLessThanOrEqualTo(Pointer.maxEnvelopeSize("products"));
    }
}
