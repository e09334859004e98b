package dev.outsize.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBool;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNs;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNul;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import dev.outsize.Codec;
import dev.outsize.Place;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The vectors stand for data that users have stored. Add to them, and never change one. */
class FormatVectorsTest {
    @TestFactory
    Stream<DynamicTest> valuesReadBackAndCanonicalOnesAreWrittenAlike() throws IOException {
        return each("values", vector -> {
            AttributeValue value = vector.field("repeat")
                    .map(times -> fromS(value(vector, "value").s().repeat(Integer.parseInt(times.text()))))
                    .orElseGet(() -> value(vector, "value"));
            Stored stored = stored(vector);
            assertThat(stored.read()).isEqualTo(value);
            if (vector.field("canonical").isPresent()) {
                Stored written = stored.parse().body() instanceof Pointer pointer
                        ? Stored.outOfRow(value, Codec.NONE, pointer.place(), pointer.id())
                        : Stored.inline(value, Codec.NONE);
                assertThat(written.envelope()).isEqualTo(stored.envelope());
                assertThat(written.parts()).isEqualTo(stored.parts());
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> blobsReadAsTheirObjectsBytesAndAreWrittenAlike() throws IOException {
        return each("blobs", vector -> {
            Stored stored = stored(vector);
            byte[] content = stored.parts();
            PartId id = ((Pointer) stored.parse().body()).id();
            Pointer pointer = new Pointer(
                    Place.OBJECTS, id, content.length, 0, Sha256.of(content), "products", text(vector, "contentType"));
            Envelope envelope = new Envelope(Codec.NONE, ValueType.B, content.length, pointer);

            assertThat(stored.parse()).isEqualTo(envelope);
            assertThat(stored.read()).isEqualTo(fromB(SdkBytes.fromByteArray(content)));
            assertThat(Stored.of(envelope, content).envelope()).isEqualTo(stored.envelope());
        });
    }

    @TestFactory
    Stream<DynamicTest> invalidValuesAreRefusedForTheirReason() throws IOException {
        ThrowingConsumer<JsonNode> check = vector ->
                assertThat(stored(vector).refusal()).as(text(vector, "name")).hasToString(text(vector, "reason"));
        return Stream.concat(each("invalid", check), each("invalidIncremental", check));
    }

    @TestFactory
    Stream<DynamicTest> incrementalValuesNameTheirSegmentsAndReadBack() throws IOException {
        return each("incremental", vector -> {
            List<JsonNode> segments = field(vector, "segments").asArray();
            ByteWriter parts = new ByteWriter(0);
            segments.forEach(segment -> parts.raw(bytes(segment, "stored")));
            Stored stored = new Stored(bytes(vector, "envelope"), parts.toByteArray());

            assertThat(stored.parse().parts())
                    .map(part -> part.id().hex() + " " + part.chunk())
                    .isEqualTo(segments.stream()
                            .map(segment -> text(segment, "id") + " " + text(segment, "chunk"))
                            .toList());
            assertThat(stored.read()).isEqualTo(value(vector, "value"));
            assertThat(((Manifest) stored.parse().body()).size())
                    .isEqualTo(value(vector, "value").l().size());
            assertThat(Stored.of(stored.parse(), stored.parts()).envelope()).isEqualTo(stored.envelope());
        });
    }

    @TestFactory
    Stream<DynamicTest> keysGiveTheNamesOfTheirParts() throws IOException {
        return each("keys", vector -> {
            ItemKey key = new ItemKey(
                    value(vector, "partition"),
                    vector.field("sort").map(FormatVectorsTest::value).orElse(null));
            String table = text(vector, "table");
            PartId id = PartId.parse(text(vector, "id")).orElseThrow();
            int index = Integer.parseInt(text(vector, "index"));

            assertThat(key.encode()).isEqualTo(bytes(vector, "canonical"));
            assertThat(ItemKey.decode(bytes(vector, "canonical"))).isEqualTo(key);
            assertThat(id.deadline()).isEqualTo(Instant.ofEpochMilli(1_800_000_000_000L));
            assertThat(ObjectNames.part(table, key, id)).isEqualTo(text(vector, "object"));
            assertThat(PartRow.partsTableKey(table, key, id, index))
                    .isEqualTo(map(field(vector, "partsTable"), FormatVectorsTest::value));
            assertThat(ReservedRange.STRING.key(PartRow.suffix(id, index))).isEqualTo(value(vector, "reservedString"));
            assertThat(ReservedRange.BINARY.key(PartRow.suffix(id, index))).isEqualTo(value(vector, "reservedBinary"));
        });
    }

    @TestFactory
    Stream<DynamicTest> backLinksHaveABinaryFormAndMetadata() throws IOException {
        return each("backLinks", vector -> {
            BackLink link = new BackLink(
                    text(vector, "account"),
                    text(vector, "region"),
                    text(vector, "table"),
                    ItemKey.decode(bytes(vector, "key")),
                    text(vector, "attribute"));
            Map<String, String> metadata = map(field(vector, "metadata"), JsonNode::text);

            assertThat(link.encode()).isEqualTo(bytes(vector, "binary"));
            assertThat(BackLink.decode(bytes(vector, "binary"))).isEqualTo(link);
            assertThat(link.toMetadata().orElse(BackLink.IN_SIDECAR)).isEqualTo(metadata);
            assertThat(BackLink.fromMetadata(metadata))
                    .isEqualTo(link.toMetadata().map(fits -> link));
        });
    }

    private static Stream<DynamicTest> each(String section, ThrowingConsumer<JsonNode> check) throws IOException {
        try (InputStream in = FormatVectorsTest.class.getResourceAsStream("/format-vectors.json")) {
            List<JsonNode> vectors = field(JsonNode.parser().parse(in), section).asArray();
            assertThat(vectors).isNotEmpty();
            return DynamicTest.stream(
                    vectors.stream(),
                    vector -> vector.field("name").map(JsonNode::text).orElse(section),
                    check);
        }
    }

    private static Stored stored(JsonNode vector) {
        return new Stored(
                bytes(vector, "envelope"), vector.field("stored").isPresent() ? bytes(vector, "stored") : new byte[0]);
    }

    private static JsonNode field(JsonNode node, String name) {
        return node.field(name).orElseThrow();
    }

    private static String text(JsonNode node, String name) {
        return field(node, name).text();
    }

    private static byte[] bytes(JsonNode node, String name) {
        return HexFormat.of().parseHex(text(node, name));
    }

    private static AttributeValue value(JsonNode node, String name) {
        return value(field(node, name));
    }

    private static AttributeValue value(JsonNode node) {
        String type = node.asObject().keySet().iterator().next();
        JsonNode content = field(node, type);
        Function<JsonNode, SdkBytes> binary =
                each -> SdkBytes.fromByteArray(Base64.getDecoder().decode(each.text()));
        return switch (ValueType.valueOf(type)) {
            case S -> fromS(content.text());
            case N -> fromN(content.text());
            case B -> fromB(binary.apply(content));
            case BOOL -> fromBool(content.asBoolean());
            case NULL -> fromNul(true);
            case L -> fromL(list(content, FormatVectorsTest::value));
            case M -> fromM(map(content, FormatVectorsTest::value));
            case SS -> fromSs(list(content, JsonNode::text));
            case NS -> fromNs(list(content, JsonNode::text));
            case BS -> fromBs(list(content, binary));
        };
    }

    private static <T> List<T> list(JsonNode array, Function<JsonNode, T> read) {
        return array.asArray().stream().map(read).toList();
    }

    private static <T> Map<String, T> map(JsonNode object, Function<JsonNode, T> read) {
        return object.asObject().entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> read.apply(entry.getValue())));
    }
}
