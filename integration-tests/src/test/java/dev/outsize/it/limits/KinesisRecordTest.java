package dev.outsize.it.limits;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Rule;
import dev.outsize.TableSettings;
import dev.outsize.it.IndexedTables;
import dev.outsize.it.Rig;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;
import software.amazon.awssdk.enhanced.dynamodb.TableMetadata;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.document.EnhancedDocument;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** Kinesis skips a change record over 1 MB. An update's record has the row twice, with binary in Base64 twice. */
class KinesisRecordTest {
    private static final int RECORD_LIMIT = 1 << 20;
    private static final TableSchema<EnhancedDocument> KEYS = TableSchema.documentSchemaBuilder()
            .addIndexPartitionKey(TableMetadata.primaryIndexName(), "id", AttributeValueType.S)
            .addIndexSortKey(TableMetadata.primaryIndexName(), "edition", AttributeValueType.S)
            .build();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLargeValueLeavesARowThatKinesisWouldSkip(boolean classLevel) {
        Rig rig = new Rig();
        DynamoDbClient client =
                rig.client(classLevel ? TableSettings::largeByDefault : table -> table.rule("v", Rule.large()));
        for (AttributeValue value : List.of(noise(290 << 10), base64(390 << 10))) {
            rig.put(client, item("v", value));
            assertThat(recordOf(rig)).isLessThan(RECORD_LIMIT);
            assertThat(rig.get(client)).containsEntry("v", value);
        }
    }

    @Test
    void textIsNotCompressedIntoARowThatKinesisWouldSkip() {
        Rig rig = new Rig();
        rig.put(rig.client(Rule.compressed()), item("v", base64(390 << 10)));
        assertThat(recordOf(rig)).isLessThan(RECORD_LIMIT);
    }

    @Test
    void plainTextWithinTheRowTargetStaysPlain() {
        Rig rig = new Rig();
        rig.put(rig.client(TableSettings::largeByDefault), item("v", prose(290 << 10)));
        assertThat(rig.placeOf("v")).isEqualTo(Rig.Place.PLAIN);
    }

    @Test
    void aValueWithinTheRowTargetStaysInATableThatTakesNoPartRows() {
        Rig rig = new Rig(Rig.SERVERS.createTable(IndexedTables.definition(
                        "id", ScalarAttributeType.S, "edition", ScalarAttributeType.S)
                .andThen(table -> table.localSecondaryIndexes(index -> index.indexName("local")
                        .keySchema(
                                key -> key.attributeName("id").keyType(KeyType.HASH),
                                key -> key.attributeName("outsize:row").keyType(KeyType.RANGE))
                        .projection(projection -> projection.projectionType(ProjectionType.KEYS_ONLY))))));
        DynamoDbClient client = rig.withoutStore()
                .table(rig.table, table -> table.schema(KEYS).rule("v", Rule.large()))
                .build()
                .dynamoDbClient();
        rig.put(client, item("v", noise(290 << 10)));
        assertThat(rig.get(Rig.RAW)).isEqualTo(item("v", noise(290 << 10)));
    }

    /** Text that compresses to three quarters. */
    private static AttributeValue base64(int length) {
        return fromS(
                Base64.getEncoder().encodeToString(noise(length / 4 * 3).b().asByteArray()));
    }

    private static int recordOf(Rig rig) {
        Base64.Encoder encoder = Base64.getEncoder();
        return 2
                * rig.get(Rig.RAW).values().stream()
                        .mapToInt(value -> value.b() == null
                                ? value.s().length()
                                : encoder.encode(encoder.encode(value.b().asByteArray())).length)
                        .sum();
    }
}
