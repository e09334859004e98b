package dev.outsize.it.iam;

import static dev.outsize.it.iam.Shop.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.BlobConverter;
import dev.outsize.Cleanup;
import dev.outsize.Holds;
import dev.outsize.UnreadableValueException;
import dev.outsize.it.Data;
import dev.outsize.it.TickingClock;
import dev.outsize.it.iam.Shop.Layout;
import dev.outsize.maintenance.Maintenance;
import dev.outsize.testkit.LocalServersExtension;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** Each published policy allows every request of its role's work, and nothing that the work never asks for. */
@ExtendWith(LocalServersExtension.class)
class PolicyTest {
    @Test
    void theApplicationsPolicyFitsItsRequests() throws IOException {
        assertFits("application", shop -> {
            DynamoDbClient client = shop.role().dynamoDbClient();
            client.putItem(put -> put.tableName(shop.table).item(shop.item("a")));
            client.updateItem(update -> update.tableName(shop.table)
                    .key(key("a"))
                    .updateExpression("SET image = :image")
                    .expressionAttributeValues(Map.of(":image", shop.item("a").get("image"))));
            var page = client.query(query -> query.tableName(shop.table)
                    .keyConditionExpression("id = :id")
                    .expressionAttributeValues(Map.of(":id", fromS("a"))));
            assertThat(page.items()).hasSize(1);
            client.putItem(put -> put.tableName(shop.table).item(Shop.withBlob(key("b"), 9 << 20)));
            var video = client.getItem(get -> get.tableName(shop.table).key(key("b")))
                    .item()
                    .get("video");
            client.putItem(put -> put.tableName(shop.table).item(Data.item(key("c"), "video", video)));
            assertThat(new BlobConverter().transformTo(video).read(0, 10)).hasSize(10);
            shop.loseObjects();
            assertThatThrownBy(() ->
                            client.getItem(get -> get.tableName(shop.table).key(key("a"))))
                    .isInstanceOf(UnreadableValueException.class);
            client.deleteItem(delete -> delete.tableName(shop.table).key(key("a")));
        });
    }

    @Test
    void theCleanupsPolicyFitsItsRequests() throws IOException {
        assertFits("cleanup", List.of(Layout.values()), shop -> {
            shop.put("c");
            shop.loseObjects();
            shop.put("a");
            shop.put("a");
            shop.abandonUploads();
            assertThat(cleanup(shop, 1).run().marked().parts()).isEqualTo(2);
            assertThat(cleanup(shop, 40).run().deleted().parts()).isEqualTo(2);
            shop.putLarge("b");
            Clock ticking = new TickingClock(Instant.now().plus(Duration.ofDays(41)));
            assertThat(shop.role(ticking)
                            .cleanup(shop.table)
                            .maxUnitsPerSecond(199)
                            .timeBudget(TickingClock.TICK)
                            .run()
                            .complete())
                    .isFalse();
            // A limit starts with short pages, and a page of the index that ends within a partition leads to a query.
            assertThat(cleanup(shop, 42).run().complete()).isTrue();
            assertThat(cleanup(shop, 42)
                            .maxUnitsPerSecond(199)
                            .dryRun()
                            .timeBudget(Duration.ofMinutes(1))
                            .run()
                            .live()
                            .parts())
                    .isPositive();
        });
    }

    @Test
    void thePolicyForHoldsFitsItsRequests() throws IOException {
        assertFits("holds", shop -> {
            Holds holds = shop.role().holds(shop.table);
            holds.place("audit", "A backup is kept");
            assertThat(holds.list()).hasSize(1);
            assertThat(holds.release("audit")).isTrue();
            assertThat(holds.release("audit")).isFalse();
        });
    }

    @Test
    void theReadOnlyPolicyFitsAnalyzeInspectAndVerify() throws IOException {
        assertFits("read", shop -> {
            shop.put("a");
            Maintenance maintenance = shop.role().maintenance(shop.table);
            maintenance.analyze().run();
            assertThat(maintenance.inspect(key("a"))).isPresent();
            assertThat(maintenance.parentOf(shop.objects().get(0))).isEqualTo(key("a"));
            assertThat(maintenance.verify().run().affected()).isEqualTo(1);
            shop.loseObjects();
            assertThat(maintenance.verify().run().problemCount()).isEqualTo(1);
        });
    }

    @Test
    void theMigrationsPolicyFitsPackAdoptAndUnpack() throws IOException {
        assertFits("migrate", shop -> {
            Maintenance maintenance = shop.role().maintenance(shop.table);
            shop.putPlain("a");
            shop.beforeNextUpdate(() -> shop.putPlain("a"));
            assertThat(maintenance.pack().run().affected()).isEqualTo(1);
            assertThat(maintenance.adopt(shop.putRestored("b")).run().affected())
                    .isEqualTo(1);
            assertThat(maintenance.unpackDroppingContentTypes().run().affected())
                    .isEqualTo(2);
            shop.put("c");
            shop.loseObjects();
            assertThat(maintenance.unpackDroppingContentTypes().run().problemCount())
                    .isEqualTo(1);
        });
    }

    @Test
    void theErasuresPolicyFitsItsRequests() throws IOException {
        assertFits("erase", shop -> {
            shop.put("a");
            shop.loseObjects();
            assertThatThrownBy(() -> shop.role().maintenance(shop.table).eraseItem(key("a")))
                    .hasMessageContaining("Nothing was erased");
            shop.put("a");
            shop.put("b");
            shop.abandonUploads();
            Maintenance maintenance = shop.role().maintenance(shop.table);
            assertThat(maintenance.eraseItem(key("a")).items()).isEqualTo(1);
            assertThat(maintenance.erasePartition(fromS("b")).items()).isEqualTo(1);
            shop.putShortenedList("c");
            shop.beforeNextUpdate(() -> shop.putShortenedList("c"));
            assertThat(maintenance.eraseReplacedWithWritersStopped(key("c")).objects())
                    .isPositive();
        });
    }

    private static Cleanup cleanup(Shop shop, int daysLater) {
        return shop.role(Clock.offset(Clock.systemUTC(), Duration.ofDays(daysLater)))
                .cleanup(shop.table)
                .recoveryPoints(shop::recoveryPoints);
    }

    private static void assertFits(String policy, Consumer<Shop> work) throws IOException {
        assertFits(policy, List.of(Layout.BUCKET, Layout.VERSIONED_BUCKET_AND_PARTS_TABLE), work);
    }

    private static void assertFits(String policy, List<Layout> layouts, Consumer<Shop> work) throws IOException {
        List<Access> needed = new ArrayList<>();
        for (Layout layout : layouts) {
            try (Shop shop = new Shop(layout)) {
                work.accept(shop);
                needed.addAll(shop.needed());
            }
        }
        Policy.read(policy).assertAllowsExactly(needed);
    }
}
