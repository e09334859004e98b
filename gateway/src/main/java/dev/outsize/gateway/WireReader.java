package dev.outsize.gateway;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Printable;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.protocol.MarshallingType;
import software.amazon.awssdk.core.traits.ListTrait;
import software.amazon.awssdk.core.traits.MapTrait;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.utils.builder.Buildable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** Turns a request's JSON into the SDK's object, led by the SDK's own description of each field. */
final class WireReader {
    /** Each of DynamoDB's 32 levels takes two in JSON. The rest is room for DynamoDB to refuse a deeper value in its own words. */
    static final int MAX_DEPTH = 120;

    /** About the heap that one value takes as an object, beside its text. */
    private static final int BYTES_PER_VALUE = 80;

    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(1 << 18)
                    .build())
            .build();

    private static final Map<Class<?>, Map<String, SdkField<?>>> FIELDS = new ConcurrentHashMap<>();

    private final JsonParser json;
    private final LongConsumer allocating;

    private WireReader(JsonParser json, LongConsumer allocating) {
        this.json = json;
        this.allocating = allocating;
    }

    /**
     * Fills the builder, and builds it.
     *
     * @param allocating is told of the heap that objects take, and may refuse it
     */
    static Object read(InputStream body, SdkPojo builder, LongConsumer allocating) {
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), body)) {
            json.nextToken();
            Object request = new WireReader(json, allocating).structure(builder);
            if (json.nextToken() != null) {
                throw Refusal.malformed("The body goes on after its JSON object.");
            }
            return request;
        } catch (StreamConstraintsException e) {
            throw new Refusal(
                    400,
                    "ValidationException",
                    "The body is nested more than " + MAX_DEPTH
                            + " levels deep, or has a name or number that is far too long.");
        } catch (JacksonException e) {
            throw Refusal.malformed("The body is cut short, or is not valid JSON: " + e.getOriginalMessage());
        }
    }

    private Object structure(SdkPojo builder) {
        expect(json.isExpectedStartObjectToken(), "an object");
        Map<String, SdkField<?>> fields = FIELDS.computeIfAbsent(
                builder.getClass(),
                type -> builder.sdkFields().stream().collect(Collectors.toMap(SdkField::locationName, field -> field)));
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            SdkField<?> field = fields.get(name);
            if (field == null) {
                // Left out, it could have been a condition.
                throw new Refusal(
                        400,
                        "ValidationException",
                        "The gateway does not know the parameter " + Printable.quote(name)
                                + ". Leave it out, or use a later release.");
            }
            json.nextToken();
            Object value = value(field);
            if (value != null) {
                field.set(builder, value);
            }
        }
        return ((Buildable) builder).build();
    }

    private @Nullable Object value(SdkField<?> field) {
        allocating.accept(BYTES_PER_VALUE);
        JsonToken token = json.currentToken();
        MarshallingType<?> type = field.marshallingType();
        if (token == JsonToken.VALUE_NULL) {
            return null;
        } else if (type == MarshallingType.SDK_POJO) {
            return structure(field.constructor().get());
        } else if (type == MarshallingType.LIST) {
            return list(field.getTrait(ListTrait.class).memberFieldInfo());
        } else if (type == MarshallingType.MAP) {
            return map(field.getTrait(MapTrait.class).valueFieldInfo());
        } else if (type == MarshallingType.STRING || type == MarshallingType.SDK_BYTES) {
            expect(token == JsonToken.VALUE_STRING, "a string");
            return type == MarshallingType.STRING ? json.getString() : binary();
        } else if (type == MarshallingType.BOOLEAN) {
            expect(token.isBoolean(), "true or false");
            return json.getBooleanValue();
        }
        expect(token.isNumeric(), "a number");
        if (type == MarshallingType.INTEGER) {
            return json.getIntValue();
        } else if (type == MarshallingType.LONG) {
            return json.getLongValue();
        } else if (type == MarshallingType.FLOAT) {
            return json.getFloatValue();
        }
        return type == MarshallingType.INSTANT
                ? Instant.ofEpochMilli(Math.round(json.getDoubleValue() * 1000))
                : (Object) json.getDoubleValue();
    }

    private SdkBytes binary() {
        SdkBytes bytes = SdkBytes.fromByteArrayUnsafe(json.getBinaryValue());
        if (Envelope.ifSound(AttributeValue.fromB(bytes)).isPresent()) {
            throw new Refusal(
                    400,
                    "ValidationException",
                    "The request holds a value that Outsize has packed. A program that uses Outsize itself, or copies rows as they are stored, must talk to DynamoDB and not to the gateway.");
        }
        return bytes;
    }

    private List<@Nullable Object> list(SdkField<?> member) {
        expect(json.isExpectedStartArrayToken(), "an array");
        List<@Nullable Object> values = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            values.add(value(member));
        }
        return values;
    }

    private Map<String, @Nullable Object> map(SdkField<?> member) {
        expect(json.isExpectedStartObjectToken(), "an object");
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            allocating.accept(BYTES_PER_VALUE);
            json.nextToken();
            values.put(name, value(member));
        }
        return values;
    }

    private void expect(boolean found, String what) {
        if (!found) {
            throw Refusal.malformed("Expected " + what + " at "
                    + Printable.quote(json.streamReadContext().pathAsPointer().toString()) + " in the body.");
        }
    }
}
