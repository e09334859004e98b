package dev.outsize.it.simulation;

import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/**
 * One call of an actor's.
 *
 * @param call runs on the actor's thread, and returns what the simulation's thread does with its result
 * @param writes those that it may bring about
 * @param blobRead when the oldest blob that it writes was read, or the end of time
 * @param afterMove runs on the simulation's thread whenever a request of the call may have landed
 */
record Operation(
        String name, Supplier<Runnable> call, List<History.Write> writes, Instant blobRead, Runnable afterMove) {
    Operation(String name, Supplier<Runnable> call) {
        this(name, call, () -> {});
    }

    Operation(String name, Supplier<Runnable> call, Runnable afterMove) {
        this(name, call, List.of(), Instant.MAX, afterMove);
    }

    Operation(String name, Supplier<Runnable> call, List<History.Write> writes, Instant blobRead) {
        this(name, call, writes, blobRead, () -> {});
    }

    /** Whether it reads a packed value and then commits under a pin. */
    boolean edits() {
        return name.equals(Appends.TO_PARTS)
                || name.equals(Appends.IN_ROW)
                || name.equals(Appends.TRANSACTION)
                || name.startsWith("list edit");
    }
}
