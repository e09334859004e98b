package dev.outsize.benchmarks.incremental;

import dev.langchain4j.data.message.AiMessage;
import dev.outsize.OutsizeClient;
import dev.outsize.benchmarks.Figure;
import dev.outsize.benchmarks.Targets;
import dev.outsize.examples.langchain4j.OutsizeChatMemoryStore;
import dev.outsize.spring.OutsizeChatMemoryRepository;
import dev.outsize.testkit.LocalServers;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.UserMessage;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** Drives the chat memory stores through each framework's own window. The stock store is the same one, with packing off. */
record Frameworks(
        LocalServers servers, DynamoDbClient dynamoDb, Bill bill, List<AttributeValue> messages, Targets targets) {
    private static final int TURNS = 300;

    private interface Framework {
        /** Gives what adds a turn's question and answer. */
        BiConsumer<String, String> open(OutsizeClient client, String table, int window);
    }

    void measure() {
        targets.heading("Write units for a turn of two messages, with the clean-up");
        for (int window : List.of(20, 200)) {
            measure("Spring AI", Frameworks::springAi, window);
            measure("LangChain4j", Frameworks::langChain4j, window);
        }
    }

    private void measure(String name, Framework framework, int window) {
        targets.atMost(
                name + ", a window of " + window,
                new Figure(
                        units(framework, window, false),
                        "beside %.1f for a stock store".formatted(units(framework, window, true))),
                12);
    }

    private double units(Framework framework, int window, boolean stock) {
        String table = servers.createTable("id", ScalarAttributeType.S, "kind", ScalarAttributeType.S);
        BiConsumer<String, String> chat = framework.open(
                OutsizeClient.builder().dynamoDbClient(dynamoDb).readOnly(stock).build(), table, window);
        return bill.of(() -> {
                            IntStream.range(0, TURNS)
                                    .forEach(turn -> chat.accept(
                                            messages.get(2 * turn).s(),
                                            messages.get(2 * turn + 1).s()));
                            for (int days : stock ? List.<Integer>of() : List.of(1, 4)) {
                                OutsizeClient.builder()
                                        .dynamoDbClient(dynamoDb)
                                        .clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(days)))
                                        .build()
                                        .cleanup(table)
                                        .run();
                            }
                        })
                        .writes()
                / TURNS;
    }

    private static BiConsumer<String, String> springAi(OutsizeClient client, String table, int window) {
        ChatMemory memory = MessageWindowChatMemory.builder()
                .chatMemoryRepository(new OutsizeChatMemoryRepository(client, table, null))
                .maxMessages(window)
                .build();
        return (question, answer) -> {
            memory.add("a", new UserMessage(question));
            memory.add("a", new AssistantMessage(answer));
        };
    }

    private static BiConsumer<String, String> langChain4j(OutsizeClient client, String table, int window) {
        var memory = dev.langchain4j.memory.chat.MessageWindowChatMemory.builder()
                .chatMemoryStore(new OutsizeChatMemoryStore(client, table))
                .maxMessages(window)
                .build();
        return (question, answer) -> {
            memory.add(dev.langchain4j.data.message.UserMessage.from(question));
            memory.add(AiMessage.from(answer));
        };
    }
}
