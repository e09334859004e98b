package dev.outsize.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;

@Timeout(120)
@ExtendWith(LocalServersExtension.class)
class BadRequestTest {
    @AutoClose
    private final Bench bench = new Bench(LocalServers.shared(), builder -> builder.maxItemSize(1 << 20));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|Expected an object",
                "hello|not valid JSON",
                "{\"TableName\": \"t|cut short",
                "{\"TableName\": 1}|Expected a string at",
                "{} {}|goes on after",
                "{\"Item\": {\"a\": {\"B\": \"!\"}}}|not valid JSON",
                "{\"Condition\": \"a\"}|does not know the parameter"
            })
    void aBadBodyIsRefusedWithItsCause(String body, String cause) throws IOException {
        assertThat(bench.post("PutItem", "", body.getBytes(UTF_8)))
                .startsWith("HTTP/1.1 400")
                .contains("__type", "x-amz-crc32", cause);
        assertThat(bench.behind.requests()).isEmpty();
    }

    @Test
    void whatIsTooDeepTooLongOrCutShortIsRefused() throws IOException {
        String head = "POST /TOKEN HTTP/1.1\nX-Amz-Target: DynamoDB_20120810.PutItem\nContent-Length: ";

        assertThat(bench.post("PutItem", "", ("{\"Item\": {\"a\": " + "{\"L\": [".repeat(1000)).getBytes(UTF_8)))
                .contains("levels deep");
        assertThat(bench.raw(head + "9000000000", new byte[0]))
                .startsWith("HTTP/1.1 413")
                .contains("max-item-size");
        assertThat(bench.raw(head + "500", "{\"TableName\": \"t\"}".getBytes(UTF_8)))
                .startsWith("HTTP/1.1 400")
                .contains("__type");
        assertThat(bench.raw("nonsense", new byte[0])).contains("SerializationException");
        assertThat(bench.post("Close", "", new byte[0])).contains("UnknownOperationException");
        assertThat(bench.behind.requests()).isEmpty();
    }

    @Test
    void aGzippedBodyCountsAtItsInflatedSize() throws IOException {
        assertThat(bench.post("ListTables", "\nContent-Encoding: gzip", gzip("{}")))
                .startsWith("HTTP/1.1 200");
        assertThat(bench.post("ListTables", "\nContent-Encoding: gzip", gzip("{" + " ".repeat(30 << 20) + "}")))
                .startsWith("HTTP/1.1 413");
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    @Test
    void aBodyOfTinyValuesIsRefusedBeforeItFillsTheHeap() throws InterruptedException {
        byte[] body = ("{\"Item\": {\"a\": {\"L\": [" + "{},".repeat(100_000) + "{}]}}}").getBytes(UTF_8);
        try (RequestMemory.Share share = new RequestMemory(4 << 20, 1 << 20).admit(body.length)) {
            assertThatThrownBy(() -> WireReader.read(
                            share.counting(new ByteArrayInputStream(body)), PutItemRequest.builder(), share::allocate))
                    .hasMessageContaining("tiny values");
        }
    }
}
