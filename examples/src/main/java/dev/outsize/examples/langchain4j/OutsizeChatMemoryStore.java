package dev.outsize.examples.langchain4j;

import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ChatMessageDeserializer;
import dev.langchain4j.data.message.ChatMessageSerializer;
import dev.langchain4j.store.memory.chat.ChatMemoryStore;
import dev.outsize.OutsizeClient;
import dev.outsize.Split;
import java.util.List;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbTable;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbBean;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbPartitionKey;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbSortKey;

/** LangChain4j's chat memory. It hands over the whole window at each turn, and Outsize stores only what is new. */
public final class OutsizeChatMemoryStore implements ChatMemoryStore {
    private final DynamoDbTable<Chat> chats;

    /** The table's keys are the strings {@code id} and {@code kind}. */
    public OutsizeChatMemoryStore(OutsizeClient client, String table) {
        this.chats = client.table(table, TableSchema.fromBean(Chat.class));
    }

    @Override
    public List<ChatMessage> getMessages(Object memoryId) {
        Chat chat = chats.getItem(get -> get.key(chats.keyFrom(chat(memoryId))).consistentRead(true));
        return chat == null
                ? List.of()
                : chat.getMessages().stream()
                        .map(ChatMessageDeserializer::messageFromJson)
                        .toList();
    }

    @Override
    public void updateMessages(Object memoryId, List<ChatMessage> messages) {
        Chat chat = chat(memoryId);
        chat.setMessages(
                messages.stream().map(ChatMessageSerializer::messageToJson).toList());
        chats.putItem(chat);
    }

    @Override
    public void deleteMessages(Object memoryId) {
        chats.deleteItem(chat(memoryId));
    }

    private static Chat chat(Object memoryId) {
        Chat chat = new Chat();
        chat.setId(memoryId.toString());
        return chat;
    }

    /** One conversation. */
    @DynamoDbBean
    public static class Chat {
        private String id = "";
        private String kind = "chat";
        private List<String> messages = List.of();

        @DynamoDbPartitionKey
        public String getId() {
            return id;
        }

        public void setId(String id) {
            this.id = id;
        }

        @DynamoDbSortKey
        public String getKind() {
            return kind;
        }

        public void setKind(String kind) {
            this.kind = kind;
        }

        @Split(incremental = true)
        public List<String> getMessages() {
            return messages;
        }

        public void setMessages(List<String> messages) {
            this.messages = messages;
        }
    }
}
