package dev.outsize.cli.local;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.options.Invocation;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.TextReport;
import dev.outsize.gateway.Gateway;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "local",
        description = {
            "Start local DynamoDB and S3 servers with sample data, to try the other commands.",
            "It needs Node.js 20 or later with npm, and no AWS account. Ctrl-C stops it and drops the data."
        },
        footerHeading = "%nExample:%n",
        footer = "  outsize local")
public final class LocalCommand implements Callable<Integer> {
    private static final List<String> SUGGESTIONS = List.of(
            "outsize analyze --table articles",
            "outsize migrate pack --table articles --compressed body --offloaded picture --bucket sample",
            "outsize inspect --table products --partition-key p1 --sort-key 1",
            "outsize verify --table products --bucket sample",
            "outsize cleanup --table products --bucket sample --dry-run",
            "outsize cleanup --table products --bucket sample --retention 0 --yes",
            "outsize erase --table products --partition-key p2 --whole-partition --bucket sample --yes");

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Invocation invocation;

    @Override
    public Integer call() {
        invocation.terminal.warn("Starting the servers. The first time, npm installs dynalite.");
        try (LocalServers servers = LocalServers.start()) {
            SampleData.load(servers);
            try (Gateway gateway = Gateway.start(
                    servers.dynamoDb(),
                    OutsizeClient.builder().objectStore(S3ObjectStore.create(servers.s3(), "sample")),
                    0,
                    null)) {
                announce(servers, gateway);
                new CountDownLatch(1).await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return ExitCode.SUCCESS.code;
    }

    private void announce(LocalServers servers, Gateway gateway) {
        String throughGateway =
                "aws dynamodb scan --table-name products --projection-expression id,reviews --endpoint-url "
                        + gateway.endpoint() + " | wc -c";
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("AWS_ENDPOINT_URL_DYNAMODB", servers.dynamoDbEndpoint().toString());
        variables.put("AWS_ENDPOINT_URL_S3", servers.s3Endpoint().toString());
        variables.put("AWS_REGION", "us-east-1");
        // boto3 reads only this one.
        variables.put("AWS_DEFAULT_REGION", "us-east-1");
        variables.put("AWS_ACCESS_KEY_ID", "test");
        variables.put("AWS_SECRET_ACCESS_KEY", "test");
        TextReport text = new TextReport()
                .line("Table articles is plain. Table products is packed, and has unused parts.")
                .line("In another terminal, set these:")
                .line("")
                .line("  alias outsize='\"" + Path.of(System.getProperty("java.home"), "bin", "java") + "\" -jar \""
                        + jar() + "\"'")
                .line("  unset AWS_PROFILE AWS_SESSION_TOKEN");
        variables.forEach((name, value) -> text.line("  export " + name + "=" + value));
        text.line("").line("Then try these:").line("");
        SUGGESTIONS.forEach(command -> text.line("  " + command));
        text.line("")
                .line("A gateway gives any other program whole items:")
                .line("")
                .line("  " + throughGateway);
        text.line("").line("Press Ctrl-C to stop.");
        invocation.report(
                Json.object()
                        .with("environment", variables)
                        .with("commands", SUGGESTIONS)
                        .with("gateway", gateway.endpoint().toString()),
                text.toLines());
    }

    private static String jar() {
        String location = LocalCommand.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString();
        return Path.of(URI.create(location)).toString();
    }
}
