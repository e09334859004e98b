package dev.outsize.testkit;

import static dev.outsize.testkit.AwsLimitException.requireAtMost;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.Put;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.Update;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** The limits that DynamoDB puts on one request. */
final class DynamoDbLimits {
    private static final int ROW_BYTES = 409_600;
    private static final int EXPRESSION_BYTES = 4 * 1024;
    private static final int BATCH_WRITE_ENTRIES = 25;
    private static final int BATCH_WRITE_WIRE_BYTES = 16 * 1024 * 1024;
    private static final int SUBSTITUTION_BYTES = 2 * 1024 * 1024;
    private static final int BATCH_GET_KEYS = 100;
    private static final int TRANSACTION_ACTIONS = 100;
    private static final int TRANSACTION_BYTES = 4 * 1024 * 1024;

    /** {@code name = :value}, where the name is the last step of a path and is absent after a list index. */
    private static final Pattern ASSIGNMENT = Pattern.compile("(?:(#?\\w+)|])\\s*=\\s*(:\\w++)(?!\\s*[+-])");

    private DynamoDbLimits() {}

    static void check(DynamoDbRequest request, long wireBytes) {
        long rowBytes = checkMembers(request);
        if (request instanceof BatchWriteItemRequest batch) {
            long entries =
                    batch.requestItems().values().stream().mapToLong(List::size).sum();
            requireAtMost(BATCH_WRITE_ENTRIES, entries, "Entries in a batch write");
            requireAtMost(BATCH_WRITE_WIRE_BYTES, wireBytes, "Bytes sent in a batch write");
        } else if (request instanceof BatchGetItemRequest batch) {
            long keys = batch.requestItems().values().stream()
                    .mapToLong(table -> table.keys().size())
                    .sum();
            requireAtMost(BATCH_GET_KEYS, keys, "Keys in a batch get");
        } else if (request instanceof TransactWriteItemsRequest transaction) {
            requireAtMost(TRANSACTION_ACTIONS, transaction.transactItems().size(), "Actions in a transaction");
            requireAtMost(TRANSACTION_BYTES, Math.max(rowBytes, bytesCarried(transaction)), "Bytes in a transaction");
        } else if (request instanceof TransactGetItemsRequest transaction) {
            requireAtMost(TRANSACTION_ACTIONS, transaction.transactItems().size(), "Actions in a transaction");
        }
    }

    static void checkRow(long bytes) {
        requireAtMost(ROW_BYTES, bytes, "Bytes in a row");
    }

    /** Checks every expression and row at or below this member of a request, and returns the rows' total size. */
    private static long checkMembers(@Nullable Object member) {
        if (member instanceof List<?> list) {
            return list.stream().mapToLong(DynamoDbLimits::checkMembers).sum();
        }
        if (member instanceof Map<?, ?> map) {
            return map.values().stream().mapToLong(DynamoDbLimits::checkMembers).sum();
        }
        if (member instanceof AttributeValue || !(member instanceof SdkPojo structure)) {
            return 0;
        }
        long total = bytesWritten(structure);
        checkRow(total);
        for (SdkField<?> field : structure.sdkFields()) {
            Object value = field.getValueOrDefault(structure);
            if (value instanceof String text && field.memberName().endsWith("Expression")) {
                requireAtMost(EXPRESSION_BYTES, RowSize.of(text), "Bytes in " + field.memberName());
            }
            if (value instanceof Map<?, ?> values && field.memberName().equals("ExpressionAttributeValues")) {
                requireAtMost(
                        SUBSTITUTION_BYTES,
                        values.values().stream()
                                .mapToLong(each -> each == null ? 0 : RowSize.of((AttributeValue) each))
                                .sum(),
                        "Bytes in ExpressionAttributeValues");
            }
            total += checkMembers(value);
        }
        return total;
    }

    private static long bytesWritten(SdkPojo action) {
        if (action instanceof PutItemRequest put) {
            return RowSize.of(put.item());
        }
        if (action instanceof PutRequest put) {
            return RowSize.of(put.item());
        }
        if (action instanceof Put put) {
            return RowSize.of(put.item());
        }
        if (action instanceof UpdateItemRequest update) {
            return RowSize.of(update.key())
                    + bytesAssigned(
                            update.updateExpression(),
                            update.expressionAttributeNames(),
                            update.expressionAttributeValues());
        }
        if (action instanceof Update update) {
            return RowSize.of(update.key())
                    + bytesAssigned(
                            update.updateExpression(),
                            update.expressionAttributeNames(),
                            update.expressionAttributeValues());
        }
        return 0;
    }

    /** What the row is sure to hold after the update, whatever it held before. */
    private static long bytesAssigned(
            @Nullable String expression, Map<String, String> names, Map<String, AttributeValue> values) {
        if (expression == null || expression.length() > EXPRESSION_BYTES) {
            return 0;
        }
        long bytes = 0;
        for (Matcher assignment = ASSIGNMENT.matcher(expression); assignment.find(); ) {
            String name = assignment.group(1);
            AttributeValue value = values.get(assignment.group(2));
            bytes += name == null ? 0 : RowSize.of(names.getOrDefault(name, name));
            bytes += value == null ? 0 : RowSize.of(value);
        }
        return bytes;
    }

    /** The items and values of a transaction, those in its conditions included. */
    private static long bytesCarried(TransactWriteItemsRequest transaction) {
        return transaction.transactItems().stream()
                .flatMap(action ->
                        Stream.<SdkPojo>of(action.put(), action.update(), action.delete(), action.conditionCheck()))
                .filter(Objects::nonNull)
                .flatMap(action -> action.sdkFields().stream().<Object>map(field -> field.getValueOrDefault(action)))
                .flatMap(member -> member instanceof Map<?, ?> map ? map.values().stream() : Stream.empty())
                .mapToLong(each -> each instanceof AttributeValue value ? RowSize.of(value) : 0)
                .sum();
    }
}
