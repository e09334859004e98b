package dev.outsize.internal.cleanup;

import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.Amount;
import dev.outsize.CleanupReport.Retention;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.Holds;
import dev.outsize.Place;
import dev.outsize.internal.format.Printable;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** A finished run's figures. */
record Report(
        String table,
        boolean dryRun,
        boolean resumed,
        boolean complete,
        Map<Place, Retention> retentions,
        List<Holds.Hold> holds,
        Map<Count, Amount> amounts,
        Map<SkipReason, Amount> skipped,
        long strayMarks,
        long abortedUploads,
        double units,
        double scanUnits,
        List<String> advice,
        Set<Place> notSearched,
        List<String> warnings,
        List<String> failures)
        implements CleanupReport {
    private static final Set<Count> ALWAYS_SHOWN =
            Set.of(Count.LIVE, Count.UNDER_LEASE, Count.MARKED, Count.WAITING, Count.DELETED);

    @Override
    public Amount live() {
        return amount(Count.LIVE);
    }

    @Override
    public Amount underLease() {
        return amount(Count.UNDER_LEASE);
    }

    @Override
    public Amount marked() {
        return amount(Count.MARKED);
    }

    @Override
    public Amount waiting() {
        return amount(Count.WAITING);
    }

    @Override
    public Amount keptForBackups() {
        return amount(Count.KEPT_FOR_BACKUPS);
    }

    @Override
    public Amount held() {
        return amount(Count.HELD);
    }

    @Override
    public Amount deleted() {
        return amount(Count.DELETED);
    }

    @Override
    public Amount unmarked() {
        return amount(Count.UNMARKED);
    }

    @Override
    public Amount failed() {
        return amount(Count.FAILED);
    }

    @Override
    public String toString() {
        StringJoiner lines = new StringJoiner("\n  ");
        lines.add("Clean-up of table " + Printable.quote(table) + (dryRun ? " (dry run: nothing was written)" : ""));
        for (Count outcome : Count.values()) {
            if (ALWAYS_SHOWN.contains(outcome) || amounts.containsKey(outcome)) {
                lines.add(line(outcome.label, amount(outcome)));
            }
        }
        skipped.forEach((reason, amount) -> lines.add(line("skipped", amount + " (" + reason + ")")));
        if (strayMarks > 0) {
            lines.add(line("stray marks", strayMarks + " removed"));
        }
        if (abortedUploads > 0) {
            lines.add(line("abandoned uploads", abortedUploads + " aborted"));
        }
        retentions.forEach((store, retention) -> lines.add(line("retention", describe(store, retention))));
        holds.forEach(hold -> lines.add(line(
                "hold",
                Printable.quote(hold.name()) + ", since " + hold.placedAt() + ": " + Printable.quote(hold.reason()))));
        if (resumed) {
            lines.add(line("resumed", "from where an earlier run stopped"));
        }
        if (!complete) {
            lines.add(line(
                    "incomplete", dryRun ? "the figures are for the start only" : "the next run goes on from here"));
        }
        notSearched.forEach(store -> lines.add(line(
                "not searched",
                switch (store) {
                    case PART_ROWS -> "the table itself";
                    case PARTS_TABLE -> "the writers' parts table, if they have one";
                    case OBJECTS -> "the writers' object store, if they have one";
                })));
        advice.forEach(text -> lines.add(line("advice", text)));
        warnings.forEach(warning -> lines.add(line("warning", warning)));
        failures.forEach(failure -> lines.add(line("failure", failure)));
        return lines.toString();
    }

    private Amount amount(Count outcome) {
        return amounts.getOrDefault(outcome, Amount.ZERO);
    }

    private static String line(String label, Object value) {
        return String.format(Locale.ROOT, "%-18s %s", label, value);
    }

    private static String describe(Place store, Retention retention) {
        Duration time = retention.duration();
        String length = time.isZero()
                ? "none"
                : time.toDays() > 2 && time.equals(Duration.ofDays(time.toDays()))
                        ? time.toDays() + " days"
                        : time.toHours() > 1 && time.equals(Duration.ofHours(time.toHours()))
                                ? time.toHours() + " hours"
                                : time.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
        String place = switch (store) {
            case PART_ROWS -> "part rows";
            case PARTS_TABLE -> "the parts table";
            case OBJECTS -> "objects";
        };
        String why = switch (retention.basis()) {
            case EXPLICIT -> "as given";
            case DEFAULT -> "the default";
            case RECOVERY_WINDOW -> "the point-in-time recovery window";
            case DROPPED_TABLE -> "the life of a deleted table's backup";
        };
        return length + " for " + place + " (" + why + ")";
    }
}
