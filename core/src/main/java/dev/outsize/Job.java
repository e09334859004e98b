package dev.outsize;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/**
 * Work that goes through a whole table, in memory that does not grow with it. Each option changes the job and returns
 * it. A job is not thread-safe.
 *
 * @param <J> the job's own type
 * @param <R> its report
 */
public interface Job<J extends Job<J, R>, R> {

    /** How far a run has come. */
    interface Progress {
        /** The items or parts looked at so far. */
        long examined();

        /** The read and write units used so far. */
        double units();

        /** Where to resume if the run is cut short. Empty for a job that keeps its own place. */
        Optional<String> resumeToken();

        /** About how much of the whole job is done, from 0 to 1. Empty where that is not known. */
        OptionalDouble share();
    }

    /**
     * Keeps the read and write units that the job uses, added together, to this average. One request can use more at
     * once. By default there is no limit.
     */
    J maxUnitsPerSecond(double units);

    /** Stops at the first convenient point after this long, so that a later run can go on. By default there is none. */
    J timeBudget(Duration budget);

    /** Does only one of {@code count} shares of the work, numbered from zero. By default the job does it all. */
    J shard(int index, int count);

    /** Is told of progress now and then, on the thread that runs the job. */
    J onProgress(Consumer<Progress> listener);

    /** Makes a run end soon, as if its time budget had run out. Any thread may call this. */
    void stop();

    /** Runs the job on this thread. */
    R run();
}
