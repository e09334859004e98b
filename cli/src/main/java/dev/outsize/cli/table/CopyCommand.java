package dev.outsize.cli.table;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.options.AwsOptions;
import dev.outsize.cli.options.Invocation;
import dev.outsize.config.Deployment;
import dev.outsize.maintenance.ItemJob;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "copy",
        description = {
            "Copy a table's items to another table that exists, with parts and blobs of its own.",
            "The usual flags are the source's. The target shares its settings, except for those that a --to flag gives. In another Region, account or --to-config, it does not share the bucket."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  outsize copy --table products --bucket my-bucket --to products-staging",
            "  outsize copy --table products --config prod.yaml --to products --to-config test.yaml --to-profile test"
        })
public final class CopyCommand extends LoadingCommand {
    @Option(
            names = "--to",
            paramLabel = "NAME",
            required = true,
            order = 2,
            description = "The target's name or ARN. Required.")
    String target = "";

    @Option(names = "--to-config", paramLabel = "FILE", order = 20, description = "The target's stores and rules.")
    @Nullable
    String config;

    @Option(names = "--to-bucket", paramLabel = "NAME", order = 21, description = "The target's bucket.")
    @Nullable
    String bucket;

    @Option(
            names = "--to-key-prefix",
            paramLabel = "PREFIX",
            order = 22,
            description = "The target's folder in its bucket.")
    @Nullable
    String prefix;

    @Option(names = "--to-parts-table", paramLabel = "NAME", order = 23, description = "The target's parts table.")
    @Nullable
    String partsTable;

    @Option(names = "--to-region", paramLabel = "REGION", order = 24, description = "The target's Region.")
    @Nullable
    String region;

    @Option(names = "--to-profile", paramLabel = "NAME", order = 25, description = "The target's credentials.")
    @Nullable
    String profile;

    @Option(
            names = "--to-endpoint-url",
            paramLabel = "URL",
            order = 26,
            description = "The target's endpoint, for both services.")
    @Nullable
    String endpoint;

    @Option(
            names = "--to-s3-endpoint-url",
            paramLabel = "URL",
            order = 27,
            description = "The target's endpoint for S3 alone.")
    @Nullable
    String s3Endpoint;

    @Override
    ItemJob job(OutsizeClient.Builder source) {
        Invocation invocation = invocation();
        AwsOptions aws = invocation.aws.with(region, profile, endpoint, s3Endpoint);
        boolean apart = Stream.of(config, region, profile, endpoint, s3Endpoint).anyMatch(Objects::nonNull);
        Deployment file =
                config != null ? Deployment.load(config) : apart ? Deployment.of(List.of()) : invocation.deployment();
        OutsizeClient client = stores.ofTarget(!apart, bucket, prefix, partsTable)
                .over(file, target)
                .applyTo(
                        OutsizeClient.builder().dynamoDbClient(open(aws.dynamoDb(invocation.environment))),
                        store -> store.s3Client(open(aws.s3(invocation.environment))))
                .build();
        client.maintenance(target).checkStores().forEach(this::warn);
        return client.maintenance(target)
                .importFrom(source.build().maintenance(table).items(), existing());
    }
}
