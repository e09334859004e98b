package dev.outsize.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.job.AbstractJob;
import dev.outsize.maintenance.ItemJob;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options that the jobs on items have. */
abstract class AbstractItemJob extends AbstractJob<ItemJob, ItemJob.Report> implements ItemJob {
    @Nullable
    String resumeToken;

    Consumer<Problem> listener = problem -> {};
    boolean dryRun;

    @Override
    public ItemJob resumeFrom(String token) {
        resumeToken = requireNonNull(token, "token");
        return this;
    }

    @Override
    public ItemJob onProblem(Consumer<Problem> listener) {
        this.listener = requireNonNull(listener, "listener");
        return this;
    }

    @Override
    public ItemJob dryRun() {
        dryRun = true;
        return this;
    }

    @Override
    protected ItemJob self() {
        return this;
    }
}
