package dev.outsize.cli.table;

import dev.outsize.OutsizeClient;
import dev.outsize.config.Deployment;
import dev.outsize.internal.client.Decorator;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.task.Lazy;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.transfer.internal.ExportBuckets;
import dev.outsize.transfer.internal.FileSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import software.amazon.awssdk.services.s3.S3Client;

@Command(
        name = "import",
        description = {
            "Load a backup, JSON Lines or DynamoDB's own export into a table that exists.",
            "It packs by the rules in --config, or else only the items that DynamoDB would refuse."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  outsize import --table products --bucket my-bucket --from s3://my-backups/monday",
            "  outsize import --table products --bucket my-bucket --from one-item.jsonl --overwrite"
        })
public final class ImportCommand extends LoadingCommand {
    @Option(
            names = "--from",
            paramLabel = "SOURCE",
            required = true,
            order = 2,
            description = "A folder or a file, on disk or as s3://bucket/key. Required.")
    String from = "";

    @Option(
            names = "--from-config",
            paramLabel = "FILE",
            order = 20,
            description = "For DynamoDB's export: its table's stores, if they are not the target's.")
    @Nullable
    String fromConfig;

    @Option(
            names = "--parts-from",
            paramLabel = "FOLDER",
            order = 21,
            description = "For DynamoDB's export: another to take part rows from. Repeatable.")
    List<String> partsFrom = new ArrayList<>();

    @Option(
            names = "--temp-dir",
            paramLabel = "FOLDER",
            order = 55,
            description = "For downloads and part rows. Default: the system's.")
    @Nullable
    Path tempDir;

    ImportCommand() {
        stores.otherBuckets = true;
    }

    @Override
    Deployment rulesOf(Deployment deployment) {
        return deployment;
    }

    @Override
    ItemJob job(OutsizeClient.Builder client) {
        Supplier<S3Client> s3 = new Lazy<>(() -> open(invocation().aws.s3(invocation().environment)));
        Engine exporter = fromConfig == null
                ? null
                : Decorator.engineOf(Deployment.load(fromConfig)
                        .withoutRules()
                        .applyTo(client(), store -> store.s3Client(s3.get()))
                        .build()
                        .dynamoDbClient());
        return client.build()
                .maintenance(table)
                .importFrom(
                        new FileSource(
                                from,
                                new ExportBuckets(s3, stores.bucketOwner, null, null),
                                tempDir,
                                exporter,
                                partsFrom),
                        existing());
    }
}
