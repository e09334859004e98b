package dev.outsize.it.maintenance;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.OutsizeClient;
import dev.outsize.OutsizeException;
import dev.outsize.RowKind;
import dev.outsize.Rule;
import dev.outsize.TableSettings;
import dev.outsize.it.Rig;
import dev.outsize.maintenance.Maintenance;
import dev.outsize.maintenance.Receipt;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.Gate;
import dev.outsize.testkit.LocalServersExtension;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsRequest;

@ExtendWith(LocalServersExtension.class)
class EraseTest {
    private final Rig rig = new Rig();
    private final String parts = rig.table + "-parts";
    private final Consumer<TableSettings> rules =
            t -> t.rule("v", Rule.split()).rule("w", Rule.offloaded()).partSize(2048);
    private final OutsizeClient client = rig.builder()
            .table(rig.table, rules.andThen(t -> t.partsTable(parts)))
            .build();

    @BeforeEach
    void storeReplacedAndMarkedPartsInEveryPlace() {
        Rig.SERVERS
                .s3()
                .putBucketVersioning(
                        versioning -> versioning.bucket(rig.bucket).versioningConfiguration(c -> c.status("Enabled")));
        client.createPartsTable(parts);
        for (Map<String, AttributeValue> key : List.of(key("a", "1"), key("a", "2"), key("b", "1"))) {
            rig.put(rig.client(rules), item(item(key, "v", noise(5_000)), "w", noise(6_000)));
            rig.put(client.dynamoDbClient(), item(item(key, "v", noise(7_000)), "w", noise(8_000)));
        }
        client.cleanup(rig.table).writersStopped().run();
    }

    @Test
    void erasingAnItemRemovesAllItsPartsAndNoOthers() {
        Receipt receipt = client.maintenance(rig.table).eraseItem(key("a", "1"));

        assertThat(List.of(receipt.items(), receipt.rows(), receipt.objects())).containsExactly(1L, 3 + 1 + 5L, 3L);
        assertThat(receipt.searched()).hasSize(3);
        assertThat(receipt.outOfReach()).anyMatch(place -> place.contains("Backups"));
        assertThat(client.maintenance(rig.table).verify().run().affected()).isEqualTo(2);
        assertThat(versions()).isEqualTo(6);
    }

    @Test
    void erasingEveryPartitionLeavesNothing() {
        assertThat(client.maintenance(rig.table).erasePartition(fromS("a")).items())
                .isEqualTo(2);
        assertThat(rig.get(client.dynamoDbClient(), key("b", "1"))).containsEntry("v", noise(7_000));

        client.maintenance(rig.table).erasePartition(fromS("b"));

        assertThat(rig.rows()).isEmpty();
        assertThat(new Rig(parts).rows()).allMatch(row -> RowKind.of(row) == RowKind.NOTE);
        assertThat(versions()).isZero();
    }

    @Test
    void objectsAreErasedPageByPageWithTheirUploadsAndDeleteMarkers() {
        List<String> objects = rig.objects().stream()
                .filter(name -> name.matches(".*/[0-9a-f]{48}"))
                .toList();
        for (String name : objects) {
            Rig.SERVERS.s3().deleteObject(delete -> delete.bucket(rig.bucket).key(name));
            Rig.SERVERS
                    .s3()
                    .createMultipartUpload(upload -> upload.bucket(rig.bucket).key(name));
        }
        Rig.RAW.deleteItem(delete -> delete.tableName(rig.table).key(key("a", "1")));
        ExecutionInterceptor shortPages = new ExecutionInterceptor() {
            @Override
            public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes unused) {
                return context.request() instanceof ListObjectVersionsRequest list
                        ? list.toBuilder().maxKeys(2).build()
                        : context.request();
            }
        };
        try (S3Client s3 = Rig.SERVERS
                .configure(S3Client.builder().overrideConfiguration(c -> c.addExecutionInterceptor(shortPages)))
                .build()) {
            Receipt receipt = rig.withoutStore()
                    .objectStore(S3ObjectStore.create(s3, rig.bucket))
                    .build()
                    .maintenance(rig.table)
                    .eraseItem(key("a", "1"));

            assertThat(receipt.objects()).isEqualTo(3 + 2 + 2);
        }
        assertThat(versions()).isEqualTo(6);
        assertThat(Rig.SERVERS
                        .s3()
                        .listMultipartUploads(list -> list.bucket(rig.bucket))
                        .uploads())
                .hasSize(4);
    }

    @Test
    void nothingIsErasedByAClientThatCannotFindTheParts() {
        String otherParts = parts + "-other";
        client.createPartsTable(otherParts);
        S3ObjectStore misspelt = S3ObjectStore.builder()
                .s3Client(Rig.SERVERS.s3())
                .bucket(rig.bucket)
                .keyPrefix("typo")
                .build();
        List<Map<String, AttributeValue>> before = rig.rows();

        for (OutsizeClient.Builder wrong : List.of(
                rig.builder(),
                rig.builder().table(rig.table, t -> t.partsTable(otherParts)),
                rig.withoutStore().table(rig.table, t -> t.partsTable(parts)),
                rig.withoutStore().objectStore(misspelt).table(rig.table, t -> t.partsTable(parts)))) {
            Maintenance maintenance = wrong.build().maintenance(rig.table);
            assertThatThrownBy(() -> maintenance.eraseItem(key("a", "1"))).hasMessageContaining("Nothing was erased");
            assertThatThrownBy(() -> maintenance.erasePartition(fromS("a"))).hasMessageContaining("Nothing was erased");
        }

        assertThat(rig.rows()).isEqualTo(before);
    }

    @Test
    void anItemWithADamagedEnvelopeCanBeErased() {
        rig.put(Rig.RAW, item("v", fromS("/OutsizeEnv/damaged")));

        assertThat(client.maintenance(rig.table).eraseItem(key("a", "1")).objects())
                .isEqualTo(3);
    }

    @Test
    void aNamesakeInAnotherAccountKeepsItsParts() {
        try (DynamoDbClient namesake = Namesake.inAnotherAccount(rig.table)) {
            rig.put(
                    rig.builder()
                            .dynamoDbClient(namesake)
                            .table(rig.table, rules.andThen(t -> t.partsTable(parts)))
                            .build()
                            .dynamoDbClient(),
                    item(item("v", noise(9_000)), "w", noise(9_000)));
        }
        Map<String, AttributeValue> theirs = rig.get(Rig.RAW);

        Receipt receipt = client.maintenance(rig.table).eraseItem(key("a", "1"));

        assertThat(List.of(receipt.rows(), receipt.objects())).containsExactly(3 + 1 + 5L, 3L);
        assertThat(client.unpack(rig.table, theirs)).isEqualTo(item(item("v", noise(9_000)), "w", noise(9_000)));
    }

    @Test
    void anErasureThatFailedIsFinishedByAnother() {
        try (FaultProxy proxy = FaultProxy.forS3(Rig.SERVERS);
                S3Client s3 = proxy.configure(S3Client.builder()).build()) {
            proxy.always("DeleteObjects", Fault.failDeletes(key -> true));
            OutsizeClient failing = rig.withoutStore()
                    .objectStore(S3ObjectStore.create(s3, rig.bucket))
                    .table(rig.table, t -> t.partsTable(parts))
                    .build();

            assertThatThrownBy(() -> failing.maintenance(rig.table).eraseItem(key("a", "1")))
                    .isInstanceOf(OutsizeException.class);
        }
        Receipt receipt = client.maintenance(rig.table).eraseItem(key("a", "1"));

        assertThat(List.of(receipt.items(), receipt.rows(), receipt.objects())).containsExactly(0L, 0L, 3L);
    }

    @Test
    void aWriteDuringTheErasureIsNotPassedOverInSilence() {
        try (FaultProxy proxy = FaultProxy.forDynamoDb(Rig.SERVERS);
                DynamoDbClient held = proxy.configure(DynamoDbClient.builder()).build()) {
            Gate gate = new Gate();
            proxy.once("BatchWriteItem", Fault.hold(gate));
            CompletableFuture<Receipt> erasure = CompletableFuture.supplyAsync(() -> rig.builder()
                    .dynamoDbClient(held)
                    .table(rig.table, t -> t.partsTable(parts))
                    .build()
                    .maintenance(rig.table)
                    .eraseItem(key("a", "1")));
            gate.awaitArrival();
            rig.put(Rig.RAW, key("a", "1"));
            gate.release();

            assertThatThrownBy(erasure::join).hasMessageContaining("written during the erasure");
        }
    }

    /** Of parts and marks, leaving out the clean-up's own records. */
    private long versions() {
        return Rig.SERVERS.s3().listObjectVersions(list -> list.bucket(rig.bucket)).versions().stream()
                .filter(version -> version.key().matches(".*/[0-9a-f]{64}/.*"))
                .count();
    }
}
