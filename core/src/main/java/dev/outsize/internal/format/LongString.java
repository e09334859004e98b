package dev.outsize.internal.format;

import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.List;

/** Decodes a long string in slices, so that every core has some. That saves a tenth of a get of 40 MB. */
final class LongString {

    /** Joining the slices of a string is one more copy, which only a payload longer than this repays. */
    static final int DECODED_WHOLE = 4 << 20;

    static final int SLICE = 16 << 10;

    private LongString() {}

    /** The slices of the string, in order. */
    static Task<List<String>> decode(byte[] bytes) {
        List<Task<String>> slices = new ArrayList<>();
        for (long cut = 0; cut < bytes.length; cut += SLICE) {
            int start = characterAt(bytes, cut);
            int end = characterAt(bytes, cut + SLICE);
            slices.add(Task.compute(() -> Utf8.decode(bytes, start, end - start)));
        }
        return Task.all(slices, Task.cores());
    }

    /** Where the character that covers this offset starts. */
    private static int characterAt(byte[] bytes, long offset) {
        if (offset >= bytes.length) {
            return bytes.length;
        }
        int start = (int) offset;
        while (start > Math.max(0, offset - 3) && (bytes[start] & 0xC0) == 0x80) {
            start--;
        }
        return start;
    }
}
