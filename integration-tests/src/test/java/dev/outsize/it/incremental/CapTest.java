package dev.outsize.it.incremental;

import static dev.outsize.it.incremental.Chats.KEY;
import static dev.outsize.it.incremental.Chats.messages;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.ListAttribute;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.internal.format.Pointer;
import dev.outsize.it.Data;
import dev.outsize.it.Rig;
import dev.outsize.testkit.LocalServersExtension;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

@ExtendWith(LocalServersExtension.class)
class CapTest {
    @AutoClose
    private final Chats chats = new Chats();

    private final Rig rig = chats.rig;

    @ParameterizedTest
    @CsvSource({"7,0", "0,5000", "40,9000", "3,9000", "0,10"})
    void everyKindOfWriteKeepsTheNewestThatFit(int elements, int bytes) {
        Rule counted = elements == 0 ? Rule.split() : Rule.split().keepLast(elements);
        OutsizeClient client =
                chats.builder(bytes == 0 ? counted : counted.keepBytes(bytes)).build();
        DynamoDbClient low = client.dynamoDbClient();
        Random random = new Random(elements + bytes);
        List<String> model = new ArrayList<>();
        for (int step = 0; step < 40; step++) {
            List<String> more = messages(10 * step, 10 * step + 1 + random.nextInt(step % 9 == 0 ? 9 : 2));
            model.addAll(more);
            Map<String, AttributeValue> whole = Data.item("v", Chats.valueOf(model));
            switch (random.nextInt(8)) {
                case 0, 1 -> rig.put(low, whole);
                case 2 ->
                    low.batchWriteItem(batch -> batch.requestItems(Map.of(
                            rig.table,
                            List.of(WriteRequest.builder()
                                    .putRequest(put -> put.item(whole))
                                    .build()))));
                case 3 ->
                    low.updateItem(update -> update.tableName(rig.table)
                            .key(Data.key("a", "1"))
                            .updateExpression("SET v = :v")
                            .expressionAttributeValues(Map.of(":v", whole.get("v"))));
                case 4 ->
                    low.updateItem(update -> update.tableName(rig.table)
                            .key(Data.key("a", "1"))
                            .updateExpression("SET v = list_append(if_not_exists(v, :none), :v)")
                            .expressionAttributeValues(
                                    Map.of(":v", Chats.valueOf(more), ":none", Chats.valueOf(List.of()))));
                default -> chats.listOf(client).append(KEY, more);
            }
            // An element takes its text, and three bytes for its type and length.
            while (model.size() > 1
                    && ((elements > 0 && model.size() > elements)
                            || (bytes > 0
                                    && model.stream()
                                                    .mapToInt(each -> each.length() + 3)
                                                    .sum()
                                            > bytes))) {
                model.remove(0);
            }
            assertThat(rig.get(chats.builder(null).build().dynamoDbClient()).get("v"))
                    .as("step %d", step)
                    .isEqualTo(Chats.valueOf(model));
        }
    }

    @Test
    void aDroppedElementLeavesStorageWithinTheCapsNumberOfAppends() {
        ListAttribute<String> list = chats.list(Rule.split().keepLast(20));
        list.append(KEY, messages(0, 20));
        List<Pointer> first = chats.stored().parts();

        messages(20, 40).forEach(each -> list.append(KEY, List.of(each)));

        assertThat(chats.stored().parts()).isNotEmpty().doesNotContainAnyElementsOf(first);
    }

    @Test
    void aSlidingWindowThatIsPutWholeKeepsItsSegmentButARedactionDoesNot() {
        DynamoDbClient client =
                chats.builder(Rule.split().incremental()).build().dynamoDbClient();
        List<String> window = new ArrayList<>(messages(0, 20));
        rig.put(client, Data.item("v", Chats.valueOf(window)));
        List<Pointer> first = chats.stored().parts();

        for (String next : messages(20, 23)) {
            window.remove(1);
            window.add(next);
            rig.put(client, Data.item("v", Chats.valueOf(window)));
            assertThat(rig.get(client).get("v")).isEqualTo(Chats.valueOf(window));
        }
        assertThat(chats.stored().parts()).containsAll(first);

        window.set(1, "removed");
        rig.put(client, Data.item("v", Chats.valueOf(window)));
        assertThat(chats.stored().parts()).doesNotContainAnyElementsOf(first);
    }
}
