package dev.outsize.transfer.internal;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.maintenance.ExportedRows;
import dev.outsize.internal.maintenance.TableMaintenance;
import dev.outsize.internal.maintenance.WholeItem;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.transfer.internal.LineReader.Line;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The items of a full export of DynamoDB's, once their part rows have been sorted out. */
record ExportedItems(String identity, ExportedRows rows, TemporaryFolder scratch, List<WholeItem> faults)
        implements LineWalk.Contents {
    private static final int MAX_FAULTS = 1_000;

    static ExportedItems of(
            DynamoDbExport export, List<DynamoDbExport> others, Engine reader, TableKeys keys, TemporaryFolder scratch)
            throws IOException {
        if (export.incremental) {
            throw new ConfigurationException(
                    "The export is incremental, so it holds changes and not items. Import a full export.");
        }
        ExportedRows rows = new TableMaintenance(reader, export.table)
                .exportedRows(keys.partition(), keys.sort(), scratch.file("parts"));
        List<WholeItem> faults = new ArrayList<>();
        try {
            new ExportConversion(export, rows, false, problem -> {
                        if (faults.size() < MAX_FAULTS) {
                            faults.add(WholeItem.bad(problem.cause(), problem.message()));
                        }
                    })
                    .sort(others, scratch.file("items"));
        } catch (IOException | RuntimeException failure) {
            rows.close();
            throw failure;
        }
        return new ExportedItems(export.identity(), rows, scratch, faults);
    }

    @Override
    public int files() {
        return 1;
    }

    @Override
    public long lines() {
        return 0;
    }

    @Override
    public LineReader open(int only) throws IOException {
        return new LineReader(Files.newInputStream(scratch.file("items")), false, Integer.MAX_VALUE);
    }

    @Override
    public long weight(Line line) {
        return WholeItem.unpackedSize(rowOf(line));
    }

    @Override
    public List<WholeItem> read(int only, List<Line> lines) {
        List<Map<String, AttributeValue>> stored =
                lines.stream().map(ExportedItems::rowOf).toList();
        stored.forEach(rows::requireOwnKey);
        return rows.read(stored);
    }

    private static Map<String, AttributeValue> rowOf(Line line) {
        return ExportRecord.parse(line.text(), false).section(ExportRecord.ITEM);
    }

    @Override
    public void close() throws IOException {
        try (scratch) {
            rows.close();
        }
    }
}
