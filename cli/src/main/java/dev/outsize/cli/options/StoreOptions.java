package dev.outsize.cli.options;

import dev.outsize.cli.output.Failure;
import dev.outsize.config.Deployment;
import dev.outsize.config.Setting;
import dev.outsize.internal.transport.TableNames;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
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
    @Nullable
    String prefix;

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

    /**
     * Lays these flags over the configuration, and takes on what it says where no flag was given.
     *
     * @param table null if the flags are for every table
     */
    public Deployment over(Deployment file, @Nullable String table) {
        boolean hasBucket = bucket != null || file.value("bucket").isPresent();
        if (bucketOwner != null && !hasBucket && !otherBuckets) {
            throw Failure.usage("--expected-bucket-owner needs --bucket.");
        }
        List<String> section = table == null ? List.of("table-defaults") : List.of("tables", TableNames.nameOf(table));
        List<Setting> flags = new ArrayList<>();
        if (hasBucket) {
            add(flags, List.of(), "bucket", bucket);
            add(flags, List.of(), "key-prefix", "".equals(prefix) ? "/" : prefix);
            add(flags, List.of(), "expected-bucket-owner", bucketOwner);
            add(flags, List.of(), "kms-key-id", kmsKey);
            add(flags, List.of(), "storage-class", storageClass);
        }
        add(flags, List.of(), "max-item-size", maxItemSize);
        add(flags, section, "parts-table", partsTable);
        if (table == null) {
            file.tables().forEach(each -> add(flags, List.of("tables", each), "parts-table", partsTable));
        }
        add(flags, section, "read-parts-of", sources.isEmpty() ? null : String.join(",", sources));
        if (concurrency != null) {
            flags.add(new Setting(List.of("max-concurrency"), concurrency.toString(), "--concurrency"));
        }
        Deployment all = file.overriddenBy(flags);
        bucket = all.value("bucket").orElse(null);
        bucketOwner = all.value("expected-bucket-owner").orElse(bucketOwner);
        kmsKey = all.value("kms-key-id").orElse(kmsKey);
        partsTable = table == null
                ? partsTable
                : all.valueOfTable(table, "parts-table").orElse(null);
        return all;
    }

    /** The flags for a copy's target. It has these limits, and if it is {@code beside} the source, by default its bucket. */
    public StoreOptions ofTarget(
            boolean beside, @Nullable String ownBucket, @Nullable String ownPrefix, @Nullable String ownPartsTable) {
        StoreOptions target = new StoreOptions();
        target.bucket = ownBucket == null && beside ? bucket : ownBucket;
        target.prefix = ownPrefix == null && beside ? prefix : ownPrefix;
        target.bucketOwner = beside ? bucketOwner : null;
        target.partsTable = ownPartsTable;
        target.kmsKey = beside ? kmsKey : null;
        target.storageClass = storageClass;
        target.maxItemSize = maxItemSize;
        target.concurrency = concurrency;
        return target;
    }

    private static void add(List<Setting> flags, List<String> section, String key, @Nullable Object value) {
        if (value != null) {
            flags.add(new Setting(
                    Stream.concat(section.stream(), Stream.of(key)).toList(), value.toString(), "--" + key));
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
}
