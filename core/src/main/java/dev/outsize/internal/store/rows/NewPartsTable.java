package dev.outsize.internal.store.rows;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.OutsizeException;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.TableFacts;
import dev.outsize.internal.task.Backoff;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Refusals;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.SSEDescription;
import software.amazon.awssdk.services.dynamodb.model.SSESpecification;
import software.amazon.awssdk.services.dynamodb.model.SSEType;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.TableStatus;

/** Creates a parts table. */
public final class NewPartsTable {
    private static final Logger LOG = LoggerFactory.getLogger(OutsizeClient.class);

    /** About five minutes. */
    private static final int MAX_POLLS = 200;

    private NewPartsTable() {}

    /** Parts are their items' data, so they get the same KMS key. */
    public static Task<Unit> likeItsUsers(Engine engine, String name) {
        Dynamo dynamo = engine.dynamo();
        return Task.each(engine.catalog().usersOfPartsTable(name), 1, user -> kmsKeyOf(dynamo, user))
                .then(found -> {
                    Set<String> keys = found.stream().flatMap(Optional::stream).collect(Collectors.toSet());
                    if (keys.size() <= 1) {
                        return withKey(dynamo, name, keys.stream().findFirst().orElse(null));
                    }
                    return dynamo.describeTable(name)
                            .recover(ResourceNotFoundException.class, missing -> {
                                throw new ConfigurationException(
                                        "The tables that share the parts table " + Printable.quote(name)
                                                + " have different KMS keys. Give createPartsTable the key to use, or give each table a parts table of its own.");
                            })
                            .then(exists -> awaitActive(dynamo, name, 0));
                });
    }

    private static Task<Optional<String>> kmsKeyOf(Dynamo dynamo, String table) {
        return dynamo.describeTable(table)
                .map(found -> Optional.ofNullable(found.sseDescription()).map(SSEDescription::kmsMasterKeyArn))
                .recover(DynamoDbException.class, failure -> {
                    if (!(failure instanceof ResourceNotFoundException)
                            && !Refusals.hasCode(failure, "AccessDeniedException")) {
                        throw failure;
                    }
                    LOG.warn(
                            "Table {} cannot be described, so a new parts table does not get its KMS key. If it has one, give that to createPartsTable.",
                            Printable.quote(table));
                    return Task.of(Optional.empty());
                });
    }

    public static Task<Unit> withKey(Dynamo dynamo, String name, @Nullable String kmsKey) {
        CreateTableRequest request = CreateTableRequest.builder()
                .tableName(name)
                .billingMode(BillingMode.PAY_PER_REQUEST)
                .sseSpecification(
                        kmsKey == null
                                ? null
                                : SSESpecification.builder()
                                        .enabled(true)
                                        .sseType(SSEType.KMS)
                                        .kmsMasterKeyId(kmsKey)
                                        .build())
                .attributeDefinitions(string(PartRow.PARTITION_KEY), string(PartRow.SORT_KEY), PartsIndex.SORT_KEY)
                .globalSecondaryIndexes(PartsIndex.on(PartRow.PARTITION_KEY))
                .keySchema(key(PartRow.PARTITION_KEY, KeyType.HASH), key(PartRow.SORT_KEY, KeyType.RANGE))
                .build();
        return dynamo.send(request, DynamoDbClient::createTable, DynamoDbAsyncClient::createTable)
                .discard()
                .recover(ResourceInUseException.class, exists -> Task.unit())
                .then(created -> awaitActive(dynamo, name, 0));
    }

    private static Task<Unit> awaitActive(Dynamo dynamo, String name, int polls) {
        return dynamo.describeTable(name)
                .map(table -> isReady(name, table))
                .recover(ResourceNotFoundException.class, notVisibleYet -> Task.of(false))
                .then(ready -> {
                    if (!ready && polls == MAX_POLLS) {
                        throw new OutsizeException("Table " + Printable.quote(name)
                                + " has not become active. Check its status, and call createPartsTable again.");
                    }
                    return ready
                            ? Task.unit()
                            : Backoff.after(polls).then(waited -> awaitActive(dynamo, name, polls + 1));
                });
    }

    private static boolean isReady(String name, TableDescription table) {
        if (!TableFacts.of(table).keys().equals(PartsTableRows.KEYS)) {
            throw new ConfigurationException(
                    "Table " + Printable.quote(name)
                            + " exists, but is not keyed on the strings \"pk\" and \"sk\". Choose another name for the parts table.");
        }
        return table.tableStatus() == TableStatus.ACTIVE || table.tableStatus() == TableStatus.UPDATING;
    }

    private static AttributeDefinition string(String name) {
        return AttributeDefinition.builder()
                .attributeName(name)
                .attributeType(ScalarAttributeType.S)
                .build();
    }

    private static KeySchemaElement key(String name, KeyType type) {
        return KeySchemaElement.builder().attributeName(name).keyType(type).build();
    }
}
