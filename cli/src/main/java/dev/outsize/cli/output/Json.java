package dev.outsize.cli.output;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonSerializer;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** An object in a JSON document. Commands name each field, so that a change to a Java type cannot break a script. */
public final class Json {
    private static final Gson GSON = new GsonBuilder()
            .setPrettyPrinting()
            .serializeNulls()
            .disableHtmlEscaping()
            .registerTypeAdapter(Json.class, (JsonSerializer<Json>) (v, t, c) -> c.serialize(v.fields))
            .registerTypeAdapter(Optional.class, (JsonSerializer<Optional<?>>) (v, t, c) -> c.serialize(v.orElse(null)))
            .registerTypeAdapter(Instant.class, (JsonSerializer<Instant>) (v, t, c) -> c.serialize(v.toString()))
            .registerTypeAdapter(Duration.class, (JsonSerializer<Duration>) (v, t, c) -> c.serialize(v.toSeconds()))
            .registerTypeAdapter(SdkBytes.class, (JsonSerializer<SdkBytes>) (v, t, c) -> c.serialize(base64(v)))
            .registerTypeAdapter(
                    AttributeValue.class, (JsonSerializer<AttributeValue>) (v, t, c) -> c.serialize(typed(v)))
            .create();

    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    private Json() {}

    public static Json object() {
        return new Json();
    }

    public Json with(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    public static List<String> lines(Object document) {
        return GSON.toJson(document).lines().toList();
    }

    public static String quote(String text) {
        return GSON.toJson(text);
    }

    public static String base64(SdkBytes bytes) {
        return Base64.getEncoder().encodeToString(bytes.asByteArrayUnsafe());
    }

    /** DynamoDB JSON, as the AWS CLI prints it. */
    private static Json typed(AttributeValue value) {
        return switch (value.type()) {
            case S -> object().with("S", value.s());
            case N -> object().with("N", value.n());
            case B -> object().with("B", value.b());
            case SS -> object().with("SS", value.ss());
            case NS -> object().with("NS", value.ns());
            case BS -> object().with("BS", value.bs());
            case L -> object().with("L", value.l());
            case M -> object().with("M", new TreeMap<>(value.m()));
            case BOOL -> object().with("BOOL", value.bool());
            case NUL -> object().with("NULL", true);
            case UNKNOWN_TO_SDK_VERSION -> throw new IllegalStateException("A value has a type unknown to the SDK.");
        };
    }
}
