package dev.outsize.transfer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.internal.format.Printable;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads lines of UTF-8, from gzip too. A line that is too long or wrongly encoded spoils only itself. */
final class LineReader implements Closeable {
    private final InputStream in;
    private final int longest;
    private final byte[] buffer = new byte[1 << 16];
    private int start;
    private int end;
    private long number;

    /** It has a text or else a fault. Lines count from one. */
    record Line(long number, String text, @Nullable String fault) {}

    LineReader(InputStream in, boolean gzip, int longest) throws IOException {
        this.in = gzip ? new GZIPInputStream(in, buffer.length) : in;
        this.longest = longest;
    }

    /** The next line that is not blank, or null at the end. */
    @Nullable
    Line next() throws IOException {
        for (Line line = read(); line != null; line = read()) {
            if (line.fault != null || !line.text.isBlank()) {
                return line;
            }
        }
        return null;
    }

    private @Nullable Line read() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        long length = 0;
        for (boolean ended = false; !ended; ) {
            if (start == end) {
                start = 0;
                end = Math.max(0, in.read(buffer));
                if (end == 0 && length == 0) {
                    return null;
                }
            }
            int from = start;
            while (start < end && buffer[start] != '\n') {
                start++;
            }
            length += start - from;
            if (length <= longest) {
                line.write(buffer, from, start - from);
            }
            ended = start < end || end == 0;
            start = Math.min(end, start + 1);
        }
        number++;
        if (length > longest) {
            return new Line(number, "", "is over " + Printable.bytes(longest) + " long");
        }
        String text = line.toString(UTF_8);
        if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(text.getBytes(UTF_8), line.toByteArray())) {
            return new Line(number, "", "is not in UTF-8");
        }
        return new Line(number, text.startsWith("\uFEFF") ? text.substring(1) : text, null);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
