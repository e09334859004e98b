package dev.outsize.it.reuse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.BlobConverter;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.UnreadableValueException;
import dev.outsize.it.Data;
import dev.outsize.it.Rig;
import dev.outsize.it.simulation.Blobs;
import dev.outsize.it.simulation.SimulatedClock;
import dev.outsize.testkit.LocalServersExtension;
import dev.outsize.testkit.RequestRecorder;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A client takes parts to be there only for a while after it has seen them. */
@ExtendWith(LocalServersExtension.class)
class RepairTest {
    private static final Duration MOST_OF_THE_WINDOW = Duration.ofMinutes(3);
    private static final Map<String, AttributeValue> ITEM = Data.item("v", Data.noise(9_000));

    private final Rig rig = new Rig();
    private final SimulatedClock clock = new SimulatedClock();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPutAfterTheWindowStoresALostValueAgainThoughItWasReusedMeanwhile(boolean split) {
        DynamoDbClient client = client(rig.builder(), split ? Rule.split() : Rule.offloaded());
        rig.put(client, ITEM);
        AttributeValue first = pointer();
        loseParts();

        clock.advance(MOST_OF_THE_WINDOW);
        rig.put(client, ITEM);
        assertThat(pointer()).isEqualTo(first);
        clock.advance(MOST_OF_THE_WINDOW);
        rig.put(client, ITEM);

        assertThat(rig.get(client)).isEqualTo(ITEM);
    }

    @Test
    void aClientWithNoWindowRepairsAtOnce() {
        DynamoDbClient client = client(rig.builder().reuseWindow(Duration.ZERO), Rule.offloaded());
        rig.put(client, ITEM);
        rig.get(client);
        loseParts();

        rig.put(client, ITEM);

        assertThat(rig.get(client)).isEqualTo(ITEM);
    }

    @Test
    void fetchingThePartsRenewsTheWindow() {
        DynamoDbClient client = client(rig.builder(), Rule.offloaded());
        rig.put(client, ITEM);
        AttributeValue first = pointer();
        clock.advance(Duration.ofDays(1));

        rig.put(client, rig.get(client));

        assertThat(pointer()).isEqualTo(first);
    }

    @Test
    void aValueFromThePartCacheRepairsItsLostParts() {
        DynamoDbClient client = client(rig.builder().partCache(1 << 20), Rule.offloaded());
        rig.put(client, ITEM);
        rig.get(client);
        loseParts();
        clock.advance(MOST_OF_THE_WINDOW.multipliedBy(2));

        rig.put(client, rig.get(client));

        assertThat(rig.get(rig.client(Rule.offloaded()))).isEqualTo(ITEM);
    }

    @Test
    void aClockThatWasSetBackDoesNotLengthenTheWindow() {
        DynamoDbClient client = client(rig.builder(), Rule.offloaded());
        rig.put(client, ITEM);
        loseParts();
        clock.advance(Duration.ofHours(-1));

        rig.put(client, ITEM);

        assertThat(rig.get(client)).isEqualTo(ITEM);
    }

    @Test
    void puttingBackALostBlobFailsAndSupplyingItAfreshRepairsIt() {
        DynamoDbClient client = client(rig.builder(), Rule.blob());
        rig.put(client, Data.item("v", Blobs.of(ITEM.get("v"))));
        loseParts();
        clock.advance(MOST_OF_THE_WINDOW.multipliedBy(2));
        Map<String, AttributeValue> read = rig.get(client);

        assertThatThrownBy(() -> rig.put(client, read))
                .isInstanceOfSatisfying(
                        UnreadableValueException.class,
                        lost -> assertThat(lost.reason()).isEqualTo(UnreadableValueException.Reason.MISSING_PART));
        rig.put(client, Data.item("v", Blobs.of(ITEM.get("v"))));

        assertThat(new BlobConverter().transformTo(rig.get(client).get("v")).read(0, 9_000))
                .isEqualTo(ITEM.get("v").b().asByteArray());
    }

    @Test
    void aBlobThatIsPutBackIsLookedForOnceInAWindowAndNeverCopied() {
        rig.put(rig.client(Rule.blob()), Data.item("v", Blobs.of(ITEM.get("v"))));
        DynamoDbClient client = client(rig.builder(), Rule.blob());
        Map<String, AttributeValue> read = rig.get(client);
        RequestRecorder sent = rig.record();

        for (int i = 0; i < 3; i++) {
            rig.put(client, read);
            clock.advance(MOST_OF_THE_WINDOW);
        }

        assertThat(sent.operations())
                .filteredOn(name -> !name.equals("DescribeTable"))
                .containsExactly("HeadObject", "PutItem", "PutItem", "HeadObject", "PutItem");
    }

    private DynamoDbClient client(OutsizeClient.Builder builder, Rule rule) {
        return builder.clock(clock)
                .table(rig.table, table -> table.rule("v", rule))
                .build()
                .dynamoDbClient();
    }

    private AttributeValue pointer() {
        return rig.get(Rig.RAW).get("v");
    }

    private void loseParts() {
        rig.objects()
                .forEach(name -> rig.servers
                        .s3()
                        .deleteObject(delete -> delete.bucket(rig.bucket).key(name)));
        rig.partRows()
                .forEach(row -> Rig.RAW.deleteItem(delete ->
                        delete.tableName(rig.table).key(Map.of("id", row.get("id"), "edition", row.get("edition")))));
    }
}
