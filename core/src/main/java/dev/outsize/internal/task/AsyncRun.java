package dev.outsize.internal.task;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.AbortedException;

/**
 * Carries out a task's effects without blocking.
 *
 * <p>The caller's thread, which may be an event loop, runs only the cheap steps up to the first request. Everything
 * else runs on the executor, as the thread that completes a request may be an event loop too.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback reports its own failures to a result.
final class AsyncRun<T> {
    private final CompletableFuture<T> result = new CancellableFuture<>();
    private final Fiber<T> fiber;
    private final Threads threads;
    private final Executor callbacks;
    private volatile @Nullable Future<?> inFlight;

    /**
     * Where the steps of one call run. The executor may turn a call away until it has begun. From then on a
     * failure could hide that a write has landed, so the steps that the executor refuses go to the spare one.
     */
    static final class Threads extends Caller {
        private final Executor executor;
        private final Executor spare;
        private volatile boolean begun;

        Threads(Executor executor, Executor spare) {
            this.executor = executor;
            this.spare = spare;
        }

        @Override
        public boolean blocks() {
            return false;
        }

        /** The executor may run work on the calling thread, and one waiting call after another would then nest. */
        @Override
        public void wake(Runnable completion) {
            spare.execute(completion);
        }

        void execute(Runnable step) {
            try {
                executor.execute(() -> {
                    begun = true;
                    step.run();
                });
            } catch (RejectedExecutionException full) {
                if (!begun) {
                    throw new RejectedExecutionException(
                            "The executor that Outsize was given is full or shut down, so the"
                                    + " call was not started and nothing was sent. Try again, or give the executor more room.",
                            full);
                }
                spare.execute(step);
            }
        }
    }

    private AsyncRun(Task<T> task, Threads threads, Executor callbacks, Deadline deadline) {
        this.callbacks = callbacks;
        this.fiber = new Fiber<>(task, threads, deadline);
        this.threads = threads;
        result.whenComplete((value, failure) -> cancelInFlight());
    }

    /** The result is completed on {@code callbacks}, where the caller's own stages then run, and may block. */
    static <T> CompletableFuture<T> start(Task<T> task, Threads threads, Executor callbacks) {
        AsyncRun<T> run = new AsyncRun<>(task, threads, callbacks, Deadline.NONE);
        run.guarded(() -> run.drive(false));
        return run.result;
    }

    static CompletableFuture<Unit> after(Duration time) {
        return new CompletableFuture<Unit>().completeOnTimeout(Unit.UNIT, time.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void drive(boolean onExecutor) {
        while (!result.isDone()) {
            Task.Effect<?> effect = fiber.advance();
            if (effect == null) {
                settle(() -> result.complete(fiber.result()));
                return;
            }
            try {
                if (effect instanceof Task.Call<?> call) {
                    threads.begun = true;
                    CompletableFuture<?> reply = call.start().get();
                    // Going round by the executor would recurse, if it runs work on the calling thread.
                    if (onExecutor && reply.isDone() && !reply.isCompletedExceptionally()) {
                        fiber.resume(reply.join());
                        continue;
                    }
                    await(fiber.deadline().bound(reply));
                } else if (effect instanceof Task.Pause pause) {
                    CompletableFuture<Unit> over = threads.executor instanceof PausingExecutor own
                            ? own.after(pause.time())
                            : after(pause.time());
                    await(fiber.deadline().bound(over));
                } else if (!onExecutor) {
                    onExecutor(() -> drive(true));
                } else if (effect instanceof Task.All<?> all) {
                    await(all(all));
                } else {
                    fiber.resume(
                            effect instanceof Task.Compute<?> compute
                                    ? compute.work().get()
                                    : block((Task.Blocking<?>) effect));
                    continue;
                }
                return;
            } catch (RuntimeException failure) {
                fiber.fail(failure);
            }
        }
        fiber.abandon();
    }

    private void await(CompletableFuture<?> future) {
        inFlight = future;
        if (result.isDone()) {
            cancelInFlight();
        }
        future.whenComplete((value, failure) -> onExecutor(() -> {
            if (failure == null) {
                fiber.resume(value);
            } else {
                fiber.fail(Fiber.unwrap(failure));
            }
            drive(true);
        }));
    }

    private <A> CompletableFuture<List<A>> all(Task.All<A> all) {
        Gathering<A> gathering = new Gathering<>(all);
        for (int i = 0; i < gathering.lanes(); i++) {
            AsyncRun<Unit> lane =
                    new AsyncRun<>(Task.defer(() -> lane(all, gathering)), threads, Runnable::run, fiber.deadline());
            lane.result.whenComplete((done, failure) -> {
                if (failure != null) {
                    gathering.fail(failure);
                }
            });
            gathering.results().whenComplete((values, failure) -> lane.result.complete(Unit.UNIT));
            lane.onExecutor(() -> lane.drive(true));
        }
        return gathering.results();
    }

    private static <A> Task<Unit> lane(Task.All<A> all, Gathering<A> gathering) {
        int index = gathering.claim();
        if (index < 0) {
            return Task.unit();
        }
        return all.tasks().get(index).then(value -> {
            gathering.succeed(index, value);
            return lane(all, gathering);
        });
    }

    /** Tells a fork-join pool that this thread is about to wait, so that it can add another. */
    private static Object block(Task.Blocking<?> step) {
        AtomicReference<Object> value = new AtomicReference<>();
        try {
            ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
                @Override
                public boolean block() {
                    value.set(step.work().get());
                    return true;
                }

                @Override
                public boolean isReleasable() {
                    return false;
                }
            });
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw AbortedException.create("Thread was interrupted", interrupted);
        }
        return requireNonNull(value.get());
    }

    private void onExecutor(Runnable work) {
        guarded(() -> threads.execute(() -> guarded(work)));
    }

    private void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error failure) {
            fiber.abandon();
            // Wrapped as the SDK's own futures wrap it, for callers that go straight to getCause().
            settle(() -> result.completeExceptionally(new CompletionException(failure)));
        }
    }

    private void settle(Runnable completion) {
        try {
            callbacks.execute(completion);
        } catch (RejectedExecutionException full) {
            completion.run();
        }
    }

    private void cancelInFlight() {
        Future<?> future = inFlight;
        if (future != null) {
            future.cancel(true);
        }
    }
}
