package dev.outsize.internal.task;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import software.amazon.awssdk.core.exception.AbortedException;

/** Carries out a task's effects by waiting for them. */
final class BlockingRun {
    /** An executor that has started none of this many helpers is asked for no more, or its queue would grow for ever. */
    private static final int MOST_UNSTARTED = 1_024;

    private final Executor executor;
    private final AtomicInteger unstarted = new AtomicInteger();

    private static final class BlockingCaller extends Caller {
        @Override
        public boolean blocks() {
            return true;
        }

        @Override
        public void wake(Runnable completion) {
            completion.run();
        }
    }

    BlockingRun(Executor executor) {
        this.executor = executor;
    }

    <T> T run(Task<T> task) {
        return run(task, new BlockingCaller(), Deadline.NONE, () -> false);
    }

    /** Stops before the next effect once the task is abandoned, because one beside it has failed. */
    private <T> T run(Task<T> task, Caller caller, Deadline deadline, BooleanSupplier abandoned) {
        Fiber<T> fiber = new Fiber<>(task, caller, deadline);
        try {
            for (Task.Effect<?> effect = fiber.advance(); effect != null; effect = fiber.advance()) {
                if (abandoned.getAsBoolean()) {
                    throw new CancellationException();
                }
                try {
                    fiber.resume(perform(effect, caller, fiber.deadline()));
                } catch (RuntimeException failure) {
                    fiber.fail(failure);
                }
            }
            return fiber.result();
        } finally {
            fiber.abandon();
        }
    }

    private Object perform(Task.Effect<?> effect, Caller caller, Deadline deadline) {
        if (effect instanceof Task.Blocking<?> blocking) {
            return blocking.work().get();
        } else if (effect instanceof Task.Compute<?> compute) {
            return compute.work().get();
        } else if (effect instanceof Task.Call<?> call) {
            return await(deadline.bound(call.start().get()));
        } else if (effect instanceof Task.Pause pause) {
            return await(deadline.bound(AsyncRun.after(pause.time())));
        }
        return all((Task.All<?>) effect, caller, deadline);
    }

    /** This thread takes tasks too, and waits only for those under way, so a busy executor cannot deadlock it. */
    private <T> List<T> all(Task.All<T> all, Caller caller, Deadline deadline) {
        Gathering<T> gathering = new Gathering<>(all);
        BooleanSupplier runNext = () -> {
            int index = gathering.claim();
            if (index >= 0) {
                try {
                    gathering.succeed(
                            index, run(all.tasks().get(index), caller, deadline, gathering.results()::isDone));
                } catch (RuntimeException | Error failure) {
                    gathering.fail(failure);
                }
            }
            return index >= 0;
        };
        // A helper may stay in the executor's queue long after this call, and must not keep the call's values alive.
        AtomicReference<BooleanSupplier> work = new AtomicReference<>(runNext);
        int lanes = 1;
        do {
            while (lanes < gathering.lanes() && gathering.hasUnclaimed() && askForHelp(work)) {
                lanes++;
            }
        } while (runNext.getAsBoolean());
        work.set(() -> false);
        return await(gathering.results());
    }

    private boolean askForHelp(AtomicReference<BooleanSupplier> work) {
        if (unstarted.get() >= MOST_UNSTARTED) {
            return false;
        }
        unstarted.incrementAndGet();
        try {
            executor.execute(() -> {
                unstarted.set(0);
                boolean more = true;
                while (more) {
                    more = requireNonNull(work.get()).getAsBoolean();
                }
            });
            return true;
        } catch (RejectedExecutionException full) {
            unstarted.decrementAndGet();
            return false;
        }
    }

    private static <T> T await(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (ExecutionException failure) {
            throw Fiber.unwrap(failure);
        } catch (InterruptedException interrupted) {
            future.cancel(true);
            Thread.currentThread().interrupt();
            throw AbortedException.create("Thread was interrupted", interrupted);
        }
    }
}
