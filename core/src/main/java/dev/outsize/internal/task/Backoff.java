package dev.outsize.internal.task;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits between attempts. */
public final class Backoff {
    /** The waits between this many attempts come to about 30 seconds. */
    public static final int HALF_A_MINUTE = 26;

    private static final long FIRST_MILLIS = 25;
    private static final long LONGEST_MILLIS = 2_000;

    private Backoff() {}

    /** Waits about 25 ms after attempt 0, and twice as long after each further one, up to two seconds. */
    public static Task<Unit> after(int attempt) {
        return Task.pause(time(attempt));
    }

    /** How long {@link #after} would wait. */
    public static Duration time(int attempt) {
        long ceiling = Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(attempt, 16));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1));
    }
}
