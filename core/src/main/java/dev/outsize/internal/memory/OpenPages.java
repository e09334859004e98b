package dev.outsize.internal.memory;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;

/**
 * The queries and scans that a client is in the middle of, which share the memory for pages.
 *
 * <p>A caller keeps its page while it works through it, so a query whose page was cut short still counts until it asks for
 * the next.  The rows that were cut off are
 * kept for a short while, so that they are not paid for twice.
 */
public final class OpenPages {
    private static final long LEAST_SHARE = 1 << 20;
    private static final int MOST_REMEMBERED = 1_024;
    private static final int MOST_RESTS = 16;
    private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long REMEMBERED_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final long bytes;

    /** By the hash of the request for the next page, oldest first. */
    private final Map<Integer, ShortPage> shortPages = new LinkedHashMap<>();

    /** By the request that would read them again, oldest first. */
    private final Map<DynamoDbRequest, Rest> rests = new LinkedHashMap<>();

    private int reading;

    private record Rest(Object page, long readNanos) {}

    /** A page that Outsize ended early: how many rows DynamoDB looked at for it, and what its values unpack to. */
    public record ShortPage(int scanned, long bytes, long endedNanos) {
        private static final int MOST_GROWTH = 4;

        /** How many rows the next page should look at. It aims a little low, since an overfull page is read twice. */
        public int nextLimit(long share) {
            return (int) Math.max(1, scanned * Math.min(MOST_GROWTH, 0.9 * share / Math.max(1, bytes)));
        }
    }

    public OpenPages(long bytes) {
        this.bytes = bytes;
    }

    /** Counts a read of a page until {@link #end}, and gives the page before it if that was short. */
    public synchronized Optional<ShortPage> begin(IntSupplier requestHash) {
        reading++;
        return shortPages.isEmpty() ? Optional.empty() : Optional.ofNullable(shortPages.remove(requestHash.getAsInt()));
    }

    public synchronized void end() {
        reading--;
    }

    public synchronized void endedEarly(int nextRequestHash, int scanned, long unpackedBytes) {
        shortPages.remove(nextRequestHash);
        shortPages.put(nextRequestHash, new ShortPage(scanned, unpackedBytes, System.nanoTime()));
        forgetOld();
    }

    /** Keeps the rest of a page that DynamoDB gave at that time. */
    public synchronized void keepRest(DynamoDbRequest next, Object page, long readNanos) {
        rests.put(next, new Rest(page, readNanos));
        if (rests.size() > MOST_RESTS) {
            rests.remove(rests.keySet().iterator().next());
        }
    }

    /** A rest is given once. Null if there is none for exactly this request. */
    public synchronized @Nullable Object takeRest(DynamoDbRequest request) {
        if (rests.isEmpty()) {
            return null;
        }
        rests.values().removeIf(rest -> System.nanoTime() - rest.readNanos > REST_NANOS);
        Rest rest = rests.remove(request);
        return rest == null ? null : rest.page;
    }

    /** The bytes that one page may unpack to now. */
    public synchronized long share() {
        forgetOld();
        return Math.max(LEAST_SHARE, bytes / Math.max(1, reading + shortPages.size()));
    }

    private void forgetOld() {
        Iterator<ShortPage> oldestFirst = shortPages.values().iterator();
        while (oldestFirst.hasNext()
                && (System.nanoTime() - oldestFirst.next().endedNanos() > REMEMBERED_NANOS
                        || shortPages.size() > MOST_REMEMBERED)) {
            oldestFirst.remove();
        }
    }
}
