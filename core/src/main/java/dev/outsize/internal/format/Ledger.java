package dev.outsize.internal.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What format 3 adds to a list's manifest: the numbers of its elements, and the idempotency keys of its last appends.
 *
 * @param epoch a random id of the numbering. It changes with any edit that moves an element, other than a drop from the front
 * @param dropped how many elements have left the front in this epoch, which is the number of the first
 * @param keys hashes, newest first
 */
public record Ledger(long epoch, long dropped, List<Long> keys) {
    /** How many keys a writer keeps. */
    public static final int KEPT_KEYS = 64;

    private static final int MAX_KEYS = 1024;
    private static final long MAX_DROPPED = 1L << 62;

    public static Ledger fresh(List<Long> keys, RandomGenerator random) {
        return new Ledger(random.nextLong(), 0, keys);
    }

    public static long hashOf(String idempotencyKey) {
        return Sha256.of(Utf8.encode(idempotencyKey)).asLong();
    }

    /** The ledger of a stored value, if it has one. */
    public static Optional<Ledger> in(@Nullable AttributeValue stored) {
        return Envelope.ifSound(stored).flatMap(Ledger::in);
    }

    public static Optional<Ledger> in(Envelope envelope) {
        return Optional.ofNullable(envelope.body() instanceof Manifest manifest ? manifest.ledger() : null);
    }

    public Ledger dropping(long more) {
        return new Ledger(epoch, dropped + more, keys);
    }

    public Ledger with(List<Long> newer) {
        return new Ledger(
                epoch,
                dropped,
                Stream.concat(newer.stream(), keys.stream())
                        .limit(Math.max(KEPT_KEYS, keys.size()))
                        .toList());
    }

    static Ledger read(ByteReader in) {
        long epoch = in.unsigned(Long.BYTES);
        long dropped = in.varint();
        if (dropped > MAX_DROPPED) {
            throw FormatException.corrupt("The ledger counts too many dropped elements");
        }
        List<Long> keys = new ArrayList<>();
        for (int left = in.atMost(MAX_KEYS); left > 0; left--) {
            keys.add(in.unsigned(Long.BYTES));
        }
        return new Ledger(epoch, dropped, List.copyOf(keys));
    }

    void write(ByteWriter out) {
        out.unsigned(epoch, Long.BYTES).varint(dropped).varint(keys.size());
        keys.forEach(key -> out.unsigned(key, Long.BYTES));
    }
}
