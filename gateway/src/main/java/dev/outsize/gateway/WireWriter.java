package dev.outsize.gateway;

import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.util.SdkAutoConstructList;
import software.amazon.awssdk.core.util.SdkAutoConstructMap;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** Turns the SDK's replies and errors back into DynamoDB's JSON. */
final class WireWriter {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();

    private final JsonGenerator json;

    private WireWriter(JsonGenerator json) {
        this.json = json;
    }

    static void write(Object document, OutputStream out) {
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), out)) {
            new WireWriter(json).value(document);
        }
    }

    /** Hands over the fields that the object has. */
    static void forEachField(SdkPojo object, BiConsumer<String, Object> action) {
        for (SdkField<?> field : object.sdkFields()) {
            Object value = field.getValueOrDefault(object);
            if (value != null && !(value instanceof SdkAutoConstructList || value instanceof SdkAutoConstructMap)) {
                action.accept(field.locationName(), value);
            }
        }
    }

    private void field(Object name, @Nullable Object value) {
        json.writeName((String) name);
        value(value);
    }

    private void value(@Nullable Object value) {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String text) {
            json.writeString(text);
        } else if (value instanceof SdkBytes bytes) {
            json.writeBinary(bytes.asByteArrayUnsafe());
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof Instant time) {
            json.writeNumber(BigDecimal.valueOf(time.toEpochMilli(), 3));
        } else if (value instanceof Number number) {
            json.writeNumber(number.toString());
        } else if (value instanceof SdkPojo object) {
            json.writeStartObject();
            forEachField(object, this::field);
            json.writeEndObject();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            map.forEach(this::field);
            json.writeEndObject();
        } else {
            json.writeStartArray();
            ((List<?>) value).forEach(this::value);
            json.writeEndArray();
        }
    }
}
