package dev.outsize.compression;

import static dev.outsize.compression.Algorithm.ZSTD;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

final class ZstdCompressor implements Compressor {
    private static final int LEVEL = 6;
    private static final byte[] MAGIC = {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD};
    private static final int[] DICTIONARY_ID_BYTES = {0, 1, 2, 4};
    private static final int[] CONTENT_SIZE_BYTES = {0, 2, 4, 8};
    private static final int SINGLE_SEGMENT = 0x20;
    private static final int HAS_CHECKSUM = 0x04;
    private static final int BLOCK_HEADER_BYTES = 3;
    private static final int REPEATED_BYTE_BLOCK = 1;

    @Override
    public byte[] compress(byte[] source, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, source.length);
        byte[] buffer = new byte[Math.toIntExact(Zstd.compressBound(length))];
        try (var context = new ZstdCompressCtx()) {
            context.setLevel(LEVEL);
            return Arrays.copyOf(buffer, context.compressByteArray(buffer, 0, buffer.length, source, offset, length));
        }
    }

    @Override
    public void decompress(byte[] source, int offset, int length, byte[] target, int targetOffset, int targetLength)
            throws CorruptDataException {
        Objects.checkFromIndexSize(offset, length, source.length);
        Objects.checkFromIndexSize(targetOffset, targetLength, target.length);
        // The library would also take skippable frames, and hand pre-1.0 formats to their old decoders.
        if (length < MAGIC.length || !Arrays.equals(source, offset, offset + MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw CorruptDataException.malformed(ZSTD, null);
        }
        if (frameLength(ByteBuffer.wrap(source, offset, length).slice()) != length) {
            throw CorruptDataException.trailingBytes(ZSTD);
        }
        // Decoding in one call uses the target as the window, whatever window the frame asks for.
        try (var context = new ZstdDecompressCtx()) {
            int filled = context.decompressByteArray(target, targetOffset, targetLength, source, offset, length);
            if (filled < targetLength) {
                throw CorruptDataException.tooShort(ZSTD, filled, targetLength);
            }
        } catch (ZstdException e) {
            throw e.getErrorCode() == Zstd.errDstSizeTooSmall()
                    ? CorruptDataException.tooLong(ZSTD, targetLength)
                    : CorruptDataException.malformed(ZSTD, e);
        }
    }

    /** Follows the headers of RFC 8878, section 3.1.1. Only recent versions of the library have a method for this. */
    private static int frameLength(ByteBuffer frame) throws CorruptDataException {
        frame.order(ByteOrder.LITTLE_ENDIAN);
        try {
            int flags = Byte.toUnsignedInt(frame.get(MAGIC.length));
            int sizeBytes = CONTENT_SIZE_BYTES[flags >> 6];
            int windowAndSizeBytes = (flags & SINGLE_SEGMENT) != 0 ? Math.max(1, sizeBytes) : 1 + sizeBytes;
            int end = MAGIC.length + 1 + DICTIONARY_ID_BYTES[flags & 3] + windowAndSizeBytes;
            int header;
            do {
                // A bit for the last block, two for the type, and the rest for the size.
                header = frame.getInt(end - 1) >>> Byte.SIZE;
                end += BLOCK_HEADER_BYTES + ((header >> 1 & 3) == REPEATED_BYTE_BLOCK ? 1 : header >> 3);
            } while ((header & 1) == 0);
            end += (flags & HAS_CHECKSUM) != 0 ? Integer.BYTES : 0;
            return Objects.checkIndex(end, frame.limit() + 1);
        } catch (IndexOutOfBoundsException cutShort) {
            throw CorruptDataException.malformed(ZSTD, cutShort);
        }
    }
}
