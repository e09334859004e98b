package dev.outsize.it.maintenance;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.CleanupException;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.it.Rig;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.maintenance.Maintenance;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServersExtension;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** Jobs that were given another key prefix or other stores than the table's writers have. */
@ExtendWith(LocalServersExtension.class)
class WrongStoresTest {
    private final Rig rig = new Rig();
    private final OutsizeClient writer = under("theirs");
    private final Maintenance mistaken = under("outsize").maintenance(rig.table);

    @Test
    void noMigrationChangesAnythingUnderAnotherPrefix() {
        offload("a");
        offload("b");
        rig.put(Rig.RAW, item(key("c", "1"), "v", noise(5_000)));
        List<Map<String, AttributeValue>> rows = rig.rows();

        for (ItemJob job :
                List.of(mistaken.pack(), mistaken.pack().dryRun(), mistaken.unpack(), mistaken.adopt("x-1"))) {
            assertThatThrownBy(job::run)
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContainingAll("Nothing was changed", rig.bucket + "/outsize/", "key prefix");
        }

        assertThat(rig.rows()).isEqualTo(rows);
        assertThat(rig.objects()).hasSize(2);
    }

    @Test
    void packingWithoutTheWritersBucketIsRefused() {
        offload("a");
        OutsizeClient client =
                rig.withoutStore().tableDefaults(t -> t.rule("v", Rule.split())).build();

        assertThatThrownBy(client.maintenance(rig.table).pack()::run).hasMessageContaining("objectStore");
    }

    @Test
    void theOnlyPointerIsFoundInTheLastRowWhateverTheShardOrTheTimeBudget() {
        for (int batch = 0; batch < 10; batch++) {
            List<WriteRequest> puts = IntStream.range(batch * 25, batch * 25 + 25)
                    .mapToObj(id -> item(key("item-" + id, "1"), "v", fromS("small")))
                    .map(item -> WriteRequest.builder()
                            .putRequest(put -> put.item(item))
                            .build())
                    .toList();
            Rig.RAW.batchWriteItem(write -> write.requestItems(Map.of(rig.table, puts)));
        }
        offload(rig.rows().get(249).get("id").s());

        for (int shard = 0; shard < 2; shard++) {
            assertThatThrownBy(mistaken.pack().shard(shard, 2)::run).isInstanceOf(ConfigurationException.class);
        }
        assertThatThrownBy(under("outsize").cleanup(rig.table)::run).isInstanceOf(CleanupException.class);
        ItemJob.Report cutShort =
                mistaken.pack().timeBudget(Duration.ofMillis(1)).run();
        assertThat(cutShort.items()).isZero();
        assertThatThrownBy(mistaken.pack().resumeFrom(cutShort.resumeToken().orElseThrow())::run)
                .hasMessageContaining("are not in");
    }

    @Test
    void aLostPartKeepsNoJobFromRunning() {
        offload("a");
        Rig.SERVERS
                .s3()
                .deleteObject(
                        delete -> delete.bucket(rig.bucket).key(rig.objects().get(0)));
        Maintenance maintenance = writer.maintenance(rig.table);
        assertThat(maintenance.verify().run().problems()).hasSize(1);
        assertThat(maintenance.unpack().run().problems()).hasSize(1);

        offload("b");
        rig.put(Rig.RAW, item(key("c", "1"), "v", noise(5_000)));

        assertThat(maintenance.pack().run().affected()).isEqualTo(1);
        assertThat(writer.cleanup(rig.table).run().complete()).isTrue();
    }

    private void offload(String id) {
        rig.put(writer.dynamoDbClient(), item(key(id, "1"), "v", noise(5_000)));
    }

    private OutsizeClient under(String prefix) {
        return rig.withoutStore()
                .objectStore(S3ObjectStore.builder()
                        .s3Client(Rig.SERVERS.s3())
                        .bucket(rig.bucket)
                        .keyPrefix(prefix)
                        .build())
                .tableDefaults(t -> t.rule("v", Rule.offloaded()))
                .build();
    }
}
