package dev.outsize.internal.client;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.read.BatchGetItem;
import dev.outsize.internal.read.GetItem;
import dev.outsize.internal.read.Query;
import dev.outsize.internal.read.Scan;
import dev.outsize.internal.read.SearchVectors;
import dev.outsize.internal.read.TransactGetItems;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.SdkFeatures;
import dev.outsize.internal.write.BatchWriteItem;
import dev.outsize.internal.write.DeleteItem;
import dev.outsize.internal.write.PutItem;
import dev.outsize.internal.write.TransactWriteItems;
import dev.outsize.internal.write.UpdateItem;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import software.amazon.awssdk.services.dynamodb.model.BatchExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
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

    /** The operations that carry items. */
    static final Map<String, BiFunction<Exchange, DynamoDbRequest, Task<?>>> HANDLED =
            withNewerOperations(Map.ofEntries(
                    handle("getItem", GetItemRequest.class, GetItem::run),
                    handle("putItem", PutItemRequest.class, PutItem::run),
                    handle("updateItem", UpdateItemRequest.class, UpdateItem::run),
                    handle("deleteItem", DeleteItemRequest.class, DeleteItem::run),
                    handle("query", QueryRequest.class, Query::run),
                    handle("scan", ScanRequest.class, Scan::run),
                    handle("batchGetItem", BatchGetItemRequest.class, BatchGetItem::run),
                    handle("batchWriteItem", BatchWriteItemRequest.class, BatchWriteItem::run),
                    handle("transactGetItems", TransactGetItemsRequest.class, TransactGetItems::run),
                    handle("transactWriteItems", TransactWriteItemsRequest.class, TransactWriteItems::run),
                    handle("executeStatement", ExecuteStatementRequest.class, Bypasses::executeStatement),
                    handle(
                            "batchExecuteStatement",
                            BatchExecuteStatementRequest.class,
                            Bypasses::batchExecuteStatement),
                    handle("executeTransaction", ExecuteTransactionRequest.class, Bypasses::executeTransaction),
                    handle("exportTableToPointInTime", ExportTableToPointInTimeRequest.class, Bypasses::exportTable)));

    /** Forwarded, after which the table must be described again. */
    static final Set<String> CHANGING_TABLE = Set.of("createTable", "deleteTable", "updateTable");

    /** The operations that carry no items. */
    static final Set<String> FORWARDED = Set.of(
            "cancelBulkOperation",
            "createBackup",
            "createGlobalTable",
            "deleteBackup",
            "deleteResourcePolicy",
            "describeBackup",
            "describeBulkOperation",
            "describeContinuousBackups",
            "describeContributorInsights",
            "describeEndpoints",
            "describeExport",
            "describeGlobalTable",
            "describeGlobalTableSettings",
            "describeImport",
            "describeKinesisStreamingDestination",
            "describeLimits",
            "describeTable",
            "describeTableReplicaAutoScaling",
            "describeTimeToLive",
            "disableKinesisStreamingDestination",
            "enableKinesisStreamingDestination",
            "getResourcePolicy",
            "importTable",
            "listBackups",
            "listBulkOperations",
            "listContributorInsights",
            "listExports",
            "listGlobalTables",
            "listImports",
            "listTables",
            "listTagsOfResource",
            "putResourcePolicy",
            "restoreTableFromBackup",
            "restoreTableToPointInTime",
            "tagResource",
            "untagResource",
            "updateContinuousBackups",
            "updateContributorInsights",
            "updateGlobalTable",
            "updateGlobalTableSettings",
            "updateKinesisStreamingDestination",
            "updateTableReplicaAutoScaling",
            "updateTimeToLive");

    /** The methods that are not operations, and that only the user's client can answer. */
    static final Set<String> OF_THE_CLIENT = Set.of("close", "serviceName", "serviceClientConfiguration", "waiter");

    private Routes() {}

    /** Merely naming an operation's classes would fail on an SDK that lacks them. */
    private static Map<String, BiFunction<Exchange, DynamoDbRequest, Task<?>>> withNewerOperations(
            Map<String, BiFunction<Exchange, DynamoDbRequest, Task<?>>> ofEverySdk) {
        Map<String, BiFunction<Exchange, DynamoDbRequest, Task<?>>> all = new HashMap<>(ofEverySdk);
        if (SdkFeatures.VECTOR_SEARCH) {
            all.put("searchVectors", SearchVectors::run);
        }
        if (SdkFeatures.BULK_PUTS) {
            all.put("startBulkPutItems", StartBulkPutItems::run);
        }
        return Map.copyOf(all);
    }

    private static <Q extends DynamoDbRequest> Map.Entry<String, BiFunction<Exchange, DynamoDbRequest, Task<?>>> handle(
            String name, Class<Q> type, BiFunction<Exchange, Q, Task<?>> operation) {
        return Map.entry(name, (exchange, request) -> operation.apply(exchange, type.cast(request)));
    }
}
