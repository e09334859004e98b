package dev.outsize.examples.chat;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.OutsizeClient;
import dev.outsize.examples.Products;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.enhanced.dynamodb.Key;

@ExtendWith(LocalServersExtension.class)
class ChatHistoryTest {
    private static final Key TRIP =
            Key.builder().partitionValue("user-1").sortValue("trip").build();

    @Test
    void aConversationOutgrowsARowAndIsStillReadAndEditedInPieces(LocalServers servers) {
        String table = servers.createTable("userId", S, "topic", S);
        OutsizeClient client =
                OutsizeClient.builder().dynamoDbClient(servers.dynamoDb()).build();
        ChatHistory history = new ChatHistory(client, table);
        Random random = new Random(1);
        List<Message> said = Stream.generate(() -> Message.of("user", Products.noise(random, 12_000)))
                .limit(50)
                .toList();

        IntStream.range(0, 100).forEach(n -> history.add(TRIP, "turn " + n / 2, said.get(n / 2)));
        history.replace(TRIP, 47, said.get(47), Message.of("user", "[removed]"));
        client.cleanup(table).retention(Duration.ZERO).writersStopped().run();

        said.get(47).setText("[removed]");
        assertThat(history.length(TRIP)).isEqualTo(50);
        assertThat(history.recent(TRIP, 5)).usingRecursiveComparison().isEqualTo(said.subList(45, 50));
        assertThat(history.recent(TRIP, 99)).usingRecursiveComparison().isEqualTo(said);
        assertThat(history.page(TRIP, history.page(TRIP, null, 5).start(), 5).elements())
                .usingRecursiveComparison()
                .isEqualTo(said.subList(40, 45));

        history.delete(TRIP);
        assertThat(history.length(TRIP)).isZero();
    }
}
