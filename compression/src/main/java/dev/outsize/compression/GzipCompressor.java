package dev.outsize.compression;

import static dev.outsize.compression.Algorithm.GZIP;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** Writes gzip with Commons Compress where that links, and reads it with the JDK alone. */
final class GzipCompressor implements Compressor {
    private static final int MAX_BUFFER = 32 * 1024;

    private final int level;

    GzipCompressor(int level) {
        this.level = level;
    }

    @Override
    public byte[] compress(byte[] source, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, source.length);
        try {
            return compress(CommonsGzip::open, source, offset, length);
        } catch (LinkageError otherVersion) {
            // The application chooses the versions of Commons Compress and of the libraries that it needs.
            return compress(JdkGzip::new, source, offset, length);
        }
    }

    private byte[] compress(Encoder encoder, byte[] source, int offset, int length) {
        int likelySize = length / 2 + 64;
        var compressed = new ByteArrayOutputStream(likelySize);
        try (OutputStream gzip = encoder.open(compressed, level, Math.min(likelySize, MAX_BUFFER))) {
            gzip.write(source, offset, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return compressed.toByteArray();
    }

    @Override
    public void decompress(byte[] source, int offset, int length, byte[] target, int targetOffset, int targetLength)
            throws CorruptDataException {
        Objects.checkFromIndexSize(offset, length, source.length);
        Objects.checkFromIndexSize(targetOffset, targetLength, target.length);
        var compressed = ByteBuffer.wrap(source, offset, length);
        try (var gzip = new GzipStream(compressed, false)) {
            int filled = gzip.readNBytes(target, targetOffset, targetLength);
            if (filled < targetLength) {
                throw CorruptDataException.tooShort(GZIP, filled, targetLength);
            }
            if (gzip.read() != -1) {
                throw CorruptDataException.tooLong(GZIP, targetLength);
            }
        } catch (IOException e) {
            throw CorruptDataException.malformed(GZIP, e);
        }
        if (compressed.hasRemaining()) {
            throw CorruptDataException.trailingBytes(GZIP);
        }
    }

    private interface Encoder {
        OutputStream open(OutputStream target, int level, int bufferSize) throws IOException;
    }

    /** A class of its own, so that its neighbours load whether or not it does. */
    private static final class CommonsGzip {
        static OutputStream open(OutputStream target, int level, int bufferSize) throws IOException {
            var parameters = new GzipParameters();
            parameters.setCompressionLevel(level);
            parameters.setBufferSize(bufferSize);
            return new GzipCompressorOutputStream(target, parameters);
        }
    }

    private static final class JdkGzip extends GZIPOutputStream {
        JdkGzip(OutputStream target, int level, int bufferSize) throws IOException {
            super(target, bufferSize);
            def.setLevel(level);
        }
    }
}
