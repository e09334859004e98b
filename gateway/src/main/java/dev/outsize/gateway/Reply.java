package dev.outsize.gateway;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * What the caller gets. The body is written out first, since its checksum goes in a header.
 *
 * @param code the error's, or {@link #OK}
 * @param requestId DynamoDB's, if it gave one
 */
record Reply(int status, String code, @Nullable String requestId, List<byte[]> body, long length, long checksum) {
    static final String OK = "OK";

    /** Its pieces are small, so that a large reply needs no large array and is never copied. */
    private static final class Pieces extends OutputStream {
        private static final int PIECE = 64 << 10;
        final List<byte[]> full = new ArrayList<>();
        final CRC32 checksum = new CRC32();
        private final ByteArrayOutputStream last = new ByteArrayOutputStream();
        long length;

        @Override
        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int count) {
            checksum.update(bytes, offset, count);
            length += count;
            last.write(bytes, offset, count);
            if (last.size() >= PIECE) {
                close();
            }
        }

        @Override
        public void close() {
            full.add(last.toByteArray());
            last.reset();
        }
    }

    static Reply of(int status, String code, @Nullable String requestId, Object document) {
        Pieces body = new Pieces();
        WireWriter.write(document, body);
        return new Reply(status, code, requestId, List.copyOf(body.full), body.length, body.checksum.getValue());
    }

    /** Whether an SDK would send its request again after this. */
    boolean invitesRetry() {
        return Errors.isRetried(status, code);
    }
}
