package dev.outsize.gateway;

import dev.outsize.internal.format.Printable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the heap that requests take together. A request waits once, before it is read, for the room that its length calls for. If it turns
 * out to need more it never waits again, since requests that each hold some room could wait for each other. At most half the threads
 * wait, so that small requests always find one.
 */
final class RequestMemory {
    /** A long string is in the heap several times over while it is parsed. */
    private static final int PEAK_PER_BYTE = 4;

    /** A body may be all tiny values, which take this much as objects. Only the start of a long one is taken to be. */
    private static final int TINY_VALUES_PER_BYTE = 20;

    private static final int LONGEST_WAIT_SECONDS = 20;

    private static final int UNIT = 64 << 10;

    /** Any request may take this much, so that small ones never wait for large ones. */
    private static final int FREE_UNITS = 4;

    private final long maxBody;
    private final int units;
    private final Semaphore room;

    RequestMemory(long bytes, long maxBody) {
        this.maxBody = maxBody;
        this.units = (int) Math.max(1, bytes / UNIT);
        this.room = new Semaphore(units, true);
    }

    /** {@code length} is negative if the caller has not said. */
    Share admit(long length) throws InterruptedException {
        if (length > maxBody) {
            throw tooLarge();
        }
        int wanted = unitsFor(Math.max(PEAK_PER_BYTE * length, TINY_VALUES_PER_BYTE * Math.min(length, 2 << 20)));
        if (wanted > 0
                && (room.getQueueLength() >= Gateway.MAX_CALLS / 2
                        || !room.tryAcquire(wanted, LONGEST_WAIT_SECONDS, TimeUnit.SECONDS))) {
            throw busy();
        }
        return new Share(wanted);
    }

    private int unitsFor(long bytes) {
        return (int) Math.max(0, Math.min(units, bytes / UNIT - FREE_UNITS));
    }

    private static Refusal busy() {
        return new Refusal(
                400, "ThrottlingException", "The gateway has no memory for this request just now. Send it again.");
    }

    private Refusal tooLarge() {
        return new Refusal(
                413,
                "ValidationException",
                "The request is too large for this gateway, which takes " + Printable.bytes(maxBody)
                        + " of JSON, and less if it is all tiny values. Send less at once, or give the gateway more heap and a higher max-item-size.");
    }

    /** One request's room. */
    final class Share implements AutoCloseable {
        private int held;
        private long read;
        private long objects;

        private Share(int held) {
            this.held = held;
        }

        /** Counts the body as it is read, which for a gzipped one is after it is inflated. */
        InputStream counting(InputStream body) {
            return new FilterInputStream(body) {
                @Override
                public int read(byte[] into, int offset, int length) throws IOException {
                    int count = in.read(into, offset, length);
                    read += Math.max(0, count);
                    allocate(0);
                    return count;
                }
            };
        }

        void allocate(long bytes) {
            objects += bytes;
            if (read > maxBody || objects > (long) units * UNIT) {
                throw tooLarge();
            }
            int more = unitsFor(Math.max(PEAK_PER_BYTE * read, read + objects)) - held;
            if (more > 0 && !room.tryAcquire(more)) {
                throw busy();
            }
            held += Math.max(0, more);
        }

        /** Gives back what only parsing needed. */
        void parsed() {
            keep(Math.min(held, unitsFor(2 * read + objects)));
        }

        @Override
        public void close() {
            keep(0);
        }

        private void keep(int rest) {
            room.release(held - rest);
            held = rest;
        }
    }
}
