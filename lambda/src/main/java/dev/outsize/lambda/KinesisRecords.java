package dev.outsize.lambda;

import static dev.outsize.lambda.ChangeRecord.required;

import com.amazonaws.services.lambda.runtime.events.KinesisEvent;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;
import software.amazon.awssdk.protocols.jsoncore.JsonNodeParser;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Reads the JSON that DynamoDB puts into a Kinesis data stream. The parser limits how deeply it may nest. */
final class KinesisRecords {
    /** An error's location would quote the record, and so put users' data into logs. */
    private static final JsonNodeParser PARSER =
            JsonNode.parserBuilder().removeErrorLocations(true).build();

    private KinesisRecords() {}

    /** Throws {@link IllegalArgumentException} with the reason if the record is not DynamoDB's. */
    static ChangeRecord read(KinesisEvent.KinesisEventRecord record) {
        KinesisEvent.Record kinesis = required(record.getKinesis(), "kinesis");
        Map<String, JsonNode> json =
                object(parse(SdkBytes.fromByteBuffer(required(kinesis.getData(), "data"))), "data");
        Map<String, JsonNode> change = object(json.get("dynamodb"), "dynamodb");
        JsonNode identity = json.get("userIdentity");
        return new ChangeRecord(
                string(json.get("tableName"), "tableName"),
                ChangeRecord.type(string(json.get("eventName"), "eventName")),
                string(json.get("eventID"), "eventID"),
                required(kinesis.getSequenceNumber(), "sequenceNumber"),
                time(change),
                identity == null
                        ? null
                        : identity.field("principalId").map(JsonNode::text).orElse(null),
                map(change.get("Keys"), "Keys"),
                image(change, "OldImage"),
                image(change, "NewImage"));
    }

    private static @Nullable JsonNode parse(SdkBytes data) {
        try {
            return PARSER.parse(data.asByteArrayUnsafe());
        } catch (UncheckedIOException e) {
            throw new IllegalArgumentException("its data is not JSON, or is nested too deeply", e);
        }
    }

    private static @Nullable Instant time(Map<String, JsonNode> change) {
        String name = "ApproximateCreationDateTime";
        if (!change.containsKey(name) || change.get(name).isNull()) {
            return null;
        }
        String count = expect(change.get(name), JsonNode::isNumber, name).asNumber();
        if (!count.matches("[0-9]{1,18}")) {
            throw new IllegalArgumentException("its " + name + " is not a whole number of up to 18 digits");
        }
        JsonNode precision = change.get(name + "Precision");
        boolean micros = precision != null && "MICROSECOND".equals(precision.text());
        return Instant.EPOCH.plus(Long.parseLong(count), micros ? ChronoUnit.MICROS : ChronoUnit.MILLIS);
    }

    private static Map<String, AttributeValue> image(Map<String, JsonNode> change, String name) {
        JsonNode image = change.get(name);
        return image == null || image.isNull() ? Map.of() : map(image, name);
    }

    private static Map<String, AttributeValue> map(@Nullable JsonNode node, String name) {
        Map<String, AttributeValue> converted = new LinkedHashMap<>();
        object(node, name).forEach((attribute, value) -> converted.put(attribute, value(value)));
        return Collections.unmodifiableMap(converted);
    }

    private static AttributeValue value(JsonNode node) {
        Map<String, JsonNode> typed = object(node, "attribute");
        String type = typed.size() == 1 ? typed.keySet().iterator().next() : "";
        JsonNode content = typed.get(type);
        return switch (type) {
            case "S" -> AttributeValue.fromS(string(content, type));
            case "N" -> AttributeValue.fromN(string(content, type));
            case "B" -> AttributeValue.fromB(binary(content));
            case "BOOL" ->
                AttributeValue.fromBool(
                        expect(content, JsonNode::isBoolean, type).asBoolean());
            case "NULL" ->
                AttributeValue.fromNul(
                        expect(content, JsonNode::isBoolean, type).asBoolean());
            case "M" -> AttributeValue.fromM(map(content, type));
            case "L" -> AttributeValue.fromL(list(content, type, KinesisRecords::value));
            case "SS" -> AttributeValue.fromSs(list(content, type, element -> string(element, type)));
            case "NS" -> AttributeValue.fromNs(list(content, type, element -> string(element, type)));
            case "BS" -> AttributeValue.fromBs(list(content, type, KinesisRecords::binary));
            default -> throw new IllegalArgumentException("it has a value of no known type");
        };
    }

    /** DynamoDB encodes each binary in Base64 twice on its way to Kinesis. */
    private static SdkBytes binary(@Nullable JsonNode node) {
        String text = string(node, "binary value");
        try {
            return SdkBytes.fromByteArrayUnsafe(
                    Base64.getDecoder().decode(Base64.getDecoder().decode(text)));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("it has a binary value that is not in Base64 twice", e);
        }
    }

    private static <T> List<T> list(@Nullable JsonNode node, String name, Function<JsonNode, T> element) {
        return expect(node, JsonNode::isArray, name).asArray().stream()
                .map(element)
                .toList();
    }

    private static Map<String, JsonNode> object(@Nullable JsonNode node, String name) {
        return expect(node, JsonNode::isObject, name).asObject();
    }

    private static String string(@Nullable JsonNode node, String name) {
        return expect(node, JsonNode::isString, name).asString();
    }

    private static JsonNode expect(@Nullable JsonNode node, Predicate<JsonNode> kind, String name) {
        JsonNode present = required(node, name);
        if (!kind.test(present)) {
            throw new IllegalArgumentException("its " + name + " is the wrong kind of JSON value");
        }
        return present;
    }
}
