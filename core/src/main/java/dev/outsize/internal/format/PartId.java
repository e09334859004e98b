package dev.outsize.internal.format;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/** Names the parts of one stored value: the deadline for its commit, then 128 random bits, in lower-case hex. */
public record PartId(String hex) {
    static final int BYTES = 24;

    public static final int CHARACTERS = 2 * BYTES;

    private static final Pattern SYNTAX = Pattern.compile("[0-7][0-9a-f]{" + (CHARACTERS - 1) + "}");

    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    public static PartId create(Instant deadline, RandomGenerator random) {
        return fromBytes(ByteBuffer.allocate(BYTES)
                .putLong(deadline.toEpochMilli())
                .putLong(random.nextLong())
                .putLong(random.nextLong())
                .array());
    }

    public static Optional<PartId> parse(String text) {
        return SYNTAX.matcher(text).matches() ? Optional.of(new PartId(text)) : Optional.empty();
    }

    static PartId fromBytes(byte[] bytes) {
        return parse(HexFormat.of().formatHex(bytes))
                .orElseThrow(() -> FormatException.corrupt("A part's id has a negative deadline"));
    }

    /** No commit that points at these parts for the first time is sent after this. */
    public Instant deadline() {
        return Instant.ofEpochMilli(HexFormat.fromHexDigitsToLong(hex, 0, 16));
    }

    /** Until then the part may yet be committed, if only by a writer whose clock is behind. */
    public Instant leasedUntil() {
        return deadline().plus(CLOCK_SKEW);
    }

    /** A segment's id ends in the start of its hash, so that a manifest need not store those bytes twice. */
    public PartId forSegment(Sha256 hash) {
        return ofSegment(deadline().toEpochMilli(), nonce(), hash);
    }

    static PartId ofSegment(long deadline, long nonce, Sha256 hash) {
        return fromBytes(ByteBuffer.allocate(BYTES)
                .putLong(deadline)
                .putLong(nonce)
                .put(hash.bytes(), 0, Long.BYTES)
                .array());
    }

    /** The first half of the random bits. */
    long nonce() {
        return HexFormat.fromHexDigitsToLong(hex, 16, 32);
    }

    int lastByte() {
        return HexFormat.fromHexDigits(hex, CHARACTERS - 2, CHARACTERS);
    }

    byte[] bytes() {
        return HexFormat.of().parseHex(hex);
    }
}
