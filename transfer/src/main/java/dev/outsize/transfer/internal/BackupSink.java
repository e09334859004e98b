package dev.outsize.transfer.internal;

import dev.outsize.ConfigurationException;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.blob.BlobHandle;
import dev.outsize.internal.maintenance.BlobContent;
import dev.outsize.internal.maintenance.Sink;
import dev.outsize.internal.maintenance.TableMaintenance;
import dev.outsize.internal.maintenance.TableSource;
import dev.outsize.internal.maintenance.Tally;
import dev.outsize.internal.maintenance.Transfer;
import dev.outsize.internal.maintenance.WholeItem;
import dev.outsize.internal.store.Shard;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.maintenance.ItemJob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Writes one shard of a backup. Blobs are stored before the file that names them, and that file before the manifest that
 * names it. The manifest also holds the scan's place, so a run that is killed goes on from the last file.
 */
public final class BackupSink implements Sink {
    private static final long FILE_BYTES = 32 << 20;
    private static final Duration FILE_TIME = Duration.ofMinutes(1);

    private final Folder folder;
    private final int shard;
    private final boolean dryRun;
    private final Backup.Manifest begun;
    private final List<Backup.DataFile> files;
    private final TemporaryFolder scratch;
    private final FileChannel file;
    private final ItemLines lines;
    private long inFile;
    private long opened = System.nanoTime();

    public static ItemJob job(TableMaintenance table, String folder, ExportBuckets buckets, @Nullable Path temporary) {
        Engine engine = table.engine();
        return new Transfer(engine.settings(), new TableSource(engine, table.tableId()), (pace, dryRun) -> {
            try {
                return new BackupSink(
                        Folder.of(folder, buckets),
                        engine.settings().runner().run(engine.catalog().described(table.tableId(), engine.dynamo())),
                        pace.shard(),
                        dryRun,
                        temporary);
            } catch (IOException e) {
                throw Backup.failed(e);
            }
        });
    }

    private BackupSink(Folder folder, DescribedTable table, Shard shard, boolean dryRun, @Nullable Path temporary)
            throws IOException {
        this.folder = folder;
        this.shard = shard.index();
        this.dryRun = dryRun;
        Backup.Summary summary = new Backup.Summary(
                Backup.VERSION,
                table.name(),
                TableSource.identityOf(table),
                table.keys().partition(),
                table.keys().sort(),
                shard.count());
        this.begun = Backup.read(folder, Backup.manifest(this.shard), Backup.Manifest.class)
                .orElseGet(() -> new Backup.Manifest(Instant.now().toString(), false, null, 0, 0, List.of()));
        if (begun.complete()
                || !Backup.read(folder, Backup.SUMMARY, Backup.Summary.class)
                        .orElse(summary)
                        .equals(summary)) {
            throw new ConfigurationException(folder.describe("") + " holds a backup already"
                    + (begun.complete() ? "" : ", of another table or in another number of shards")
                    + ". Give an empty folder.");
        } else if (!dryRun) {
            Backup.write(folder, Backup.SUMMARY, summary);
        }
        this.files = new ArrayList<>(begun.files());
        this.scratch = new TemporaryFolder(temporary);
        this.file = FileChannel.open(scratch.file("items"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        this.lines = new ItemLines(Channels.newOutputStream(file), ItemLines.Format.DYNAMODB, true);
    }

    @Override
    public String job() {
        return "backup";
    }

    @Override
    public boolean keepsItsPlace() {
        return !dryRun;
    }

    @Override
    public Optional<String> place() {
        return Optional.ofNullable(begun.resume());
    }

    @Override
    public void write(List<WholeItem> items, Tally tally) {
        for (WholeItem item : items) {
            try {
                if (!dryRun) {
                    write(item);
                }
                tally.affected();
            } catch (UnreadableValueException damage) {
                tally.problem(WholeItem.problemOf(damage));
            } catch (IOException e) {
                throw Backup.failed(e);
            }
        }
    }

    private void write(WholeItem item) throws IOException {
        Map<String, AttributeValue> values = new HashMap<>(item.attributes());
        Map<String, AttributeValue> blobs = new HashMap<>();
        for (Map.Entry<String, BlobContent> blob : item.blobs().entrySet()) {
            String name = Backup.blob(blob.getValue().sha256());
            if (!folder.has(name)) {
                try (InputStream bytes = BlobHandle.local(blob.getValue()).openStream()) {
                    folder.write(name, bytes, blob.getValue().known().size());
                }
            }
            values.remove(blob.getKey());
            blobs.put(blob.getKey(), blob.getValue().describedAt(name));
        }
        lines.change(
                blobs.isEmpty()
                        ? Map.of(ExportRecord.ITEM, values)
                        : Map.of(ExportRecord.ITEM, values, Backup.BLOBS, blobs));
        inFile++;
    }

    @Override
    public void reached(String token) {
        try {
            if (file.size() >= FILE_BYTES || System.nanoTime() - opened >= FILE_TIME.toNanos()) {
                finish(Optional.of(token), 0);
            }
        } catch (IOException e) {
            throw Backup.failed(e);
        }
    }

    @Override
    public void finish(Optional<String> token, long problems) {
        try {
            if (inFile > 0) {
                lines.finish();
                Backup.DataFile written = Backup.describe(scratch.file("items"), inFile);
                try (InputStream in = Files.newInputStream(scratch.file("items"))) {
                    folder.write(Backup.dataFile(shard, files.size()), in, written.bytes());
                }
                files.add(written);
                file.truncate(0);
                inFile = 0;
            }
            opened = System.nanoTime();
            if (!dryRun) {
                Backup.write(
                        folder,
                        Backup.manifest(shard),
                        new Backup.Manifest(
                                begun.started(),
                                token.isEmpty(),
                                token.orElse(null),
                                files.stream().mapToLong(Backup.DataFile::items).sum(),
                                problems,
                                files));
            }
        } catch (IOException e) {
            throw Backup.failed(e);
        }
    }

    @Override
    public void close() {
        try (scratch) {
            file.close();
        } catch (IOException e) {
            throw Backup.failed(e);
        }
    }
}
