package dev.outsize.it.incremental;

import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Codec;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.it.Rig;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class ErasedListTest {
    private final Rig rig = new Rig();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAppendDoesNotStoreWhatItRemembersOfAnErasedList(boolean erasedElsewhere) {
        OutsizeClient client = client();
        append(client, fromS("secret-4711"));
        (erasedElsewhere ? client() : client).maintenance(rig.table).eraseItem(key("a", "1"));

        append(client, noise(5_000));

        assertThat(rig.get(client.dynamoDbClient()).get("v").l()).containsExactly(noise(5_000));
        assertThat(rig.partRows())
                .isNotEmpty()
                .noneMatch(row -> row.get("outsize:data")
                        .b()
                        .asString(StandardCharsets.ISO_8859_1)
                        .contains("secret-4711"));
    }

    private OutsizeClient client() {
        return rig.builder()
                .codec(Codec.NONE)
                .table(rig.table, table -> table.rule("v", Rule.split().incremental()))
                .build();
    }

    private void append(OutsizeClient client, AttributeValue element) {
        client.dynamoDbClient()
                .updateItem(update -> update.tableName(rig.table)
                        .key(key("a", "1"))
                        .updateExpression("SET v = list_append(if_not_exists(v, :none), :more)")
                        .expressionAttributeValues(
                                Map.of(":none", fromL(List.of()), ":more", fromL(List.of(element)))));
    }
}
