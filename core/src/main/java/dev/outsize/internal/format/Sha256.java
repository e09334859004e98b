package dev.outsize.internal.format;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A SHA-256 digest, held as hex so that it compares by value. */
public record Sha256(String hex) {
    static final int BYTES = 32;

    public static Sha256 of(byte[] data) {
        return fromBytes(newDigest().digest(data));
    }

    public static Sha256 fromBytes(byte[] digest) {
        return new Sha256(HexFormat.of().formatHex(digest));
    }

    public static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError("Every Java platform has SHA-256", impossible);
        }
    }

    Sha256 first(int bytes) {
        return new Sha256(hex.substring(0, 2 * bytes));
    }

    /** Whether this digest is the other one, which may be only its first bytes. */
    boolean startsWith(Sha256 other) {
        return hex.startsWith(other.hex);
    }

    /** Its first eight bytes. */
    public long asLong() {
        return ByteBuffer.wrap(bytes()).getLong();
    }

    byte[] bytes() {
        return HexFormat.of().parseHex(hex);
    }
}
