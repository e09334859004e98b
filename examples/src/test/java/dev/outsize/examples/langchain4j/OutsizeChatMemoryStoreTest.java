package dev.outsize.examples.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.memory.ChatMemory;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.outsize.OutsizeClient;
import dev.outsize.OutsizeMetric;
import dev.outsize.testkit.LocalServers;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

class OutsizeChatMemoryStoreTest {
    @Test
    void aTurnOfASlidingWindowCostsLittleMoreThanItsTwoMessages() {
        LocalServers servers = LocalServers.shared();
        DoubleAdder units = new DoubleAdder();
        OutsizeClient client = OutsizeClient.builder()
                .dynamoDbClient(servers.dynamoDb())
                .addMetricPublisher(new MetricPublisher() {
                    @Override
                    public void publish(MetricCollection call) {
                        call.metricValues(OutsizeMetric.CONSUMED_CAPACITY).forEach(units::add);
                    }

                    @Override
                    public void close() {}
                })
                .build();
        ChatMemory memory = MessageWindowChatMemory.builder()
                .id("a")
                .maxMessages(20)
                .chatMemoryStore(new OutsizeChatMemoryStore(
                        client, servers.createTable("id", ScalarAttributeType.S, "kind", ScalarAttributeType.S)))
                .build();
        Random random = new Random(1);
        List<ChatMessage> messages = IntStream.range(0, 600)
                .<ChatMessage>mapToObj(n -> {
                    String text = new BigInteger(3400, random).toString();
                    return n % 2 == 0 ? UserMessage.from(text) : AiMessage.from(text);
                })
                .toList();

        messages.forEach(memory::add);

        assertThat(memory.messages()).isEqualTo(messages.subList(580, 600));
        assertThat(units.sum() / 300).isBetween(2.0, 12.0);
        memory.clear();
        assertThat(memory.messages()).isEmpty();
    }
}
