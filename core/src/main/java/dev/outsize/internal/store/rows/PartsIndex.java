package dev.outsize.internal.store.rows;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.TableFacts;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Dynamo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.BillingModeSummary;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexDescription;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndexUpdate;
import software.amazon.awssdk.services.dynamodb.model.IndexStatus;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughput;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.UpdateTableRequest;

/** The global index that lists Outsize's own rows. No item has its sort key, so it holds nothing else. */
public final class PartsIndex {
    /** Everything of a row but its data. */
    static final List<String> PROJECTED = List.of(PartRow.LINK, PartRow.SIZE, Marks.TIME);

    static final AttributeDefinition SORT_KEY = AttributeDefinition.builder()
            .attributeName(PartRow.KIND)
            .attributeType(ScalarAttributeType.S)
            .build();

    private static final String NAME = "outsize-parts";

    private PartsIndex() {}

    /** Indexes each table in which the given one's part rows can be. It does not wait for the backfill. */
    public static Task<Unit> create(Engine engine, String tableId) {
        Dynamo dynamo = engine.dynamo();
        String partsTable = engine.catalog().options(tableId).partsTable();
        return dynamo.describeTable(tableId).then(table -> {
            boolean holdsRows = TableFacts.of(table).keys().reservedRange().isPresent();
            if (partsTable == null && !holdsRows) {
                throw new ConfigurationException(
                        "Table " + Printable.quote(tableId)
                                + " has no string or binary sort key, so it holds no part rows and the clean-up does not scan it. If its writers use a parts table, give this client their partsTable.");
            }
            Task<Unit> own = holdsRows ? addTo(dynamo, tableId, table) : Task.unit();
            return partsTable == null
                    ? own
                    : PartsTableRows.explaining(partsTable, dynamo.describeTable(partsTable))
                            .then(parts -> {
                                PartsTableRows.requireKeysOf(parts);
                                return own.then(done -> addTo(dynamo, partsTable, parts));
                            });
        });
    }

    static GlobalSecondaryIndex on(String partitionKey) {
        return GlobalSecondaryIndex.builder()
                .indexName(NAME)
                .keySchema(
                        KeySchemaElement.builder()
                                .attributeName(partitionKey)
                                .keyType(KeyType.HASH)
                                .build(),
                        KeySchemaElement.builder()
                                .attributeName(PartRow.KIND)
                                .keyType(KeyType.RANGE)
                                .build())
                .projection(projection ->
                        projection.projectionType(ProjectionType.INCLUDE).nonKeyAttributes(PROJECTED))
                .build();
    }

    /** An index of the right shape, whatever its name, since a team's own template may have made it. */
    static Optional<GlobalSecondaryIndexDescription> in(TableDescription table) {
        Set<KeySchemaElement> keys =
                Set.copyOf(on(TableFacts.of(table).keys().partition()).keySchema());
        return table.globalSecondaryIndexes().stream()
                .filter(index ->
                        Set.copyOf(index.keySchema()).equals(keys) && index.indexStatus() != IndexStatus.DELETING)
                .filter(index -> index.projection().projectionType() == ProjectionType.ALL
                        || index.projection().nonKeyAttributes().containsAll(PROJECTED))
                .max(Comparator.comparing(PartsIndex::isReady));
    }

    /** An index is {@code UPDATING} while its capacity changes, and can be read then. */
    static boolean isReady(GlobalSecondaryIndexDescription index) {
        return (index.indexStatus() == IndexStatus.ACTIVE || index.indexStatus() == IndexStatus.UPDATING)
                && !Boolean.TRUE.equals(index.backfilling());
    }

    private static Task<Unit> addTo(Dynamo dynamo, String id, TableDescription table) {
        if (in(table).isPresent()) {
            return Task.unit();
        }
        if (table.globalSecondaryIndexes().stream()
                .anyMatch(index -> index.indexName().equals(NAME))) {
            return Task.defer(() -> {
                throw new ConfigurationException("Table " + Printable.quote(id) + " has an index called " + NAME
                        + " that is being deleted or is not a parts index. Try again once it is gone.");
            });
        }
        TableKeys keys = TableFacts.of(table).keys();
        GlobalSecondaryIndex index = on(keys.partition());
        List<AttributeDefinition> attributes = new ArrayList<>(table.attributeDefinitions());
        attributes.removeIf(SORT_KEY::equals);
        attributes.add(SORT_KEY);
        UpdateTableRequest request = UpdateTableRequest.builder()
                .tableName(id)
                .attributeDefinitions(attributes)
                .globalSecondaryIndexUpdates(GlobalSecondaryIndexUpdate.builder()
                        .create(create -> create.indexName(NAME)
                                .keySchema(index.keySchema())
                                .projection(index.projection())
                                .provisionedThroughput(capacityFor(table)))
                        .build())
                .build();
        return dynamo.send(request, DynamoDbClient::updateTable, DynamoDbAsyncClient::updateTable)
                .discard()
                // Another caller, or an attempt whose reply was lost, may have made it meanwhile.
                .recover(
                        DynamoDbException.class,
                        refusal -> dynamo.describeTable(id).map(now -> {
                            if (in(now).isEmpty()) {
                                throw refusal;
                            }
                            return Unit.UNIT;
                        }));
    }

    /** An index that runs out of capacity throttles its table's writes, so it starts with as much as the table has. */
    private static @Nullable ProvisionedThroughput capacityFor(TableDescription table) {
        BillingModeSummary billing = table.billingModeSummary();
        return billing != null && billing.billingMode() == BillingMode.PAY_PER_REQUEST
                ? null
                : ProvisionedThroughput.builder()
                        .readCapacityUnits(table.provisionedThroughput().readCapacityUnits())
                        .writeCapacityUnits(table.provisionedThroughput().writeCapacityUnits())
                        .build();
    }
}
