package dev.outsize.transfer;

import static java.util.Objects.requireNonNull;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.internal.client.Decorator;
import dev.outsize.internal.maintenance.TableMaintenance;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.maintenance.ItemSource;
import dev.outsize.maintenance.Maintenance;
import dev.outsize.transfer.internal.BackupSink;
import dev.outsize.transfer.internal.ExportBuckets;
import dev.outsize.transfer.internal.FileSource;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.StorageClass;

/**
 * Backs up a table to files, and reads files for an import. A location is a path, or {@code s3://bucket/key}. Each option
 * changes this object and returns it.
 *
 * <pre>{@code
 * ItemFiles files = new ItemFiles().s3Client(s3);
 * files.backUp(client.maintenance("products"), "s3://my-backups/monday").run();
 * client.maintenance("restored").importFrom(files.source("s3://my-backups/monday"), Existing.KEEP).run();
 * }</pre>
 */
public final class ItemFiles {
    private Supplier<S3Client> s3 = () -> {
        throw new ConfigurationException("A file is in S3. Give ItemFiles an s3Client.");
    };
    private @Nullable String owner;
    private @Nullable String kmsKey;
    private @Nullable StorageClass storageClass;
    private @Nullable Path temporary;

    /** Creates one that reaches only the disk. */
    public ItemFiles() {}

    /** The client for locations in S3, and for the blobs that JSON Lines refer to. */
    public ItemFiles s3Client(S3Client client) {
        requireNonNull(client, "client");
        s3 = () -> client;
        return this;
    }

    /** The account that must own each bucket. */
    public ItemFiles expectedBucketOwner(String account) {
        owner = account;
        return this;
    }

    /** The KMS key of a backup's objects. The default is the bucket's own encryption. */
    public ItemFiles kmsKeyId(String key) {
        kmsKey = key;
        return this;
    }

    /** The storage class of a backup's objects. */
    public ItemFiles storageClass(StorageClass storageClass) {
        this.storageClass = storageClass;
        return this;
    }

    /** Where temporary files go, which are not encrypted. The default is the system's folder. */
    public ItemFiles temporaryFolder(Path folder) {
        temporary = folder;
        return this;
    }

    /**
     * A job that writes every value and blob of a table to a folder. It keeps its place there, so an unfinished one goes on when
     * it is run again. Its shards share the folder. It refuses a folder that holds a finished backup.
     */
    public ItemJob backUp(Maintenance table, String folder) {
        return BackupSink.job((TableMaintenance) table, folder, buckets(), temporary);
    }

    /** A backup, a file of JSON Lines, or a full export of DynamoDB's whose parts are in the importing client's stores. */
    public ItemSource source(String location) {
        return new FileSource(location, buckets(), temporary, null, List.of());
    }

    /**
     * A full export of DynamoDB's.
     *
     * @param exporter has the object store and parts table of the table that was exported
     * @param partsFrom other exports to take part rows from, such as the parts table's
     */
    public ItemSource dynamoDbExport(String folder, OutsizeClient exporter, List<String> partsFrom) {
        return new FileSource(
                folder, buckets(), temporary, Decorator.engineOf(exporter.dynamoDbClient()), List.copyOf(partsFrom));
    }

    private ExportBuckets buckets() {
        return new ExportBuckets(s3, owner, kmsKey, storageClass);
    }
}
