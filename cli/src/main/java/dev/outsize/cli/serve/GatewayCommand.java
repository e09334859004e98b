package dev.outsize.cli.serve;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.options.Invocation;
import dev.outsize.cli.options.StoreOptions;
import dev.outsize.config.Deployment;
import dev.outsize.config.RecoveryPoints;
import dev.outsize.config.ScheduledCleanup;
import dev.outsize.config.Setting;
import dev.outsize.gateway.Gateway;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** A command that runs a gateway, and the configuration's scheduled clean-up beside it. */
abstract class GatewayCommand implements Callable<Integer> {
    private static final int CONNECTIONS_FOR_PARTS = 50;

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Invocation invocation;

    @Mixin
    StoreOptions stores = new StoreOptions();

    @Option(
            names = "--cleanup-every",
            paramLabel = "TIME",
            order = 20,
            description = "Clean up the configuration's tables this often, such as 24h. Default: never.")
    @Nullable
    String cleanupEvery;

    abstract int port();

    /** Null for a random one. */
    abstract @Nullable String token();

    /** Returns the exit code. The gateway then finishes its calls and stops. */
    abstract int serve(Gateway gateway, String region) throws InterruptedException;

    @Override
    public final Integer call() throws InterruptedException {
        Deployment deployment = stores.over(invocation.deployment(), null)
                .overriddenBy(
                        cleanupEvery == null
                                ? List.of()
                                : List.of(new Setting(List.of("cleanup", "every"), cleanupEvery, "--cleanup-every")));
        OutsizeClient.Builder settings = deployment.applyTo(
                OutsizeClient.builder(), store -> store.lazyS3Client(() -> invocation.aws.s3(invocation.environment)));
        try (DynamoDbClient dynamoDb =
                        invocation.aws.dynamoDb(invocation.environment, Gateway.MAX_CALLS + CONNECTIONS_FOR_PARTS);
                Gateway gateway = Gateway.start(dynamoDb, settings, port(), token())) {
            ScheduledCleanup schedule = ScheduledCleanup.start(
                    deployment, gateway.client(), RecoveryPoints.create(dynamoDb, invocation.environment));
            try {
                return serve(
                        gateway, dynamoDb.serviceClientConfiguration().region().id());
            } finally {
                schedule.close();
            }
        }
    }
}
