package dev.outsize.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.format.Sizes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/**
 * Paces a client's part writes and deletes for each partition key, across all its calls.
 *
 * <p>A key has no pace, and no state, until DynamoDB refuses a write under it. From then on its rows go out in small
 * portions, at less than a partition takes, which leaves room for commits and other traffic. Each refusal lowers the
 * pace and each accepted portion raises it. The pace is dropped once it is far above a partition's limit, or unused.
 *
 * <p>Nothing is reserved ahead. A writer that must wait asks again, so a cancelled call holds up nobody.
 */
final class Partitions {
    /** The most keys that have a pace. The one unused for longest is dropped, and gets a new one if it is refused. */
    static final int MAX_KEYS = 1_000;

    /** The write units of the largest row, and the most that a paced key sends at once. */
    private static final double PORTION = 400;

    // Rates are in write units a second. A partition takes 1,000.
    private static final double FIRST_RATE = 800;
    private static final double LOWEST_RATE = 200;
    private static final double UNLIMITED_RATE = 4_000;
    private static final double FACTOR_AFTER_REFUSAL = 0.7;
    private static final double GAIN_FOR_A_PORTION = 0.02;
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private record Key(String table, AttributeValue partition) {}

    private static final class KeyRate {
        double rate = FIRST_RATE;
        /** A delete costs as much as its row is large, which only the replies to earlier deletes can tell. */
        double unitsOfDelete = PORTION;

        long freeAt;

        double units(WriteRequest write) {
            return write.putRequest() == null
                    ? unitsOfDelete
                    : Sizes.writeUnits(Sizes.AT_MOST.of(write.putRequest().item()));
        }

        long nanosFor(double units) {
            return (long) (units / rate * 1e9);
        }
    }

    /** The writes that may go now and those that may not. If none may, {@code delay} says when to ask again. */
    static final class Portion {
        final List<WriteRequest> now = new ArrayList<>();
        final List<WriteRequest> later = new ArrayList<>();
        Duration delay = Duration.ofNanos(IDLE_NANOS);
        private final Function<WriteRequest, Key> keyOf;
        private final Map<Key, Double> charged = new HashMap<>();

        private Portion(Function<WriteRequest, Key> keyOf) {
            this.keyOf = keyOf;
        }

        private Map<Key, List<WriteRequest>> byKey(List<WriteRequest> writes) {
            return writes.stream().collect(Collectors.groupingBy(keyOf, LinkedHashMap::new, Collectors.toList()));
        }
    }

    private final LongSupplier nanoTime;
    private final Map<Key, KeyRate> paces = new LinkedHashMap<>(16, 0.75f, true);

    Partitions(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    /** Chooses the writes to send now, and charges them to their keys. */
    synchronized Portion take(String table, String partitionKey, List<WriteRequest> writes) {
        String name = TableNames.nameOf(table);
        Portion portion = new Portion(
                write -> new Key(name, requireNonNull(attributes(write).get(partitionKey))));
        long now = nanoTime.getAsLong();
        portion.byKey(writes).forEach((key, own) -> {
            KeyRate pace = paceOf(key, now);
            int count = pace == null ? own.size() : admit(portion, key, pace, own, now);
            portion.now.addAll(own.subList(0, count));
            portion.later.addAll(own.subList(count, own.size()));
        });
        return portion;
    }

    /**
     * Learns from the reply to a portion's writes.
     *
     * @param consumed the write units that the others took, or zero if the reply does not say
     */
    synchronized void settle(Portion portion, List<WriteRequest> refused, double consumed) {
        long now = nanoTime.getAsLong();
        Map<Key, List<WriteRequest>> refusedByKey = portion.byKey(refused);
        int accepted = portion.now.size() - refused.size();
        boolean measuresDeletes =
                consumed > 0 && accepted > 0 && portion.now.stream().allMatch(write -> write.putRequest() == null);
        portion.byKey(portion.now).forEach((key, sent) -> {
            List<WriteRequest> own = refusedByKey.get(key);
            KeyRate pace = own == null ? paces.get(key) : paces.computeIfAbsent(key, first -> new KeyRate());
            if (pace == null) {
                return;
            }
            if (measuresDeletes) {
                pace.unitsOfDelete = Math.max(1, consumed / accepted);
            }
            Double charged = portion.charged.get(key);
            if (own != null) {
                // Requests that went out together before there was a pace say nothing against it.
                if (charged != null) {
                    pace.rate = Math.max(LOWEST_RATE, Math.min(FIRST_RATE, pace.rate * FACTOR_AFTER_REFUSAL));
                }
                pace.freeAt = now + (long) (Math.min(PORTION, units(pace, own)) / FIRST_RATE * 1e9);
            } else if (charged != null) {
                double units = units(pace, sent);
                pace.freeAt += pace.nanosFor(units - charged);
                pace.rate *= 1 + GAIN_FOR_A_PORTION * Math.min(1, units / PORTION);
                if (pace.rate > UNLIMITED_RATE) {
                    paces.remove(key);
                }
            }
        });
        while (paces.size() > MAX_KEYS) {
            paces.remove(paces.keySet().iterator().next());
        }
    }

    synchronized int pacedKeys() {
        return paces.size();
    }

    private @Nullable KeyRate paceOf(Key key, long now) {
        return paces.computeIfPresent(key, (same, pace) -> now - pace.freeAt > IDLE_NANOS ? null : pace);
    }

    /** Returns how many of one key's writes may go now. */
    private static int admit(Portion portion, Key key, KeyRate pace, List<WriteRequest> writes, long now) {
        int count = 1;
        double units = pace.units(writes.get(0));
        while (count < writes.size() && units + pace.units(writes.get(count)) <= PORTION) {
            units += pace.units(writes.get(count++));
        }
        if (pace.freeAt - now > 0) {
            // Small portions ask again first, so that a small call does not queue behind a large one.
            long jitter = pace.nanosFor(units * ThreadLocalRandom.current().nextDouble(0.1));
            portion.delay = Duration.ofNanos(Math.min(portion.delay.toNanos(), pace.freeAt - now + jitter));
            return 0;
        }
        pace.freeAt = now + pace.nanosFor(units);
        portion.charged.put(key, units);
        return count;
    }

    private static double units(KeyRate pace, List<WriteRequest> writes) {
        return writes.stream().mapToDouble(pace::units).sum();
    }

    private static Map<String, AttributeValue> attributes(WriteRequest write) {
        return write.putRequest() == null
                ? write.deleteRequest().key()
                : write.putRequest().item();
    }
}
