package dev.outsize.internal.maintenance;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.job.ItemScan;
import dev.outsize.internal.job.Pace;
import dev.outsize.internal.job.StoreCheck;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.Shard;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.TableFacts;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A job that does one piece of work on each item of a table, and adds up the results. */
final class ScanningJob extends AbstractItemJob {

    /** What became of one item. */
    record Result(boolean affected, List<Problem> problems) {
        static final Result UNAFFECTED = new Result(false, List.of());
        static final Result AFFECTED = new Result(true, List.of());

        static Result of(Problem problem) {
            return new Result(false, List.of(problem));
        }
    }

    interface Work {
        Task<Result> apply(JobContext job, Map<String, AttributeValue> row);
    }

    private final String name;
    private final Engine engine;
    private final String tableId;
    private final String terms;
    private final Work work;

    /** @param terms the settings that decide what the work does. A run resumes only from one with the same terms. */
    ScanningJob(String name, String terms, Engine engine, String tableId, Work work) {
        this.terms = terms;
        this.name = name;
        this.engine = engine;
        this.tableId = tableId;
        this.work = work;
    }

    @Override
    public Report run() {
        Runner runner = engine.settings().runner();
        Pace pace = start(engine.settings());
        // The replicas must be today's, or the parts of a new one would pass for another table's.
        engine.catalog().forget(tableId);
        DescribedTable table = runner.run(engine.catalog().described(tableId, engine.dynamo()));
        JobContext job = new JobContext(engine, table, new Stores(engine, pace.meter()), dryRun);
        String identity = identity(name + (dryRun ? "-dry" : ""), terms, table, job.stores());
        ItemScan scan = new ItemScan(identity, engine, table, pace, true);
        if (resumeToken != null && !resumeToken.startsWith(StoreCheck.TOKEN)) {
            scan.resumeFrom(resumeToken);
        } else if (work instanceof Migration) {
            Optional<String> rest = checkStores(job, identity, pace);
            if (rest.isPresent()) {
                pace.report(0, rest);
                return new Report(0, 0, 0, List.of(), 0, List.of(), pace.meter().units(), rest);
            }
        }
        long earlierProblems = scan.problems();
        Set<String> absent = new TreeSet<>(table.rules().byAttribute().keySet());
        Tally tally = new Tally(listener);
        Optional<String> unfinished = scan.run(rows -> {
            runner.run(Task.each(rows, ItemScan.STEP, row -> work.apply(job, row)))
                    .forEach(result -> {
                        tally.add(result);
                        scan.countProblems(result.problems().size());
                    });
            rows.forEach(row -> absent.removeIf(row::containsKey));
            return true;
        });
        return tally.report(
                scan.visited(),
                earlierProblems,
                List.copyOf(absent),
                pace.meter().units(),
                unfinished);
    }

    /**
     * Refuses a migration that has the wrong stores. The jobs that only read need no check, since they report each
     * pointer that leads nowhere.
     *
     * @return where to resume the check, if the time ran out
     */
    private Optional<String> checkStores(JobContext job, String identity, Pace pace) {
        // The others read a value before they replace it. Only packing can fill a store that no reader looks in, so it
        // looks at the whole table if it must, whatever its shard.
        boolean packs = name.equals("pack");
        Set<String> sources =
                name.equals("adopt") ? Set.of(terms) : job.table().options().readablePartsOf();
        StoreCheck check = new StoreCheck(
                identity,
                engine,
                job.table(),
                pace,
                Shard.WHOLE,
                part -> !part.isBorrowed() || sources.contains(part.pointer().table()));
        if (resumeToken != null) {
            check.resumeFrom(resumeToken);
        }
        Optional<String> rest = check.search(
                job.stores().of(tableId, null, job.table().options()).stream()
                        .map(PartStore::place)
                        .collect(Collectors.toSet()),
                packs ? Double.POSITIVE_INFINITY : 0);
        Collection<String> wrong = check.wrong(store -> !packs).values();
        if (!wrong.isEmpty()) {
            throw new ConfigurationException("Nothing was changed. " + String.join(" ", wrong));
        }
        return rest;
    }

    /** A run on other terms must not take this one's place, and skip items that it has not seen. */
    static String identity(String name, String terms, DescribedTable table, Stores stores) {
        TableFacts facts = table.facts();
        String bucket = stores.of(table.id(), null, table.options()).stream()
                .filter(store -> !store.isTable())
                .map(PartStore::location)
                .findFirst()
                .orElse(null);
        int hash = Objects.hash(
                terms, facts.account(), facts.region(), bucket, table.options().partsTable());
        return name + "-" + Integer.toHexString(hash);
    }
}
