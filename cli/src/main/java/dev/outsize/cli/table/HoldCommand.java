package dev.outsize.cli.table;

import dev.outsize.Holds;
import dev.outsize.cli.options.Consent;
import dev.outsize.cli.options.StoreOptions;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.TextReport;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "hold",
        description = {
            "Stop the clean-up from deleting, so that an old backup stays restorable.",
            "A hold is kept beside the parts: give the same --bucket and --parts-table as to the clean-up."
        },
        subcommands = {HoldCommand.Place.class, HoldCommand.Release.class, HoldCommand.Show.class},
        footerHeading = "%nExamples:%n",
        footer = {HoldCommand.PLACE, HoldCommand.LIST, HoldCommand.RELEASE})
public final class HoldCommand {
    static final String PLACE =
            "  outsize hold place --table products --bucket b --name audit --reason 'Backup of 1 March'";
    static final String LIST = "  outsize hold list --table products --bucket b";
    static final String RELEASE = "  outsize hold release --table products --bucket b --name audit";

    static Json json(Holds.Hold hold) {
        return Json.object()
                .with("name", hold.name())
                .with("reason", hold.reason())
                .with("placedAt", hold.placedAt());
    }

    /** A subcommand. Each ends by listing the holds that the table has now. */
    abstract static class Action extends TableCommand {
        @Mixin
        StoreOptions stores = new StoreOptions();

        abstract ExitCode change(Holds holds);

        @Override
        final ExitCode run() {
            Holds holds = client(stores).build().holds(table);
            ExitCode exit = change(holds);
            List<Holds.Hold> now = holds.list();
            TextReport text = new TextReport()
                    .line("Table " + Json.quote(table) + " has " + TextReport.count(now.size(), "hold")
                            + " in the stores searched.")
                    .table(
                            "lll",
                            now.stream()
                                    .map(hold -> List.of(
                                            hold.name(),
                                            hold.placedAt()
                                                    .truncatedTo(ChronoUnit.SECONDS)
                                                    .toString(),
                                            hold.reason()))
                                    .toList())
                    .lines(stores.notSearchedLines());
            Json json = document()
                    .with("holds", now.stream().map(HoldCommand::json).toList())
                    .with("notSearched", stores.notSearched());
            invocation().report(json, text.toLines());
            return exit;
        }
    }

    @Command(
            name = "place",
            description = "Place a hold, or replace the one of that name.",
            footerHeading = "%nExample:%n",
            footer = PLACE)
    static final class Place extends Action {
        @Option(
                names = "--name",
                paramLabel = "NAME",
                required = true,
                order = 2,
                description = "Letters, digits, dots, hyphens and underscores. Required.")
        String name = "";

        @Option(
                names = "--reason",
                paramLabel = "TEXT",
                required = true,
                order = 3,
                description = "For whoever finds it. Required.")
        String reason = "";

        @Override
        ExitCode change(Holds holds) {
            holds.place(name, reason);
            return ExitCode.SUCCESS;
        }
    }

    @Command(name = "release", description = "Release a hold.", footerHeading = "%nExample:%n", footer = RELEASE)
    static final class Release extends Action {
        @Option(names = "--name", paramLabel = "NAME", required = true, order = 2, description = "Required.")
        String name = "";

        @Mixin
        Consent consent = new Consent();

        @Override
        ExitCode change(Holds holds) {
            consent.require(
                    List.of("Without hold " + Json.quote(name)
                            + ", the next clean-up can delete parts that a backup needs."),
                    invocation().terminal);
            if (holds.release(name)) {
                return ExitCode.SUCCESS;
            }
            invocation().terminal.warn("outsize: There is no hold " + Json.quote(name) + ".");
            return ExitCode.PROBLEMS;
        }
    }

    @Command(name = "list", description = "List the holds.", footerHeading = "%nExample:%n", footer = LIST)
    static final class Show extends Action {
        @Override
        ExitCode change(Holds holds) {
            return ExitCode.SUCCESS;
        }
    }
}
