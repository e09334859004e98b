package dev.outsize.examples.chat;

import dev.outsize.ListAttribute;
import dev.outsize.ListPage;
import dev.outsize.OutsizeClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbTable;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;

/** Keeps conversations of any length. Schedule {@code client.cleanup(tableName).run()} to remove merged segments. */
public final class ChatHistory {
    private final DynamoDbTable<Conversation> conversations;
    private final ListAttribute<Message> messages;

    public ChatHistory(OutsizeClient client, String tableName) {
        conversations = client.withoutReturnValues(client.table(tableName, TableSchema.fromBean(Conversation.class)));
        messages = client.listAttribute(conversations, "messages", Message.class);
    }

    /** Starts the conversation if need be. The cost does not grow with its length, and sending the same turn again adds nothing. */
    public void add(Key conversation, String turnId, Message message) {
        messages.append(conversation, List.of(message), append -> append.idempotencyKey(turnId));
    }

    /** A page for a web client, which passes its {@code start()} back to get the one before. */
    public ListPage<Message> page(Key conversation, @Nullable String cursor, int count) {
        return cursor == null ? messages.latest(conversation, count) : messages.before(conversation, cursor, count);
    }

    /** Does not download the messages, as the stock {@code deleteItem} would. */
    public void delete(Key conversation) {
        conversations.deleteItem(conversation);
    }

    /** Reads only the end of the conversation. */
    public List<Message> recent(Key conversation, int count) {
        return messages.last(conversation, count);
    }

    public int length(Key conversation) {
        return messages.size(conversation);
    }

    /** Replaces one message, unless it has changed since it was read. That stores only its segment again. */
    public void replace(Key conversation, int index, Message expected, Message replacement) {
        messages.replace(conversation, index, expected, replacement);
    }
}
