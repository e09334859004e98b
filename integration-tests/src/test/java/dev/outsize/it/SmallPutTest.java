package dev.outsize.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.Rule;
import dev.outsize.testkit.LocalServersExtension;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/** A put that asks for the old item always takes the commit loop, so it is the measure of the short way. */
@ExtendWith(LocalServersExtension.class)
class SmallPutTest {
    private final Rig rig = new Rig();

    @ParameterizedTest
    @ValueSource(ints = {10, 99, 100, 101, 1000, 1010, 1015, 1020, 1030})
    void aSmallPutStoresWhatTheCommitLoopStores(int size) {
        for (Rule rule : List.of(Rule.compressed(), Rule.split(100), Rule.large())) {
            DynamoDbClient client = rig.client(rule);
            Map<String, AttributeValue> item = Data.item("v", Data.prose(size));
            client.putItem(put -> put.tableName(rig.table).item(item));
            var quick = rig.placeOf("v");

            client.putItem(put -> put.tableName(rig.table).item(item).returnValues(ReturnValue.ALL_OLD));

            assertThat(rig.placeOf("v")).as("%s", rule).isEqualTo(quick);
        }
    }
}
