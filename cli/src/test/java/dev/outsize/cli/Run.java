package dev.outsize.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.outsize.cli.output.Terminal;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** One run of the command, in process and on the local servers. */
record Run(int exit, String out, String err) {
    // The command finds its credentials as a user's would. Whatever starts the tests, it must not find the developer's
    // or ask an instance's metadata service.
    static {
        System.setProperty("aws.accessKeyId", "test");
        System.setProperty("aws.secretAccessKey", "test");
        System.setProperty("aws.disableEc2Metadata", "true");
        System.setProperty("aws.configFile", "src/test/resources/aws-config");
        System.setProperty("aws.sharedCredentialsFile", "target/none");
    }

    /** The line is split at spaces; further arguments go as they are. */
    static Run outsize(String line, String... more) {
        return run(Map.of(), null, line, more);
    }

    /** Runs a job whose first scan takes longer than its time budget, however fast the machine is. */
    static Run outOfTime(String line) {
        try (FaultProxy proxy = FaultProxy.forDynamoDb(LocalServers.shared())) {
            proxy.always("Scan", Fault.delay(Duration.ofMillis(200)));
            return with(Map.of("AWS_ENDPOINT_URL", proxy.endpoint().toString()), line + " --time-budget 100ms");
        }
    }

    static Run onTerminal(String answer, String line) {
        return run(Map.of(), answer, line);
    }

    static Run with(Map<String, String> variables, String line) {
        return run(variables, null, line);
    }

    private static Run run(Map<String, String> variables, String answer, String line, String... more) {
        LocalServers servers = LocalServers.shared();
        Map<String, String> environment = new HashMap<>(Map.of(
                "AWS_DEFAULT_REGION", "us-east-1",
                "AWS_ENDPOINT_URL", servers.dynamoDbEndpoint().toString(),
                "AWS_ENDPOINT_URL_S3", servers.s3Endpoint().toString()));
        environment.putAll(variables);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        Terminal terminal =
                new Terminal(new PrintWriter(out), new PrintWriter(err), data, answer == null ? null : () -> answer);
        int exit = new Outsize(terminal, environment)
                .run(Stream.concat(Stream.of(line.split(" ")), Stream.of(more)).toArray(String[]::new));
        return new Run(exit, out + data.toString(StandardCharsets.UTF_8), err.toString());
    }

    Run exits(int code) {
        assertThat(exit).as(out + err).isEqualTo(code);
        return this;
    }

    Run prints(String... parts) {
        assertThat(out).contains(parts);
        return this;
    }

    void failsInOneLine(int code, String... parts) {
        exits(code);
        assertThat(out).isEmpty();
        assertThat(err).hasLineCount(1).startsWith("outsize: ").contains(parts);
    }

    JsonObject json() {
        return JsonParser.parseString(out).getAsJsonObject();
    }

    long number(String field) {
        return json().get(field).getAsLong();
    }

    long parts(String field) {
        return json().getAsJsonObject(field).get("parts").getAsLong();
    }
}
