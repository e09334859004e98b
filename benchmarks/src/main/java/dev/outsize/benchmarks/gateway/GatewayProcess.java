package dev.outsize.benchmarks.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outsize.testkit.LocalServers;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The archive's {@code outsize serve}, on the local servers. */
record GatewayProcess(Process process, URI endpoint, double startSeconds) implements AutoCloseable {
    static GatewayProcess start(LocalServers servers, URI dynamoDb, String configuration) throws IOException {
        Path command = Stream.of("cli", "../cli")
                .map(module -> Path.of(module, "target/outsize/bin/outsize"))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Build the archive first, as docs/gateway.md says."));
        ProcessBuilder serve = new ProcessBuilder(command.toString(), "serve", "--port", "0", "--config", configuration)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        local(serve, dynamoDb)
                .putAll(Map.of(
                        "AWS_ENDPOINT_URL_S3",
                        servers.s3Endpoint().toString(),
                        "OUTSIZE_JAVA_OPTIONS",
                        "-Xmx512m",
                        "PATH",
                        "/nowhere"));
        long started = System.nanoTime();
        Process process = serve.start();
        String line = requireNonNull(process.inputReader(UTF_8).readLine(), "The gateway did not start");
        return new GatewayProcess(
                process, URI.create(line.substring(line.indexOf('=') + 1)), (System.nanoTime() - started) / 1e9);
    }

    /** Gives a program this endpoint, and nothing of this machine's AWS settings. */
    static Map<String, String> local(ProcessBuilder program, URI dynamoDb) {
        Map<String, String> variables = program.environment();
        variables.keySet().removeIf(name -> !name.equals("PATH"));
        variables.putAll(Map.of(
                "AWS_ENDPOINT_URL_DYNAMODB",
                dynamoDb.toString(),
                "AWS_REGION",
                "us-east-1",
                "AWS_ACCESS_KEY_ID",
                "test",
                "AWS_SECRET_ACCESS_KEY",
                "test"));
        return variables;
    }

    double residentMegabytes() throws IOException {
        try (BufferedReader out = new ProcessBuilder("ps", "-o", "rss=", "-p", Long.toString(process.pid()))
                .start()
                .inputReader(UTF_8)) {
            return Long.parseLong(out.readLine().strip()) / 1024.0;
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
