package dev.outsize.compression;

import static dev.outsize.compression.Algorithm.GZIP;
import static dev.outsize.compression.Algorithm.LZO;
import static dev.outsize.compression.Algorithm.ZSTD;
import static dev.outsize.compression.Blocks.compress;
import static dev.outsize.compression.Blocks.join;
import static dev.outsize.compression.Blocks.restore;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import com.github.luben.zstd.ZstdCompressCtx;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompressorTest {
    private static final int LARGEST_BLOCK = 4 << 20;

    @ParameterizedTest
    @EnumSource
    void theLargestBlockComesBack(Algorithm algorithm) throws CorruptDataException {
        byte[] block = Arrays.copyOf(join(Blocks.text(300_000), Blocks.random(1 << 20)), LARGEST_BLOCK);

        assertThat(restore(algorithm, compress(algorithm, block), block.length)).isEqualTo(block);
    }

    @ParameterizedTest
    @EnumSource
    void threadsCanShareACompressor(Algorithm algorithm) {
        Compressor shared = algorithm.compressor();

        IntStream.range(20_000, 20_064)
                .parallel()
                .mapToObj(Blocks::text)
                .forEach(block ->
                        assertThat(shared.compress(block, 0, block.length)).isEqualTo(compress(algorithm, block)));
    }

    @ParameterizedTest
    @EnumSource
    void aRangeOutsideItsArrayIsNotBlamedOnTheData(Algorithm algorithm) {
        Compressor compressor = algorithm.compressor();
        byte[] data = compress(algorithm, new byte[8]);

        assertThatIndexOutOfBoundsException().isThrownBy(() -> compressor.compress(data, 1, data.length));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> compressor.decompress(data, 1, data.length, new byte[8], 0, 8));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> compressor.decompress(data, 0, data.length, new byte[8], 1, 8));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1_000, 200_000})
    void gzipIsInterchangeableWithTheJdksAndByDefaultNoLonger(int length) throws IOException, CorruptDataException {
        byte[] block = Blocks.text(length);
        var theirs = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(theirs)) {
            gzip.write(block);
        }
        byte[] ours = compress(GZIP, block);

        assertThat(new GZIPInputStream(new ByteArrayInputStream(ours))).hasBinaryContent(block);
        assertThat(restore(GZIP, theirs.toByteArray(), length)).isEqualTo(block);
        assertThat(new GzipCompressor(6).compress(block, 0, length)).hasSizeLessThanOrEqualTo(theirs.size());
    }

    @Test
    void theGzipHeaderHoldsNoTimeOrPlatform() {
        assertThat(compress(GZIP, Blocks.text(100))).startsWith(hex("1f8b08000000000000ff"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"04", "08", "10", "1e"})
    void aGzipHeaderFieldThatNeverEndsIsRefused(String flags) {
        byte[] field = new byte[70_000];
        Arrays.fill(field, (byte) 0xFF);

        assertThatExceptionOfType(CorruptDataException.class)
                .isThrownBy(() -> restore(GZIP, join(hex("1f8b08" + flags + "0000000000ff"), field), 10));
    }

    @Test
    void gzipMembersAreReadInOrderWhateverTheirHeadersHoldAndEveryCutIsRefused() throws CorruptDataException {
        byte[] first = compress(GZIP, Blocks.text(100));
        // An extra field, a name, a comment and a checksum of the header.
        byte[] header = hex("1f8b081e0000000000ff" + "050041420100ff" + "6100" + "6200" + "0000");
        byte[] both = join(first, join(header, Arrays.copyOfRange(first, 10, first.length)));

        assertThat(GzipMembers.inflate(both, 200)).isEqualTo(join(Blocks.text(100), Blocks.text(100)));
        IntStream.range(0, both.length)
                .filter(cut -> cut != first.length)
                .forEach(cut -> assertThatExceptionOfType(CorruptDataException.class)
                        .isThrownBy(() -> GzipMembers.inflate(Arrays.copyOf(both, cut), 200)));
    }

    @Test
    void aZstdFrameNeedsNoneOfTheWindowItAsksFor() throws CorruptDataException {
        // A window of 2 GiB, then a run of five letters.
        assertThat(restore(ZSTD, hex("28b52ffd" + "00a8" + "2b000061"), 5))
                .asString()
                .isEqualTo("aaaaa");
    }

    @Test
    void aZstdFrameThatClaimsATerabyteIsRefused() {
        assertThatExceptionOfType(CorruptDataException.class)
                .isThrownBy(() -> restore(ZSTD, hex("28b52ffd" + "e0" + "0000000000010000" + "2b000061"), 5));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 255, 300, 70_000, 400_000})
    void aZstdFrameEndsWhereItsHeadersSay(int length) throws CorruptDataException {
        byte[] block = join(Blocks.text(length / 2), new byte[length - length / 2]);
        for (int options = 0; options < 4; options++) {
            try (var context = new ZstdCompressCtx()) {
                byte[] frame = context.setChecksum((options & 1) != 0)
                        .setContentSize((options & 2) != 0)
                        .compress(block);

                assertThat(restore(ZSTD, frame, length)).isEqualTo(block);
                assertThatExceptionOfType(CorruptDataException.class)
                        .isThrownBy(() -> restore(ZSTD, join(frame, hex("502a4d1800000000")), length))
                        .withMessageContaining("followed by");
            }
        }
    }

    @Test
    void aSkippableZstdFrameIsRefused() {
        assertThatExceptionOfType(CorruptDataException.class)
                .isThrownBy(() -> restore(ZSTD, hex("502a4d1800000000"), 0));
    }

    @Test
    void anLzoRunWhoseLengthOverflowsAnIntIsRefused() {
        byte[] data = join(new byte[Integer.MAX_VALUE / 255 + 10], hex("01110000"));

        assertThatExceptionOfType(CorruptDataException.class).isThrownBy(() -> restore(LZO, data, 100));
    }

    @Test
    void lzoDataThatEndsLikeAnEmptyBlockComesBack() throws CorruptDataException {
        byte[] block = join(Blocks.text(100), hex("11"));

        assertThat(restore(LZO, compress(LZO, block), block.length)).isEqualTo(block);
    }

    @Test
    void anEmptyLzoBlockAfterTheDataIsRefused() {
        byte[] data = join(compress(LZO, Blocks.text(100)), hex("11110000"));

        assertThatExceptionOfType(CorruptDataException.class)
                .isThrownBy(() -> restore(LZO, data, 100))
                .withMessageContaining("followed by");
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
