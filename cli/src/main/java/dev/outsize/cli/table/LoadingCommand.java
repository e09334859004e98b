package dev.outsize.cli.table;

import dev.outsize.cli.output.TextReport;
import dev.outsize.maintenance.Existing;
import dev.outsize.maintenance.ItemJob;
import picocli.CommandLine.Option;

/** A command that writes whole items to a table. */
abstract class LoadingCommand extends ItemJobCommand {
    @Option(
            names = "--overwrite",
            order = 4,
            description = "Replace items that the target has. By default they are kept.")
    boolean overwrite;

    @Option(names = "--dry-run", order = 5, description = "Count the items that would be written, and write nothing.")
    boolean dryRun;

    final Existing existing() {
        return overwrite ? Existing.OVERWRITE : Existing.KEEP;
    }

    @Override
    final boolean dryRun() {
        return dryRun;
    }

    @Override
    final String outcome() {
        return dryRun ? "would be written" : "written";
    }

    @Override
    TextReport text(ItemJob.Report report, boolean resumed) {
        TextReport text = super.text(report, resumed);
        return !overwrite && report.items() > report.affected() + report.problemCount()
                ? text.line("The others were in the target already, and were kept. --overwrite replaces them.")
                : text;
    }
}
