package dev.outsize.examples.gettingstarted;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows {@code docs/getting-started.md} as a reader would. The page is the only copy of its code, so the two cannot
 * differ. A Java block that declares a class is a file, any other is a step to add to {@code main}, and the text blocks are
 * what the program must print.
 */
class GettingStartedTest {
    private static final Path PAGE = Path.of("..", "docs", "getting-started.md");
    private static final String PLACE_FOR_STEPS = "// Add the next steps here.";
    private static final Pattern CLASS = Pattern.compile("^public class (\\w+)", Pattern.MULTILINE);
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    Path project;

    @Test
    void theProgramOnThePagePrintsWhatThePageShows() throws Exception {
        List<String> shown = blocks("text").stream().flatMap(String::lines).toList();

        compile(saveSources());

        assertThat(runMain()).isNotEmpty().isEqualTo(shown);
    }

    /** Its first Java block is a bean's getters, and its second the steps. The Spring example and the command's tests run the others. */
    @Test
    void theReadmesJavaRuns() throws Exception {
        List<String> code = matches("(?ms)^```java\\R(.*?)^```", Files.readString(Path.of("..", "README.md")));
        String properties = Pattern.compile("public (\\S+) get(\\w+)\\(\\) \\{ return (\\w+);")
                .matcher(code.get(0))
                .results()
                .map(getter -> "%1$s %3$s; public void set%2$s(%1$s value) { %3$s = value; }"
                        .formatted(getter.group(1), getter.group(2), getter.group(3)))
                .collect(Collectors.joining());
        String main = """
         import dev.outsize.*;
         import dev.outsize.s3.*;
         import java.util.*;
         import software.amazon.awssdk.enhanced.dynamodb.*;
         import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.*;
         public class Main {
             @DynamoDbBean public static class Chat { %s }
             public static void main(String[] args) {
                 try (var servers = dev.outsize.testkit.LocalServers.start()) {
                     var dynamoDb = servers.dynamoDb();
                     var s3 = servers.s3();
                     s3.createBucket(bucket -> bucket.bucket("my-bucket"));
                     DynamoDbEnhancedClient.builder().dynamoDbClient(dynamoDb).build()
                             .table("chats", TableSchema.fromBean(Chat.class)).createTable();
                     dynamoDb.waiter().waitUntilTableExists(table -> table.tableName("chats"));
                     Chat chat = new Chat();
                     chat.userId = chat.topic = "a";
                     new Random(1).nextBytes(chat.recording = new byte[500_000]);
                     Key key = Key.builder().partitionValue("a").sortValue("a").build();
                     %s
                     System.out.println(chats.getItem(key).messages + " " + chats.getItem(key).recording.length);
                 }
             }
         }
         """;

        compile(List.of(Files.writeString(
                project.resolve("Main.java"), main.formatted(code.get(0) + properties, code.get(1)))));

        assertThat(code).hasSize(2);
        assertThat(runMain()).containsExactly("[Hello] 500000");
    }

    @Test
    void thePomOnThePageAsksForThisVersion() throws IOException {
        String version = matches("outsize-parent</artifactId>\\s*<version>(.*?)<", Files.readString(Path.of("pom.xml")))
                .get(0);

        assertThat(matches(
                        "<artifactId>outsize-[\\w-]+</artifactId>\\s*<version>(.*?)<",
                        blocks("xml").get(0)))
                .containsOnly(version);
    }

    private List<Path> saveSources() throws IOException {
        List<String> code = blocks("java");
        List<String> steps =
                code.stream().filter(block -> !CLASS.matcher(block).find()).toList();
        assertThat(code).filteredOn(block -> block.contains(PLACE_FOR_STEPS)).hasSize(1);

        List<Path> files = new ArrayList<>();
        for (String block : code) {
            Matcher declared = CLASS.matcher(block);
            if (declared.find()) {
                String source = block.replace(PLACE_FOR_STEPS, String.join("\n", steps));
                files.add(Files.writeString(project.resolve(declared.group(1) + ".java"), source));
            }
        }
        return files;
    }

    private void compile(List<Path> sources) {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", CLASS_PATH, "-d", project.toString()));
        sources.forEach(source -> arguments.add(source.toString()));
        ByteArrayOutputStream messages = new ByteArrayOutputStream();

        int status =
                ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new));

        assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();
    }

    /** The SDK maps only beans that its own class loader can see, so the program gets a JVM of its own. */
    private List<String> runMain() throws IOException, InterruptedException {
        Path output = project.resolve("output.txt");
        Path errors = project.resolve("errors.txt");
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:TieredStopAtLevel=1"));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("outsize.testkit."))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        command.add("Main");
        ProcessBuilder java =
                new ProcessBuilder(command).redirectOutput(output.toFile()).redirectError(errors.toFile());
        java.environment().put("CLASSPATH", project + File.pathSeparator + CLASS_PATH);
        java.environment().put("AWS_EC2_METADATA_DISABLED", "true");

        Process process = java.start();
        try {
            assertThat(process.waitFor(10, TimeUnit.MINUTES))
                    .as("The program ends")
                    .isTrue();
        } finally {
            process.destroy();
        }
        assertThat(process.exitValue()).as(Files.readString(errors)).isZero();
        return Files.readAllLines(output);
    }

    private static List<String> blocks(String language) throws IOException {
        return matches("(?ms)^```" + language + "\\R(.*?)^```", Files.readString(PAGE));
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
