package dev.outsize.internal.maintenance;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.job.ItemScan;
import dev.outsize.internal.job.Pace;
import dev.outsize.internal.job.Walk;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.read.StoredRow;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table's items, each as it is when a consistent scan reaches it. */
public record TableSource(Engine engine, String tableId) implements Source {
    @Override
    public Walk<WholeItem> open(String job, Pace pace, @Nullable Target target) {
        Runner runner = engine.settings().runner();
        engine.catalog().forget(tableId);
        DescribedTable table = runner.run(engine.catalog().described(tableId, engine.dynamo()));
        if (target != null && identityOf(target.table()).equals(identityOf(table))) {
            throw new ConfigurationException("Table " + Printable.quote(table.name())
                    + " is both the source and the target. Give another target.");
        }
        Stores stores = new Stores(engine, pace.meter());
        ItemScan scan = new ItemScan(ScanningJob.identity(job, "", table, stores), engine, table, pace, true)
                .inStepsOf(WholeItem.STEP_BYTES, WholeItem::unpackedSize)
                .readingAhead(target != null);
        return new Walk<>() {
            @Override
            public Optional<String> run(Predicate<List<WholeItem>> visitor) {
                return scan.run(rows -> visitor.test(runner.run(Task.each(
                        rows,
                        rows.stream().anyMatch(StoredRow::hasEnvelopes)
                                ? engine.settings().concurrency()
                                : 1,
                        row -> WholeItem.read(table, row, stores, stores)))));
            }

            @Override
            public void resumeFrom(String token) {
                scan.resumeFrom(token);
            }

            @Override
            public Optional<String> token() {
                return scan.token();
            }

            @Override
            public long visited() {
                return scan.visited();
            }

            @Override
            public long problems() {
                return scan.problems();
            }

            @Override
            public void countProblems(int found) {
                scan.countProblems(found);
            }
        };
    }

    public static String identityOf(DescribedTable table) {
        return table.facts().account() + " " + table.facts().region() + " " + table.name() + " "
                + table.facts().created();
    }
}
