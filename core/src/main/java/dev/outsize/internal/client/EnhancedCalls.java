package dev.outsize.internal.client;

import dev.outsize.internal.table.Engine;
import dev.outsize.internal.task.Lazy;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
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

/**
 * The low-level client that the stock Enhanced Client is given. It has only the operations which that client calls.
 *
 * <p>{@link Decorator} could do this job, but making its proxy initialises the request class of every operation of
 * DynamoDB, which loads a thousand classes. So the calls on items go straight to their operations, and the proxy is made
 * only when something else is asked for.
 */
public final class EnhancedCalls implements DynamoDbClient {
    private final Engine engine;
    private final boolean returnsValues;
    private final Lazy<DynamoDbClient> decorator;

    public EnhancedCalls(DynamoDbClient client, DynamoDbClient tableClient, Engine engine) {
        this(engine, new Lazy<>(() -> Decorator.of(client, tableClient, engine)), true);
    }

    private EnhancedCalls(Engine engine, Lazy<DynamoDbClient> decorator, boolean returnsValues) {
        this.engine = engine;
        this.decorator = decorator;
        this.returnsValues = returnsValues;
    }

    public EnhancedCalls withoutReturnValues() {
        return new EnhancedCalls(engine, decorator, false);
    }

    /** The client that has every operation. */
    public DynamoDbClient decorator() {
        return decorator.get();
    }

    @Override
    public GetItemResponse getItem(GetItemRequest request) {
        return run(request);
    }

    @Override
    public PutItemResponse putItem(PutItemRequest request) {
        return run(request);
    }

    @Override
    public UpdateItemResponse updateItem(UpdateItemRequest request) {
        return run(
                returnsValues
                        ? request
                        : request.toBuilder().returnValues(ReturnValue.NONE).build());
    }

    @Override
    public DeleteItemResponse deleteItem(DeleteItemRequest request) {
        return run(
                returnsValues
                        ? request
                        : request.toBuilder().returnValues(ReturnValue.NONE).build());
    }

    @Override
    public QueryResponse query(QueryRequest request) {
        return run(request);
    }

    @Override
    public ScanResponse scan(ScanRequest request) {
        return run(request);
    }

    @Override
    public BatchGetItemResponse batchGetItem(BatchGetItemRequest request) {
        return run(request);
    }

    @Override
    public BatchWriteItemResponse batchWriteItem(BatchWriteItemRequest request) {
        return run(request);
    }

    @Override
    public TransactGetItemsResponse transactGetItems(TransactGetItemsRequest request) {
        return run(request);
    }

    @Override
    public TransactWriteItemsResponse transactWriteItems(TransactWriteItemsRequest request) {
        return run(request);
    }

    /** Only an SDK that has this operation calls it. */
    @Override
    public SearchVectorsResponse searchVectors(SearchVectorsRequest request) {
        return decorator().searchVectors(request);
    }

    @Override
    public CreateTableResponse createTable(CreateTableRequest request) {
        return decorator().createTable(request);
    }

    @Override
    public DeleteTableResponse deleteTable(DeleteTableRequest request) {
        return decorator().deleteTable(request);
    }

    @Override
    public DescribeTableResponse describeTable(DescribeTableRequest request) {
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

    @SuppressWarnings("TypeParameterUnusedInFormals") // Each caller is the operation whose response this is.
    private <R> R run(DynamoDbRequest request) {
        return engine.settings().runner().run(Routes.<R>call(engine, request));
    }
}
