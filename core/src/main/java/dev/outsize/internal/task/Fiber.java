package dev.outsize.internal.task;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkClientException;

/** One task in progress. It runs the pure steps itself, and stops at each effect for a runner to carry out. */
final class Fiber<T> {
    private final Deque<Task<?>> continuations = new ArrayDeque<>(32);
    private final Caller caller;
    private Deadline deadline;
    private Task<?> current;

    Fiber(Task<T> task, Caller caller, Deadline deadline) {
        this.deadline = deadline;
        this.caller = caller;
        this.current = task;
    }

    /** The next effect, or null once there is a {@link #result}. Throws a failure that no step handles. */
    Task.@Nullable Effect<?> advance() {
        while (true) {
            try {
                // The most common steps come first, and the one test against an interface, which is slow, comes last.
                if (current instanceof Task.Then<?, ?> then) {
                    continuations.push(then);
                    current = then.first();
                } else if (current instanceof Task.Done<?>) {
                    if (continuations.isEmpty()) {
                        return null;
                    } else if (pop() instanceof Task.Then<?, ?> then) {
                        current = proceed(then);
                    }
                } else if (current instanceof Task.Deferred<?> deferred) {
                    current = deferred.next().get();
                } else if (current instanceof Task.Recover<?> recover) {
                    continuations.push(recover);
                    current = recover.first();
                } else if (current instanceof Task.Finally<?> guarded) {
                    continuations.push(guarded);
                    current = guarded.first();
                } else if (current instanceof Task.ForCaller<?> forCaller) {
                    current = forCaller.next().apply(caller);
                } else if (current instanceof Task.ForDeadline<?> forDeadline) {
                    current = forDeadline.next().apply(deadline);
                } else if (current instanceof Task.Within<?> within) {
                    Deadline outer = deadline;
                    long nanos = TimeUnit.NANOSECONDS.convert(within.timeout());
                    deadline = nanos < outer.nanosLeft() ? new Deadline(nanos) : outer;
                    current = within.first().andFinally(() -> deadline = outer);
                } else {
                    if (!(current instanceof Task.Compute || current instanceof Task.All)) {
                        deadline.requireTimeLeft();
                    }
                    return (Task.Effect<?>) current;
                }
            } catch (RuntimeException failure) {
                current = handlerFor(failure);
            }
        }
    }

    /** The deadline of the effect at which it has stopped. */
    Deadline deadline() {
        return deadline;
    }

    /** Gives up what is left of the task, running only its {@link Task#andFinally} steps. */
    void abandon() {
        while (!continuations.isEmpty()) {
            pop();
        }
    }

    private Task<?> pop() {
        Task<?> continuation = continuations.pop();
        if (continuation instanceof Task.Finally<?> guarded) {
            guarded.last().run();
        }
        return continuation;
    }

    void resume(Object value) {
        current = Task.of(value);
    }

    void fail(RuntimeException failure) {
        current = Task.defer(() -> {
            throw failure;
        });
    }

    @SuppressWarnings("unchecked") // The last step of a Task<T> gives a T.
    T result() {
        return ((Task.Done<T>) current).value();
    }

    @SuppressWarnings("unchecked") // A step is on top of the stack only while its own input is being made.
    private <A> Task<?> proceed(Task.Then<A, ?> then) {
        return then.next().apply(((Task.Done<A>) current).value());
    }

    private Task<?> handlerFor(RuntimeException failure) {
        while (!continuations.isEmpty()) {
            if (pop() instanceof Task.Recover<?> recover) {
                return handle(recover, failure);
            }
        }
        throw failure;
    }

    private static <A> Task<A> handle(Task.Recover<A> recover, RuntimeException failure) {
        return Task.defer(() -> recover.handler().apply(failure));
    }

    /** The failure that a future reported, as a step would have thrown it. An {@link Error} is thrown instead. */
    static RuntimeException unwrap(Throwable failure) {
        boolean wrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
        Throwable cause = failure.getCause();
        if (wrapper && cause != null) {
            return unwrap(cause);
        }
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException unchecked
                ? unchecked
                : SdkClientException.create(failure.toString(), failure);
    }
}
