package dev.outsize.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.Codec;
import dev.outsize.Place;
import dev.outsize.internal.task.Runner;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class LongStringTest {
    @Provide
    Arbitrary<String> edges() {
        return Arbitraries.strings()
                .withChars("a\u0080\u0800\uD800\uDBFF\uDC00\uDFFF\uFFFD".toCharArray())
                .ofMaxLength(5);
    }

    @Property(seed = "1")
    void whateverStraddlesTwoSlicesIsEncodedOrRefusedAsInAShortString(
            @ForAll("edges") String edge, @ForAll @IntRange(max = 5) int before) {
        String text = "a".repeat(LongString.SLICE - before) + edge;
        Optional<byte[]> encoded = encode(text, Integer.MAX_VALUE);

        if (Utf8.canEncode(AttributeValue.fromS(text))) {
            assertThat(encoded).contains(text.getBytes(UTF_8));
        } else {
            assertThat(encoded).isEmpty();
        }
    }

    @Test
    void slicesFromSeveralThreadsKeepTheirOrderUpToTheMaximumAndNoFurther() {
        String text =
                IntStream.range(0, 200_000).mapToObj(number -> number + "é😀").collect(Collectors.joining());
        byte[] bytes = text.getBytes(UTF_8);

        assertThat(encode(text, bytes.length)).contains(bytes);
        assertThat(encode(text, bytes.length - 1)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void aCharacterMayStraddleTheSlicesOfAPayload(int shift) {
        for (String character : List.of("é", "€", "\uFFFD", "😀")) {
            String text = "a".repeat(shift) + character.repeat(LongString.SLICE);
            assertThat(String.join("", Runner.shared().run(LongString.decode(text.getBytes(UTF_8)))))
                    .isEqualTo(text);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-4, -3, -2, -1, 0, 1})
    void aStrayByteIsRefusedOnEitherSideOfACut(int fromCut) {
        for (int stray : new int[] {0x80, 0xE2}) {
            byte[] bytes = "a".repeat(3 * LongString.SLICE).getBytes(UTF_8);
            bytes[LongString.SLICE + fromCut] = (byte) stray;
            assertThatThrownBy(() -> Runner.shared().run(LongString.decode(bytes)))
                    .isInstanceOf(FormatException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Payload.HASHED_ASIDE - 1, Payload.HASHED_ASIDE, LongString.DECODED_WHOLE + 1})
    void aWrongHashIsReportedBeforeWhateverElseIsWrong(int length) {
        String text = "a".repeat(length);
        byte[] bytes = text.getBytes(UTF_8);
        Sha256 hash = Sha256.of(bytes);
        assertThat(decode(bytes, hash)).isEqualTo(text);

        for (int altered : new int[] {'b', 0x80}) {
            bytes[0] = (byte) altered;
            assertThatThrownBy(() -> decode(bytes, hash)).hasMessageContaining("SHA-256");
        }
        assertThatThrownBy(() -> decode(bytes, Sha256.of(bytes))).hasMessageContaining("not UTF-8");
    }

    @Test
    void asciiSlicesMayLieBetweenOthers() {
        String ascii =
                IntStream.range(0, LongString.SLICE).mapToObj(Integer::toString).collect(Collectors.joining());
        for (String other : List.of("é", "€".repeat(LongString.SLICE), "😀")) {
            String text = ascii + other + ascii + other + ascii;
            assertThat(encode(text, Integer.MAX_VALUE)).contains(text.getBytes(UTF_8));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"encode", "decode"})
    void asciiIsConvertedWithoutAThirdCopy(String direction, @TempDir Path folder) throws Exception {
        Path log = folder.resolve("log");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + Child.LENGTH / 2 * 5,
                        // This collector compacts everything, so with a small young generation the limit is the live
                        // data.
                        "-XX:+UseSerialGC",
                        "-Xmn4m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-classpath",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        direction)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(child.waitFor(5, TimeUnit.MINUTES)).isTrue();
        } finally {
            child.destroyForcibly();
        }
        assertThat(child.exitValue()).as(Files.readString(log)).isZero();
    }

    /** Encodes a string that it keeps meanwhile, as a caller would, or reads one back from its part. */
    static final class Child {
        static final int LENGTH = 50 << 20;

        public static void main(String[] args) {
            int converted = args[0].equals("encode")
                    ? encodedLength()
                    : stored().read().s().length();
            assertThat(converted).isEqualTo(LENGTH);
        }

        private static int encodedLength() {
            String text = "a".repeat(LENGTH);
            try {
                return encode(text, LENGTH).orElseThrow().length;
            } finally {
                Reference.reachabilityFence(text);
            }
        }

        private static Stored stored() {
            return Stored.outOfRow(AttributeValue.fromS("a".repeat(LENGTH)), Codec.GZIP, Place.OBJECTS, Stored.ID);
        }
    }

    private static String decode(byte[] bytes, Sha256 hash) {
        return Runner.shared().run(new Payload(ValueType.S, bytes).decode(hash)).s();
    }

    private static Optional<byte[]> encode(String text, int maximum) {
        return Runner.shared().run(LongString.encode(text, maximum)).map(Payload::bytes);
    }
}
