package dev.outsize.it.incremental;

import dev.outsize.ListAttribute;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.internal.format.Envelope;
import dev.outsize.it.Data;
import dev.outsize.it.QuickRetries;
import dev.outsize.it.Rig;
import dev.outsize.testkit.FaultProxy;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.enhanced.dynamodb.TableMetadata;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.document.DocumentTableSchema;
import software.amazon.awssdk.enhanced.dynamodb.document.EnhancedDocument;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A table of documents with the list {@code v}, behind a proxy. */
final class Chats implements AutoCloseable {
    static final Key KEY = Key.builder().partitionValue("a").sortValue("1").build();
    static final TableSchema<EnhancedDocument> SCHEMA = schema().build();

    final Rig rig = new Rig();
    final FaultProxy proxy = FaultProxy.forDynamoDb(Rig.SERVERS);
    final DynamoDbClient sdk =
            QuickRetries.upTo(3, proxy.configure(DynamoDbClient.builder())).build();

    static DocumentTableSchema.Builder schema() {
        return TableSchema.documentSchemaBuilder()
                .addIndexPartitionKey(TableMetadata.primaryIndexName(), "id", AttributeValueType.S)
                .addIndexSortKey(TableMetadata.primaryIndexName(), "edition", AttributeValueType.S);
    }

    /** A rule of null is none. */
    OutsizeClient.Builder builder(Rule rule) {
        return rig.builder()
                .dynamoDbClient(sdk)
                .table(rig.table, table -> Optional.ofNullable(rule).ifPresent(given -> table.rule("v", given)));
    }

    /** As another process would have it. */
    ListAttribute<String> list(Rule rule) {
        return listOf(builder(rule).build());
    }

    ListAttribute<String> listOf(OutsizeClient client) {
        return client.listAttribute(client.table(rig.table, SCHEMA), "v", String.class);
    }

    /** Each starts with its number, and hardly shrinks. */
    static List<String> messages(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(n -> n + ":"
                        + Base64.getEncoder()
                                .encodeToString(Data.noise(600 + n).b().asByteArray())
                                .substring(0, 600))
                .toList();
    }

    static AttributeValue valueOf(List<String> elements) {
        return AttributeValue.fromL(elements.stream().map(AttributeValue::fromS).toList());
    }

    Envelope stored() {
        return Envelope.parse(rig.get(Rig.RAW).get("v"));
    }

    void update(Rule rule, String expression) {
        builder(rule)
                .build()
                .dynamoDbClient()
                .updateItem(update ->
                        update.tableName(rig.table).key(Data.key("a", "1")).updateExpression(expression));
    }

    @Override
    public void close() {
        sdk.close();
        proxy.close();
    }
}
