package dev.outsize.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;

class WireFuzzTest {
    private static final String SOUND = """
    {"TransactItems": [{"Put": {"TableName": "t", "Item": {"s": {"S": "é\\ud83d"}, "b": {"BS": ["AAE="]}, \
    "m": {"M": {"l": {"L": [{"N": "1"}, {"NULL": true}]}}}}}}], "ReturnConsumedCapacity": null}""";
    private static final List<String> PIECES = List.of(
            "{", "}", "[", "]", ",", ":", "\"", "null", "1e999", "-", "\\u", "\0", "true", "{}", "[]", "\"S\":",
            "\"x\"");

    @Property(seed = "1", tries = 20_000)
    void aDamagedBodyIsRefusedOrReadAsWhatIsWrittenBack(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(SOUND);
        for (int edits = random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length());
            text.replace(
                    at, at + random.nextInt(12), random.nextBoolean() ? "" : PIECES.get(random.nextInt(PIECES.size())));
        }
        byte[] body = text.toString().getBytes(UTF_8);
        if (random.nextInt(4) == 0) {
            body[random.nextInt(body.length)] = (byte) random.nextInt();
        }
        List<TransactWriteItem> request;
        try {
            request = read(body);
        } catch (Refusal refusal) {
            assertThat(refusal.status).isEqualTo(400);
            return;
        }
        ByteArrayOutputStream again = new ByteArrayOutputStream();
        WireWriter.write(Map.of("TransactItems", request), again);
        assertThat(read(again.toByteArray())).isEqualTo(request);
    }

    private static List<TransactWriteItem> read(byte[] body) {
        return ((TransactWriteItemsRequest) WireReader.read(
                        new ByteArrayInputStream(body), TransactWriteItemsRequest.builder(), bytes -> {}))
                .transactItems();
    }
}
