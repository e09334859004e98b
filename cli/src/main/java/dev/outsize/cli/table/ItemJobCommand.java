package dev.outsize.cli.table;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.options.Checkpoint;
import dev.outsize.cli.options.JobOptions;
import dev.outsize.cli.options.StoreOptions;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.Terminal;
import dev.outsize.cli.output.TextReport;
import dev.outsize.maintenance.ItemJob;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that visits each item, and can be resumed. */
public abstract class ItemJobCommand extends TableCommand {
    @Mixin
    StoreOptions stores = new StoreOptions();

    @Mixin
    JobOptions limits = new JobOptions();

    @Option(names = "--resume-from", paramLabel = "TOKEN", order = 53, description = "Go on from an unfinished run.")
    @Nullable
    String token;

    @Option(
            names = "--checkpoint",
            paramLabel = "FILE",
            order = 54,
            description = "Keep the place in this file, and go on from it. It is removed at the end.")
    @Nullable
    Path file;

    abstract ItemJob job(OutsizeClient.Builder client);

    /** What the affected items are, such as "rewritten". */
    abstract String outcome();

    boolean dryRun() {
        return false;
    }

    @Override
    final ExitCode run() {
        if (token != null && file != null) {
            throw Failure.usage("Give --resume-from or --checkpoint, not both.");
        }
        Optional<Checkpoint> checkpoint = Optional.ofNullable(file)
                .map(path -> new Checkpoint(path, spec.qualifiedName() + (dryRun() ? " --dry-run" : "")));
        Optional<String> start = Optional.ofNullable(token).or(() -> checkpoint.flatMap(Checkpoint::load));
        ItemJob.Report report = runFrom(start, checkpoint);
        checkpoint.ifPresent(place -> report.resumeToken().ifPresentOrElse(place::save, place::delete));
        invocation()
                .report(
                        json(report, start.isPresent()),
                        text(report, start.isPresent()).toLines());
        // A run with problems exits with 1 even if it is unfinished. Otherwise a script that repeats the command while
        // it exits with 4 would never hear of them.
        return report.problemCount() > 0 || (report.resumeToken().isEmpty() && report.earlierProblemCount() > 0)
                ? ExitCode.PROBLEMS
                : report.resumeToken().isPresent() ? ExitCode.UNFINISHED : ExitCode.SUCCESS;
    }

    private ItemJob.Report runFrom(Optional<String> start, Optional<Checkpoint> checkpoint) {
        Terminal terminal = invocation().terminal;
        ItemJob job = limits.applyTo(job(client(stores)), invocation());
        start.ifPresent(job::resumeFrom);
        if (dryRun()) {
            job.dryRun();
        }
        if (!invocation().json) {
            job.onProblem(problem -> terminal.print(problem.cause() + ": " + message(problem)));
        }
        token = null;
        job.onProgress(progress -> {
            terminal.progress(progress);
            progress.resumeToken().ifPresent(place -> {
                token = place;
                checkpoint.ifPresent(kept -> kept.save(place));
            });
        });
        try {
            return job.run();
        } catch (RuntimeException e) {
            if (token != null && checkpoint.isEmpty()) {
                terminal.warn("To go on from where it failed, add --resume-from " + token);
            }
            throw e;
        }
    }

    private Json json(ItemJob.Report report, boolean resumed) {
        return document()
                .with("dryRun", dryRun())
                .with("resumed", resumed)
                .with("complete", report.resumeToken().isEmpty())
                .with("resumeToken", report.resumeToken())
                .with("items", report.items())
                .with("affected", report.affected())
                .with("units", report.units())
                .with("notSearched", stores.notSearched())
                .with("absentAttributes", report.absentAttributes())
                .with("problemCount", report.problemCount())
                .with("earlierProblemCount", report.earlierProblemCount())
                .with(
                        "problems",
                        report.problems().stream()
                                .map(problem -> json(problem, message(problem)))
                                .toList());
    }

    TextReport text(ItemJob.Report report, boolean resumed) {
        TextReport text = new TextReport()
                .line("Table " + Json.quote(table) + (resumed ? ", resumed: " : ": ")
                        + TextReport.count(report.items(), "item")
                        + " visited, " + TextReport.number(report.affected()) + " " + outcome() + ", "
                        + TextReport.count(report.problemCount(), "problem") + ". It used "
                        + TextReport.count(Math.round(report.units()), "unit") + ".");
        if (report.earlierProblemCount() > 0) {
            text.line("Before it was resumed, the job had found "
                    + TextReport.count(report.earlierProblemCount(), "problem")
                    + ". Run it from the start to list them.");
        }
        report.absentAttributes()
                .forEach(name ->
                        text.line("Note: no item visited has attribute " + Json.quote(name) + ". Check its spelling."));
        report.resumeToken()
                .ifPresent(place -> text.line(invocation().whyUnfinished() + ". To go on, "
                        + (file != null ? "run the same command again." : "add --resume-from " + place)));
        return text;
    }

    public static Json json(ItemJob.Problem problem, String message) {
        return Json.object()
                .with("key", problem.key())
                .with("attribute", problem.attribute())
                .with("cause", problem.cause())
                .with("message", message);
    }

    public static String message(ItemJob.Problem problem) {
        return problem.cause().equals("REFUSED")
                ? Failure.withFlags(problem.message())
                : problem.message() + Failure.flagFor(problem.cause());
    }
}
