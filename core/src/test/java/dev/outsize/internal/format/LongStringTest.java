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
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class LongStringTest {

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
                return Utf8.encode(text).length;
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
}
