package dev.outsize.it.simulation;

import static dev.outsize.it.simulation.Role.JOB;
import static dev.outsize.it.simulation.Role.READER;
import static dev.outsize.it.simulation.Role.WRITER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.it.simulation.Simulation.Actor;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LocalServersExtension.class)
class SimulationTest {
    private static final long SEED = Long.getLong("outsize.simulation.seed", 0);
    private static final int ROUNDS = Integer.getInteger("outsize.simulation.rounds", 3);
    private static final int OPERATIONS = Integer.getInteger("outsize.simulation.operations", 250);

    /** A run that lacks one of these has not tried the protocol. */
    private static final List<String> EVENTS = List.of(
            "parts deleted",
            "fault: landLate",
            "reads during which the clock moved",
            "blobs copied",
            "appends that succeeded: " + Editor.RULE,
            "appends that succeeded: " + Editor.CLASS_LEVEL,
            "appends that succeeded: " + Editor.NO_RULE,
            "appends whose condition was false",
            "appends whose outcome was unknown",
            ListEdits.TAIL_ONLY,
            ListEdits.SEALED,
            ListEdits.MERGED,
            "list edits that succeeded: ListAttribute.append",
            "list edits that succeeded: list_append",
            "list edits that succeeded: prepend",
            "list edits that succeeded: keyed append",
            "list edits that succeeded: drop of the oldest",
            "list edits that succeeded: change of an element",
            "list edits that succeeded: get, change, put",
            Interleaver.SEVERAL,
            "succeeded: " + Reuses.OF_A_VALUE,
            "succeeded: " + Reuses.OF_A_BLOB,
            "succeeded: " + Reuses.OF_REMOVED_PARTS);

    private static final List<String> TRANSACTION_EVENTS = List.of(
            "succeeded: " + Turnstile.TRANSACTION,
            "succeeded: " + Appends.TRANSACTION,
            "succeeded: transaction of two writes",
            Interleaver.CANCELLED,
            "parts deleted");

    /** A short run can miss a rare event. It then goes on until it has met it. */
    private static final int MAX_EXTRA_ROUNDS = 20;

    private static final int REPLAYED_OPERATIONS = 83;

    private final List<Actor> cast = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Tally tally = new Tally();

    private void connect(LocalServers servers) {
        for (Role role : List.of(WRITER, WRITER, WRITER, WRITER, READER, READER, READER, JOB, JOB)) {
            cast.add(new Actor(role, new Line(servers, cast.size() % 2 == 1)));
        }
    }

    @AfterEach
    void close() {
        threads.shutdownNow();
        cast.forEach(actor -> actor.line().close());
    }

    @Test
    void noReadIsTornNoWriteIsLostAndNoOrphanIsLeft(LocalServers servers) throws InterruptedException {
        simulate(servers, false, EVENTS);
    }

    @Test
    void transactionsKeepThosePromisesToo() throws InterruptedException {
        simulate(LocalServers.sharedFull(), true, TRANSACTION_EVENTS);
    }

    private void simulate(LocalServers servers, boolean transactions, List<String> events) throws InterruptedException {
        connect(servers);
        try {
            for (int round = 0; round < ROUNDS + (missing(events).isEmpty() ? 0 : MAX_EXTRA_ROUNDS); round++) {
                long seed = SEED + round;
                Trace trace = new Simulation(seed, servers, cast, threads, tally, transactions).run(OPERATIONS);
                System.out.println("Seed " + seed + " passed, with trace " + trace.fingerprint()
                        + ". Operations so far: " + tally.of("operations")
                        + (missing(events).isEmpty() ? "" : ". Still to meet: " + missing(events)));
            }
        } finally {
            System.out.print(tally);
        }
        assertThat(missing(events)).as("events that never happened").isEmpty();
    }

    /** Three seeds in a row cover every place. More follow if those had no job or no call with several requests. */
    @Test
    void aSeedReplaysExactly(LocalServers servers) throws InterruptedException {
        connect(servers);
        for (long seed = 0; seed < Place.values().length + (metEnoughToReplay() ? 0 : MAX_EXTRA_ROUNDS); seed++) {
            Trace first = new Simulation(seed, servers, cast, threads, tally, false).run(REPLAYED_OPERATIONS);
            Trace second = new Simulation(seed, servers, cast, threads, tally, false).run(REPLAYED_OPERATIONS);

            second.assertRepeats(first, seed);
        }

        assertThat(metEnoughToReplay()).as(tally.toString()).isTrue();
    }

    private boolean metEnoughToReplay() {
        return tally.of(Interleaver.SEVERAL) > 0 && tally.of("parts deleted") + tally.of("parts marked") > 0;
    }

    private List<String> missing(List<String> events) {
        return events.stream().filter(event -> tally.of(event) == 0).toList();
    }
}
