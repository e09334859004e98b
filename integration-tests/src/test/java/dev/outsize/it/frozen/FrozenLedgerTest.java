package dev.outsize.it.frozen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.ListAttribute;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.it.Data;
import dev.outsize.it.Rig;
import dev.outsize.s3.S3ObjectStore;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.enhanced.dynamodb.TableMetadata;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.document.EnhancedDocument;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** Goes on with lists as format 3 first stored them, and with their cursors. The files in {@code format-3} are never regenerated. */
class FrozenLedgerTest {
    static final TableSchema<EnhancedDocument> SCHEMA = TableSchema.documentSchemaBuilder()
            .addIndexPartitionKey(TableMetadata.primaryIndexName(), "id", AttributeValueType.S)
            .addIndexSortKey(TableMetadata.primaryIndexName(), "sort", AttributeValueType.S)
            .build();
    private static final String TABLE = "frozen-3";
    private static String bucket;

    static Key key(String id) {
        return Key.builder().partitionValue(id).sortValue("1").build();
    }

    static List<String> messages(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> n + " Größe "
                        + Base64.getEncoder()
                                .encodeToString(Data.noise(40 + n).b().asByteArray()))
                .toList();
    }

    @BeforeAll
    static void load() {
        bucket = Rig.SERVERS.createBucket();
        FrozenFiles.createTable(Rig.RAW, TABLE, "id", "sort", ScalarAttributeType.S);
        FrozenFiles.load("format-3", Rig.SERVERS, bucket);
    }

    @Test
    void theFilesAreAsTheyWereFrozen() throws NoSuchAlgorithmException {
        assertThat(FrozenFiles.digest("format-3", "rows.jsonl", "objects.jsonl"))
                .isEqualTo("dbcbf7d3401cda0cdd0ea68f6406672e67a1a22e887fff0700cd49ade351c290");
    }

    @ParameterizedTest
    @CsvSource({"rows,AYFxU6AqQtBUAAAAAAAAAAoEYrPf", "objects,AZaKviIaCLYlAAAAAAAAAAoWcku0"})
    void theElementsKeysAndCursorsOutliveTheCleanUp(String id, String cursor) {
        OutsizeClient client = OutsizeClient.builder()
                .dynamoDbClient(Rig.RAW)
                .objectStore(S3ObjectStore.create(Rig.SERVERS.s3(), bucket))
                .table(
                        TABLE,
                        table -> table.rule(
                                "v", (id.equals("rows") ? Rule.split(100) : Rule.offloaded(100)).keepLast(7)))
                .build();
        ListAttribute<String> list = client.listAttribute(client.table(TABLE, SCHEMA), "v", String.class);
        client.cleanup(TABLE).writersStopped().retention(Duration.ZERO).run();
        assertThat(client.maintenance(TABLE).verify().run().problems()).isEmpty();
        assertThat(list.stream(key(id))).isEqualTo(messages(5, 12));

        list.append(key(id), List.of("repeat"), append -> append.idempotencyKey("turn 0"));
        list.append(key(id), messages(12, 13), append -> append.idempotencyKey("turn 4"));

        assertThat(list.after(key(id), cursor, 9).elements()).isEqualTo(messages(10, 13));
    }
}
