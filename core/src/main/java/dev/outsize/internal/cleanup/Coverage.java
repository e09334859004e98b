package dev.outsize.internal.cleanup;

import dev.outsize.Cleanup;
import dev.outsize.ConfigurationException;
import dev.outsize.Place;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.job.StoreCheck;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;

/** Finds out what a run did not search, and fails the run if items point into a shared store that it left out. */
final class Coverage {
    private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);

    /** Reads 80 MB of rows. A store that is simply unused must not cost a scan of a large table in every pass. */
    private static final int SEARCH_UNITS = 10_000;

    private final String table;
    private final Set<Place> notSearched = EnumSet.noneOf(Place.class);
    private final Set<Place> withParts = EnumSet.noneOf(Place.class);
    private final Set<Place> proven = EnumSet.noneOf(Place.class);
    private final Map<Place, String> wrong = new EnumMap<>(Place.class);
    private final Set<String> warnings = new LinkedHashSet<>();

    Coverage(String table) {
        this.table = table;
    }

    synchronized void leaveOut(Place store) {
        notSearched.add(store);
    }

    synchronized void sawPartsIn(Place store) {
        withParts.add(store);
    }

    /** One part that is in use shows that its store is the writers'. */
    synchronized void sawLivePartIn(Place store) {
        proven.add(store);
    }

    /** Takes note of a part that an item points at. A borrowed one is for its own table's clean-up to search. */
    synchronized void saw(StoredPart part) {
        Place store = part.place();
        if (part.isBorrowed() || !notSearched.contains(store)) {
            return;
        }
        if (part.isShared()) {
            wrong.putIfAbsent(store, StoreCheck.lacking(store));
        } else {
            warn("Items point at part rows in the table itself, which was not searched. Run the clean-up without"
                    + " skipPartRows.");
        }
    }

    synchronized void warn(String warning) {
        if (warnings.add(warning)) {
            LOG.warn("Clean-up of table {}: {}", Printable.quote(table), warning);
        }
    }

    synchronized Set<Place> notSearched() {
        return Collections.unmodifiableSet(EnumSet.copyOf(notSearched));
    }

    synchronized List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Whether the run may begin. An empty bucket is checked now, so that a wrong one does not get the job's notes. */
    boolean begin(Engine engine, Run run, Owner owner, List<PartStore<?>> stores) {
        for (PartStore<?> store : stores) {
            if (!store.isTable() && !run.await(store.showsParts().recover(SdkException.class, Coverage::unknown))) {
                follow(engine, run, owner, Set.of(), part -> part.place() == store.place());
            }
        }
        return conclude(run);
    }

    /** Checks, at the end of a pass, the stores in which no part was found in use. */
    void review(Engine engine, Run run, Owner owner, List<PartStore<?>> stores) {
        Set<Place> doubtful = stores.stream()
                .filter(store -> store.isShared() && !isProven(store.place()))
                .map(PartStore::place)
                .collect(Collectors.toSet());
        if (!doubtful.isEmpty() || stores.stream().noneMatch(store -> isProven(store.place()))) {
            follow(engine, run, owner, doubtful, part -> !isProven(part.place()));
        }
    }

    /** Whether the stores are right, as far as the run has seen. If not, the run fails. */
    boolean conclude(Run run) {
        List<String> messages;
        synchronized (this) {
            notSearched.addAll(wrong.keySet());
            messages = List.copyOf(wrong.values());
        }
        messages.forEach(message -> run.fail("Checking the stores", new ConfigurationException(message)));
        return messages.isEmpty();
    }

    private void follow(Engine engine, Run run, Owner owner, Set<Place> settle, Predicate<StoredPart> relevant) {
        Table described = owner.table();
        if (described == null) {
            return;
        }
        StoreCheck check = new StoreCheck(
                "", engine, described, run.pace(), run.pace().shard(), relevant.and(part -> !part.isBorrowed()));
        try {
            check.search(settle, SEARCH_UNITS);
        } catch (AbortedException interrupted) {
            throw interrupted;
        } catch (SdkException failure) {
            // This decides no part's fate.
            warn("Could not check that the items point into the stores that were searched: "
                    + Tally.oneLine(String.valueOf(failure.getMessage())));
        }
        synchronized (this) {
            wrong.putAll(check.wrong(withParts::contains));
        }
    }

    /** If the bucket can't be listed, the pass itself says so. */
    private static Task<Boolean> unknown(SdkException failure) {
        if (failure instanceof AbortedException) {
            throw failure;
        }
        return Task.of(true);
    }

    private synchronized boolean isProven(Place store) {
        return proven.contains(store);
    }
}
