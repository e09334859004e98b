package dev.outsize.internal.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Sha256;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;

/** What a fact is about, as a digest, so that remembering it takes the same memory whatever the item's key. */
public record Slot(Sha256 digest) {
    public enum Topic {
        /** The envelope of an attribute, and when its parts were last seen. */
        PARTS_SEEN,
        /** The manifest that an attribute was last seen to hold. */
        LATEST_MANIFEST,
        /** The envelope that a value was given under a client token. */
        SENT_UNDER_TOKEN,
        /** The transaction that a client token has committed. */
        COMMITTED_TOKEN,
        /** That writes to an item had better read its row first. */
        READ_FIRST,
        /** That the role may not ask a table for the row on a failed condition. */
        ROW_DENIED,
        /** Whose turn it is to write an item, and how long to pause for other clients first. */
        TURN,
        /** The appends to a list that wait to be merged. */
        APPENDS
    }

    /** {@code subject} is a table or a client token. */
    public static Slot of(Topic topic, String subject) {
        return of(topic, List.of(subject.getBytes(UTF_8)));
    }

    /** {@code detail} is an attribute, with whatever else must be told apart, or empty for the item as a whole. */
    public static Slot of(Topic topic, String tableId, ItemKey key, String detail) {
        return of(topic, List.of(tableId.getBytes(UTF_8), key.encode(), detail.getBytes(UTF_8)));
    }

    private static Slot of(Topic topic, List<byte[]> fields) {
        MessageDigest digest = Sha256.newDigest();
        digest.update(topic.name().getBytes(UTF_8));
        for (byte[] field : fields) {
            digest.update(
                    ByteBuffer.allocate(Integer.BYTES).putInt(field.length).array());
            digest.update(field);
        }
        return new Slot(Sha256.fromBytes(digest.digest()));
    }
}
