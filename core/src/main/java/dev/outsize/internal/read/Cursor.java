package dev.outsize.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.InvalidCursorException;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Utf8;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.OptionalLong;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A place between two elements of a list. Where the list has a ledger, that numbers its elements. Any other list has only indexes, so the
 * cursor also remembers the elements on either side, and is good while they are still there.
 *
 * @param epoch the ledger's, if the list had one
 * @param before a checksum of the element before it, or zero if there was none or the list had a ledger
 */
record Cursor(OptionalLong epoch, long position, int before, int after) {
    private static final int BYTES = 1 + 2 * Long.BYTES + Integer.BYTES;

    static int checksum(@Nullable AttributeValue element) {
        if (element == null) {
            return 0;
        }
        // Half a surrogate pair can be in a plain list, but in no payload.
        return (Utf8.canEncode(element)
                        ? (int) Payload.of(element, Integer.MAX_VALUE).hash().asLong()
                        : 0)
                | 1;
    }

    /** @param list names the list, so that the cursor is no good for another */
    String encode(String list) {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES)
                .put((byte) (epoch.isPresent() ? 1 : 0))
                .putLong(epoch.orElse((long) before << Integer.SIZE | Integer.toUnsignedLong(after)))
                .putLong(position);
        CRC32 seal = new CRC32();
        seal.update(bytes.duplicate().flip());
        seal.update(list.getBytes(UTF_8));
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(bytes.putInt((int) seal.getValue()).array());
    }

    static Cursor decode(String text, String list) {
        String given = text.strip();
        if (given.matches("[A-Za-z0-9_-]{" + BYTES * 4 / 3 + "}")) {
            ByteBuffer bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(given));
            boolean numbered = bytes.get() == 1;
            long first = bytes.getLong();
            long position = bytes.getLong();
            Cursor cursor = numbered
                    ? new Cursor(OptionalLong.of(first), position, 0, 0)
                    : new Cursor(OptionalLong.empty(), position, (int) (first >> Integer.SIZE), (int) first);
            if (position >= 0 && cursor.encode(list).equals(given)) {
                return cursor;
            }
        }
        throw new InvalidCursorException(
                "The cursor is damaged, or is for another list. Give a page's start() or end() unchanged.");
    }
}
