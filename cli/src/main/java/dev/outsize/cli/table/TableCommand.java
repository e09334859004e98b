package dev.outsize.cli.table;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.options.Invocation;
import dev.outsize.cli.options.StoreOptions;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import dev.outsize.config.Deployment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** A command on one table. It opens the clients when they are first needed, and closes them. */
abstract class TableCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(
            names = {"--table", "--table-name"},
            paramLabel = "NAME",
            required = true,
            order = 1,
            description = "The table's name or ARN. Required.")
    String table = "";

    private final List<SdkClient> opened = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private @Nullable DynamoDbClient dynamoDb;

    abstract ExitCode run();

    @Override
    public final Integer call() {
        try {
            // A bad file stops even a command that needs nothing from it.
            invocation().deployment();
            return run().code;
        } finally {
            opened.forEach(SdkClient::close);
        }
    }

    final Invocation invocation() {
        return (Invocation) spec.root().userObject();
    }

    final OutsizeClient.Builder client() {
        return OutsizeClient.builder().dynamoDbClient(dynamoDb());
    }

    /** A client with these stores. It checks them first, so that a misspelt one stops a job before anything changes. */
    final OutsizeClient.Builder client(StoreOptions stores) {
        Invocation invocation = invocation();
        OutsizeClient.Builder client = rulesOf(stores.over(invocation.deployment(), table))
                .applyTo(client(), store -> store.s3Client(open(invocation.aws.s3(invocation.environment))));
        client.build().maintenance(table).checkStores().forEach(this::warn);
        return client;
    }

    /** Most jobs take values as they are stored, and need no rules. */
    Deployment rulesOf(Deployment deployment) {
        return deployment.withoutRules();
    }

    /** Passes on one of the library's warnings, once. */
    final void warn(String message) {
        String warning = Failure.withFlags(message);
        if (!warnings.contains(warning)) {
            warnings.add(warning);
            invocation().terminal.warn("Note: " + warning);
        }
    }

    final TableDescription describe() {
        return dynamoDb().describeTable(request -> request.tableName(table)).table();
    }

    /** Starts the command's JSON document. */
    final Json document() {
        return Json.object().with("table", table).with("warnings", warnings);
    }

    final String region() {
        return dynamoDb().serviceClientConfiguration().region().id();
    }

    final DynamoDbClient dynamoDb() {
        if (dynamoDb == null) {
            dynamoDb = open(invocation().aws.dynamoDb(invocation().environment));
        }
        return dynamoDb;
    }

    final <C extends SdkClient> C open(C client) {
        opened.add(client);
        return client;
    }
}
