package dev.outsize.internal.task;

import java.time.Duration;
import java.util.function.Function;

/** For how long any part of one call has been held up by a limit. Waits that overlap count once. */
public final class Waits {
    private int waiting;
    private long since;
    private long nanos;

    Waits() {}

    public static <T> Task<T> counted(Task<T> wait) {
        return ofTheCall(waits -> {
            waits.change(1);
            return wait.andFinally(() -> waits.change(-1));
        });
    }

    public static <T> Task<T> ofTheCall(Function<Waits, Task<T>> next) {
        return new Task.ForCaller<>(caller -> next.apply(caller.waits));
    }

    public synchronized Duration total() {
        change(0);
        return Duration.ofNanos(nanos);
    }

    private synchronized void change(int by) {
        long now = System.nanoTime();
        nanos += waiting > 0 ? now - since : 0;
        since = now;
        waiting += by;
    }
}
