package dev.outsize.internal.cleanup;

import dev.outsize.CleanupException;
import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.Amount;
import dev.outsize.CleanupReport.Retention;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.Holds.Hold;
import dev.outsize.Place;
import dev.outsize.internal.store.ListedPart;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds up a run's outcomes, in constant memory. */
final class Tally {
    private static final int MAX_FAILURES = 10;

    private final String table;
    private final boolean dryRun;
    private final Coverage coverage;
    private final Map<Count, Amount> amounts = new EnumMap<>(Count.class);
    private final Map<SkipReason, Amount> skipped = new EnumMap<>(SkipReason.class);
    private final Set<String> failures = new LinkedHashSet<>();
    private @Nullable RuntimeException firstFailure;
    private final Map<String, Hold> holds = new TreeMap<>();
    private long strayMarks;
    private long abortedUploads;
    private long examined;
    private double scanUnits;
    private final List<String> advice = new ArrayList<>();

    Tally(String table, boolean dryRun) {
        this.table = table;
        this.dryRun = dryRun;
        this.coverage = new Coverage(table);
    }

    Coverage coverage() {
        return coverage;
    }

    synchronized boolean hasSkipped(SkipReason reason) {
        return skipped.containsKey(reason);
    }

    synchronized void count(Count outcome, ListedPart<?> part) {
        amounts.merge(outcome, part.amount(), Amount::plus);
        // An unmarked part is counted as live too.
        examined += outcome == Count.UNMARKED ? 0 : 1;
    }

    synchronized long examined() {
        return examined;
    }

    synchronized void found(List<Hold> current) {
        current.forEach(hold -> holds.put(hold.name(), hold));
    }

    synchronized void countAbortedUploads(long uploads) {
        abortedUploads += uploads;
    }

    synchronized void skip(SkipReason reason, Amount amount) {
        if (amount.parts() > 0) {
            skipped.merge(reason, amount, Amount::plus);
            examined += amount.parts();
        }
    }

    synchronized void countScan(String location, double units, Optional<String> remedy) {
        scanUnits += units;
        remedy.ifPresent(text -> advice.add(String.format(
                Locale.ROOT, "Scanning %s for part rows took %,.1f read units. %s", location, units, text)));
    }

    synchronized void advise(String text) {
        advice.add(text);
    }

    synchronized void countStrayMarks(int marks) {
        strayMarks += marks;
    }

    synchronized void fail(String activity, RuntimeException failure) {
        if (firstFailure == null) {
            firstFailure = failure;
        }
        if (failures.size() < MAX_FAILURES) {
            failures.add(oneLine(activity + ": " + failure));
        }
    }

    /** A server's message may quote a key. */
    static String oneLine(String message) {
        return message.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ");
    }

    /** The report, which is thrown if anything failed. */
    synchronized CleanupReport finish(
            boolean resumed, boolean complete, Map<Place, Retention> retentions, double units) {
        Report report = new Report(
                table,
                dryRun,
                resumed,
                complete,
                Collections.unmodifiableMap(retentions),
                List.copyOf(holds.values()),
                Map.copyOf(amounts),
                Collections.unmodifiableMap(new EnumMap<>(skipped)),
                strayMarks,
                abortedUploads,
                units,
                scanUnits,
                List.copyOf(advice),
                coverage.notSearched(),
                coverage.warnings(),
                List.copyOf(failures));
        if (firstFailure != null) {
            throw new CleanupException(report, firstFailure);
        }
        return report;
    }
}
