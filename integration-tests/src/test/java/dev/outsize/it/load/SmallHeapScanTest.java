package dev.outsize.it.load;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.it.Data;
import dev.outsize.it.Rig;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class SmallHeapScanTest {
    private static final int ITEMS = 30;
    private static final int ELEMENTS = 40_000;

    @Test
    void aPageIsBudgetedByWhatItsValuesBecomeInMemory(@TempDir Path folder) throws Exception {
        Rig rig = new Rig();
        DynamoDbClient client = rig.client(Rule.split());
        AttributeValue list = fromL(IntStream.range(0, ELEMENTS)
                .mapToObj(n -> fromM(Map.of("n", fromN("" + n), "role", fromS("user"))))
                .toList());
        IntStream.range(0, ITEMS).forEach(n -> rig.put(client, Data.item(Data.key("a", "" + n), "v", list)));
        Path log = folder.resolve("log");

        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-classpath",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        Rig.SERVERS.dynamoDbEndpoint().toString(),
                        rig.table)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(child.waitFor(3, TimeUnit.MINUTES)).isTrue();
        } finally {
            child.destroyForcibly();
        }

        assertThat(Files.readString(log)).contains("elements: " + ITEMS * ELEMENTS);
    }

    static final class Child {
        public static void main(String[] args) {
            DynamoDbClient rows = DynamoDbClient.builder()
                    .endpointOverride(URI.create(args[0]))
                    .region(Region.US_EAST_1)
                    .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test")))
                    .build();
            long elements = 0;
            for (var item : OutsizeClient.builder()
                    .dynamoDbClient(rows)
                    .build()
                    .dynamoDbClient()
                    .scanPaginator(scan -> scan.tableName(args[1]))
                    .items()) {
                elements += item.get("v").l().size();
            }
            System.out.println("elements: " + elements);
        }
    }
}
