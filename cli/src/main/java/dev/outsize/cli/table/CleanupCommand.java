package dev.outsize.cli.table;

import dev.outsize.Cleanup;
import dev.outsize.CleanupException;
import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.RequestRefusedException;
import dev.outsize.cli.options.Consent;
import dev.outsize.cli.options.JobOptions;
import dev.outsize.cli.options.Quantities;
import dev.outsize.cli.options.StoreOptions;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.TextReport;
import dev.outsize.config.Deployment;
import dev.outsize.config.RecoveryPoints;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cleanup",
        description = {
            "Remove the parts that no item points at any more.",
            "A run marks unused parts, and deletes those marked for longer than the retention. With the defaults it"
                    + " is safe beside readers and writers. A run that is cut short goes on the next time."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  outsize cleanup --table products --bucket my-bucket --dry-run",
            "  outsize cleanup --table products --bucket my-bucket --max-units-per-second 200 --shard 0/4",
            "  outsize cleanup --table test-data --retention 0 --writers-stopped --yes"
        })
public final class CleanupCommand extends TableCommand {
    private static final Set<SkipReason> DAMAGE =
            Set.of(SkipReason.BAD_BACK_LINK, SkipReason.UNREADABLE_ITEM, SkipReason.UNREADABLE_MARK);

    @Mixin
    StoreOptions stores = new StoreOptions();

    @Mixin
    JobOptions limits = new JobOptions();

    @Mixin
    Consent consent = new Consent();

    @Option(names = "--dry-run", order = 2, description = "Report what a run would do, and write nothing.")
    boolean dryRun;

    @Option(
            names = "--skip-part-rows",
            order = 20,
            description = "Don't search the table itself, which has no part rows.")
    boolean skipPartRows;

    @Option(
            names = "--retention",
            paramLabel = "TIME",
            order = 21,
            converter = Quantities.Time.class,
            description = "How long a marked part stays, such as 90d. Default: 48h and, in a bucket or parts table,"
                    + " at least the point-in-time recovery window. Less is dangerous.")
    @Nullable
    Duration retention;

    @Option(names = "--writers-stopped", order = 22, description = "Ignore leases. Dangerous if anything writes.")
    boolean writersStopped;

    @Option(
            names = "--accept-recreated-table",
            order = 23,
            description = "Go on with a new table of the same name. Dangerous until its items are loaded.")
    boolean recreated;

    @Option(
            names = "--table-dropped",
            paramLabel = "ACCOUNT",
            order = 24,
            description = "Remove the parts of a deleted table that was in this account and --region. Dangerous.")
    @Nullable
    String droppedIn;

    @Override
    ExitCode run() {
        OutsizeClient client = client(stores).build();
        Deployment file = invocation().deployment();
        retention = retention != null ? retention : file.retention().orElse(null);
        Cleanup job = job(client);
        file.cleanupRate().ifPresent(job::maxUnitsPerSecond);
        limits.applyTo(job, invocation());
        if (retention != null) {
            job.retention(retention);
        }
        if (dryRun) {
            job.dryRun();
        } else if (!consent.yes) {
            consent.require(dangers(client), invocation().terminal);
        }
        try {
            CleanupReport report = job.run();
            print(report);
            if (!Collections.disjoint(report.skipped().keySet(), DAMAGE)) {
                return ExitCode.PROBLEMS;
            }
            return report.complete() ? ExitCode.SUCCESS : ExitCode.UNFINISHED;
        } catch (CleanupException e) {
            print(e.report());
            invocation().explain(e, Failure.of(e.getCause() instanceof ConfigurationException cause ? cause : e));
            return ExitCode.FAILURE;
        }
    }

    private Cleanup job(OutsizeClient client) {
        Cleanup job = client.cleanup(table).recoveryPoints(RecoveryPoints.create(dynamoDb(), invocation().environment));
        if (skipPartRows) {
            job.skipPartRows();
        }
        if (writersStopped) {
            job.writersStopped();
        }
        if (recreated) {
            job.acceptRecreatedTable();
        }
        if (droppedIn != null) {
            job.tableDropped(droppedIn, region());
        }
        return job;
    }

    private List<String> dangers(OutsizeClient client) {
        List<String> dangers = new ArrayList<>();
        if (retention != null) {
            shortfall(retention, client)
                    .ifPresent(why -> dangers.add(why + ": readers, stream consumers and backups can lose values."));
        }
        if (writersStopped) {
            dangers.add("With --writers-stopped, a write that is under way can succeed and lose its value.");
        }
        if (recreated) {
            dangers.add("With --accept-recreated-table, the parts of items that are not loaded yet count as unused.");
        }
        if (droppedIn != null) {
            dangers.add(
                    "With --table-dropped, all the table's parts count as unused; its replicas and copies need them.");
        }
        return dangers;
    }

    /**
     * The default depends on the table, so a dry run is asked for it. A run finds out its retentions before it looks at
     * its time budget. The tiny budget therefore cuts short only the search, and never changes this answer.
     */
    private Optional<String> shortfall(Duration given, OutsizeClient client) {
        String subject = "A retention of " + TextReport.duration(given);
        CleanupReport probe;
        try {
            probe = job(client).dryRun().timeBudget(Duration.ofMillis(1)).run();
        } catch (CleanupException e) {
            probe = e.report();
        } catch (RequestRefusedException e) {
            return Optional.of(subject + " may be shorter than the default, which could not be found out");
        }
        return probe.retentions().values().stream()
                .map(CleanupReport.Retention::duration)
                .max(Duration::compareTo)
                .filter(usual -> usual.compareTo(given) > 0)
                .map(usual -> subject + " is shorter than the default of " + TextReport.duration(usual));
    }

    private void print(CleanupReport report) {
        report.warnings().forEach(this::warn);
        List<String> notSearched = report.notSearched().stream()
                .map(store -> switch (store) {
                    case OBJECTS -> "bucket";
                    case PARTS_TABLE -> "parts-table";
                    case PART_ROWS -> "table";
                })
                .sorted()
                .toList();
        TextReport text = CleanupView.text(report).lines(stores.notSearchedLines());
        if (skipPartRows) {

            text.line("Not searched: the table itself (--skip-part-rows).");
        }
        invocation().report(CleanupView.json(document(), report).with("notSearched", notSearched), text.toLines());
    }
}
