package dev.outsize.config;

import dev.outsize.Cleanup;
import dev.outsize.CleanupException;
import dev.outsize.CleanupReport;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.internal.format.Printable;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cleans up a {@link Deployment}'s tables in the background, as often as its {@code cleanup.every} says. All the programs that do so share one
 * schedule, so each pass is paid for once.
 */
public final class ScheduledCleanup implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduledCleanup.class);
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(15);

    private final Deployment deployment;
    private final OutsizeClient client;
    private final RecoveryPoints recoveryPoints;
    private final Thread thread = new Thread(this::loop, "outsize-cleanup");

    private ScheduledCleanup(Deployment deployment, OutsizeClient client, RecoveryPoints recoveryPoints) {
        this.deployment = deployment;
        this.client = client;
        this.recoveryPoints = recoveryPoints;
    }

    /** Starts a daemon thread, unless the deployment has no schedule. A run that fails is logged, and tried again within the hour. */
    public static ScheduledCleanup start(Deployment deployment, OutsizeClient client, RecoveryPoints recoveryPoints) {
        ScheduledCleanup schedule = new ScheduledCleanup(deployment, client, recoveryPoints);
        if (deployment.cleanupEvery().isPresent()) {
            schedule.thread.setDaemon(true);
            schedule.thread.start();
        }
        return schedule;
    }

    /**
     * Refuses a retention below the table's default, which follows its recovery window and so can grow after a schedule is set up.
     *
     * @param probe a job for the table, which this uses up
     * @param setting where the retention came from
     */
    public static Duration noShorterThanDefault(Duration retention, Cleanup probe, String setting) {
        CleanupReport report;
        try {
            // A run finds out its retentions before it looks at its time budget.
            report = probe.dryRun().timeBudget(Duration.ofMillis(1)).run();
        } catch (CleanupException e) {
            report = e.report();
        }
        long days = report.retentions().values().stream()
                .mapToLong(usual -> usual.duration().toDays())
                .max()
                .orElse(0);
        if (retention.toDays() < days) {
            throw new ConfigurationException(
                    setting + " is " + retention.toDays() + " days, and this table's default is " + days
                            + " days. With less, readers, stream consumers and restores can lose values. Raise it, or remove it.");
        }
        return retention;
    }

    private void loop() {
        Duration every = deployment.cleanupEvery().orElseThrow();
        long longest = Math.min(every.toMillis() / 2, LONGEST_SLEEP.toMillis());
        try {
            // Instances that start together look at different times.
            Thread.sleep(ThreadLocalRandom.current().nextLong(Math.min(longest, 30_000)));
            while (true) {
                deployment.tables().forEach(table -> cleanUp(table, every));
                Thread.sleep(ThreadLocalRandom.current().nextLong(longest / 2, longest));
            }
        } catch (InterruptedException closed) {
            thread.interrupt();
        }
    }

    private void cleanUp(String table, Duration every) {
        try {
            Cleanup job = client.cleanup(table).recoveryPoints(recoveryPoints);
            deployment.cleanupRate().ifPresent(job::maxUnitsPerSecond);
            deployment
                    .retention()
                    .ifPresent(retention -> job.retention(noShorterThanDefault(
                            retention, client.cleanup(table).recoveryPoints(recoveryPoints), "cleanup.retention")));
            Optional<CleanupReport> run;
            do {
                run = job.runIfDue(every);
                run.ifPresent(report -> LOG.info(
                        "Cleaned up table {}. Marked: {}. Deleted: {}.",
                        report.table(),
                        report.marked(),
                        report.deleted()));
            } while (run.filter(
                            report -> !report.complete() && report.warnings().isEmpty())
                    .isPresent());
        } catch (RuntimeException failure) {
            if (!thread.isInterrupted()) {
                // A report of failed parts names items, and keys don't belong in a log.
                LOG.warn(
                        "The clean-up of table {} failed. {}",
                        Printable.quote(table),
                        failure instanceof CleanupException
                                ? "Run 'outsize cleanup' to see why."
                                : failure.getMessage());
            }
        }
    }

    /** Stops a run that is under way. The next goes on from its last checkpoint. */
    @Override
    public void close() {
        thread.interrupt();
    }
}
