package dev.outsize.compression;

import com.fulcrumgenomics.jlibdeflate.DecompressionResult;
import com.fulcrumgenomics.jlibdeflate.LibdeflateCompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import java.util.Objects;

/** Ordinary gzip, written and read by the native libdeflate. */
final class LibdeflateGzip implements Compressor {
    private final int level;

    LibdeflateGzip(int level) {
        this.level = level;
    }

    @Override
    public byte[] compress(byte[] source, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, source.length);
        try (var encoder = new LibdeflateCompressor(level)) {
            return encoder.gzipCompress(source, offset, length);
        }
    }

    /** Whatever libdeflate does not restore exactly goes to the default decoder, so that both report the same errors. */
    @Override
    public void decompress(byte[] source, int offset, int length, byte[] target, int targetOffset, int targetLength)
            throws CorruptDataException {
        Objects.checkFromIndexSize(offset, length, source.length);
        Objects.checkFromIndexSize(targetOffset, targetLength, target.length);
        if (!restores(source, offset, length, target, targetOffset, targetLength)) {
            new GzipCompressor(level).decompress(source, offset, length, target, targetOffset, targetLength);
        }
    }

    private static boolean restores(
            byte[] source, int offset, int length, byte[] target, int targetOffset, int targetLength) {
        try (var decoder = new LibdeflateDecompressor()) {
            DecompressionResult result =
                    decoder.gzipDecompressEx(source, offset, length, target, targetOffset, targetLength);
            return result.inputBytesConsumed() == length && result.outputBytesProduced() == targetLength;
        } catch (LibdeflateException damaged) {
            return false;
        }
    }
}
