package dev.outsize.it.simulation;

import static dev.outsize.it.simulation.Role.JOB;
import static dev.outsize.it.simulation.Role.READER;
import static dev.outsize.it.simulation.Role.WRITER;

import dev.outsize.it.simulation.Call.Held;
import dev.outsize.testkit.LocalServers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Executor;

/**
 * One round of writers, readers and jobs on a fresh table.
 *
 * <p>Only one actor moves at a time. At each step the seed picks whether an idle actor starts an operation, something
 * held passes its gate, or the clock moves. An actor then runs until it ends or its next request is held, so actors
 * interleave at the level of single requests, and the order of events is known. An {@link Interleaver} orders the
 * requests that one call has in flight together.
 */
final class Simulation {
    /** One is shorter than the lease, so that only the lease protects a part that awaits its commit. */
    private static final List<Duration> RETENTIONS = List.of(Duration.ofMinutes(20), Duration.ofHours(3));

    record Actor(Role role, Line line) {}

    private final long seed;
    private final boolean transactions;
    private final Random random;
    private final Deployment deployment;
    private final Workload workload;
    private final Appends appends;
    private final ListEdits lists;
    private final Reuses reuses;
    private final Executor threads;
    private final Tally tally;
    private final Map<Actor, Application> actors = new LinkedHashMap<>();
    private final Map<Actor, Map<Editor, Application>> editors = new HashMap<>();
    private final Map<Call, Actor> running = new LinkedHashMap<>();
    private final List<Held> held = new ArrayList<>();
    private final Trace trace = new Trace();
    private long step;
    private int started;

    /**
     * Twelve seeds in a row cover every place with every retention, and both formats of the second attribute. Sixty cover
     * each of those with and without the parts index.
     */
    Simulation(long seed, LocalServers servers, List<Actor> cast, Executor threads, Tally tally, boolean transactions) {
        this.transactions = transactions;
        this.seed = seed;
        this.threads = threads;
        this.tally = tally;
        random = new Random(seed);
        deployment = new Deployment(
                servers,
                List.of(Place.values()).get(Math.floorMod(seed, Place.values().length)),
                RETENTIONS.get(Math.floorMod(seed, RETENTIONS.size())),
                Math.floorMod(seed, 5) < 2,
                Math.floorMod(seed, 4) >= 2,
                random.nextLong());
        workload = new Workload(deployment, random, () -> step, tally);
        reuses = new Reuses(deployment);
        if (transactions) {
            Turnstile.create(deployment);
        }
        cast.forEach(actor -> actors.put(
                actor,
                actor.role() == Role.JOB
                        ? actor.line().start(deployment)
                        : actor.line().start(deployment, new Interleaver(random.nextLong(), tally))));
        appends = new Appends(deployment, random, () -> step, tally);
        lists = new ListEdits(deployment, random, () -> step, tally);
        for (Editor editor : Editor.values()) {
            Deployment view = editor.of(deployment);
            cast.stream()
                    .filter(actor -> actor.role() == Role.WRITER)
                    .forEach(actor -> editors.computeIfAbsent(actor, any -> new EnumMap<>(Editor.class))
                            .put(editor, actor.line().start(view, new Interleaver(random.nextLong(), tally))));
        }
    }

    Trace run(int operations) throws InterruptedException {
        try {
            // The last quarter starts with writers that remember pointers whose parts are gone.
            runAndSettle(operations * 3 / 4);
            runAndSettle(operations);
            return trace;
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError(
                    "Seed " + seed + ", step " + step + ": " + failure.getMessage() + "\nThe last events were:\n"
                            + trace.last(40),
                    failure);
        } finally {
            deployment.deleteTables();
        }
    }

    private void runAndSettle(int operations) throws InterruptedException {
        while (started < operations) {
            int draw = random.nextInt(100);
            if (draw < 2) {
                moveClock();
            } else if (draw < 3 && started + 2 <= operations) {
                // What one run marks, the next may delete, while all that is held stays held.
                start(Role.JOB);
                moveClock();
                start(Role.JOB);
            } else if (draw < 3 + 4 * held.size() && !held.isEmpty()) {
                release(held.get(random.nextInt(held.size())));
            } else {
                start(random.nextBoolean() ? Role.WRITER : Role.READER);
            }
        }
        while (!held.isEmpty()) {
            release(held.get(random.nextInt(held.size())));
        }
        step++;
        workload.checkEveryItem();
        deployment.assertCleanUpLeavesExactlyTheLiveParts();
        appends.checkEveryList();
        lists.checkTheList();
        workload.checkEveryItem();
    }

    private void start(Role role) throws InterruptedException {
        List<Actor> idle = actors.keySet().stream()
                .filter(actor -> actor.role() == role && !running.containsValue(actor))
                .toList();
        if (idle.isEmpty()) {
            return;
        }
        Actor actor = idle.get(random.nextInt(idle.size()));
        started++;
        step++;
        workload.forgetBefore(running.keySet().stream()
                .mapToLong(call -> call.firstStep)
                .min()
                .orElse(step));
        Application application = actors.get(actor);
        Operation operation = switch (actor.role()) {
            case WRITER ->
                switch (random.nextInt(transactions ? 20 : 6)) {
                    case 6, 7, 8, 9, 10, 11, 12 -> workload.transact(application);
                    case 13, 14 -> appends.transact(editors.get(actor).get(Editor.RULE));
                    case 15, 16, 17, 18, 19 -> Turnstile.turn(application, random.nextBoolean());
                    case 0 -> appends.append(editors.get(actor));
                    case 1, 2 -> lists.edit(application, editors.get(actor).get(Editor.RULE));
                    default -> workload.write(application);
                };
            case READER ->
                switch (random.nextInt(8)) {
                    case 0 -> appends.read(application);
                    case 1, 2 -> lists.slice(application);
                    default -> workload.read(application);
                };
            case JOB -> workload.cleanUp(application);
        };
        trace.add("Step " + step + " starts a " + operation.name());
        tally.count("operations");
        tally.count("operations: " + operation.name());
        Call call = new Call(operation, actor.role(), deployment, step, random.nextLong(), tally, trace, reuses);
        running.put(call, actor);
        call.start(actor.line(), threads);
        follow(call);
    }

    private void release(Held waiting) throws InterruptedException {
        step++;
        trace.add("Step " + step + " releases the call from step " + waiting.call().firstStep);
        held.remove(waiting);
        waiting.gate().release();
        if (waiting.blocks()) {
            follow(waiting.call());
        } else {
            waiting.call().operation.afterMove().run();
            closeIfLanded(waiting.call());
        }
    }

    private void follow(Call call) throws InterruptedException {
        for (Optional<Held> next = call.next(); next.isPresent(); next = call.next()) {
            held.add(next.get());
            if (next.get().blocks()) {
                call.operation.afterMove().run();
                return;
            }
        }
        running.remove(call);
        call.operation.afterMove().run();
        call.finish();
        closeIfLanded(call);
    }

    private void closeIfLanded(Call call) {
        if (!running.containsKey(call)
                && held.stream().noneMatch(waiting -> waiting.call().equals(call))) {
            call.operation.writes().forEach(write -> write.close(step));
            // The jobs had time to harm this write, and the next one would hide that.
            if (!call.operation.writes().isEmpty()
                    && !deployment.clock.instant().isBefore(call.start.plus(deployment.retention))) {
                step++;
                workload.checkEveryItem();
            }
        }
    }

    /** Moves by whole minutes, because the SDK counts down what is left of a lease in real time. */
    private void moveClock() throws InterruptedException {
        Instant now = deployment.clock.instant();
        List<Duration> leaps =
                List.of(Duration.ofMinutes(1 + random.nextInt(30)), Deployment.PAST_LEASE, deployment.retention);
        Instant target = now.plus(leaps.get(random.nextInt(leaps.size())));
        // Slow reads and late commits each hold the clock back, but only sometimes, or it would rarely leap.
        boolean hurryReads = random.nextBoolean();
        boolean hurryCommits = random.nextInt(4) == 0;
        for (Optional<Held> due = dueBefore(target); due.isPresent(); due = dueBefore(target)) {
            boolean hurry = due.get().call().operation.writes().isEmpty() ? hurryReads : hurryCommits;
            if (hurry || due.get().limit().isBefore(now)) {
                release(due.get());
            } else {
                target = due.get().limit();
            }
        }
        Duration leap = Duration.between(now, target);
        deployment.clock.advance(leap);
        trace.add("The clock moves to " + target);
        tally.add("simulated minutes", leap.toMinutes());
    }

    private Optional<Held> dueBefore(Instant time) {
        return held.stream().filter(waiting -> waiting.limit().isBefore(time)).findFirst();
    }
}
