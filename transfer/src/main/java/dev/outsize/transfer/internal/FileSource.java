package dev.outsize.transfer.internal;

import static java.util.Objects.requireNonNull;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.job.Pace;
import dev.outsize.internal.job.Walk;
import dev.outsize.internal.maintenance.Source;
import dev.outsize.internal.maintenance.WholeItem;
import dev.outsize.internal.table.Engine;
import java.io.IOException;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Whichever kind of source is at a location.
 *
 * @param exporter knows the stores of the table that DynamoDB exported. Null if those are the target's
 */
public record FileSource(
        String location,
        ExportBuckets buckets,
        @Nullable Path temporary,
        @Nullable Engine exporter,
        List<String> partsFrom)
        implements Source {
    @Override
    public Walk<WholeItem> open(String job, Pace pace, @Nullable Target target) {
        Target table = requireNonNull(target);
        try {
            TemporaryFolder scratch = new TemporaryFolder(temporary);
            try {
                return new LineWalk(job, pace, table.engine().settings().runner(), contents(table, scratch));
            } catch (IOException | RuntimeException failure) {
                scratch.close();
                throw failure;
            }
        } catch (IOException e) {
            throw Backup.failed(e);
        }
    }

    private LineWalk.Contents contents(Target target, TemporaryFolder scratch) throws IOException {
        // A line may spend six characters on a byte, and is in memory several times while it is parsed.
        int longestLine = (int) Math.min(
                Math.min(6L * target.engine().settings().maxItemSize() + (1 << 20), 1 << 30),
                Runtime.getRuntime().maxMemory() / 6);
        String root = location.replaceFirst("(^|[/\\\\])(outsize-backup|manifest-summary)\\.json$", "$1");
        S3Location object = S3Location.parse(location).orElse(null);
        Optional<Path> file = !root.equals(location) || location.endsWith("/")
                ? Optional.empty()
                : object == null
                        ? Optional.of(Path.of(location)).filter(Files::isRegularFile)
                        : new Folder.InS3(object.bucket(), "", buckets).fetch(object.key(), scratch.file("download"));
        if (file.isPresent()) {
            return new JsonLines(
                    location,
                    file.get(),
                    target.table().keys(),
                    buckets,
                    scratch,
                    longestLine,
                    Backup.describe(file.get(), 0).sha256(),
                    new AtomicBoolean());
        }
        Folder folder = Folder.of(root, buckets);
        if (folder.has(Backup.SUMMARY)) {
            return new BackupFiles(folder, scratch, longestLine);
        } else if (!folder.has(ExportFolder.SUMMARY)) {
            throw new ConfigurationException(
                    Printable.quote(location) + " is not a file, nor a folder with " + Backup.SUMMARY + " or "
                            + ExportFolder.SUMMARY + ". Give a backup, a file of JSON Lines or DynamoDB's export.");
        }
        List<DynamoDbExport> others = new ArrayList<>();
        for (String other : partsFrom) {
            others.add(new DynamoDbExport(new ExportFolder(other, buckets, scratch)));
        }
        return ExportedItems.of(
                new DynamoDbExport(new ExportFolder(location, buckets, scratch)),
                others,
                Objects.requireNonNullElse(exporter, target.engine()),
                target.table().keys(),
                scratch);
    }
}
