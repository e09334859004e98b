package dev.outsize.spring.internal;

import static java.util.Objects.requireNonNull;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromBool;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromM;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromNul;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AbstractMessage;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.MessageType;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.content.Media;
import org.springframework.ai.content.MediaContent;
import org.springframework.ai.util.json.JsonParser;
import org.springframework.util.MimeType;
import org.springframework.util.ReflectionUtils;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Spring AI's messages as attribute values. Equal messages give equal values, which is how a window's old ones are found. */
public final class StoredMessages {
    private static final AttributeValue NULL = fromNul(true);

    /** The types of metadata that come back as themselves, by their names in storage. */
    private static final Map<String, Function<String, Object>> SCALARS = Map.of(
            "Integer",
            Integer::valueOf,
            "Long",
            Long::valueOf,
            "Double",
            Double::valueOf,
            "Float",
            Float::valueOf,
            "BigDecimal",
            BigDecimal::new,
            "BigInteger",
            BigInteger::new,
            "Instant",
            Instant::parse,
            "UUID",
            UUID::fromString,
            "URI",
            URI::create);

    private StoredMessages() {}

    public static AttributeValue write(Message message) {
        Map<String, Object> metadata = new HashMap<>(message.getMetadata());
        metadata.remove(AbstractMessage.MESSAGE_TYPE);
        Map<String, AttributeValue> fields =
                new TreeMap<>(Map.of("type", fromS(message.getMessageType().name()), "text", value(message.getText())));
        if (!metadata.isEmpty()) {
            fields.put("metadata", value(metadata));
        }
        if (message instanceof MediaContent content) {
            addRows(
                    fields,
                    "media",
                    content.getMedia(),
                    media -> Arrays.<@Nullable Object>asList(
                            media.getMimeType().toString(), media.getData(), media.getId(), media.getName()));
        }
        if (message instanceof AssistantMessage assistant) {
            addRows(
                    fields,
                    "toolCalls",
                    assistant.getToolCalls(),
                    call -> Arrays.asList(call.id(), call.type(), call.name(), call.arguments()));
        } else if (message instanceof ToolResponseMessage tool) {
            addRows(
                    fields,
                    "responses",
                    tool.getResponses(),
                    response -> Arrays.asList(response.id(), response.name(), response.responseData()));
        }
        return fromM(fields);
    }

    public static Message read(AttributeValue stored) {
        String text = field(stored, "text").s();
        Map<String, Object> metadata = map(field(stored, "metadata").m().getOrDefault("Map", NULL));
        List<Media> media = rows(stored, "media", row -> {
            Media.Builder builder = Media.builder()
                    .mimeType(MimeType.valueOf(row.get(0).s()))
                    .name(row.get(3).s());
            // Spring AI 1 has data(Object), and 2 has a method for each type.
            Object data = requireNonNull(object(row.get(1)));
            Method setter = Objects.requireNonNullElseGet(
                    ReflectionUtils.findMethod(Media.Builder.class, "data", data.getClass()),
                    () -> ReflectionUtils.findMethod(Media.Builder.class, "data", Object.class));
            ReflectionUtils.invokeMethod(setter, builder, data);
            return (row.get(2).s() == null ? builder : builder.id(row.get(2).s())).build();
        });
        return switch (MessageType.valueOf(field(stored, "type").s())) {
            case USER ->
                UserMessage.builder().text(text).media(media).metadata(metadata).build();
            case SYSTEM -> SystemMessage.builder().text(text).metadata(metadata).build();
            case ASSISTANT ->
                AssistantMessage.builder()
                        .content(text)
                        .media(media)
                        .properties(metadata)
                        .toolCalls(rows(
                                stored,
                                "toolCalls",
                                row -> new AssistantMessage.ToolCall(
                                        row.get(0).s(),
                                        row.get(1).s(),
                                        row.get(2).s(),
                                        row.get(3).s())))
                        .build();
            case TOOL ->
                ToolResponseMessage.builder()
                        .metadata(metadata)
                        .responses(rows(
                                stored,
                                "responses",
                                row -> new ToolResponseMessage.ToolResponse(
                                        row.get(0).s(),
                                        row.get(1).s(),
                                        row.get(2).s())))
                        .build();
        };
    }

    private static <T> void addRows(
            Map<String, AttributeValue> fields, String name, List<T> rows, Function<T, List<?>> cells) {
        if (!rows.isEmpty()) {
            fields.put(name, value(rows.stream().map(cells).toList()));
        }
    }

    private static <T> List<T> rows(AttributeValue message, String name, Function<List<AttributeValue>, T> row) {
        return field(message, name).l().stream().map(AttributeValue::l).map(row).toList();
    }

    private static AttributeValue field(AttributeValue message, String name) {
        return message.m().getOrDefault(name, NULL);
    }

    /** A map is a list of pairs, since DynamoDB takes no empty key. */
    private static AttributeValue value(@Nullable Object value) {
        if (value == null) {
            return NULL;
        } else if (value instanceof String text) {
            return fromS(text);
        } else if (value instanceof Boolean flag) {
            return fromBool(flag);
        } else if (value instanceof byte[] bytes) {
            return fromB(SdkBytes.fromByteArray(bytes));
        } else if (value instanceof Collection<?> elements) {
            return fromL(elements.stream().map(StoredMessages::value).toList());
        } else if (value instanceof Map<?, ?> map) {
            Map<String, AttributeValue> sorted = new TreeMap<>();
            map.forEach((key, member) ->
                    sorted.put(String.valueOf(key), fromL(List.of(fromS(String.valueOf(key)), value(member)))));
            return fromM(Map.of("Map", fromL(List.copyOf(sorted.values()))));
        }
        String type = value.getClass().getSimpleName();
        // No class is ever loaded by a name from the table, so any other object comes back as what its JSON says.
        return SCALARS.containsKey(type) && value.getClass().getName().startsWith("java.")
                ? fromM(Map.of(type, fromS(value.toString())))
                : value(JsonParser.fromJson(JsonParser.toJson(value), Object.class));
    }

    private static @Nullable Object object(AttributeValue value) {
        if (value.hasM()) {
            Map.Entry<String, AttributeValue> tagged =
                    value.m().entrySet().iterator().next();
            Function<String, Object> scalar = SCALARS.get(tagged.getKey());
            return scalar == null
                    ? map(tagged.getValue())
                    : scalar.apply(tagged.getValue().s());
        } else if (value.hasL()) {
            return value.l().stream().map(StoredMessages::object).toList();
        }
        return value.b() != null ? value.b().asByteArray() : value.s() != null ? value.s() : value.bool();
    }

    private static Map<String, Object> map(AttributeValue pairs) {
        Map<String, Object> map = new LinkedHashMap<>();
        pairs.l().forEach(pair -> map.put(pair.l().get(0).s(), object(pair.l().get(1))));
        return map;
    }
}
