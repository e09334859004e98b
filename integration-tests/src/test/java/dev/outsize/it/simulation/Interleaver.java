package dev.outsize.it.simulation;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.task.PausingExecutor;
import dev.outsize.internal.task.Unit;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Lets an async client have several requests of one call in flight, in an order that follows from a seed.
 *
 * <p>It is the client's executor, and it stands between Outsize and the SDK's clients. The whole call runs on the
 * caller's thread. Whenever Outsize can do no more, the seed picks one request in flight, which then either reaches its
 * server or has its reply handed over. So requests land in any order, replies come in any other, and a request that
 * Outsize has cancelled may land all the same.
 */
final class Interleaver implements PausingExecutor {
    private final Random random;
    private final Tally tally;
    private final BlockingDeque<Runnable> steps = new LinkedBlockingDeque<>();
    private final List<Request> inFlight = new ArrayList<>();
    private volatile boolean inCall;
    private boolean justPaused;

    static final String SEVERAL = "requests sent while another of their call was in flight";
    static final String CANCELLED = "requests that landed after their call had cancelled them";

    private static final class Request {
        final Supplier<CompletableFuture<?>> send;
        final CompletableFuture<Object> awaited = new CompletableFuture<>();
        /** Hands over the reply. It is null until the server has answered. */
        Runnable reply;

        Request(Supplier<CompletableFuture<?>> send) {
            this.send = send;
        }
    }

    Interleaver(long seed, Tally tally) {
        this.random = new Random(seed);
        this.tally = tally;
    }

    /** The client, with the requests of a call kept back until their turn. Others, such as a blob's download, pass. */
    <C> C between(Class<C> type, C client) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (!inCall || method.getReturnType() != CompletableFuture.class) {
                return invoke(method, client, arguments);
            } else if (method.getName().equals("describeTable")) {
                // A call waits for this reply only so long, in real time, which no seed decides.
                CompletableFuture<?> reply = (CompletableFuture<?>) invoke(method, client, arguments);
                reply.exceptionally(failure -> null).join();
                return reply;
            }
            Request request = new Request(() -> (CompletableFuture<?>) invoke(method, client, arguments));
            inFlight.add(request);
            return request.awaited;
        };
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** Starts a call, and returns its future once it has ended and none of its requests is left. */
    CompletableFuture<?> run(Callable<CompletableFuture<?>> call) throws Exception {
        inCall = true;
        try {
            CompletableFuture<?> result = call.call();
            while (!result.isDone() || !steps.isEmpty() || !inFlight.isEmpty()) {
                if (steps.isEmpty() && !inFlight.isEmpty()) {
                    advance(inFlight.get(random.nextInt(inFlight.size())));
                } else {
                    requireNonNull(steps.poll(1, TimeUnit.MINUTES), "The call is stuck with no request in flight")
                            .run();
                }
            }
            return result;
        } finally {
            inCall = false;
        }
    }

    @Override
    public void execute(Runnable step) {
        if (!inCall) {
            step.run();
        } else if (justPaused) {
            justPaused = false;
            steps.addFirst(step);
        } else {
            steps.addLast(step);
        }
    }

    /** Whether Outsize pauses may depend on real time. So the step after a pause goes first, as it would without one. */
    @Override
    public CompletableFuture<Unit> after(Duration time) {
        LockSupport.parkNanos(time.toNanos());
        justPaused = inCall;
        return CompletableFuture.completedFuture(Unit.UNIT);
    }

    private void advance(Request request) {
        if (request.reply != null) {
            inFlight.remove(request);
            request.reply.run();
        } else if (request.awaited.isCancelled() && random.nextInt(4) == 0) {
            inFlight.remove(request);
        } else {
            tally.add(SEVERAL, inFlight.size() > 1 ? 1 : 0);
            tally.add(CANCELLED, request.awaited.isCancelled() ? 1 : 0);
            try {
                Object response = request.send.get().join();
                request.reply = () -> request.awaited.complete(response);
            } catch (CompletionException failure) {
                request.reply = () -> request.awaited.completeExceptionally(failure);
            }
        }
    }

    private static Object invoke(Method method, Object client, Object[] arguments) {
        try {
            return method.invoke(client, arguments);
        } catch (ReflectiveOperationException failure) {
            throw failure.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(failure);
        }
    }
}
