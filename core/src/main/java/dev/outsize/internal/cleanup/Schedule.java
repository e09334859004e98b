package dev.outsize.internal.cleanup;

import dev.outsize.CleanupReport;
import dev.outsize.internal.format.Note;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.Notes;
import dev.outsize.internal.store.Shard;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets many clients share one schedule, through a note that says when the next run is due. The note only saves cost: clean-ups that overlap
 * are safe.
 *
 * @param notes null if the table has no store, and so nothing to clean up
 */
record Schedule(Engine engine, @Nullable Notes notes, String name) {
    static final Duration LONGEST_RUN = Duration.ofMinutes(30);
    private static final String STARTED = "started";
    private static final String STATE = "state";
    private static final String RUNNER = "runner";

    /** Clients that claim a run at the same moment all see the last claim after this long. */
    private static final Duration SETTLING = Duration.ofMillis(500);

    static Schedule of(Engine engine, String tableId, Shard shard) {
        DescribedTable table = engine.settings().runner().run(engine.catalog().described(tableId, engine.dynamo()));
        List<Notes> stores = Stores.notesIn(new Stores(engine, new Meter()).of(tableId, table.keys(), table.options()));
        return new Schedule(
                engine,
                stores.isEmpty() ? null : stores.get(0),
                String.join(
                        ".",
                        "schedule",
                        table.facts().account(),
                        table.facts().region(),
                        shard.index() + "-" + shard.count()));
    }

    Optional<CleanupReport> runIfDue(Duration every, Supplier<CleanupReport> run) {
        if (notes == null) {
            return Optional.of(run.get());
        }
        Runner runner = engine.settings().runner();
        Instant now = engine.settings().clock().instant();
        if (runner.run(notes.get(name))
                .filter(note -> isRecent(note, every, now))
                .isPresent()) {
            return Optional.empty();
        }
        String self = Long.toHexString(engine.settings().random().nextLong());
        Function<String, Note> note =
                state -> new Note(Map.of(STARTED, Long.toString(now.toEpochMilli()), RUNNER, self, STATE, state));
        Note claim = note.apply("running");
        runner.run(notes.put(name, claim).then(claimed -> Task.pause(SETTLING)));
        if (!runner.run(notes.get(name)).equals(Optional.of(claim))) {
            return Optional.empty();
        }
        CleanupReport report = run.get();
        runner.run(notes.put(name, note.apply(report.complete() ? "complete" : "unfinished")));
        return Optional.of(report);
    }

    /** A run that has failed or died keeps the others away for an hour at most. */
    private static boolean isRecent(Note note, Duration every, Instant now) {
        Duration lasts = switch (note.text(STATE).orElse("")) {
            case "complete" -> every;
            case "running" -> Collections.min(List.of(every, LONGEST_RUN.multipliedBy(2)));
            default -> Duration.ZERO;
        };
        return note.time(STARTED)
                .filter(start -> Duration.between(start, now).abs().compareTo(lasts) < 0)
                .isPresent();
    }
}
