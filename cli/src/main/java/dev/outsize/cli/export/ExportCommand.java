package dev.outsize.cli.export;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.options.Checkpoint;
import dev.outsize.cli.options.Invocation;
import dev.outsize.cli.options.JobOptions;
import dev.outsize.cli.options.StoreOptions;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.TextReport;
import dev.outsize.cli.table.ItemJobCommand;
import dev.outsize.internal.maintenance.ExportedRows;
import dev.outsize.internal.maintenance.TableMaintenance;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.transfer.internal.BackupSink;
import dev.outsize.transfer.internal.DynamoDbExport;
import dev.outsize.transfer.internal.ExportBuckets;
import dev.outsize.transfer.internal.ExportConversion;
import dev.outsize.transfer.internal.ExportFolder;
import dev.outsize.transfer.internal.ItemLines;
import dev.outsize.transfer.internal.S3Location;
import dev.outsize.transfer.internal.TemporaryFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.s3.S3Client;

@Command(
        name = "export",
        description = {
            "Write whole, unpacked items as JSON Lines, or as a backup that has the blobs too.",
            "It reads a table (--table), or DynamoDB's own export to S3 (--from), which needs no table. Damaged items are"
                    + " listed and left out, and make the exit code 1."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  outsize export --table products --bucket my-bucket > items.jsonl",
            "  outsize export --table products --bucket my-bucket --format backup --output monday",
            "  outsize export --table products --bucket my-bucket --shard 0/4 --checkpoint 0.txt \\",
            "      --output s3://my-exports/items/0.jsonl.gz",
            "  outsize export --from s3://my-exports/AWSDynamoDB/01234567890123-a1b2c3d4 \\",
            "      --partition-key-name pk --sort-key-name sk --bucket my-bucket --output items.jsonl"
        })
public final class ExportCommand implements Callable<Integer> {
    private static final List<String> FOR_TABLE =
            List.of("--shard", "--max-units-per-second", "--time-budget", "--checkpoint", "--dry-run");
    private static final List<String> FOR_EXPORT =
            List.of("--partition-key-name", "--sort-key-name", "--parts-from", "--new-images-only");
    private static final Duration BETWEEN_CHECKPOINTS = Duration.ofSeconds(1);

    enum Format {
        PLAIN,
        DYNAMODB,
        BACKUP
    }

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(
            names = {"--table", "--table-name"},
            paramLabel = "NAME",
            order = 1,
            description = "The name or ARN of the table to read.")
    @Nullable
    String table;

    @Option(
            names = "--from",
            paramLabel = "FOLDER",
            order = 2,
            description =
                    "The export to read: the folder with its manifest-summary.json, on disk or as s3://bucket/key.")
    @Nullable
    String from;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            order = 3,
            description =
                    "A file, or s3://bucket/key. It appears when the export is complete. Default: standard output.")
    String output = "-";

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 4,
            description = "plain, dynamodb for DynamoDB's JSON, or backup, whose --output is a folder. Default: plain.")
    Format format = Format.PLAIN;

    @Option(names = "--dry-run", order = 7, description = "Read the table's items, and write nothing.")
    boolean dryRun;

    @Option(names = "--gzip", order = 5, description = "Compress the output. An --output that ends in .gz implies it.")
    boolean gzip;

    @Option(
            names = "--overwrite",
            order = 6,
            description = "Replace the output if it exists, unless an item is left out.")
    boolean overwrite;

    @Option(
            names = "--partition-key-name",
            paramLabel = "NAME",
            order = 20,
            description = "Required with --from, since an export does not say.")
    @Nullable
    String partitionKey;

    @Option(
            names = "--sort-key-name",
            paramLabel = "NAME",
            order = 21,
            description = "Required with --from if the table has a sort key.")
    @Nullable
    String sortKey;

    @Option(
            names = "--parts-from",
            paramLabel = "FOLDER",
            order = 22,
            description = "Another export to take part rows from: an earlier one, or the parts table's. Repeatable.")
    List<String> partsFrom = new ArrayList<>();

    @Option(names = "--new-images-only", order = 23, description = "Leave out an incremental export's old images.")
    boolean newImagesOnly;

    @Option(
            names = "--checkpoint",
            paramLabel = "FILE",
            order = 54,
            description = "Keep the place in this file, and go on from it. It is removed at the end.")
    @Nullable
    Path checkpointFile;

    @Option(
            names = "--temp-dir",
            paramLabel = "FOLDER",
            order = 55,
            description = "For part rows, downloads and output bound for S3. Default: the system's.")
    @Nullable
    Path tempDir;

    @Mixin
    StoreOptions stores = new StoreOptions();

    @Mixin
    JobOptions limits = new JobOptions();

    private final List<String> warnings = new ArrayList<>();
    private @Nullable DynamoDbClient dynamoDb;
    private @Nullable S3Client s3;
    private boolean resumed;

    @Override
    public Integer call() {
        checkFlags();
        stores.otherBuckets = Stream.concat(Stream.of(output, from), partsFrom.stream())
                .anyMatch(place -> place != null && S3Location.parse(place).isPresent());
        stores.over(invocation().deployment(), table);
        gzip |= output.toLowerCase(Locale.ROOT).endsWith(".gz");
        try (TemporaryFolder scratch = new TemporaryFolder(tempDir)) {
            return report(
                            format == Format.BACKUP || dryRun
                                    ? runWithoutLines()
                                    : toStandardOutput() ? stream(scratch) : publish(scratch))
                    .code;
        } catch (IOException | UncheckedIOException e) {
            Failure failure = new Failure(
                    ExitCode.FAILURE,
                    "The export is incomplete, because a file could not be read or written: "
                            + (e instanceof UncheckedIOException ? e.getCause() : e)
                            + ". Check the permissions and the free space, also of --temp-dir.");
            failure.initCause(e);
            throw failure;
        } finally {
            Stream.<@Nullable SdkClient>of(dynamoDb, s3)
                    .filter(Objects::nonNull)
                    .forEach(SdkClient::close);
        }
    }

    private void checkFlags() {
        if ((table == null) == (from == null)) {
            throw Failure.usage("Give --table to read a table, or --from to read DynamoDB's export, but not both.");
        }
        for (String flag : from == null ? FOR_EXPORT : FOR_TABLE) {
            if (spec.commandLine().getParseResult().hasMatchedOption(flag)) {
                throw Failure.usage(flag + " goes only with " + (from == null ? "--from." : "--table."));
            }
        }
        if (from != null && (partitionKey == null || partitionKey.equals(sortKey))) {
            throw Failure.usage(
                    "An export does not name its table's keys. Give --partition-key-name, and a different --sort-key-name if the table has a sort key.");
        } else if (format == Format.BACKUP) {
            if (from != null || toStandardOutput() || overwrite || checkpointFile != null) {
                throw Failure.usage(
                        "--format backup needs --table, and a folder as --output. It keeps its place there and replaces no backup, so it takes neither --checkpoint nor --overwrite.");
            }
        } else if (limits.budget != null && checkpointFile == null) {
            throw Failure.usage("--time-budget needs --checkpoint, so that the next run can finish the export.");
        } else if (toStandardOutput() && checkpointFile != null) {
            throw Failure.usage("--checkpoint needs --output, since lines on standard output can't be taken back.");
        } else if (toStandardOutput() && invocation().json) {
            throw Failure.usage("--json prints the report on standard output, so the items need --output.");
        }
    }

    private ItemJob.Report runWithoutLines() {
        TableMaintenance maintenance = maintenance(Objects.requireNonNull(table), dynamoDb());
        ItemJob job = format == Format.BACKUP
                ? BackupSink.job(maintenance, output, buckets(), tempDir)
                : maintenance.export(item -> {});
        return limits.applyTo(dryRun ? job.dryRun() : job, invocation())
                .onProblem(this::list)
                .run();
    }

    private ItemLines lines(OutputStream target) {
        return new ItemLines(target, ItemLines.Format.valueOf(format.name()), gzip);
    }

    private ItemJob.Report stream(TemporaryFolder scratch) throws IOException {
        ItemLines lines = lines(invocation().terminal.data());
        ItemJob.Report report =
                from != null ? convert(from, lines, scratch) : scan(lines).run();
        lines.finish();
        return report;
    }

    private ItemJob.Report publish(TemporaryFolder scratch) throws IOException {
        Destination destination = Destination.of(output, buckets());
        if (destination.exists() && !overwrite) {
            throw Failure.usage(destination + " exists already. Give another --output, or add --overwrite.");
        }
        Checkpoint checkpoint = checkpointFile == null
                ? null
                : new Checkpoint(
                        checkpointFile,
                        "outsize export --format " + TextReport.words(format) + (gzip ? " --gzip" : "") + " --output "
                                + destination);
        Optional<String> saved = checkpoint == null ? Optional.empty() : checkpoint.load();
        Path path = destination.partial(
                () -> checkpointFile == null ? scratch.file("output") : Path.of(checkpointFile + ".partial"));
        if (checkpointFile != null
                && Stream.of(path.toAbsolutePath().normalize().toString(), destination.toString())
                        .anyMatch(checkpointFile.toAbsolutePath().normalize().toString()::equals)) {
            throw Failure.usage("--checkpoint and --output must be different files.");
        }
        // The file stays locked until it is published, or a second run could cut it short during the upload.
        try (PartialFile partial = new PartialFile(path)) {
            try {
                ItemLines lines = lines(partial.stream());
                if (saved.isEmpty()) {
                    partial.start();
                }
                if (checkpoint == null) {
                    path.toFile().deleteOnExit();
                }
                ItemJob.Report report = checkpoint != null
                        ? scanFrom(saved, checkpoint, partial, lines)
                        : from != null
                                ? convert(from, lines, scratch)
                                : scan(lines).run();
                lines.finish();
                partial.sync();
                if (report.resumeToken().isEmpty()) {
                    boolean whole = report.problemCount() + report.earlierProblemCount() == 0;
                    if (overwrite && !whole && destination.exists()) {
                        throw notReplaced(destination);
                    }
                    destination.publish(partial, overwrite && whole);
                    if (checkpoint != null) {
                        checkpoint.delete();
                    }
                } else if (checkpoint == null) {
                    Files.delete(path);
                }
                return report;
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                if (checkpoint == null || !Files.exists(checkpoint.file())) {
                    Files.deleteIfExists(path);
                }
                throw e;
            }
        }
    }

    private Failure notReplaced(Destination destination) {
        return new Failure(
                ExitCode.FAILURE,
                destination + " was left as it is, because the new export lacks items that could not be read."
                        + " Mend the causes" + (checkpointFile == null ? "" : ", delete the checkpoint")
                        + " and run it again. To do without those items, move the old output away first.");
    }

    private ItemJob scan(ItemLines lines) {
        return limits.applyTo(
                        maintenance(Objects.requireNonNull(table), dynamoDb()).export(lines::item), invocation())
                .onProblem(this::list);
    }

    private ItemJob.Report scanFrom(Optional<String> saved, Checkpoint checkpoint, PartialFile partial, ItemLines lines)
            throws IOException {
        ItemJob job = scan(lines);
        resumed = saved.isPresent();
        if (saved.isPresent()) {
            job.resumeFrom(partial.resume(saved.get()));
        }
        Consumer<String> save = token -> {
            try {
                lines.finish();
                checkpoint.save(partial.save(token));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        // Each save waits for the disk and restarts gzip, so the checkpoint is not saved after every page.
        AtomicLong due = new AtomicLong(System.nanoTime());
        job.onProgress(progress -> {
            invocation().terminal.progress(progress);
            if (System.nanoTime() - due.get() >= 0) {
                progress.resumeToken().ifPresent(save);
                due.set(System.nanoTime() + BETWEEN_CHECKPOINTS.toNanos());
            }
        });
        ItemJob.Report report = job.run();
        report.resumeToken().ifPresent(save);
        return report;
    }

    private ItemJob.Report convert(String folder, ItemLines lines, TemporaryFolder scratch) throws IOException {
        DynamoDbExport export = new DynamoDbExport(new ExportFolder(folder, buckets(), scratch));
        List<DynamoDbExport> others = new ArrayList<>();
        for (String other : partsFrom) {
            others.add(new DynamoDbExport(new ExportFolder(other, buckets(), scratch)));
        }
        table = export.table;
        stores.over(invocation().deployment(), export.table);
        try (ExportedRows rows = maintenance(export.table, stores.partsTable == null ? new NoDynamoDb() : dynamoDb())
                .exportedRows(Objects.requireNonNull(partitionKey), sortKey, scratch.file("parts"))) {
            return new ExportConversion(export, rows, !newImagesOnly, this::list)
                    .run(others, scratch.file("items"), lines);
        }
    }

    private TableMaintenance maintenance(String name, DynamoDbClient rows) {
        OutsizeClient.Builder client = stores.over(invocation().deployment(), name)
                .withoutRules()
                .applyTo(OutsizeClient.builder().dynamoDbClient(rows), store -> store.s3Client(s3()));
        TableMaintenance maintenance = (TableMaintenance) client.build().maintenance(name);
        maintenance.checkStores().stream()
                .map(Failure::withFlags)
                .map(warning -> from == null ? warning : warning.replace("--table, ", ""))
                .forEach(warning -> {
                    warnings.add(warning);
                    invocation().terminal.warn("Note: " + warning);
                });
        return maintenance;
    }

    private void list(ItemJob.Problem problem) {
        // The JSON report has room for only the first thousand, so these are printed with --json too.
        invocation().terminal.warn(problem.cause() + ": " + ItemJobCommand.message(problem));
    }

    private ExitCode report(ItemJob.Report report) {
        boolean complete = report.resumeToken().isEmpty();
        TextReport text = new TextReport()
                .line("Table " + Json.quote(String.valueOf(table)) + (resumed ? ", resumed: " : ": ")
                        + TextReport.count(report.affected(), "item") + (dryRun ? " would be written" : " written")
                        + (toStandardOutput() || !complete ? "" : " to " + output) + ", "
                        + TextReport.count(report.problemCount(), "problem") + ". It used "
                        + TextReport.count(Math.round(report.units()), "unit") + ".");
        if (report.earlierProblemCount() > 0) {
            text.line("Before it was resumed, the export had met "
                    + TextReport.count(report.earlierProblemCount(), "problem")
                    + ", and left those items out. 'outsize verify' lists them.");
        }
        if (!complete) {
            text.line(invocation().whyUnfinished() + ", so the output is not in place yet. "
                    + (checkpointFile != null || format == Format.BACKUP
                            ? "To go on, run the same command again."
                            : "With --checkpoint, it could have gone on from here."));
        }
        if (toStandardOutput()) {
            text.toLines().forEach(invocation().terminal::warn);
        } else {
            invocation()
                    .report(
                            Json.object()
                                    .with("table", table)
                                    .with("warnings", warnings)
                                    .with("output", output)
                                    .with("dryRun", dryRun)
                                    .with("resumed", resumed)
                                    .with("complete", complete)
                                    .with("items", report.items())
                                    .with("written", report.affected())
                                    .with("units", report.units())
                                    .with("problemCount", report.problemCount())
                                    .with("earlierProblemCount", report.earlierProblemCount())
                                    .with(
                                            "problems",
                                            report.problems().stream()
                                                    .map(problem -> ItemJobCommand.json(
                                                            problem, ItemJobCommand.message(problem)))
                                                    .toList()),
                            text.toLines());
        }
        // Exit code 1 promises that the output is in place. So an unfinished run exits with 4 even if it met problems,
        // and the run that finishes reports them.
        return !complete
                ? ExitCode.UNFINISHED
                : report.problemCount() + report.earlierProblemCount() > 0 ? ExitCode.PROBLEMS : ExitCode.SUCCESS;
    }

    private boolean toStandardOutput() {
        return output.equals("-");
    }

    private Invocation invocation() {
        return (Invocation) spec.root().userObject();
    }

    private DynamoDbClient dynamoDb() {
        if (dynamoDb == null) {
            dynamoDb = invocation().aws.dynamoDb(invocation().environment);
        }
        return dynamoDb;
    }

    private ExportBuckets buckets() {
        return new ExportBuckets(this::s3, stores.bucketOwner, stores.kmsKey, stores.storageClass);
    }

    private S3Client s3() {
        if (s3 == null) {
            s3 = invocation().aws.s3(invocation().environment);
        }
        return s3;
    }

    /** Refuses every request, so that an export in a folder needs neither a Region nor credentials. */
    private static final class NoDynamoDb implements DynamoDbClient {
        @Override
        public String serviceName() {
            return SERVICE_NAME;
        }

        @Override
        public void close() {}
    }
}
