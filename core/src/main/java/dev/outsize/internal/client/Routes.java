package dev.outsize.internal.client;

import dev.outsize.RequestRefusedException;
import dev.outsize.internal.dialect.Legacy;
import dev.outsize.internal.dialect.LegacyUpdates;
import dev.outsize.internal.dialect.StatementBatch;
import dev.outsize.internal.dialect.StatementTransaction;
import dev.outsize.internal.dialect.Statements;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.read.BatchGetItem;
import dev.outsize.internal.read.GetItem;
import dev.outsize.internal.read.Query;
import dev.outsize.internal.read.Scan;
import dev.outsize.internal.read.SearchVectors;
import dev.outsize.internal.read.TransactGetItems;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.write.BatchWriteItem;
import dev.outsize.internal.write.DeleteItem;
import dev.outsize.internal.write.PutItem;
import dev.outsize.internal.write.TransactWriteItems;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.model.BatchExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.ExecuteTransactionRequest;
import software.amazon.awssdk.services.dynamodb.model.ExportTableToPointInTimeRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** What becomes of each of DynamoDB's operations. One that is not listed is refused, so a newer SDK opens no hole. */
final class Routes {
    /** Forwarded, after which the table must be described again. */
    static final Set<String> CHANGING_TABLE = Set.of("createTable", "deleteTable", "updateTable");

    /** The operations that carry no items. */
    static final Set<String> FORWARDED = Set.of("""
            cancelBulkOperation createBackup createGlobalTable deleteBackup deleteResourcePolicy describeBackup
            describeBulkOperation describeContinuousBackups describeContributorInsights describeEndpoints
            describeExport describeGlobalTable describeGlobalTableSettings describeImport
            describeKinesisStreamingDestination describeLimits describeTable describeTableReplicaAutoScaling
            describeTimeToLive disableKinesisStreamingDestination enableKinesisStreamingDestination getResourcePolicy
            importTable listBackups listBulkOperations listContributorInsights listExports listGlobalTables
            listImports listTables listTagsOfResource putResourcePolicy restoreTableFromBackup
            restoreTableToPointInTime tagResource untagResource updateContinuousBackups updateContributorInsights
            updateGlobalTable updateGlobalTableSettings updateKinesisStreamingDestination
            updateTableReplicaAutoScaling updateTimeToLive
            """.split("\\s"));

    /** The methods that are not operations, and that only the user's client can answer. */
    static final Set<String> OF_THE_CLIENT = Set.of("close", "serviceName", "serviceClientConfiguration", "waiter");

    private Routes() {}

    /** Carries out any request that is not forwarded. The result is the response of the request's operation. */
    static <R> Task<R> call(Engine engine, DynamoDbRequest request) {
        @SuppressWarnings("unchecked") // An exchange ends with its operation's reply.
        Task<R> call = (Task<R>) Task.defer(() -> Exchange.run(engine, request, Routes::answer));
        return call;
    }

    private static Task<Object> answer(Exchange exchange, DynamoDbRequest request) {
        return Task.defer(() -> {
                    Parameters.requireValid(request);
                    return route(exchange, request).<Object>map(reply -> reply);
                })
                .recover(DynamoDbException.class, failure -> ServerWording.of(exchange, request, failure));
    }

    /** It goes by name, so that a call loads only its own operation's classes, which an older SDK may lack. */
    private static Task<?> route(Exchange exchange, DynamoDbRequest request) {
        String operation = Exchange.operationOf(request);
        return switch (operation) {
            case "GetItem" -> GetItem.run(exchange, Legacy.translate((GetItemRequest) request));
            case "PutItem" -> PutItem.run(exchange, Legacy.translate((PutItemRequest) request));
            case "UpdateItem" -> LegacyUpdates.run(exchange, (UpdateItemRequest) request);
            case "DeleteItem" -> DeleteItem.run(exchange, Legacy.translate((DeleteItemRequest) request));
            case "Query" -> Query.run(exchange, Legacy.translate((QueryRequest) request));
            case "Scan" -> Scan.run(exchange, Legacy.translate((ScanRequest) request));
            case "BatchGetItem" -> BatchGetItem.run(exchange, Legacy.translate((BatchGetItemRequest) request));
            case "BatchWriteItem" -> BatchWriteItem.run(exchange, (BatchWriteItemRequest) request);
            case "TransactGetItems" -> TransactGetItems.run(exchange, (TransactGetItemsRequest) request);
            case "TransactWriteItems" -> TransactWriteItems.run(exchange, (TransactWriteItemsRequest) request);
            case "ExecuteStatement" -> Statements.execute(exchange, (ExecuteStatementRequest) request);
            case "BatchExecuteStatement" -> StatementBatch.run(exchange, (BatchExecuteStatementRequest) request);
            case "ExecuteTransaction" -> StatementTransaction.run(exchange, (ExecuteTransactionRequest) request);
            case "ExportTableToPointInTime" -> ExportTable.run(exchange, (ExportTableToPointInTimeRequest) request);

            case "SearchVectors" -> SearchVectors.run(exchange, request);
            case "StartBulkPutItems" -> StartBulkPutItems.run(exchange, request);
            default ->
                throw new RequestRefusedException(
                        "Outsize does not support " + operation + ", which would bypass packing. Send"
                                + " it with the SDK's own client, and only to tables that hold no packed values.");
        };
    }
}
