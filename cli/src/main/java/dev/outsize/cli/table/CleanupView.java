package dev.outsize.cli.table;

import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.Amount;
import dev.outsize.Place;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.TextReport;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** A clean-up's report, as text and as JSON. */
final class CleanupView {
    private CleanupView() {}

    static Json json(Json document, CleanupReport report) {
        Json retentions = Json.object();
        new TreeMap<>(report.retentions())
                .forEach((store, retention) -> retentions.with(
                        store.name(),
                        Json.object().with("seconds", retention.duration()).with("basis", retention.basis())));
        Json skipped = Json.object();
        new TreeMap<>(report.skipped()).forEach((reason, amount) -> skipped.with(reason.name(), json(amount)));
        return document.with("dryRun", report.dryRun())
                .with("resumed", report.resumed())
                .with("complete", report.complete())
                .with("live", json(report.live()))
                .with("underLease", json(report.underLease()))
                .with("marked", json(report.marked()))
                .with("waiting", json(report.waiting()))
                .with("keptForBackups", json(report.keptForBackups()))
                .with("held", json(report.held()))
                .with("deleted", json(report.deleted()))
                .with("unmarked", json(report.unmarked()))
                .with("failed", json(report.failed()))
                .with("skipped", skipped)
                .with("strayMarks", report.strayMarks())
                .with("abortedUploads", report.abortedUploads())
                .with("units", report.units())
                .with("scanUnits", report.scanUnits())
                .with("advice", advice(report))
                .with("retentions", retentions)
                .with("holds", report.holds().stream().map(HoldCommand::json).toList())
                .with("failures", report.failures());
    }

    static TextReport text(CleanupReport report) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("", "parts", "size"));
        rows.add(row("live", report.live(), "an item points at them"));
        rows.add(row("under lease", report.underLease(), "too new to judge"));
        rows.add(row(report.dryRun() ? "to mark" : "marked", report.marked(), "unused; their retention starts"));
        rows.add(row("waiting", report.waiting(), "unused; their retention is running"));
        rows.add(row(report.dryRun() ? "to delete" : "deleted", report.deleted(), "unused for the whole retention"));
        if (report.keptForBackups().parts() > 0) {
            rows.add(row("kept for backups", report.keptForBackups(), "unused, but a backup may point at them"));
        }
        if (report.held().parts() > 0) {
            rows.add(row("held", report.held(), "due, but the table has a hold"));
        }
        new TreeMap<>(report.skipped()).forEach((reason, amount) -> rows.add(row("skipped", amount, why(reason))));
        if (report.failed().parts() > 0) {
            rows.add(row("failed", report.failed(), "a request failed"));
        }
        TextReport text = new TextReport()
                .line("Clean-up of table " + Json.quote(report.table()) + (report.resumed() ? ", resumed" : "")
                        + (report.dryRun() ? " (a dry run: nothing was written)" : ""))
                .table("lrrl", rows);
        new TreeMap<>(report.retentions())
                .forEach((store, retention) ->
                        text.line("Retention of " + words(store) + ": " + TextReport.duration(retention.duration())
                                + " (" + TextReport.words(retention.basis()) + ")."));
        report.holds().forEach(hold -> text.line("Hold " + Json.quote(hold.name()) + ": " + hold.reason()));
        if (report.abortedUploads() > 0) {
            text.line("Abandoned uploads: " + TextReport.number(report.abortedUploads()) + ".");
        }
        text.line("It used " + TextReport.count(Math.round(report.units()), "unit") + ".");
        text.lines(advice(report));
        report.failures().forEach(failure -> text.line("Failed: " + failure));
        return report.complete() ? text : text.line("Unfinished. The next run goes on from here.");
    }

    private static List<String> advice(CleanupReport report) {
        return report.advice().stream()
                .map(line -> line.replace("createPartsIndex", "'outsize index'"))
                .toList();
    }

    private static String words(Place store) {
        return store == Place.PARTS_TABLE ? "the parts table" : TextReport.words(store);
    }

    private static String why(CleanupReport.SkipReason reason) {
        return switch (reason) {
            case FOREIGN_NAME -> "Outsize did not name them";
            case OTHER_TABLE -> "they belong to another account, Region or table";
            case BAD_BACK_LINK -> "their back-link is missing or damaged";
            case UNKNOWN_FORMAT -> "a later release wrote them";
            case UNREADABLE_ITEM -> "their item has a damaged envelope: run verify";
            case UNREADABLE_MARK -> "their mark has no valid time";
            case ALREADY_GONE -> "something else deleted them meanwhile";
        };
    }

    private static List<String> row(String label, Amount amount, String meaning) {
        return List.of(label, TextReport.number(amount.parts()), TextReport.size(amount.bytes()), meaning);
    }

    private static Json json(Amount amount) {
        return Json.object().with("parts", amount.parts()).with("bytes", amount.bytes());
    }
}
