package dev.outsize.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.testkit.LocalServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the last release's documented commands. The script's first lines explain its form. */
class ReleasedCommandsTest {
    @Test
    void theDocumentedCommandsStillRun(@TempDir Path folder) throws IOException {
        LocalServers servers = LocalServers.shared();
        String table = servers.createTable("id", S, "sort", S);
        for (String id : List.of("p1", "p2")) {
            servers.dynamoDb()
                    .putItem(put -> put.tableName(table)
                            .item(Map.of(
                                    "id",
                                    fromS(id),
                                    "sort",
                                    fromS("1"),
                                    "body",
                                    fromS("Long text ".repeat(2_000)),
                                    "picture",
                                    Products.noise(1, 20_000),
                                    "messages",
                                    fromL(IntStream.range(0, 40)
                                            .mapToObj(n -> Products.noise(n, 2_000))
                                            .toList()))));
        }
        String copy = servers.createTable("id", S, "sort", S);
        String script = Files.readString(Path.of("src/test/resources/last-release/commands.txt"))
                .replace("$TABLE", table)
                .replace("$COPY", copy)
                .replace("$BUCKET", servers.createBucket())
                .replace("$DIR", folder.toString())
                .replace("$DYNAMODB", servers.dynamoDbEndpoint().toString())
                .replace("$S3", servers.s3Endpoint().toString());
        SoftAssertions softly = new SoftAssertions();
        for (String step : script.split("\\R(?!exit |has |fields )")) {
            if (step.equals("back up")) {
                var rows = servers.dynamoDb()
                        .scanPaginator(scan -> scan.tableName(table))
                        .items();
                rows.forEach(row ->
                        servers.dynamoDb().putItem(put -> put.tableName(copy).item(row)));
                ExportFiles.write(
                        folder, "FULL", table, false, List.of(rows.stream().map(ExportFiles::item)));
            } else if (!step.startsWith("#")) {
                softly.check(() -> check(step.lines().toList()));
            }
        }
        softly.assertAll();
    }

    private static void check(List<String> step) {
        String line = step.get(0);
        if (line.startsWith("flags ")) {
            String[] halves = line.substring("flags ".length()).split(": ");
            Run.outsize(halves[0] + " --help").exits(0).prints(halves[1].split(" "));
            return;
        }
        String[] halves = line.split("outsize ", 2);
        Map<String, String> variables = new HashMap<>();
        for (String variable : halves[0].split(" ")) {
            if (!variable.isEmpty()) {
                variables.put(variable.split("=")[0], variable.split("=")[1]);
            }
        }
        Run run = Run.with(variables, halves[1]);
        int exit = 0;
        for (String expectation : step.subList(1, step.size())) {
            String[] words = expectation.split(" ", 2);
            switch (words[0]) {
                case "exit" -> exit = Integer.parseInt(words[1]);
                case "fields" -> assertThat(run.json().keySet()).as(line).contains(words[1].split(" "));
                default ->
                    assertThat(run.out().replaceAll("\\s", ""))
                            .as("%s%n%s", line, run.err())
                            .contains(words[1]);
            }
        }
        assertThat(run.exit()).as("%s%n%s%s", line, run.out(), run.err()).isEqualTo(exit);
    }
}
