package dev.outsize.spring;

import static java.util.Objects.requireNonNull;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.OutsizeClient;
import dev.outsize.internal.client.Decorator;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.spring.internal.Conversation;
import dev.outsize.spring.internal.StoredMessages;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.memory.ChatMemoryRepository;
import org.springframework.ai.chat.messages.Message;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Spring AI's chat memory, with one item for each conversation. A turn stores only the messages that are new.
 *
 * <p>The table needs a string partition key and a string sort key, of any names. As with Spring AI's other stores, two
 * turns of one conversation that run at the same time overwrite each other.
 */
public final class OutsizeChatMemoryRepository implements ChatMemoryRepository {
    private static final String MESSAGES = "messages";
    private static final String EXPIRES = "expiresAt";
    private static final AttributeValue SORT_KEY = fromS("chat-memory");

    private final DynamoDbClient client;
    private final String table;
    private final @Nullable Duration ttl;
    private final Supplier<TableKeys> keys;

    /**
     * Creates the store, without a request.
     *
     * @param ttl how long a conversation lasts after its last turn, or null for no end. For DynamoDB to delete it then, turn on
     *     the table's TTL for the attribute {@code expiresAt}
     */
    public OutsizeChatMemoryRepository(OutsizeClient client, String table, @Nullable Duration ttl) {
        Engine engine = Decorator.engineOf(client.dynamoDbClient());
        engine.catalog().register(table, TableSchema.fromBean(Conversation.class));
        this.client = client.dynamoDbClient();
        this.table = table;
        this.ttl = ttl == null
                ? null
                : Settings.inRange("The chat memory's ttl", ttl, Duration.ofSeconds(1), Duration.ofDays(36_500));
        this.keys = () -> engine.settings()
                .runner()
                .run(engine.catalog().described(table, engine.dynamo()))
                .keys();
    }

    @Override
    public List<String> findConversationIds() {
        TableKeys names = keys.get();
        return client
                .scanPaginator(scan -> scan.tableName(table)
                        .consistentRead(true)
                        .filterExpression("attribute_exists(#messages)")
                        .projectionExpression(names.sort() == null ? "#id, #expires" : "#id, #expires, #sort")
                        .expressionAttributeNames(
                                names.sort() == null
                                        ? Map.of("#id", names.partition(), "#expires", EXPIRES, "#messages", MESSAGES)
                                        : Map.of(
                                                "#id",
                                                names.partition(),
                                                "#expires",
                                                EXPIRES,
                                                "#messages",
                                                MESSAGES,
                                                "#sort",
                                                names.sort())))
                .items()
                .stream()
                .filter(item -> isLive(item) && (names.sort() == null || SORT_KEY.equals(item.get(names.sort()))))
                .map(item -> requireNonNull(item.get(names.partition())).s())
                .toList();
    }

    @Override
    public List<Message> findByConversationId(String conversationId) {
        Map<String, AttributeValue> item = client.getItem(
                        get -> get.tableName(table).key(keyOf(conversationId)).consistentRead(true))
                .item();
        AttributeValue messages = item.get(MESSAGES);
        return messages == null || !isLive(item)
                ? List.of()
                : messages.l().stream().map(StoredMessages::read).toList();
    }

    @Override
    public void saveAll(String conversationId, List<Message> messages) {
        Map<String, AttributeValue> item = keyOf(conversationId);
        item.put(MESSAGES, fromL(messages.stream().map(StoredMessages::write).toList()));
        if (ttl != null) {
            item.put(EXPIRES, fromN(Long.toString(Instant.now().plus(ttl).getEpochSecond())));
        }
        client.putItem(put -> put.tableName(table).item(item));
    }

    @Override
    public void deleteByConversationId(String conversationId) {
        client.deleteItem(delete -> delete.tableName(table).key(keyOf(conversationId)));
    }

    private Map<String, AttributeValue> keyOf(String conversationId) {
        TableKeys names = keys.get();
        return names.toMap(new ItemKey(fromS(conversationId), SORT_KEY));
    }

    /** DynamoDB may take days to delete what has expired. */
    private static boolean isLive(Map<String, AttributeValue> item) {
        AttributeValue expires = item.get(EXPIRES);
        return expires == null || Long.parseLong(expires.n()) >= Instant.now().getEpochSecond();
    }
}
