package dev.outsize.transfer.internal;

import com.google.gson.JsonParseException;
import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.maintenance.BlobContent;
import dev.outsize.internal.maintenance.WholeItem;
import dev.outsize.transfer.internal.LineReader.Line;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The items of a finished backup. Each file is checked against its manifest before any of its items is used. */
final class BackupFiles implements LineWalk.Contents {
    private final Folder folder;
    private final TemporaryFolder scratch;
    private final int longestLine;
    private final List<String> names = new ArrayList<>();
    private final List<Backup.DataFile> files = new ArrayList<>();

    /** The lines before each file, and last the lines of all. */
    private final long[] before;

    private long leftOut;

    BackupFiles(Folder folder, TemporaryFolder scratch, int longestLine) throws IOException {
        this.folder = folder;
        this.scratch = scratch;
        this.longestLine = longestLine;
        Backup.Summary summary =
                Backup.read(folder, Backup.SUMMARY, Backup.Summary.class).orElseThrow();
        if (summary.version() > Backup.VERSION) {
            throw new ConfigurationException(
                    "A later release made the backup in " + folder.describe("") + ". Upgrade Outsize.");
        } else if (summary.shards() < 1) {
            throw Backup.damaged(folder, Backup.SUMMARY, "names no shard");
        }
        for (int shard = 0; shard < summary.shards(); shard++) {
            Backup.Manifest manifest = Backup.read(folder, Backup.manifest(shard), Backup.Manifest.class)
                    .filter(Backup.Manifest::complete)
                    .orElse(null);
            if (manifest == null) {
                throw new ConfigurationException("Shard " + shard + " of the backup in " + folder.describe("")
                        + " is missing or unfinished. Run its export again.");
            }
            for (int i = 0; i < manifest.files().size(); i++) {
                names.add(Backup.dataFile(shard, i));
            }
            files.addAll(manifest.files());
            leftOut += manifest.leftOut();
        }
        before = new long[files.size() + 1];
        for (int i = 0; i < files.size(); i++) {
            before[i + 1] = before[i] + files.get(i).items();
        }
    }

    @Override
    public String identity() {
        return files.stream().map(Backup.DataFile::sha256).collect(Collectors.joining());
    }

    @Override
    public int files() {
        return files.size();
    }

    @Override
    public long lines() {
        return linesBefore(files.size());
    }

    @Override
    public long linesBefore(int file) {
        return before[Math.min(file, files.size())];
    }

    @Override
    public List<WholeItem> faults() {
        return leftOut == 0
                ? List.of()
                : List.of(WholeItem.bad(
                        "MISSING_PART",
                        "The backup lacks items, because " + leftOut
                                + " of the table's values could not be read when it was made."));
    }

    @Override
    public LineReader open(int file) throws IOException {
        String name = names.get(file);
        Path local = folder.fetch(name, scratch.file("download"))
                .orElseThrow(() -> Backup.damaged(folder, name, "is missing"));
        if (!Backup.describe(local, files.get(file).items()).equals(files.get(file))) {
            throw Backup.damaged(folder, name, "fails its SHA-256 check");
        }
        return new LineReader(Files.newInputStream(local), true, longestLine);
    }

    @Override
    public List<WholeItem> read(int file, List<Line> lines) {
        return JsonLines.readEach(folder.describe(names.get(file)), lines, (text, origin) -> {
            ExportRecord record = ExportRecord.parse(text, false);
            Map<String, BlobContent> blobs = new TreeMap<>();
            record.sections().getOrDefault(Backup.BLOBS, Map.of()).forEach((attribute, description) -> {
                if (!BlobFiles.isDescription(description)) {
                    throw new JsonParseException("A blob is wrongly described");
                }
                blobs.put(
                        attribute,
                        BlobFiles.content(
                                description, folder, Backup.blob(new Sha256(BlobFiles.text(description, "sha256")))));
            });
            return new WholeItem(record.section(ExportRecord.ITEM), blobs, Map.of(), origin, List.of());
        });
    }

    @Override
    public void close() throws IOException {
        scratch.close();
    }
}
