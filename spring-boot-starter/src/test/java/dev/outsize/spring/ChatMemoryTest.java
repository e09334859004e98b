package dev.outsize.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.OutsizeClient;
import dev.outsize.testkit.FaultProxy;
import java.math.BigInteger;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.ChatMemoryRepository;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.MessageType;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.content.Media;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.util.MimeType;
import org.springframework.util.MimeTypeUtils;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

class ChatMemoryTest {
    private final String table = Apps.table();

    @Test
    void everyKindOfMessageComesBack() {
        Map<String, Object> metadata = Map.of(
                "int", 1, "long", 1L, "double", 0.5, "at", Instant.EPOCH, "", Map.of("list", List.of(true, "x")));
        List<Media> media = List.of(
                Media.builder()
                        .mimeType(MimeTypeUtils.IMAGE_PNG)
                        .data(new ByteArrayResource(new byte[] {1, 2}))
                        .id("m")
                        .name("photo")
                        .build(),
                new Media(MimeTypeUtils.IMAGE_JPEG, URI.create("https://example.com/a.jpg")));
        List<Message> messages = List.of(
                SystemMessage.builder().text("Be brief").metadata(metadata).build(),
                UserMessage.builder()
                        .text("Look")
                        .media(media)
                        .metadata(metadata)
                        .build(),
                AssistantMessage.builder()
                        .toolCalls(List.of(new AssistantMessage.ToolCall("1", "function", "weather", "{}")))
                        .media(media)
                        .properties(metadata)
                        .build(),
                ToolResponseMessage.builder()
                        .responses(List.of(new ToolResponseMessage.ToolResponse("1", "weather", "")))
                        .metadata(metadata)
                        .build());
        try (ConfigurableApplicationContext app =
                Apps.start(Apps.Empty.class, "outsize.chat-memory.table=" + table, "outsize.chat-memory.ttl=30d")) {
            ChatMemoryRepository store = app.getBean(ChatMemoryRepository.class);
            store.saveAll("a", messages);
            store.saveAll(
                    "b",
                    List.of(UserMessage.builder()
                            .text("")
                            .metadata(Map.of("other", new Usage(3, MessageType.USER)))
                            .build()));

            assertThat(store.findByConversationId("a"))
                    .usingRecursiveComparison()
                    .withEqualsForType(MimeType::equals, MimeType.class)
                    .isEqualTo(messages);
            assertThat(store.findByConversationId("b").get(0).getMetadata())
                    .containsEntry("other", Map.of("tokens", 3, "of", "USER"));
            Apps.SERVERS
                    .dynamoDb()
                    .updateItem(update -> update.tableName(table)
                            .key(Map.of("id", fromS("b"), "edition", fromS("chat-memory")))
                            .updateExpression("ADD expiresAt :back")
                            .expressionAttributeValues(Map.of(":back", fromN("-2592002"))));
            assertThat(store.findConversationIds()).containsExactly("a");
            store.deleteByConversationId("a");
            assertThat(store.findByConversationId("a")).isEmpty();
            assertThat(store.findByConversationId("b")).isEmpty();
        }
    }

    public record Usage(int tokens, MessageType of) {}

    @Test
    void aWindowSlidesAndListingFetchesNoMessage() {
        try (FaultProxy proxy = FaultProxy.forDynamoDb(Apps.SERVERS);
                DynamoDbClient sdk = proxy.configure(DynamoDbClient.builder()).build()) {
            ChatMemoryRepository store = new OutsizeChatMemoryRepository(
                    OutsizeClient.builder().dynamoDbClient(sdk).build(), table, null);
            ChatMemory memory = MessageWindowChatMemory.builder()
                    .chatMemoryRepository(store)
                    .maxMessages(20)
                    .build();
            Random random = new Random(1);
            List<String> texts = Stream.generate(() -> new BigInteger(5000, random).toString(32))
                    .limit(600)
                    .toList();
            for (int turn = 0; turn < 300; turn++) {
                memory.add("a", new UserMessage(texts.get(2 * turn)));
                memory.add("a", new AssistantMessage(texts.get(2 * turn + 1)));
            }

            assertThat(memory.get("a")).extracting(Message::getText).isEqualTo(texts.subList(580, 600));
            int fetches = proxy.requests("BatchGetItem").size();
            assertThat(fetches).isPositive();
            assertThat(store.findConversationIds()).containsExactly("a");
            assertThat(proxy.requests("BatchGetItem")).hasSize(fetches);
        }
    }
}
