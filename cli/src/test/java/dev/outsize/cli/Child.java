package dev.outsize.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.testkit.LocalServers;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The command in a process of its own, on the local servers and with none of this machine's AWS settings. */
record Child(Process process, BufferedReader out, Path errors) implements AutoCloseable {
    static Child start(Path folder, Map<String, String> variables, String... arguments) throws IOException {
        LocalServers servers = LocalServers.shared();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Outsize.class.getName()));
        command.addAll(List.of(arguments));
        Path errors = Files.createTempFile(folder, "errors", ".txt");
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(errors.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("AWS_") || name.startsWith("OUTSIZE_"));
        builder.environment()
                .putAll(Map.of(
                        "AWS_REGION",
                        "us-east-1",
                        "AWS_ACCESS_KEY_ID",
                        "test",
                        "AWS_SECRET_ACCESS_KEY",
                        "test",
                        "AWS_EC2_METADATA_DISABLED",
                        "true",
                        "AWS_CONFIG_FILE",
                        folder.resolve("absent").toString(),
                        "AWS_SHARED_CREDENTIALS_FILE",
                        folder.resolve("absent").toString(),
                        "AWS_ENDPOINT_URL",
                        servers.dynamoDbEndpoint().toString(),
                        "AWS_ENDPOINT_URL_S3",
                        servers.s3Endpoint().toString()));
        builder.environment().putAll(variables);
        Process process = builder.start();
        return new Child(process, process.inputReader(UTF_8), errors);
    }

    /** Waits for the end. */
    Run result() throws IOException, InterruptedException {
        String printed = out.lines().collect(Collectors.joining("\n"));
        return new Run(process.waitFor(), printed, Files.readString(errors));
    }

    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }
}
