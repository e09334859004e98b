package dev.outsize;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.cleanup.CleanupJob;
import dev.outsize.internal.cleanup.TableHolds;
import dev.outsize.internal.client.AsyncEnhancedCalls;
import dev.outsize.internal.client.AsyncList;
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
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.Document;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbAsyncTable;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedAsyncClient;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.model.BatchGetItemEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.BatchGetResultPagePublisher;
import software.amazon.awssdk.enhanced.dynamodb.model.BatchWriteItemEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.BatchWriteResult;
import software.amazon.awssdk.enhanced.dynamodb.model.TransactGetItemsEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.TransactWriteItemsEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.TransactWriteItemsEnhancedResponse;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The asynchronous {@link OutsizeClient}, which stores and reads the same format.
 *
 * <p>No call blocks, and values are packed and unpacked on the builder's {@linkplain OutsizeBuilder#executor executor},
 * never on an event loop. Publishers fetch a page and its parts only on demand. Cancelling a future, or a stage that
 * depends on it, starts no more requests and aborts those to S3; a commit that the DynamoDB client already has may still
 * land. Cancelling a subscription lets the page under way finish, and fetches no other.
 */
public sealed class OutsizeAsyncClient implements DynamoDbEnhancedAsyncClient {
    private final Engine engine;
    private final AsyncEnhancedCalls calls;
    private final DynamoDbEnhancedAsyncClient stock;

    private OutsizeAsyncClient(Builder builder, DynamoDbAsyncClient dynamoDb) {
        DynamoDbAsyncClient tableClient = Objects.requireNonNullElse(builder.tableClient, dynamoDb);
        this.engine = builder.engine(Dynamo.of(dynamoDb, tableClient));
        this.calls = new AsyncEnhancedCalls(dynamoDb, tableClient, engine);
        DynamoDbEnhancedAsyncClient.Builder enhanced =
                DynamoDbEnhancedAsyncClient.builder().dynamoDbClient(calls);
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
    public <T> DynamoDbAsyncTable<T> table(String tableName, TableSchema<T> tableSchema) {
        engine.catalog().register(tableName, tableSchema);
        return stock.table(tableName, tableSchema);
    }

    /**
     * Appends to, and reads slices of, one list attribute of a table's items. This sends nothing.
     *
     * @param attribute the name under which the list is stored
     * @throws ConfigurationException if the table's schema has no such list
     */
    public <E> AsyncListAttribute<E> listAttribute(
            DynamoDbAsyncTable<?> table, String attribute, Class<E> elementType) {
        return new AsyncList<>(
                new ListCalls<>(engine, table, attribute, elementType),
                engine.settings().runner());
    }

    /**
     * As {@link OutsizeClient#withoutReturnValues}.
     */
    public <T> DynamoDbAsyncTable<T> withoutReturnValues(DynamoDbAsyncTable<T> table) {
        engine.catalog().register(table.tableName(), table.tableSchema());
        return DynamoDbEnhancedAsyncClient.builder()
                .dynamoDbClient(calls.withoutReturnValues())
                .extensions(Stream.ofNullable(table.mapperExtension()).toList())
                .build()
                .table(table.tableName(), table.tableSchema());
    }

    /** As {@link OutsizeClient#cleanup}. It is a long job, and running it blocks: give it a thread of its own. */
    public Cleanup cleanup(String tableName) {
        return new CleanupJob(engine, tableName);
    }

    /** As {@link OutsizeClient#holds}. Its methods block. */
    public Holds holds(String tableName) {
        return new TableHolds(engine, tableName);
    }

    /** As {@link OutsizeClient#maintenance}. Its methods block, so call them on a thread of their own. */
    public Maintenance maintenance(String tableName) {
        return new TableMaintenance(engine, requireNonNull(tableName, "tableName"));
    }

    /** As {@link OutsizeClient#createPartsTable(String)}. */
    public CompletableFuture<Void> createPartsTable(String tableName) {
        return engine.settings()
                .runner()
                .start(NewPartsTable.likeItsUsers(engine, tableName))
                .thenAccept(done -> {});
    }

    /** As {@link OutsizeClient#createPartsTable(String, String)}. */
    public CompletableFuture<Void> createPartsTable(String tableName, String kmsKeyId) {
        return engine.settings()
                .runner()
                .start(NewPartsTable.withKey(engine.dynamo(), tableName, requireNonNull(kmsKeyId, "kmsKeyId")))
                .thenAccept(done -> {});
    }

    /** As {@link OutsizeClient#createPartsIndex}. */
    public CompletableFuture<Void> createPartsIndex(String tableName) {
        return engine.settings()
                .runner()
                .start(PartsIndex.create(engine, requireNonNull(tableName, "tableName")))
                .thenAccept(done -> {});
    }

    /** As {@link OutsizeClient#unpack}. */
    public CompletableFuture<Map<String, AttributeValue>> unpack(String tableName, Map<String, AttributeValue> image) {
        return engine.settings().runner().start(UnpackImage.run(engine, tableName, image));
    }

    /** The low-level client that packs and unpacks. Closing it closes the clients that the builder was given. */
    @Override
    public DynamoDbAsyncClient dynamoDbAsyncClient() {
        return calls.decorator();
    }

    @Override
    public BatchGetResultPagePublisher batchGetItem(BatchGetItemEnhancedRequest request) {
        return stock.batchGetItem(request);
    }

    @Override
    public BatchGetResultPagePublisher batchGetItem(Consumer<BatchGetItemEnhancedRequest.Builder> request) {
        return stock.batchGetItem(request);
    }

    @Override
    public CompletableFuture<BatchWriteResult> batchWriteItem(BatchWriteItemEnhancedRequest request) {
        return stock.batchWriteItem(request);
    }

    @Override
    public CompletableFuture<BatchWriteResult> batchWriteItem(Consumer<BatchWriteItemEnhancedRequest.Builder> request) {
        return stock.batchWriteItem(request);
    }

    @Override
    public CompletableFuture<List<Document>> transactGetItems(TransactGetItemsEnhancedRequest request) {
        return stock.transactGetItems(request);
    }

    @Override
    public CompletableFuture<List<Document>> transactGetItems(
            Consumer<TransactGetItemsEnhancedRequest.Builder> request) {
        return stock.transactGetItems(request);
    }

    @Override
    public CompletableFuture<Void> transactWriteItems(TransactWriteItemsEnhancedRequest request) {
        return stock.transactWriteItems(request);
    }

    @Override
    public CompletableFuture<Void> transactWriteItems(Consumer<TransactWriteItemsEnhancedRequest.Builder> request) {
        return stock.transactWriteItems(request);
    }

    /** Builds an {@link OutsizeAsyncClient}. */
    public static final class Builder extends OutsizeBuilder<Builder> {
        private @Nullable DynamoDbAsyncClient dynamoDb;
        private @Nullable DynamoDbAsyncClient tableClient;

        private Builder() {}

        /** The client that sends the requests. The default is {@code DynamoDbAsyncClient.create()}. */
        public Builder dynamoDbClient(DynamoDbAsyncClient dynamoDbClient) {
            this.dynamoDb = Stacking.requirePlain(dynamoDbClient);
            return this;
        }

        /**
         * The client for requests about tables rather than items, such as {@code DescribeTable}. Give one where the main client
         * takes none, as DAX's does not. It must reach the same tables. By default the main client sends them.
         */
        public Builder tableOperationsClient(DynamoDbAsyncClient client) {
            this.tableClient = Stacking.requirePlain(client);
            return this;
        }

        /**
         * Builds the client. This sends nothing.
         *
         * @throws ConfigurationException if a rule given to the builder cannot work, or the AWS SDK is older than 2.25.70
         */
        public OutsizeAsyncClient build() {
            SdkFeatures.requireSupported();
            DynamoDbAsyncClient sender = dynamoDb == null ? DynamoDbAsyncClient.create() : dynamoDb;
            return SdkFeatures.TRANSACTION_RESPONSES
                    ? new WithResponses(this, sender)
                    : new OutsizeAsyncClient(this, sender);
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
    private static final class WithResponses extends OutsizeAsyncClient {
        private WithResponses(Builder builder, DynamoDbAsyncClient dynamoDb) {
            super(builder, dynamoDb);
        }

        @Override
        public CompletableFuture<TransactWriteItemsEnhancedResponse> transactWriteItemsWithResponse(
                TransactWriteItemsEnhancedRequest request) {
            return super.stock.transactWriteItemsWithResponse(request);
        }

        @Override
        public CompletableFuture<TransactWriteItemsEnhancedResponse> transactWriteItemsWithResponse(
                Consumer<TransactWriteItemsEnhancedRequest.Builder> request) {
            return super.stock.transactWriteItemsWithResponse(request);
        }
    }
}
