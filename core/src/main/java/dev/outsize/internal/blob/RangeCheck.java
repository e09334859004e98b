package dev.outsize.internal.blob;

import dev.outsize.internal.format.Sha256;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Checks a blob's hash once ranges have covered it from first byte to last, whether in one read or in several. */
final class RangeCheck {
    private @Nullable MessageDigest digest;
    private long position;
    private @Nullable Sha256 found;

    /** After a failure, every range fails until one starts at zero, so that a retry can't pass the damage. */
    synchronized byte[] check(Content content, long size, long offset, byte[] range) {
        if (offset == 0) {
            digest = Sha256.newDigest();
            position = 0;
            found = null;
        }
        if (digest != null && offset <= position && position < offset + range.length) {
            int seen = (int) (position - offset);
            digest.update(range, seen, range.length - seen);
            position = offset + range.length;
            found = position == size ? Sha256.fromBytes(digest.digest()) : null;
        }
        if (found != null) {
            content.check(found);
        }
        return range;
    }
}
