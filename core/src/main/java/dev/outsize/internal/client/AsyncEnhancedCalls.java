package dev.outsize.internal.client;

import dev.outsize.internal.table.Engine;
import dev.outsize.internal.task.Lazy;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.CreateTableRequest;
import software.amazon.awssdk.services.dynamodb.model.CreateTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.DeleteTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemResponse;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;
import software.amazon.awssdk.services.dynamodb.model.SearchVectorsRequest;
import software.amazon.awssdk.services.dynamodb.model.SearchVectorsResponse;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItemsResponse;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsResponse;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemResponse;

/** {@link EnhancedCalls} for the async client. */
public final class AsyncEnhancedCalls implements DynamoDbAsyncClient {
    private final Engine engine;
    private final boolean returnsValues;
    private final Lazy<DynamoDbAsyncClient> decorator;

    public AsyncEnhancedCalls(DynamoDbAsyncClient client, DynamoDbAsyncClient tableClient, Engine engine) {
        this(engine, new Lazy<>(() -> Decorator.of(client, tableClient, engine)), true);
    }

    private AsyncEnhancedCalls(Engine engine, Lazy<DynamoDbAsyncClient> decorator, boolean returnsValues) {
        this.engine = engine;
        this.decorator = decorator;
        this.returnsValues = returnsValues;
    }

    public AsyncEnhancedCalls withoutReturnValues() {
        return new AsyncEnhancedCalls(engine, decorator, false);
    }

    /** The client that has every operation. */
    public DynamoDbAsyncClient decorator() {
        return decorator.get();
    }

    @Override
    public CompletableFuture<GetItemResponse> getItem(GetItemRequest request) {
        return start(request);
    }

    @Override
    public CompletableFuture<PutItemResponse> putItem(PutItemRequest request) {
        return start(request);
    }

    @Override
    public CompletableFuture<UpdateItemResponse> updateItem(UpdateItemRequest request) {
        return start(
                returnsValues
                        ? request
                        : request.toBuilder().returnValues(ReturnValue.NONE).build());
    }

    @Override
    public CompletableFuture<DeleteItemResponse> deleteItem(DeleteItemRequest request) {
        return start(
                returnsValues
                        ? request
                        : request.toBuilder().returnValues(ReturnValue.NONE).build());
    }

    @Override
    public CompletableFuture<QueryResponse> query(QueryRequest request) {
        return start(request);
    }

    @Override
    public CompletableFuture<ScanResponse> scan(ScanRequest request) {
        return start(request);
    }

    @Override
    public CompletableFuture<BatchGetItemResponse> batchGetItem(BatchGetItemRequest request) {
        return start(request);
    }

    @Override
    public CompletableFuture<BatchWriteItemResponse> batchWriteItem(BatchWriteItemRequest request) {
        return start(request);
    }

    @Override
    public CompletableFuture<TransactGetItemsResponse> transactGetItems(TransactGetItemsRequest request) {
        return start(request);
    }

    @Override
    public CompletableFuture<TransactWriteItemsResponse> transactWriteItems(TransactWriteItemsRequest request) {
        return start(request);
    }

    /** Only an SDK that has this operation calls it. */
    @Override
    public CompletableFuture<SearchVectorsResponse> searchVectors(SearchVectorsRequest request) {
        return decorator().searchVectors(request);
    }

    @Override
    public CompletableFuture<CreateTableResponse> createTable(CreateTableRequest request) {
        return decorator().createTable(request);
    }

    @Override
    public CompletableFuture<DeleteTableResponse> deleteTable(DeleteTableRequest request) {
        return decorator().deleteTable(request);
    }

    @Override
    public CompletableFuture<DescribeTableResponse> describeTable(DescribeTableRequest request) {
        return decorator().describeTable(request);
    }

    @Override
    public String serviceName() {
        return decorator().serviceName();
    }

    @Override
    public void close() {
        decorator().close();
    }

    private <R> CompletableFuture<R> start(DynamoDbRequest request) {
        return engine.settings().runner().start(Routes.<R>call(engine, request));
    }
}
