package dev.outsize.internal.cleanup;

import static java.util.Objects.requireNonNull;

import dev.outsize.Cleanup;
import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.Retention;
import dev.outsize.CleanupReport.Retention.Basis;
import dev.outsize.ConfigurationException;
import dev.outsize.Place;
import dev.outsize.internal.exchange.CallMetrics;
import dev.outsize.internal.job.AbstractJob;
import dev.outsize.internal.job.Pace;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.Listing;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.Homes;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.transport.Meter;
import dev.outsize.internal.transport.TableNames;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** Gathers the options, checks that it is safe to begin, and makes a pass over the table's stores. */
public final class CleanupJob extends AbstractJob<Cleanup, CleanupReport> implements Cleanup {
    private final Engine engine;
    private final String tableId;
    private @Nullable Retention retention;
    private @Nullable DroppedTable dropped;
    private Function<String, List<Instant>> recoveryPoints = arn -> List.of();
    private double rate = Double.POSITIVE_INFINITY;
    private boolean skipPartRows;
    private boolean acceptRecreated;
    private boolean writersStopped;
    private boolean dryRun;

    public CleanupJob(Engine engine, String tableId) {
        this.engine = engine;
        this.tableId = requireNonNull(tableId, "tableName");
    }

    @Override
    public Cleanup retention(Duration retention) {
        if (requireNonNull(retention, "retention").isNegative()) {
            throw new ConfigurationException("retention is " + retention + ". Give zero or more.");
        }
        this.retention = new Retention(retention, Basis.EXPLICIT);
        return this;
    }

    @Override
    public Cleanup recoveryPoints(Function<String, List<Instant>> timesByTableArn) {
        recoveryPoints = requireNonNull(timesByTableArn, "timesByTableArn");
        return this;
    }

    @Override
    public Cleanup writersStopped() {
        writersStopped = true;
        return this;
    }

    @Override
    public Cleanup dryRun() {
        dryRun = true;
        return this;
    }

    @Override
    public Cleanup skipPartRows() {
        skipPartRows = true;
        return this;
    }

    @Override
    public Cleanup acceptRecreatedTable() {
        acceptRecreated = true;
        return this;
    }

    @Override
    public Cleanup tableDropped(String account, String region) {
        dropped = new DroppedTable(account, region);
        return this;
    }

    @Override
    public Cleanup maxUnitsPerSecond(double units) {
        super.maxUnitsPerSecond(units);
        rate = units;
        return this;
    }

    @Override
    public Optional<CleanupReport> runIfDue(Duration every) {
        Settings.inRange("The time between clean-ups", every, Duration.ofSeconds(1), Duration.ofDays(365));
        return dryRun
                ? Optional.of(run())
                : Schedule.of(engine, tableId, shard())
                        .runIfDue(
                                every,
                                () -> timeBudget(budget().filter(own -> own.compareTo(Schedule.LONGEST_RUN) < 0)
                                                .orElse(Schedule.LONGEST_RUN))
                                        .run());
    }

    @Override
    protected Cleanup self() {
        return this;
    }

    @Override
    public CleanupReport run() {
        return dryRun
                ? pass()
                : new CallMetrics(engine.settings().metricPublishers())
                        .cleanUp(tableId, engine.settings().clock(), this::pass);
    }

    private CleanupReport pass() {
        Settings settings = engine.settings();
        Pace pace = start(settings);
        Meter meter = pace.meter();
        Run run = new Run(new Stores(engine, meter), pace, rate, new Tally(TableNames.nameOf(tableId), dryRun), dryRun);
        Instant start = run.now();

        // Not from the catalog: the status and the replicas must be today's.
        TableDescription description =
                dropped == null ? run.await(engine.dynamo().describeTable(tableId)) : null;
        Owner owner = description == null
                ? droppedOwner(run, requireNonNull(dropped))
                : Owner.of(tableId, description, engine.catalog().options(tableId));
        // A scan that misses the last second's writes only puts work off. But whoever stops the writers expects one
        // run to find everything.
        Listing listing = new Listing(pace.shard(), owner.home(), writersStopped, rate, run.dryRun());
        List<PartStore<?>> known =
                run.stores().of(tableId, owner.keys(), engine.catalog().options(tableId));
        List<PartStore<?>> stores = toSearch(known, run.tally().coverage());
        Map<Place, Retention> retentions = retentions(run, owner, stores);
        Coverage coverage = run.tally().coverage();
        if (stores.isEmpty()) {
            coverage.warn(
                    "Nothing was searched: the client has no object store and no parts table, and the table itself "
                            + (skipPartRows ? "was left out" : "cannot hold part rows")
                            + ". Give the clean-up the writers' objectStore or partsTable.");
            coverage.review(engine, run, owner, stores);
            coverage.conclude(run);
            return run.tally().finish(false, true, retentions, meter.units());
        }

        if (!coverage.begin(engine, run, owner, stores)) {
            return run.tally().finish(false, false, retentions, meter.units());
        }

        boolean keepsNothing = retention != null && retention.duration().isZero();
        Backups backups = keepsNothing || stores.stream().noneMatch(PartStore::isShared)
                ? Backups.NONE
                : Backups.of(run, owner, recoveryPoints, retention == null);
        DeletionCheck check = new DeletionCheck(run, owner, Stores.notesIn(known));
        Checkpoint checkpoint = new Checkpoint(run, check.stores().get(0), owner, writersStopped);
        Lineage lineage;
        boolean resumed;
        try {
            lineage = new Lineage(
                    run,
                    Stores.notesIn(known.stream().filter(PartStore::isShared).toList()),
                    owner,
                    description == null ? null : description.creationDateTime(),
                    acceptRecreated);
            lineage.save();
            run.await(check.isFree());
            resumed = checkpoint.resume();
        } catch (SdkException failure) {
            run.fail("Opening the job's notes", failure);
            return run.tally().finish(false, false, retentions, meter.units());
        }

        Items items = new Items(owner, run);
        List<Stage> stages = new ArrayList<>();
        for (PartStore<?> store : stores) {
            Policy policy = new Policy(
                    start,
                    requireNonNull(retentions.get(store.place())).duration(),
                    writersStopped,
                    lineage.since(),
                    store.isShared() ? backups : Backups.NONE);
            stages.add(new Sweep<>(store, listing, items, policy, lineage, check));
            store.uploads(pace.shard())
                    .ifPresent(first -> stages.add(new AbandonedUploads(run, check, policy, store.location(), first)));
        }
        boolean complete = pass(run, stages, checkpoint);
        if (complete) {
            coverage.review(engine, run, owner, stores);
        }
        coverage.conclude(run);
        if (!owner.homes().guessed().isEmpty() && run.tally().hasSkipped(CleanupReport.SkipReason.OTHER_TABLE)) {
            coverage.warn("Parts that were skipped as another table's may be those of a replica in another account. "
                    + Homes.OLD_SDK);
        }
        run.await(run.pace().keepToRate());
        run.reportProgress();
        return run.tally().finish(resumed, complete, retentions, meter.units());
    }

    /** Takes the stages in turn, from the one that the last run stopped in. Returns whether all reached their end. */
    private static boolean pass(Run run, List<Stage> stages, Checkpoint checkpoint) {
        int first = Math.max(0, stages.stream().map(Stage::name).toList().indexOf(checkpoint.turn()));
        for (int turn = first; turn < stages.size(); turn++) {
            Stage stage = stages.get(turn);
            checkpoint.giveTurnTo(stage);
            Stage.Ending ending =
                    turn > first && run.pace().isOutOfTime() ? Stage.Ending.OUT_OF_TIME : stage.run(checkpoint);
            if (ending == Stage.Ending.OUT_OF_TIME) {
                checkpoint.save();
                return false;
            }
            checkpoint.end(stage, ending == Stage.Ending.FINISHED);
        }
        return checkpoint.endPass();
    }

    private Owner droppedOwner(Run run, DroppedTable dropped) {
        if (run.stores().of(tableId, null, engine.catalog().options(tableId)).isEmpty()) {
            throw new ConfigurationException(
                    "A dropped table can have parts left only in an object store or a parts table,"
                            + " and the client has neither. Give it those of the table's writers.");
        }
        run.await(dropped.verify(engine.dynamo(), tableId));
        return Owner.of(tableId, dropped);
    }

    private List<PartStore<?>> toSearch(List<PartStore<?>> known, Coverage coverage) {
        for (Place kind : Place.values()) {
            // A table that cannot hold part rows has none to miss. But the writers may have a store that this client
            // lacks.
            if (kind == Place.PART_ROWS ? skipPartRows : known.stream().noneMatch(store -> store.place() == kind)) {
                coverage.leaveOut(kind);
            }
        }
        return known.stream().filter(store -> store.isShared() || !skipPartRows).toList();
    }

    private Map<Place, Retention> retentions(Run run, Owner owner, List<PartStore<?>> stores) {
        Map<Place, Retention> retentions = new EnumMap<>(Place.class);
        Retention outside = retention;
        for (PartStore<?> store : stores) {
            if (!store.isShared()) {
                retentions.put(store.place(), Objects.requireNonNullElse(retention, Retentions.USUAL));
            } else {
                outside = outside == null ? run.await(Retentions.outside(engine.dynamo(), owner)) : outside;
                retentions.put(store.place(), outside);
            }
        }
        return retentions;
    }
}
