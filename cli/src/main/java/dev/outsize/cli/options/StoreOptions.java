package dev.outsize.cli.options;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.output.Failure;
import dev.outsize.s3.S3ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.StorageClass;

/** Where the table's writers keep parts. Items don't record it, so the operator has to say. */
public final class StoreOptions {
    @Option(names = "--bucket", paramLabel = "NAME", order = 10, description = "The writers' S3 bucket.")
    @Nullable
    public String bucket;

    @Option(
            names = "--key-prefix",
            paramLabel = "PREFIX",
            order = 11,
            description = "The writers' folder in the bucket. Default: outsize.")
    String prefix = "outsize";

    @Option(names = "--parts-table", paramLabel = "NAME", order = 12, description = "The writers' parts table.")
    @Nullable
    public String partsTable;

    @Option(
            names = "--expected-bucket-owner",
            paramLabel = "ID",
            order = 59,
            description = "The account that must own the bucket, and those that an export reads and writes.")
    @Nullable
    public String bucketOwner;

    @Option(names = "--kms-key-id", paramLabel = "KEY", order = 60, description = "Encrypt new objects with this key.")
    @Nullable
    public String kmsKey;

    @Option(
            names = "--storage-class",
            paramLabel = "CLASS",
            order = 61,
            description = "Of new objects. Default: STANDARD.")
    @Nullable
    public StorageClass storageClass;

    @Option(
            names = "--read-parts-of",
            paramLabel = "TABLE",
            order = 62,
            description = "Let a restored or copied table read its source's parts. Repeatable.")
    List<String> sources = new ArrayList<>();

    @Option(
            names = "--max-item-size",
            paramLabel = "SIZE",
            order = 63,
            converter = Quantities.Size.class,
            description = "No lower than the writers'. Default: 64MB.")
    @Nullable
    Integer maxItemSize;

    @Option(names = "--concurrency", paramLabel = "N", order = 64, description = "Requests in flight. Default: 32.")
    @Nullable
    Integer concurrency;

    /** Whether the command also reaches S3 elsewhere than in {@code --bucket}. */
    public boolean otherBuckets;

    public void applyTo(OutsizeClient.Builder client, String table, Supplier<S3Client> s3) {
        sources.forEach(source -> client.table(table, settings -> settings.readPartsOf(source)));
        if (maxItemSize != null) {
            client.maxItemSize(maxItemSize);
        }
        if (concurrency != null) {
            client.maxConcurrency(concurrency);
        }
        String parts = partsTable;
        if (parts != null) {
            client.table(table, settings -> settings.partsTable(parts));
        }
        if (bucket != null) {
            addBucket(client, s3.get(), bucket);
        } else if (bucketOwner != null && !otherBuckets) {
            throw Failure.usage("--expected-bucket-owner needs --bucket.");
        }
    }

    /** The places that a job could not look in, as they appear in JSON. */
    public List<String> notSearched() {
        List<String> places = new ArrayList<>();
        if (bucket == null) {
            places.add("bucket");
        }
        if (partsTable == null) {
            places.add("parts-table");
        }
        return places;
    }

    public List<String> notSearchedLines() {
        return notSearched().stream()
                .map(flag -> "Not searched: any " + flag.replace('-', ' ') + " (no --" + flag + " was given).")
                .toList();
    }

    private void addBucket(OutsizeClient.Builder client, S3Client s3, String name) {
        S3ObjectStore.Builder store =
                S3ObjectStore.builder().s3Client(s3).bucket(name).keyPrefix(prefix);
        if (bucketOwner != null) {
            store.expectedBucketOwner(bucketOwner);
        }
        if (kmsKey != null) {
            store.kmsKeyId(kmsKey);
        }
        if (storageClass != null) {
            store.storageClass(storageClass);
        }
        client.objectStore(store.build());
    }
}
