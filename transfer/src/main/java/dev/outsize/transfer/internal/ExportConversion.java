package dev.outsize.transfer.internal;

import com.google.gson.JsonParseException;
import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.maintenance.ExportedRows;
import dev.outsize.internal.maintenance.Tally;
import dev.outsize.internal.maintenance.WholeItem;
import dev.outsize.maintenance.ItemJob;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Turns DynamoDB's export into whole items, in two passes. The first reads each file once, and puts part rows and items in
 * separate temporary files. The second unpacks the items. So nothing is written until every file has proved sound.
 */
public final class ExportConversion {
    /** The most records that are read side by side. */
    private static final int STEP = 32;

    private final DynamoDbExport export;
    private final ExportedRows rows;
    private final boolean withOldImages;
    private final Tally tally;
    private long items;

    public ExportConversion(
            DynamoDbExport export, ExportedRows rows, boolean withOldImages, Consumer<ItemJob.Problem> listener) {
        this.export = export;
        this.rows = rows;
        this.withOldImages = withOldImages;
        this.tally = new Tally(listener);
    }

    /** The first pass. The other exports only supply part rows. */
    void sort(List<DynamoDbExport> others, Path spill) throws IOException {
        for (DynamoDbExport other : others) {
            other.forEachLine((line, where) -> offer(line, where, other));
        }
        try (Writer kept = Files.newBufferedWriter(spill)) {
            export.forEachLine((line, where) -> {
                if (offer(line, where, export)) {
                    kept.append(line.replace('\r', ' ')).append('\n');
                }
            });
        }
    }

    public ItemJob.Report run(List<DynamoDbExport> others, Path spill, ItemLines output) throws IOException {
        sort(others, spill);
        try (BufferedReader kept = Files.newBufferedReader(spill)) {
            List<ExportRecord> step = new ArrayList<>();
            long bytes = 0;
            for (String line = kept.readLine(); line != null; line = kept.readLine()) {
                ExportRecord record = ExportRecord.parse(line, export.incremental);
                if (!export.incremental) {
                    rows.requireOwnKey(record.section(ExportRecord.ITEM));
                } else if (!withOldImages) {
                    record.sections().remove(ExportRecord.OLD_IMAGE);
                }
                long size = record.images().stream()
                        .map(record::section)
                        .mapToLong(WholeItem::unpackedSize)
                        .sum();
                if (step.size() == STEP || bytes + size > WholeItem.STEP_BYTES) {
                    write(step, output);
                    step.clear();
                    bytes = 0;
                }
                step.add(record);
                bytes += size;
            }
            write(step, output);
        }
        return tally.report(items, 0, List.of(), rows.units(), Optional.empty());
    }

    /** Keeps the line's part rows, and says whether it is about an item that is to be written. */
    private boolean offer(String line, Supplier<String> where, DynamoDbExport source) throws IOException {
        ExportRecord record;
        try {
            record = ExportRecord.parse(line, source.incremental);
        } catch (JsonParseException e) {
            tally.problem(new ItemJob.Problem(
                    Map.of(),
                    Optional.empty(),
                    "BAD_RECORD",
                    where.get() + " is not a record in DynamoDB's JSON, and was left out. " + e.getMessage()));
            return false;
        }
        for (String image : record.images()) {
            rows.offer(record.section(image));
        }
        if (!source.equals(export)) {
            return false;
        } else if (!export.incremental) {
            return rows.isItem(record.section(ExportRecord.ITEM));
        }
        Map<String, AttributeValue> keys = record.section(ExportRecord.KEYS);
        if (!rows.keyOf(keys).keySet().equals(keys.keySet())) {
            throw new ConfigurationException("The export's keys are " + keys.keySet()
                    + ". Give them as --partition-key-name and --sort-key-name.");
        }
        return !rows.isReserved(keys)
                && record.images().stream()
                        .noneMatch(image -> record.section(image).containsKey(PartRow.KIND));
    }

    private void write(List<ExportRecord> step, ItemLines output) {
        Iterator<WholeItem> read = rows.read(step.stream()
                        .flatMap(record -> record.images().stream().map(record::section))
                        .toList())
                .iterator();
        for (ExportRecord record : step) {
            items++;
            long problemsBefore = tally.problemCount();
            for (String image : record.images()) {
                WholeItem item = read.next();
                record.sections().put(image, item.attributes());
                item.problems().forEach(problem -> tally.problem(withRemedy(problem, image)));
            }
            if (tally.problemCount() == problemsBefore) {
                tally.affected();
                if (export.incremental) {
                    output.change(record.sections());
                } else {
                    output.item(record.section(ExportRecord.ITEM));
                }
            }
        }
    }

    private static ItemJob.Problem withRemedy(ItemJob.Problem problem, String image) {
        String message = problem.message();
        if (problem.cause().equals("MISSING_PART") || problem.cause().equals("NO_STORE")) {
            message += " Check the keys' names. Part rows can come from other exports, with --parts-from.";
        }
        if (image.equals(ExportRecord.OLD_IMAGE)) {
            message += " This is the old image, which --new-images-only leaves out.";
        }
        return new ItemJob.Problem(problem.key(), problem.attribute(), problem.cause(), message);
    }
}
