package dev.outsize;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.cleanup.CleanupJob;
import dev.outsize.internal.cleanup.TableHolds;
import dev.outsize.internal.client.BlockingList;
import dev.outsize.internal.client.EnhancedCalls;
import dev.outsize.internal.client.ListCalls;
import dev.outsize.internal.maintenance.TableMaintenance;
import dev.outsize.internal.read.UnpackImage;
import dev.outsize.internal.store.rows.NewPartsTable;
import dev.outsize.internal.store.rows.PartsIndex;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.SdkFeatures;
import dev.outsize.internal.transport.Stacking;
import dev.outsize.maintenance.Maintenance;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.Document;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedClient;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbTable;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.model.BatchGetItemEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.BatchGetResultPageIterable;
import software.amazon.awssdk.enhanced.dynamodb.model.BatchWriteItemEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.BatchWriteResult;
import software.amazon.awssdk.enhanced.dynamodb.model.TransactGetItemsEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.TransactWriteItemsEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.TransactWriteItemsEnhancedResponse;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A DynamoDB Enhanced Client whose items can outgrow 400 KB. Annotate attributes with {@link Compressed}, {@link
 * Split}, {@link Offloaded} or {@link Large}, and call put and get as before.
 *
 * <pre>{@code
 * OutsizeClient client = OutsizeClient.builder().dynamoDbClient(dynamoDb).build();
 * DynamoDbTable<Product> products = client.table("products", TableSchema.fromBean(Product.class));
 * products.putItem(product);
 * }</pre>
 *
 * <p>Writes never delete parts: replaced data stays until the clean-up runs. The client is thread-safe and has nothing
 * of its own to close.
 */
public sealed class OutsizeClient implements DynamoDbEnhancedClient {
    private final Engine engine;
    private final EnhancedCalls calls;
    private final DynamoDbEnhancedClient stock;

    private OutsizeClient(Builder builder, DynamoDbClient dynamoDb) {
        DynamoDbClient tableClient = Objects.requireNonNullElse(builder.tableClient, dynamoDb);
        this.engine = builder.engine(Dynamo.of(dynamoDb, tableClient));
        this.calls = new EnhancedCalls(dynamoDb, tableClient, engine);
        DynamoDbEnhancedClient.Builder enhanced =
                DynamoDbEnhancedClient.builder().dynamoDbClient(calls);
        builder.givenExtensions().ifPresent(enhanced::extensions);
        this.stock = enhanced.build();
    }

    /** Starts a client with the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Maps a table, and takes on the schema's rules for it. This is cheap and sends nothing.
     *
     * @throws ConfigurationException if a rule cannot work
     */
    @Override
    public <T> DynamoDbTable<T> table(String tableName, TableSchema<T> tableSchema) {
        engine.catalog().register(tableName, tableSchema);
        return stock.table(tableName, tableSchema);
    }

    /**
     * Appends to, and reads slices of, one list attribute of a table's items. This sends nothing.
     *
     * @param attribute the name under which the list is stored
     * @throws ConfigurationException if the table's schema has no such list
     */
    public <E> ListAttribute<E> listAttribute(DynamoDbTable<?> table, String attribute, Class<E> elementType) {
        return new BlockingList<>(
                new ListCalls<>(engine, table, attribute, elementType),
                engine.settings().runner());
    }

    /**
     * The same table, whose {@code updateItem} and {@code deleteItem} return null. The stock ones ask for the whole item back, which fetches all
     * its parts. This sends nothing.
     */
    public <T> DynamoDbTable<T> withoutReturnValues(DynamoDbTable<T> table) {
        engine.catalog().register(table.tableName(), table.tableSchema());
        return DynamoDbEnhancedClient.builder()
                .dynamoDbClient(calls.withoutReturnValues())
                .extensions(Stream.ofNullable(table.mapperExtension()).toList())
                .build()
                .table(table.tableName(), table.tableSchema());
    }

    /** Prepares a clean-up of the table's unused parts, given its name or ARN. Nothing is sent until it is run. */
    public Cleanup cleanup(String tableName) {
        return new CleanupJob(engine, tableName);
    }

    /** The holds that stop the clean-up from deleting a table's parts, given its name or ARN. This sends nothing. */
    public Holds holds(String tableName) {
        return new TableHolds(engine, tableName);
    }

    /** The jobs for operators: analysing, inspecting, verifying, migrating and erasing. This sends nothing. */
    public Maintenance maintenance(String tableName) {
        return new TableMaintenance(engine, requireNonNull(tableName, "tableName"));
    }

    /**
     * Creates a {@linkplain TableSettings#partsTable parts table}, billed on demand and with the
     * {@linkplain #createPartsIndex parts index}, and waits until it is active. One
     * that exists already is left as it is. It is encrypted with the KMS key of the tables that this client gives it to,
     * where those exist and have one.
     *
     * @throws ConfigurationException if a table of that name has other keys, or those tables have different KMS keys
     */
    public void createPartsTable(String tableName) {
        engine.settings().runner().run(NewPartsTable.likeItsUsers(engine, tableName));
    }

    /** As {@link #createPartsTable(String)}, encrypted with this KMS key, given by its id, alias or ARN. */
    public void createPartsTable(String tableName, String kmsKeyId) {
        engine.settings()
                .runner()
                .run(NewPartsTable.withKey(engine.dynamo(), tableName, requireNonNull(kmsKeyId, "kmsKeyId")));
    }

    /**
     * Adds the global index {@code outsize-parts}, from which the clean-up lists part rows without scanning. It goes on the
     * table, if that can hold part rows, and on the table's parts table, if this client gives it one. An index that exists
     * already is left as it is.
     *
     * <p>This returns once DynamoDB has begun to build the index, and the clean-up scans until it is built. On a provisioned
     * table the index gets as much capacity as the table has, which is billed until you lower it.
     *
     * @throws ConfigurationException if the table can hold no part rows and has no parts table, or another index has the name
     */
    public void createPartsIndex(String tableName) {
        engine.settings().runner().run(PartsIndex.create(engine, requireNonNull(tableName, "tableName")));
    }

    /**
     * Unpacks an item that did not come through Outsize, such as a stream record's old or new image. An old image's
     * parts can be read until the clean-up's retention has passed.
     *
     * @throws RequestRefusedException if the row's {@link RowKind} is not {@code ITEM}
     */
    public Map<String, AttributeValue> unpack(String tableName, Map<String, AttributeValue> image) {
        return engine.settings().runner().run(UnpackImage.run(engine, tableName, image));
    }

    /** The low-level client that packs and unpacks. Closing it closes the clients that the builder was given. */
    @Override
    public DynamoDbClient dynamoDbClient() {
        return calls.decorator();
    }

    @Override
    public BatchGetResultPageIterable batchGetItem(BatchGetItemEnhancedRequest request) {
        return stock.batchGetItem(request);
    }

    @Override
    public BatchGetResultPageIterable batchGetItem(Consumer<BatchGetItemEnhancedRequest.Builder> request) {
        return stock.batchGetItem(request);
    }

    @Override
    public BatchWriteResult batchWriteItem(BatchWriteItemEnhancedRequest request) {
        return stock.batchWriteItem(request);
    }

    @Override
    public BatchWriteResult batchWriteItem(Consumer<BatchWriteItemEnhancedRequest.Builder> request) {
        return stock.batchWriteItem(request);
    }

    @Override
    public List<Document> transactGetItems(TransactGetItemsEnhancedRequest request) {
        return stock.transactGetItems(request);
    }

    @Override
    public List<Document> transactGetItems(Consumer<TransactGetItemsEnhancedRequest.Builder> request) {
        return stock.transactGetItems(request);
    }

    @Override
    public Void transactWriteItems(TransactWriteItemsEnhancedRequest request) {
        return stock.transactWriteItems(request);
    }

    @Override
    public Void transactWriteItems(Consumer<TransactWriteItemsEnhancedRequest.Builder> request) {
        return stock.transactWriteItems(request);
    }

    /** Builds an {@link OutsizeClient}. */
    public static final class Builder extends OutsizeBuilder<Builder> {
        private @Nullable DynamoDbClient dynamoDb;
        private @Nullable DynamoDbClient tableClient;

        private Builder() {}

        /** The client that sends the requests. As on the stock builder, the default is {@code DynamoDbClient.create()}. */
        public Builder dynamoDbClient(DynamoDbClient dynamoDbClient) {
            this.dynamoDb = Stacking.requirePlain(dynamoDbClient);
            return this;
        }

        /**
         * The client for requests about tables rather than items, such as {@code DescribeTable}. Give one where the main client
         * takes none, as DAX's does not. It must reach the same tables. By default the main client sends them.
         */
        public Builder tableOperationsClient(DynamoDbClient client) {
            this.tableClient = Stacking.requirePlain(client);
            return this;
        }

        /**
         * Builds the client. This sends nothing.
         *
         * @throws ConfigurationException if a rule given to the builder cannot work, or the AWS SDK is older than 2.25.70
         */
        public OutsizeClient build() {
            SdkFeatures.requireSupported();
            DynamoDbClient sender = dynamoDb == null ? DynamoDbClient.create() : dynamoDb;
            return SdkFeatures.TRANSACTION_RESPONSES
                    ? new WithResponses(this, sender)
                    : new OutsizeClient(this, sender);
        }

        @Override
        Builder self() {
            return this;
        }
    }

    /**
     * Adds the methods whose result the oldest SDKs lack. Were they declared in the client itself, a framework that
     * lists a bean's methods, as Spring does, would fail on those SDKs.
     */
    private static final class WithResponses extends OutsizeClient {
        private WithResponses(Builder builder, DynamoDbClient dynamoDb) {
            super(builder, dynamoDb);
        }

        @Override
        public TransactWriteItemsEnhancedResponse transactWriteItemsWithResponse(
                TransactWriteItemsEnhancedRequest request) {
            return super.stock.transactWriteItemsWithResponse(request);
        }

        @Override
        public TransactWriteItemsEnhancedResponse transactWriteItemsWithResponse(
                Consumer<TransactWriteItemsEnhancedRequest.Builder> request) {
            return super.stock.transactWriteItemsWithResponse(request);
        }
    }
}
