package dev.outsize.internal.cleanup;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.ListedUnit;
import dev.outsize.internal.store.Listing;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.PartStore.ListingPage;
import dev.outsize.internal.store.PartStore.Rest;
import dev.outsize.internal.store.Survey;
import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass over one store's listing.
 *
 * <p>The listing brings a part's entries together, so only a batch of parts is ever in memory, and never their data.
 * The checkpoint moves only to a place between two parts, and only once everything before it is settled. A run that
 * began within a part could miss its newest mark, or take its mark for a stray.
 */
final class Sweep<A> implements Stage {
    private static final int MAX_BATCH_ENTRIES = 1_000;

    private final Run run;
    private final PartStore<A> store;
    private final Listing listing;
    private final Policy policy;
    private final Lineage lineage;
    private final Items items;
    private final DeletionCheck check;
    private final List<ListedPart<A>> batch = new ArrayList<>();
    private int batchEntries;
    private double batchUnits;

    /** The part whose entries are still coming. */
    private @Nullable ListedPart<A> open;

    /** The last place between two parts that this run has passed. */
    private @Nullable String position;

    Sweep(PartStore<A> store, Listing listing, Items items, Policy policy, Lineage lineage, DeletionCheck check) {
        this.run = check.run();
        this.store = store;
        this.listing = listing;
        this.policy = policy;
        this.lineage = lineage;
        this.items = items;
        this.check = check;
    }

    @Override
    public String name() {
        return store.place().name();
    }

    @Override
    public Ending run(Checkpoint checkpoint) {
        Survey<A> survey = run.await(run.attempt(
                        "Listing " + store.location(),
                        run.paced(store, store.survey(listing, check.owner().ownership(), checkpoint.position(this)))))
                .orElse(null);
        if (survey == null) {
            return Ending.FAILED;
        }
        Ending ending = follow(survey, new Judge<>(store, survey, items, policy, lineage, check), checkpoint);
        if (!run.dryRun()) {
            run.await(run.attempt("Saving items' keys in " + store.location(), survey.end(ending == Ending.FINISHED)));
        }
        run.tally().countScan(store.location(), survey.scanUnits(), survey.remedy());
        return ending;
    }

    private Ending follow(Survey<A> survey, Judge<A> judge, Checkpoint checkpoint) {
        Task<ListingPage<A>> next = survey.first();
        while (true) {
            ListingPage<A> page = run.await(run.attempt("Listing " + store.location(), run.paced(store, next)))
                    .orElse(null);
            if (page == null) {
                // The open part is left out: it may have a newer mark on the page that failed.
                settle(judge, checkpoint);
                return Ending.FAILED;
            }
            run.tally().skip(SkipReason.FOREIGN_NAME, page.foreign());
            if (!page.entries().isEmpty()) {
                run.tally().coverage().sawPartsIn(store.place());
            }
            for (ListedUnit<A> entry : page.entries()) {
                closeUnless(entry.piece().address(), survey, judge);
                if (isBatchFull() && !settleAndGoOn(judge, checkpoint)) {
                    return Ending.OUT_OF_TIME;
                }
                if (open == null) {
                    open = new ListedPart<>(entry.piece().address(), entry.id());
                }
                open.add(entry);
            }
            Rest<A> rest = page.rest();
            closeUnless(rest == null ? null : rest.within(), survey, judge);
            if (rest == null) {
                settle(judge, checkpoint);
                return Ending.FINISHED;
            } else if (rest.within() == null) {
                position = rest.position();
            }
            if (position == null
                    || !(isBatchFull() || checkpoint.isDue() || run.pace().isOutOfTime())) {
                run.reportProgress();
            } else if (!settleAndGoOn(judge, checkpoint)) {
                return Ending.OUT_OF_TIME;
            }
            next = rest.page();
        }
    }

    private void closeUnless(@Nullable A address, Survey<A> survey, Judge<A> judge) {
        ListedPart<A> part = open;
        if (part == null || part.address().equals(address)) {
            return;
        }
        open = null;
        position = survey.after(part.address());
        if (part.doubt() != null) {
            run.tally().skip(part.doubt(), part.amount());
        } else if (!part.isGone() && policy.isLeased(part.id())) {
            run.tally().count(Count.UNDER_LEASE, part);
        } else {
            batch.add(part);
            batchEntries += part.entries();
            batchUnits += judge.unitsFor(part);
        }
    }

    /** Under a limit a batch is about a second's work, so that the time budget and holds take effect soon. */
    private boolean isBatchFull() {
        return batchEntries >= MAX_BATCH_ENTRIES || batchUnits >= run.rate();
    }

    private boolean settleAndGoOn(Judge<A> judge, Checkpoint checkpoint) {
        settle(judge, checkpoint);
        if (run.pace().isOutOfTime()) {
            return false;
        } else if (checkpoint.isDue()) {
            checkpoint.save();
        }
        return true;
    }

    private void settle(Judge<A> judge, Checkpoint checkpoint) {
        judge.settle(batch);
        batch.clear();
        batchEntries = 0;
        batchUnits = 0;
        if (position != null) {
            checkpoint.move(this, position);
        }
        run.reportProgress();
    }
}
