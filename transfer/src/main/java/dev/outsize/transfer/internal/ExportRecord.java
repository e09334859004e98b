package dev.outsize.transfer.internal;

import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Numbers;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * One line of a data file in DynamoDB's export. That of a full export has the section {@code Item}. That of an incremental one
 * has {@code Metadata} and {@code Keys}, and may have {@code NewImage} and {@code OldImage}.
 */
public record ExportRecord(Map<String, Map<String, AttributeValue>> sections) {
    static final String ITEM = "Item";
    static final String KEYS = "Keys";
    static final String OLD_IMAGE = "OldImage";

    private interface Element<T> {
        T read(JsonReader json) throws IOException;
    }

    /** Throws {@link JsonParseException} for anything that DynamoDB would not have written. */
    static ExportRecord parse(String line, boolean incremental) {
        try {
            // The reader also refuses nesting that is far deeper than DynamoDB's.
            JsonReader json = new JsonReader(new StringReader(line));
            json.setStrictness(Strictness.STRICT);
            Map<String, Map<String, AttributeValue>> sections =
                    object(json, section -> object(section, ExportRecord::value));
            String needed = incremental ? KEYS : ITEM;
            if (json.peek() != JsonToken.END_DOCUMENT || !sections.containsKey(needed)) {
                throw new JsonParseException("It is not one object with the field " + needed);
            }
            ExportRecord record = new ExportRecord(sections);
            if (incremental) {
                // A projection may leave the keys out of an image, and its parts are found by them.
                record.images().forEach(image -> record.section(image).putAll(record.section(KEYS)));
            }
            return record;
        } catch (IOException | IllegalStateException | IllegalArgumentException | RequestRefusedException | Invalid e) {
            throw explained(e);
        }
    }

    /** Reads a line of plain JSON, in which a binary is a string and a set is a list. */
    static Map<String, AttributeValue> parsePlain(String line) {
        try {
            JsonReader json = new JsonReader(new StringReader(line));
            json.setStrictness(Strictness.STRICT);
            Map<String, AttributeValue> item = object(json, ExportRecord::plain);
            if (json.peek() != JsonToken.END_DOCUMENT) {
                throw new JsonParseException("It is not one object");
            }
            return item;
        } catch (IOException | IllegalStateException | Invalid e) {
            throw explained(e);
        }
    }

    private static AttributeValue plain(JsonReader json) throws IOException {
        return switch (json.peek()) {
            case BEGIN_OBJECT -> AttributeValue.fromM(object(json, ExportRecord::plain));
            case BEGIN_ARRAY -> AttributeValue.fromL(array(json, ExportRecord::plain));
            case NUMBER -> AttributeValue.fromN(number(json));
            case BOOLEAN -> AttributeValue.fromBool(json.nextBoolean());
            case NULL -> {
                json.nextNull();
                yield AttributeValue.fromNul(true);
            }
            default -> AttributeValue.fromS(json.nextString());
        };
    }

    private static JsonParseException explained(Exception failure) {
        String message = failure instanceof Invalid invalid ? invalid.problem() : String.valueOf(failure.getMessage());
        return new JsonParseException(
                message.replaceFirst("(?s) at line 1 .*", "").replaceFirst("^Use JsonReader.*", "It is not valid JSON"),
                failure);
    }

    /** The names of the sections that are whole rows. */
    List<String> images() {
        return Stream.of(ITEM, "NewImage", OLD_IMAGE)
                .filter(sections::containsKey)
                .toList();
    }

    Map<String, AttributeValue> section(String name) {
        return Objects.requireNonNull(sections.get(name));
    }

    private static AttributeValue value(JsonReader json) throws IOException {
        // Descriptions of the format differ on whether the time of a change has a type.
        if (json.peek() != JsonToken.BEGIN_OBJECT && json.getPath().equals("$.Metadata.WriteTimestampMicros")) {
            return AttributeValue.fromN(number(json));
        }
        json.beginObject();
        String type = json.nextName();
        AttributeValue value = switch (type) {
            case "S" -> AttributeValue.fromS(json.nextString());
            case "N" -> AttributeValue.fromN(number(json));
            case "B" -> AttributeValue.fromB(binary(json));
            case "SS" -> AttributeValue.fromSs(array(json, JsonReader::nextString));
            case "NS" -> AttributeValue.fromNs(array(json, ExportRecord::number));
            case "BS" -> AttributeValue.fromBs(array(json, ExportRecord::binary));
            case "L" -> AttributeValue.fromL(array(json, ExportRecord::value));
            case "M" -> AttributeValue.fromM(object(json, ExportRecord::value));
            case "BOOL" -> AttributeValue.fromBool(json.nextBoolean());
            case "NULL" -> AttributeValue.fromNul(json.nextBoolean());
            default -> throw new JsonParseException("A value has a type that DynamoDB does not have");
        };
        json.endObject();
        return value;
    }

    private static String number(JsonReader json) throws IOException {
        return Numbers.normalise(json.nextString());
    }

    private static SdkBytes binary(JsonReader json) throws IOException {
        return SdkBytes.fromByteArrayUnsafe(Base64.getDecoder().decode(json.nextString()));
    }

    private static <T> Map<String, T> object(JsonReader json, Element<T> element) throws IOException {
        Map<String, T> fields = new LinkedHashMap<>();
        json.beginObject();
        while (json.hasNext()) {
            if (fields.put(json.nextName(), element.read(json)) != null) {
                throw new JsonParseException("An object repeats a name");
            }
        }
        json.endObject();
        return fields;
    }

    private static <T> List<T> array(JsonReader json, Element<T> element) throws IOException {
        List<T> values = new ArrayList<>();
        json.beginArray();
        while (json.hasNext()) {
            values.add(element.read(json));
        }
        json.endArray();
        return values;
    }
}
