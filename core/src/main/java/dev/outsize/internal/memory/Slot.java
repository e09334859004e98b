package dev.outsize.internal.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Sha256;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;

/** One attribute of one item, as a digest, so that remembering it takes the same memory whatever its key. */
public record Slot(Sha256 digest) {

    /** The scope keeps apart what must not be confused, such as the values of different client tokens. */
    public static Slot of(String scope, String tableId, ItemKey key, String attribute) {
        MessageDigest digest = Sha256.newDigest();
        for (byte[] field :
                List.of(scope.getBytes(UTF_8), tableId.getBytes(UTF_8), key.encode(), attribute.getBytes(UTF_8))) {
            digest.update(
                    ByteBuffer.allocate(Integer.BYTES).putInt(field.length).array());
            digest.update(field);
        }
        return new Slot(Sha256.fromBytes(digest.digest()));
    }

    /** Where the pointer that a row was last known to hold is kept. */
    public static Slot current(String tableId, ItemKey key, String attribute) {
        return of("", tableId, key, attribute);
    }
}
