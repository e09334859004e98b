package dev.outsize.internal.maintenance;

import dev.outsize.maintenance.ItemJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What has become of the items of one run. It is used on the job's own thread. */
public final class Tally {
    private static final int MAX_PROBLEMS = 1_000;

    private final Consumer<ItemJob.Problem> listener;
    private final List<ItemJob.Problem> problems = new ArrayList<>();
    private long problemCount;
    private long affected;

    public Tally(Consumer<ItemJob.Problem> listener) {
        this.listener = listener;
    }

    public void affected() {
        affected++;
    }

    public void problem(ItemJob.Problem problem) {
        if (problemCount++ < MAX_PROBLEMS) {
            problems.add(problem);
        }
        listener.accept(problem);
    }

    void add(ScanningJob.Result result) {
        affected += result.affected() ? 1 : 0;
        result.problems().forEach(this::problem);
    }

    public long problemCount() {
        return problemCount;
    }

    public ItemJob.Report report(
            long items, long earlierProblems, List<String> absent, double units, Optional<String> rest) {
        return new ItemJob.Report(
                items, affected, problemCount, List.copyOf(problems), earlierProblems, absent, units, rest);
    }
}
