package dev.outsize.internal.transport;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.task.Deadline;
import dev.outsize.internal.task.Lazy;
import dev.outsize.internal.task.Permits;
import dev.outsize.internal.task.Task;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsClient;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.SdkPlugin;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeContinuousBackupsRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbResponse;
import software.amazon.awssdk.services.dynamodb.model.ExportTableToPointInTimeRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ListBackupsRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;
import software.amazon.awssdk.services.dynamodb.model.UpdateTableRequest;

/** The user's own low-level client, sync or async, as tasks. */
public final class Dynamo {
    /** The requests about a table rather than its items. DAX's client, for one, takes none of them. */
    private static final Set<Class<?>> TABLE_OPERATIONS = Set.of(
            DescribeTableRequest.class,
            CreateTableRequest.class,
            UpdateTableRequest.class,
            DescribeContinuousBackupsRequest.class,
            ListBackupsRequest.class,
            ExportTableToPointInTimeRequest.class);

    /** The client's time-out may pass a deadline by this much, so that a plain call's one request need not be copied. */
    private static final Duration LEEWAY = Duration.ofMillis(10);

    private final Shared shared;
    private final @Nullable AwsRequestOverrideConfiguration overrides;
    private final @Nullable Permits batchRequests;

    /**
     * What all the calls of a client have in common.
     *
     * @param encryption what a look through a wrapper has shown. A wrapper may count that look as a failed call, so it
     *     is made once.
     */
    private record Shared(
            AwsClient client,
            AwsClient tableClient,
            Partitions partitions,
            Lazy<Optional<Duration>> timeout,
            AtomicReference<@Nullable Encryption> encryption) {}

    private Dynamo(
            Shared shared, @Nullable AwsRequestOverrideConfiguration overrides, @Nullable Permits batchRequests) {
        this.shared = shared;
        this.overrides = overrides;
        this.batchRequests = batchRequests;
    }

    /** Each client is a {@link DynamoDbClient} or a {@link DynamoDbAsyncClient}. */
    public static Dynamo of(AwsClient client, AwsClient tableClient) {
        Lazy<Optional<Duration>> timeout =
                new Lazy<>(() -> settingsOf(client).flatMap(ClientOverrideConfiguration::apiCallTimeout));
        return new Dynamo(
                new Shared(client, tableClient, new Partitions(System::nanoTime), timeout, new AtomicReference<>()),
                null,
                null);
    }

    /** Gives Outsize's own requests the credentials and other overrides of the caller's. */
    public Dynamo onBehalfOf(DynamoDbRequest request) {
        return request.overrideConfiguration()
                .map(given -> new Dynamo(shared, given, batchRequests))
                .orElse(this);
    }

    /** Makes each batch request hold one of the permits. Part rows are read, written and deleted in batches. */
    public Dynamo withBatchLimit(Permits requests) {
        return new Dynamo(shared, overrides, requests);
    }

    /** For the caller's own requests, which never wait for parts. */
    public Dynamo withoutBatchLimit() {
        return new Dynamo(shared, overrides, null);
    }

    private <T> Task<T> limited(Task<T> batch) {
        return batchRequests == null ? batch : batchRequests.holding(1, batch);
    }

    /** The {@code apiCallTimeout} of the caller's request, or else of the client. */
    public Optional<Duration> timeout() {
        return Optional.ofNullable(overrides)
                .flatMap(AwsRequestOverrideConfiguration::apiCallTimeout)
                .or(shared.timeout());
    }

    /** Makes {@link #timeout} the deadline of a whole call. Jobs do without this, so there it bounds each request. */
    public <T> Task<T> timed(Task<T> call) {
        return timeout().map(call::within).orElse(call);
    }

    /** The request with another time-out, which includes the SDK's retries. */
    public <Q extends DynamoDbRequest> Q withTimeout(Duration timeout, Q request) {
        return with(overridesOf(request).apiCallTimeout(timeout).build(), request);
    }

    /** The request with a plugin, which changes the client's settings for this request alone. */
    public <Q extends DynamoDbRequest> Q withPlugin(SdkPlugin plugin, Q request) {
        return with(overridesOf(request).addPlugin(plugin).build(), request);
    }

    private AwsRequestOverrideConfiguration.Builder overridesOf(DynamoDbRequest request) {
        return request.overrideConfiguration()
                .or(() -> Optional.ofNullable(overrides))
                .map(AwsRequestOverrideConfiguration::toBuilder)
                .orElseGet(AwsRequestOverrideConfiguration::builder);
    }

    /**
     * The encryption that the call's requests would pass. A wrapper may hide its client's interceptors, and a request's
     * plugins may add some. A last plugin then looks at them, and ends its request before anything is sent.
     *
     * @param harmless is really sent by a client that runs no plugins, and so no interceptors either
     */
    public Task<Encryption> encryption(GetItemRequest harmless) {
        if (overrides != null && !overrides.plugins().isEmpty()) {
            return lookAtInterceptors(harmless);
        }
        return settingsOf(shared.client())
                .map(shown -> new Encryption(shown.executionInterceptors()))
                .or(() -> Optional.ofNullable(shared.encryption().get()))
                .map(Task::of)
                .orElseGet(() -> lookAtInterceptors(harmless).map(seen -> {
                    shared.encryption().set(seen);
                    return seen;
                }));
    }

    private Task<Encryption> lookAtInterceptors(GetItemRequest harmless) {
        return Task.defer(() -> {
            AtomicReference<@Nullable Encryption> seen = new AtomicReference<>();
            SdkPlugin look = settings -> {
                seen.set(new Encryption(settings.overrideConfiguration().executionInterceptors()));
                throw new IllegalStateException("Outsize only looked at the client's interceptors.");
            };
            return getItem(withPlugin(look, harmless))
                    .map(sent -> new Encryption(List.of()))
                    .recover(RuntimeException.class, failure -> {
                        Encryption found = seen.get();
                        if (found == null) {
                            throw failure;
                        }
                        return Task.of(found);
                    });
        });
    }

    Partitions partitions() {
        return shared.partitions();
    }

    public Task<GetItemResponse> getItem(GetItemRequest request) {
        return send(request, DynamoDbClient::getItem, DynamoDbAsyncClient::getItem);
    }

    public Task<PutItemResponse> putItem(PutItemRequest request) {
        return send(request, DynamoDbClient::putItem, DynamoDbAsyncClient::putItem);
    }

    public Task<UpdateItemResponse> updateItem(UpdateItemRequest request) {
        return send(request, DynamoDbClient::updateItem, DynamoDbAsyncClient::updateItem);
    }

    public Task<DeleteItemResponse> deleteItem(DeleteItemRequest request) {
        return send(request, DynamoDbClient::deleteItem, DynamoDbAsyncClient::deleteItem);
    }

    public Task<QueryResponse> query(QueryRequest request) {
        return send(request, DynamoDbClient::query, DynamoDbAsyncClient::query);
    }

    public Task<ScanResponse> scan(ScanRequest request) {
        return send(request, DynamoDbClient::scan, DynamoDbAsyncClient::scan);
    }

    public Task<BatchGetItemResponse> batchGetItem(BatchGetItemRequest request) {
        return limited(send(request, DynamoDbClient::batchGetItem, DynamoDbAsyncClient::batchGetItem));
    }

    public Task<BatchWriteItemResponse> batchWriteItem(BatchWriteItemRequest request) {
        return limited(send(request, DynamoDbClient::batchWriteItem, DynamoDbAsyncClient::batchWriteItem));
    }

    public Task<TableDescription> describeTable(String table) {
        return send(
                        DescribeTableRequest.builder().tableName(table).build(),
                        DynamoDbClient::describeTable,
                        DynamoDbAsyncClient::describeTable)
                .map(DescribeTableResponse::table);
    }

    /** Any operation, named once for each kind of client. */
    public <Q extends DynamoDbRequest, R> Task<R> send(
            Q request,
            BiFunction<DynamoDbClient, Q, R> sync,
            BiFunction<DynamoDbAsyncClient, Q, CompletableFuture<R>> async) {
        boolean aboutTable = TABLE_OPERATIONS.contains(request.getClass());
        AwsClient target = aboutTable ? shared.tableClient() : shared.client();
        Task<R> checked = Task.withDeadline(deadline -> target instanceof DynamoDbClient blocking
                ? Task.blocking(() -> plain(sync.apply(blocking, overridden(request, deadline))))
                : Task.call(() -> async.apply((DynamoDbAsyncClient) target, overridden(request, deadline)))
                        .map(Dynamo::plain));
        return !aboutTable
                ? checked
                : checked.recover(UnsupportedOperationException.class, unsupported -> {
                    ConfigurationException refusal = new ConfigurationException(
                            "The DynamoDB client does not support "
                                    + request.getClass().getSimpleName().replace("Request", "")
                                    + ", which Outsize needs. Give the builder a client that does, with tableOperationsClient.");
                    refusal.addSuppressed(unsupported);
                    throw refusal;
                });
    }

    private static <R> R plain(R reply) {
        if (reply instanceof DynamoDbResponse response) {
            Stacking.requirePlain(response);
        }
        return reply;
    }

    /** The request with the caller's overrides, and with a time-out that ends at the deadline or before. */
    private <Q extends DynamoDbRequest> Q overridden(Q request, Deadline deadline) {
        Duration left = deadline.left().orElse(null);
        if (left != null
                && request.overrideConfiguration()
                        .flatMap(AwsRequestOverrideConfiguration::apiCallTimeout)
                        .or(this::timeout)
                        .filter(own -> (overrides == null ? own.minus(LEEWAY) : own).compareTo(left) <= 0)
                        .isEmpty()) {
            return withTimeout(left, request);
        }
        return overrides == null || request.overrideConfiguration().isPresent() ? request : with(overrides, request);
    }

    /** Empty for a wrapper that does not show them. */
    public static Optional<ClientOverrideConfiguration> settingsOf(AwsClient client) {
        try {
            return Optional.of(client.serviceClientConfiguration().overrideConfiguration());
        } catch (UnsupportedOperationException hidden) {
            return Optional.empty();
        }
    }

    @SuppressWarnings("unchecked") // A request's builder builds a request of the same class.
    private static <Q extends DynamoDbRequest> Q with(AwsRequestOverrideConfiguration overrides, Q request) {
        return (Q) request.toBuilder().overrideConfiguration(overrides).build();
    }
}
