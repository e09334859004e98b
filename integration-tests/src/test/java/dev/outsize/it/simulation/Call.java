package dev.outsize.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.LeaseExpiredException;
import dev.outsize.UnreadableValueException;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.Gate;
import dev.outsize.testkit.ProxiedRequest;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/** An operation that is under way on a thread of its own, and the faults that its requests meet. */
final class Call {
    /**
     * A request or reply at a gate.
     *
     * @param blocks whether its caller waits for it, as opposed to having lost the connection
     * @param limit the latest time at which the protocol lets it pass
     */
    record Held(Call call, Gate gate, boolean blocks, Instant limit) {}

    final Operation operation;
    final long firstStep;
    final Instant start;

    private final Role role;
    private final Deployment deployment;
    private final Random random;
    private final Tally tally;
    private final Trace trace;
    private final Reuses reuses;
    private final Set<String> reused = ConcurrentHashMap.newKeySet();
    /** Ends with an empty one. */
    private final BlockingQueue<Optional<Held>> events = new LinkedBlockingQueue<>();

    private CompletableFuture<Runnable> result;
    private volatile boolean disturbed;
    private boolean killed;
    /** DynamoDB returns the row with the refusal of a repeat. Here a read stands in for that, so no rival may come between. */
    private boolean repeatedEdit;

    Call(
            Operation operation,
            Role role,
            Deployment deployment,
            long step,
            long seed,
            Tally tally,
            Trace trace,
            Reuses reuses) {
        this.trace = trace;
        this.reuses = reuses;
        this.operation = operation;
        this.role = role;
        this.deployment = deployment;
        this.firstStep = step;
        this.start = deployment.clock.instant();
        this.random = new Random(seed);
        this.tally = tally;
    }

    void start(Line line, Executor threads) {
        line.inject(request -> {
            Fault fault = faultFor(request);
            trace.add(request, fault);
            return fault;
        });
        result = CompletableFuture.supplyAsync(operation.call(), threads);
        var unused = result.whenComplete((done, failure) -> events.add(Optional.empty()));
    }

    /** Waits until something more is held, or the operation has ended. */
    Optional<Held> next() throws InterruptedException {
        Optional<Held> event = events.poll(2, TimeUnit.MINUTES);
        assertThat((Object) event).as("the progress of a " + operation.name()).isNotNull();
        event.ifPresent(held -> held.gate.awaitArrival());
        return event;
    }

    /**
     * Checks the outcome. Only a fault or the lease excuses a failure. Nothing excuses an unreadable value, but for a
     * blob that its writer kept for longer than the retention.
     */
    void finish() {
        Runnable check;
        try {
            check = result.join();
        } catch (CompletionException wrapped) {
            Throwable failure = wrapped.getCause();
            trace.add("The call from step " + firstStep + " fails with "
                    + failure.getClass().getSimpleName());
            boolean refused =
                    (failure instanceof DynamoDbException && operation.name().equals(Turnstile.TRANSACTION))
                            || (failure instanceof ConditionalCheckFailedException
                                    && operation.name().equals("conditional put"))
                            || (failure instanceof LeaseExpiredException
                                    && !deployment.clock.instant().isBefore(start.plus(Deployment.LEASE)))
                            || (failure instanceof UnreadableValueException unreadable
                                    && unreadable.reason() == UnreadableValueException.Reason.MISSING_PART
                                    && !operation
                                            .blobRead()
                                            .isAfter(deployment.clock.instant().minus(deployment.retention)));
            boolean cutOff =
                    disturbed && failure instanceof SdkException && !(failure instanceof UnreadableValueException);
            if (!refused && !cutOff) {
                throw new AssertionError(
                        "A " + operation.name() + " from step " + firstStep + " failed: " + failure, failure);
            } else if (!disturbed) {
                operation.writes().forEach(History.Write::withdraw);
            }
            tally.count("failed: " + (refused ? failure.getClass().getSimpleName() : "by a fault"));
            return;
        }
        trace.add("The call from step " + firstStep + " succeeds");
        check.run();
        reused.forEach(event -> tally.count("succeeded: " + event));
        if (role == Role.READER && deployment.clock.instant().isAfter(start)) {
            tally.count("reads during which the clock moved");
        }
    }

    private synchronized Fault faultFor(ProxiedRequest request) {
        tally.count("requests");
        if (request.is("CopyObject")) {
            tally.count("blobs copied");
        } else if (role == Role.WRITER && Line.isCommit(request) && !operation.edits()) {
            // Only the last commit tells what a call that succeeds has reused.
            reused.retainAll(Set.of(Reuses.OF_REMOVED_PARTS));
            reused.addAll(reuses.in(request, this));
        }
        if (killed) {
            return Fault.dropRequest();
        } else if (!repeatedEdit
                && random.nextInt(100) < role.percentHeld * (role == Role.WRITER && Line.isCommit(request) ? 2 : 1)) {
            tally.count("held");
            return role == Role.READER || random.nextBoolean()
                    ? Fault.holdReply(gate(request, true))
                    : Fault.hold(gate(request, true));
        } else if (role == Role.WRITER
                && storesParts(request)
                && random.nextInt(100) < (request.is("PutObject") ? 15 : 5)) {
            // The SDK does not retry this, so the call fails while its other requests are in flight.
            disturbed = true;
            tally.count("fault: part refused");
            return Fault.error(400, "InvalidRequest");
        } else if (random.nextInt(100) >= (Line.isCommit(request) ? 20 : 5)) {
            return Fault.none();
        }
        Fault fault = switch (random.nextInt(12)) {
            case 0, 1 -> Fault.dropRequest();
            case 2, 3, 4 -> Fault.dropReply();
            case 5, 6 -> {
                repeatedEdit |= operation.edits() && Line.isCommit(request);
                yield Fault.repeat();
            }
            case 7, 8 -> Fault.landLate(gate(request, false));
            case 9 -> Fault.throttle();
            case 10 -> Fault.error(500, "InternalError");
            default -> partial(request);
        };
        disturbed = true;
        tally.count("fault: " + fault);
        killed = random.nextInt(10) == 0;
        if (killed) {
            tally.count("killed after a fault");
        }
        return fault;
    }

    private static boolean storesParts(ProxiedRequest request) {
        return request.is("PutObject", "BatchWriteItem") && !Line.isCommit(request);
    }

    private Fault partial(ProxiedRequest request) {
        int parity = random.nextInt(2);
        if (request.is("BatchWriteItem", "BatchGetItem")) {
            return Fault.unprocessed(entry -> entry.index() % 2 == parity);
        }
        AtomicInteger keys = new AtomicInteger();
        return request.is("DeleteObjects")
                ? Fault.failDeletes(key -> keys.getAndIncrement() % 2 == parity)
                : Fault.throttle();
    }

    /** A commit must land within the lease and a read end within the retention. All else may take for ever. */
    private Gate gate(ProxiedRequest request, boolean blocks) {
        Instant limit = Instant.MAX;
        if (role != Role.JOB && Line.isCommit(request)) {
            limit = start.plus(Deployment.LEASE);
        }
        if (role != Role.JOB && blocks && operation.writes().isEmpty()) {
            limit = Collections.min(
                    List.of(limit, start.plus(deployment.retention).minusSeconds(60)));
        }
        Gate gate = new Gate();
        events.add(Optional.of(new Held(this, gate, blocks, limit)));
        return gate;
    }
}
