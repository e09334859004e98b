package dev.outsize.internal.task;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A description of work, which does nothing until a {@link Runner} runs it.
 *
 * <p>The protocol is written once, as tasks. The sync client runs them on the caller's thread, so that
 * interrupts, stack traces and thread-local context behave as on the stock client. The async client runs the same
 * tasks without blocking, and cancels whatever is in flight when its future is cancelled. Neither runner recurses,
 * so a task may loop by returning itself from {@link #then}.
 */
public sealed interface Task<T> {

    /** Asked once, since in a container the JVM answers by reading files. */
    int CORES = Runtime.getRuntime().availableProcessors();

    record Done<T>(T value) implements Task<T> {}

    record Deferred<T>(Supplier<Task<T>> next) implements Task<T> {}

    record Then<A, T>(Task<A> first, Function<A, Task<T>> next) implements Task<T> {}

    record Recover<T>(Task<T> first, Function<RuntimeException, Task<T>> handler) implements Task<T> {}

    record Finally<T>(Task<T> first, Runnable last) implements Task<T> {}

    record ForCaller<T>(Function<Caller, Task<T>> next) implements Task<T> {}

    record Within<T>(Task<T> first, Duration timeout) implements Task<T> {}

    record ForDeadline<T>(Function<Deadline, Task<T>> next) implements Task<T> {}

    /** The steps that the two runners carry out differently. */
    sealed interface Effect<T> extends Task<T> {}

    record Compute<T>(Supplier<T> work) implements Effect<T> {}

    record Blocking<T>(Supplier<T> work) implements Effect<T> {}

    record Call<T>(Supplier<CompletableFuture<T>> start) implements Effect<T> {}

    record Pause(Duration time) implements Effect<Unit> {}

    record All<T>(List<Task<T>> tasks, int concurrency) implements Effect<List<T>> {}

    static <T> Task<T> of(T value) {
        return new Done<>(value);
    }

    static Task<Unit> unit() {
        return of(Unit.UNIT);
    }

    static <T> Task<T> defer(Supplier<Task<T>> next) {
        return new Deferred<>(next);
    }

    /** Like {@link #defer}, for a step that depends on how much time its call has left. */
    static <T> Task<T> withDeadline(Function<Deadline, Task<T>> next) {
        return new ForDeadline<>(next);
    }

    /** Work for the processor, which must stay off event loops. */
    static <T> Task<T> compute(Supplier<T> work) {
        return new Compute<>(work);
    }

    /** Work that waits for input or output. */
    static <T> Task<T> blocking(Supplier<T> work) {
        return new Blocking<>(work);
    }

    static <T> Task<T> call(Supplier<CompletableFuture<T>> start) {
        return new Call<>(start);
    }

    static Task<Unit> pause(Duration time) {
        return new Pause(time);
    }

    /** Runs tasks side by side, keeping their order in the result. After a failure no further one starts. */
    static <T> Task<List<T>> all(List<Task<T>> tasks, int concurrency) {
        return switch (tasks.size()) {
            case 0 -> of(List.of());
            case 1 -> tasks.get(0).map(List::of);
            default -> new All<>(tasks, concurrency);
        };
    }

    /** Like {@link #all}, with each task made only when its turn comes. */
    static <A, T> Task<List<T>> each(Collection<A> inputs, int concurrency, Function<A, Task<T>> work) {
        if (inputs.size() == 1) {
            return defer(() -> work.apply(inputs.iterator().next())).map(List::of);
        }
        List<Task<T>> tasks = new ArrayList<>(inputs.size());
        for (A input : inputs) {
            tasks.add(defer(() -> work.apply(input)));
        }
        return all(tasks, concurrency);
    }

    /** The concurrency for work that is bound by the processor. */
    static int cores() {
        return CORES;
    }

    default <R> Task<R> then(Function<T, Task<R>> next) {
        return new Then<>(this, next);
    }

    default <R> Task<R> map(Function<T, R> next) {
        return then(value -> of(next.apply(value)));
    }

    default Task<Unit> discard() {
        return map(ignored -> Unit.UNIT);
    }

    /** Runs a quick step, which must not throw, however this task ends: also by an {@link Error} or by being cancelled. */
    default Task<T> andFinally(Runnable last) {
        return new Finally<>(this, last);
    }

    /** Gives this task a {@link Deadline}, unless it runs under an earlier one. */
    default Task<T> within(Duration timeout) {
        return new Within<>(this, timeout);
    }

    /** Handles failures of one type. The handler may throw. */
    default <E extends RuntimeException> Task<T> recover(Class<E> type, Function<E, Task<T>> handler) {
        return new Recover<>(this, failure -> {
            if (type.isInstance(failure)) {
                return handler.apply(type.cast(failure));
            }
            throw failure;
        });
    }
}
