package dev.outsize.cli.export;

import dev.outsize.cli.output.Failure;
import java.io.IOException;
import java.io.Reader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads lines as a {@code BufferedReader} does, but gives up on a line that is too long before it fills the heap. */
final class LineReader {
    private final Reader in;
    private final int longest;
    private final Supplier<Failure> tooLong;
    private final char[] buffer = new char[1 << 16];
    private int start;
    private int end;

    LineReader(Reader in, int longest, Supplier<Failure> tooLong) {
        this.in = in;
        this.longest = longest;
        this.tooLong = tooLong;
    }

    /** Null at the end. */
    @Nullable
    String next() throws IOException {
        StringBuilder line = new StringBuilder();
        while (line.length() <= longest) {
            if (start == end) {
                start = 0;
                end = Math.max(0, in.read(buffer));
                if (end == 0) {
                    return line.isEmpty() ? null : line.toString();
                }
            }
            int from = start;
            while (start < end && buffer[start] != '\n') {
                start++;
            }
            line.append(buffer, from, start - from);
            if (start < end) {
                start++;
                return line.toString();
            }
        }
        throw tooLong.get();
    }
}
