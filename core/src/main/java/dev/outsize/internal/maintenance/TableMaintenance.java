package dev.outsize.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.job.StoreCheck;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.ForeignForm;
import dev.outsize.internal.table.Rules;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.TableNames;
import dev.outsize.maintenance.AnalysisJob;
import dev.outsize.maintenance.Existing;
import dev.outsize.maintenance.Gzip;
import dev.outsize.maintenance.Inspection;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.maintenance.ItemSource;
import dev.outsize.maintenance.Maintenance;
import dev.outsize.maintenance.Receipt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Leads to each of the operators' jobs. */
public record TableMaintenance(Engine engine, String tableId) implements Maintenance {

    @Override
    public AnalysisJob analyze() {
        return new Analyzer(engine, tableId);
    }

    @Override
    public Optional<Inspection> inspect(Map<String, AttributeValue> key) {
        return run(table -> new Inspector(engine, table).inspect(key));
    }

    @Override
    public Map<String, AttributeValue> parentOf(String objectKey) {
        return run(table -> new Inspector(engine, table).parentOf(objectKey));
    }

    @Override
    public List<String> checkStores() {
        return StoreCheck.ofGivenStores(engine, tableId);
    }

    @Override
    public ItemJob verify() {
        return new ScanningJob("verify", "", engine, tableId, Verification::apply);
    }

    @Override
    public ItemJob pack() {
        return pack(Map.of());
    }

    @Override
    public ItemJob pack(Map<String, Gzip> gzip) {
        Rules rules = engine.catalog().rules(tableId);
        if (rules.isEmpty() || engine.settings().readOnly()) {
            throw new ConfigurationException("There is nothing to pack table " + Printable.quote(tableId)
                    + " by. Give the client rules for it, and do not make it read-only.");
        }
        Map<String, ForeignForm> foreign = engine.catalog().options(tableId).foreign();
        GzipChoices choices = new GzipChoices(foreign, gzip);
        String terms = new TreeMap<>(rules.byAttribute()) + " " + rules.otherwise() + " "
                + new TreeSet<>(foreign.keySet()) + (gzip.isEmpty() ? "" : " " + new TreeMap<>(gzip));
        return new ScanningJob(
                "pack", terms, engine, tableId, new Migration((job, row) -> Rewrites.pack(job, row, choices)));
    }

    @Override
    public ItemJob unpack() {
        return new ScanningJob(
                "unpack", "", engine, tableId, new Migration((job, row) -> Rewrites.unpack(job, row, false)));
    }

    @Override
    public ItemJob unpackDroppingContentTypes() {
        return new ScanningJob(
                "unpack", "dropping", engine, tableId, new Migration((job, row) -> Rewrites.unpack(job, row, true)));
    }

    @Override
    public ItemJob adopt(String sourceTable) {
        String source = TableNames.nameOf(sourceTable);
        return new ScanningJob(
                "adopt", source, engine, tableId, new Migration((job, row) -> Rewrites.adopt(job, row, source)));
    }

    @Override
    public ItemSource items() {
        return new TableSource(engine, tableId);
    }

    @Override
    public ItemJob importFrom(ItemSource source, Existing existing) {
        requireNonNull(existing, "existing");
        if (!(source instanceof Source own)) {
            throw new ConfigurationException("The source is not one of Outsize's. Use Maintenance.items or ItemFiles.");
        }
        return new Transfer(
                engine.settings(),
                own,
                (pace, dryRun) -> new TableSink(engine, tableId, pace.meter(), existing, dryRun));
    }

    @Override
    public Receipt eraseItem(Map<String, AttributeValue> key) {
        return erase(eraser -> eraser.item(key));
    }

    @Override
    public Receipt erasePartition(AttributeValue partitionKey) {
        return erase(eraser -> eraser.partition(partitionKey));
    }

    @Override
    public Receipt eraseReplaced(Map<String, AttributeValue> key) {
        return erase(eraser -> eraser.replaced(key, false));
    }

    @Override
    public Receipt eraseReplacedWithWritersStopped(Map<String, AttributeValue> key) {
        return erase(eraser -> eraser.replaced(key, true));
    }

    private Receipt erase(Function<Eraser, Task<Receipt>> erasure) {
        // The replicas must be today's, or the parts of a new one would pass for another table's.
        engine.catalog().forget(tableId);
        return run(table -> erasure.apply(new Eraser(engine, table)));
    }

    private <T> T run(Function<DescribedTable, Task<T>> work) {
        return engine.settings()
                .runner()
                .run(engine.catalog().described(tableId, engine.dynamo()).then(work));
    }

    /**
     * The command's export of the table itself. Each sound item is handed over before the job reports a place beyond it.
     *
     */
    public ItemJob export(Consumer<Map<String, AttributeValue>> sink) {
        return new Transfer(engine.settings(), new TableSource(engine, tableId), (pace, dryRun) -> new Sink() {
            @Override
            public String job() {
                return "export";
            }

            @Override
            public void write(List<WholeItem> items, Tally tally) {
                for (WholeItem item : items) {
                    if (!dryRun) {
                        sink.accept(item.attributes());
                    }
                    tally.affected();
                }
            }
        });
    }

    /** The command's reader of DynamoDB's own exports, which do not say what the table's keys are called. */
    public ExportedRows exportedRows(String partitionKey, @Nullable String sortKey, Path spill) throws IOException {
        return new ExportedRows(engine, tableId, partitionKey, sortKey, spill);
    }
}
