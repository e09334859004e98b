package dev.outsize.internal.maintenance;

import dev.outsize.internal.job.Pace;
import dev.outsize.internal.job.Walk;
import dev.outsize.internal.table.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Moves whole items from a table or from files, to a table or to files. Exports, backups, imports and copies are all this. */
public final class Transfer extends AbstractItemJob {
    private final Settings settings;
    private final Source source;
    private final BiFunction<Pace, Boolean, Sink> sinks;

    /** A sink is opened for each run, and is told whether that is a dry run. */
    public Transfer(Settings settings, Source source, BiFunction<Pace, Boolean, Sink> sinks) {
        this.settings = settings;
        this.source = source;
        this.sinks = sinks;
    }

    @Override
    public Report run() {
        Pace pace = start(settings);
        try (Sink sink = sinks.apply(pace, dryRun);
                Walk<WholeItem> walk = source.open(sink.job() + (dryRun ? "-dry" : ""), pace, sink.target())) {
            (sink.keepsItsPlace() ? sink.place() : Optional.ofNullable(resumeToken)).ifPresent(walk::resumeFrom);
            long earlierProblems = walk.problems();
            Tally tally = new Tally(listener);
            Optional<String> rest = walk.run(items -> {
                walk.token().ifPresent(sink::reached);
                long before = tally.problemCount();
                items.forEach(item -> item.problems().forEach(tally::problem));
                sink.write(
                        items.stream().filter(item -> item.problems().isEmpty()).toList(), tally);
                walk.countProblems(Math.toIntExact(tally.problemCount() - before));
                return true;
            });
            sink.finish(rest, walk.problems());
            return tally.report(
                    walk.visited(), earlierProblems, List.of(), pace.meter().units(), rest);
        }
    }
}
