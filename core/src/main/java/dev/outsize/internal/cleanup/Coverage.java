package dev.outsize.internal.cleanup;

import dev.outsize.Cleanup;
import dev.outsize.CleanupReport;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.Listing;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.value.RowEnvelopes;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;

/**
 * Finds out what a run did not search. A pointer names no bucket or parts table, so a job that was given the wrong one
 * finds nothing, just as if there were nothing to find. Only the items can show the difference.
 */
final class Coverage {
    private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);
    private static final int SAMPLE_ROWS = 100;

    /** More than one, so that a single lost part does not put its store in doubt. */
    private static final int TRIES = 3;

    private final String table;
    private final Set<CleanupReport.Store> notSearched = EnumSet.noneOf(CleanupReport.Store.class);
    private final Set<CleanupReport.Store> withParts = EnumSet.noneOf(CleanupReport.Store.class);
    private final Set<CleanupReport.Store> proven = EnumSet.noneOf(CleanupReport.Store.class);
    private final Set<CleanupReport.Store> pointedInto = EnumSet.noneOf(CleanupReport.Store.class);
    private final Set<String> warnings = new LinkedHashSet<>();

    Coverage(String table) {
        this.table = table;
    }

    synchronized void leaveOut(CleanupReport.Store store) {
        notSearched.add(store);
    }

    synchronized void sawPartsIn(CleanupReport.Store store) {
        withParts.add(store);
    }

    /** One part that is in use shows that its store is the writers'. */
    synchronized void sawLivePartIn(CleanupReport.Store store) {
        proven.add(store);
    }

    /** Takes note of a part that an item points at. A borrowed one is for its own table's clean-up to search. */
    synchronized void saw(StoredPart part) {
        CleanupReport.Store store = part.kind();
        if (!part.isBorrowed() && pointedInto.add(store) && notSearched.contains(store)) {
            warn(
                    switch (store) {
                        case PART_ROWS ->
                            "Items point at part rows in the table itself, which was not searched. Run the clean-up without skipPartRows.";
                        case PARTS_TABLE ->
                            "Items point into a parts table, and none was searched. Give the clean-up the writers' partsTable.";
                        case OBJECTS ->
                            "Items point into an object store, and none was searched. Give the clean-up the writers' objectStore.";
                    });
        }
    }

    synchronized void warn(String warning) {
        if (warnings.add(warning)) {
            LOG.warn("Clean-up of table {}: {}", Printable.quote(table), warning);
        }
    }

    synchronized Set<CleanupReport.Store> notSearched() {
        return Collections.unmodifiableSet(EnumSet.copyOf(notSearched));
    }

    synchronized List<String> warnings() {
        return List.copyOf(warnings);
    }

    /**
     * Checks, at the end of a pass, the stores in which no part was found in use. This decides no part's fate, so a
     * failure is only a warning.
     *
     * @param mayScan whether a page of the table's items may be read
     * @param sawAll whether this run went through the stores from end to end by itself
     */
    void review(Run run, Listing listing, Owner owner, List<PartStore<?>> stores, boolean mayScan, boolean sawAll) {
        List<PartStore<?>> doubtful = stores.stream()
                .filter(store -> store.isShared() && !isProven(store))
                .toList();

        Table described = owner.table();
        try {
            for (PartStore<?> store :
                    doubtful.stream().filter(each -> !hasParts(each)).toList()) {
                if (!store.isTable()) {
                    run.await(store.check()).forEach(this::warn);
                } else if (sawAll) {
                    warn("There are no parts in " + store.location() + ". If there should be, check the partsTable.");
                }
            }
            if (mayScan
                    && described != null
                    && (!doubtful.isEmpty() || stores.stream().noneMatch(this::isProven))) {
                List<StoredPart> sample = run.await(Refusals.ifPermitted(sample(run, listing, described), List.of()));
                sample.forEach(this::saw);
                doubtful.forEach(store -> lookFor(sample, store, run));
            }
        } catch (AbortedException interrupted) {
            throw interrupted;
        } catch (SdkException failure) {
            warn("Could not check that the items point into the stores that were searched: "
                    + Tally.oneLine(String.valueOf(failure.getMessage())));
        }
    }

    private synchronized boolean isProven(PartStore<?> store) {
        return proven.contains(store.kind());
    }

    private synchronized boolean hasParts(PartStore<?> store) {
        return withParts.contains(store.kind());
    }

    /** The table's own parts that one page of its items points at. */
    private Task<List<StoredPart>> sample(Run run, Listing listing, Table described) {

        ScanRequest request = run.pace()
                .shard()
                .of(ScanRequest.builder())
                .tableName(described.id())
                .limit(Math.min(SAMPLE_ROWS, Objects.requireNonNullElse(listing.firstLimit(), SAMPLE_ROWS)))
                .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)
                .build();
        return run.paced(run.stores().dynamo().scan(request)).map(page -> {
            run.pace().meter().add(page.consumedCapacity());
            return page.items().stream()
                    .filter(row -> !described.keys().isReserved(row))
                    .flatMap(row -> RowEnvelopes.of(described, row).envelopes().stream())
                    .flatMap(value -> value.parts().stream())
                    .filter(part -> !part.isBorrowed())
                    .toList();
        });
    }

    private void lookFor(List<StoredPart> sample, PartStore<?> store, Run run) {

        List<StoredPart> tries = sample.stream()
                .filter(part -> part.kind() == store.kind())
                .limit(TRIES)
                .toList();
        for (StoredPart part : tries) {
            if (run.await(Refusals.ifPermitted(run.paced(run.stores().exists(part)), true))) {
                return;
            }
        }
        if (!tries.isEmpty()) {
            leaveOut(store.kind());
            warn("Items point at parts that are not in " + store.location()
                    + ". Check that this is where the writers keep parts. If it is, run verify.");
        }
    }
}
