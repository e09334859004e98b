package dev.outsize.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.outsize.ConfigurationException;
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
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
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

    private final AwsClient client;
    private final AwsClient tableClient;
    private final @Nullable AwsRequestOverrideConfiguration overrides;
    private final Partitions partitions;
    private final @Nullable Permits batchRequests;
    private final long startedNanos;

    /** What a look through a wrapper has shown. A wrapper may count that look as a failed call, so it is made once. */
    private final AtomicReference<@Nullable Encryption> ofClient;

    private Dynamo(
            AwsClient client,
            AwsClient tableClient,
            @Nullable AwsRequestOverrideConfiguration overrides,
            Partitions partitions,
            @Nullable Permits batchRequests,
            long startedNanos,
            AtomicReference<@Nullable Encryption> ofClient) {
        this.ofClient = ofClient;
        this.batchRequests = batchRequests;
        this.startedNanos = startedNanos;
        this.partitions = partitions;
        this.tableClient = tableClient;
        this.client = client;
        this.overrides = overrides;
    }

    public static Dynamo of(DynamoDbClient client, DynamoDbClient tableClient) {
        return new Dynamo(
                client,
                tableClient,
                null,
                new Partitions(System::nanoTime),
                null,
                System.nanoTime(),
                new AtomicReference<>());
    }

    public static Dynamo of(DynamoDbAsyncClient client, DynamoDbAsyncClient tableClient) {
        return new Dynamo(
                client,
                tableClient,
                null,
                new Partitions(System::nanoTime),
                null,
                System.nanoTime(),
                new AtomicReference<>());
    }

    /**
     * Gives Outsize's own requests the credentials and other overrides of the caller's. Its {@code apiCallTimeout} is for
     * all of them together.
     */
    public Dynamo onBehalfOf(DynamoDbRequest request) {
        return request.overrideConfiguration()
                .map(given ->
                        new Dynamo(client, tableClient, given, partitions, batchRequests, System.nanoTime(), ofClient))
                .orElse(this);
    }

    /** Makes each batch request hold one of the permits. Part rows are read, written and deleted in batches. */
    public Dynamo withBatchLimit(Permits requests) {
        return new Dynamo(client, tableClient, overrides, partitions, requests, startedNanos, ofClient);
    }

    /** For the caller's own requests, which never wait for parts. */
    public Dynamo withoutBatchLimit() {
        return new Dynamo(client, tableClient, overrides, partitions, null, startedNanos, ofClient);
    }

    /** Runs a task under permits, and waits for them no longer than the caller's {@code apiCallTimeout} allows. */
    public <T> Task<T> holding(Permits permits, long amount, Task<T> task) {
        return Task.defer(() -> permits.holding(
                amount,
                task,
                timeLeft().orElse(null),
                () -> ApiCallTimeoutException.create(
                        requireNonNull(overrides).apiCallTimeout().orElseThrow().toMillis())));
    }

    private <T> Task<T> limited(Task<T> batch) {
        return batchRequests == null ? batch : holding(batchRequests, 1, batch);
    }

    /** The request with its time-out, retries included, cut to the limit. A shorter one stays. */
    public <Q extends DynamoDbRequest> Q within(Duration limit, Q request) {
        AwsRequestOverrideConfiguration given = request.overrideConfiguration()
                .orElseGet(() -> AwsRequestOverrideConfiguration.builder().build());
        Duration timeout = timeoutOf(request)
                .filter(current -> current.compareTo(limit) < 0)
                .orElse(limit);
        return with(given.toBuilder().apiCallTimeout(timeout).build(), request);
    }

    /** The request's own {@code apiCallTimeout}, or else the client's. */
    public Optional<Duration> timeoutOf(DynamoDbRequest request) {
        return request.overrideConfiguration()
                .flatMap(AwsRequestOverrideConfiguration::apiCallTimeout)
                .or(this::clientTimeout);
    }

    /** The request with a plugin, which changes the client's settings for this request alone. */
    public <Q extends DynamoDbRequest> Q withPlugin(SdkPlugin plugin, Q request) {
        AwsRequestOverrideConfiguration.Builder given = request.overrideConfiguration()
                .or(() -> Optional.ofNullable(overrides))
                .map(AwsRequestOverrideConfiguration::toBuilder)
                .orElseGet(AwsRequestOverrideConfiguration::builder);
        return with(given.addPlugin(plugin).build(), request);
    }

    /**
     * What is left of the {@code apiCallTimeout} of the caller's request, if it has one.
     *
     * @throws ApiCallTimeoutException if nothing is left
     */
    public Optional<Duration> timeLeft() {
        return Optional.ofNullable(overrides)
                .flatMap(AwsRequestOverrideConfiguration::apiCallTimeout)
                .map(timeout -> {
                    Duration left = timeout.minusNanos(System.nanoTime() - startedNanos);
                    if (left.toMillis() <= 0) {
                        throw ApiCallTimeoutException.create(timeout.toMillis());
                    }
                    return left;
                });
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
        return clientSettings()
                .map(shown -> new Encryption(shown.executionInterceptors()))
                .or(() -> Optional.ofNullable(ofClient.get()))
                .map(Task::of)
                .orElseGet(() -> lookAtInterceptors(harmless).map(seen -> {
                    ofClient.set(seen);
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
        return partitions;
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
        AwsClient target = aboutTable ? tableClient : client;
        Task<R> checked = target instanceof DynamoDbClient blocking
                ? Task.blocking(() -> plain(sync.apply(blocking, overridden(request))))
                : Task.call(() -> async.apply((DynamoDbAsyncClient) target, overridden(request)))
                        .map(Dynamo::plain);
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

    private <Q extends DynamoDbRequest> Q overridden(Q request) {
        if (overrides == null) {
            return request;
        }
        Q sent = request.overrideConfiguration().isPresent() ? request : with(overrides, request);
        return timeLeft().map(left -> within(left, sent)).orElse(sent);
    }

    /** The {@code apiCallTimeout} of the caller's request, or else of its client. */
    public Optional<Duration> timeout() {
        return Optional.ofNullable(overrides)
                .flatMap(AwsRequestOverrideConfiguration::apiCallTimeout)
                .or(this::clientTimeout);
    }

    private Optional<Duration> clientTimeout() {
        return clientSettings().flatMap(ClientOverrideConfiguration::apiCallTimeout);
    }

    private Optional<ClientOverrideConfiguration> clientSettings() {
        try {
            return Optional.of(client.serviceClientConfiguration().overrideConfiguration());
        } catch (UnsupportedOperationException decoratorWithoutConfiguration) {
            return Optional.empty();
        }
    }

    @SuppressWarnings("unchecked") // A request's builder builds a request of the same class.
    private static <Q extends DynamoDbRequest> Q with(AwsRequestOverrideConfiguration overrides, Q request) {
        return (Q) request.toBuilder().overrideConfiguration(overrides).build();
    }
}
