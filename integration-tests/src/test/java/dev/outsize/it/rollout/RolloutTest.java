package dev.outsize.it.rollout;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.ItemTooLargeException;
import dev.outsize.OutsizeClient;
import dev.outsize.RequestRefusedException;
import dev.outsize.RowKind;
import dev.outsize.Rule;
import dev.outsize.it.Product;
import dev.outsize.it.Rig;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import dev.outsize.testkit.RequestRecorder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbTable;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementRequest;

@ExtendWith(LocalServersExtension.class)
class RolloutTest {
    private final Rig rig = new Rig();
    private final DynamoDbTable<Product> readOnly =
            rig.builder().readOnly(true).build().table(rig.table, Product.SCHEMA);

    @Test
    void aReadOnlyClientUnpacksButWritesAsTheStockClientDoes() {
        Product product = Product.small("a");
        product.setDescription(prose(100_000).s());
        product.setImage(noise(100_000).b().asByteArray());
        rig.products().putItem(product);

        readOnly.putItem(readOnly.getItem(product));

        assertThat(rig.get(Rig.RAW)).containsAllEntriesOf(product.content());
    }

    @Test
    void aReadOnlyClientSaysWhyItCannotWriteAnOversizedItem() {
        assertThatThrownBy(() -> readOnly.putItem(Product.large("a")))
                .isInstanceOf(ItemTooLargeException.class)
                .hasMessageContaining("read-only");
        rig.assertNothingWritten();
    }

    @Test
    void storedRowsAreToldApartByImageOrKeysAndItemsUnpacked() {
        OutsizeClient client = rig.builder().build();
        rig.put(rig.client(Rule.split()), item("v", noise(9_000)));
        rig.put(rig.client(Rule.offloaded()), item("v", noise(8_000)));
        client.cleanup(rig.table).writersStopped().run();
        List<Map<String, AttributeValue>> rows = rig.rows();

        assertThat(rows.stream().map(RowKind::of)).containsExactly(RowKind.ITEM, RowKind.PART, RowKind.MARK);
        assertThat(rows.stream()
                        .map(row -> RowKind.of(key("a", row.get("edition").s()))))
                .containsExactly(RowKind.ITEM, RowKind.PART, RowKind.MARK);
        assertThat(client.unpack(rig.table, rows.get(0))).isEqualTo(item("v", noise(8_000)));
        assertThatThrownBy(() -> client.unpack(rig.table, rows.get(1))).isInstanceOf(RequestRefusedException.class);
    }

    @Test
    void partiQlNeedsNoOtherOperationUntilItMeetsAPackedValue() {
        Rig full = new Rig(LocalServers.sharedFull());
        DynamoDbClient noRules = full.builder()
                .table("another", t -> t.rule("v", Rule.split()))
                .build()
                .dynamoDbClient();
        ExecuteStatementRequest select = ExecuteStatementRequest.builder()
                .statement("SELECT * FROM \"" + full.table + "\"")
                .build();

        full.put(noRules, item("v", fromS("plain")));
        RequestRecorder sent = full.record();
        assertThat(noRules.executeStatement(select).items()).containsExactly(item("v", fromS("plain")));
        assertThat(sent.operations()).containsExactly("ExecuteStatement");

        full.put(full.client(Rule.split()), item("v", noise(9_000)));
        assertThat(noRules.executeStatement(select).items()).containsExactly(item("v", noise(9_000)));
    }
}
