package dev.outsize.internal.exchange;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.ExecuteTransactionRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** Estimates the bytes that a request writes. It refuses nothing, since the operation reports what is wrong. */
public final class WrittenBytes {
    private static final int ELEMENT_BYTES = 8;
    private static final int MAX_DEPTH = 32;

    private final long enough;
    private long bytes;

    private WrittenBytes(long enough) {
        this.enough = enough;
    }

    /** Stops counting once it is past {@code enough}, so that a first look is quick enough for an event loop. */
    public static long of(DynamoDbRequest request, long enough) {
        WrittenBytes count = new WrittenBytes(enough);
        if (request instanceof PutItemRequest put) {
            count.add(put.item());
        } else if (request instanceof UpdateItemRequest update) {
            count.add(update.expressionAttributeValues());
            update.attributeUpdates().values().stream()
                    .filter(Objects::nonNull)
                    .forEach(each -> count.addAll(Collections.singleton(each.value()), 0));
        } else if (request instanceof ExecuteStatementRequest statement) {
            count.addAll(statement.parameters(), 0);
        } else if (request instanceof BatchExecuteStatementRequest batch) {
            batch.statements().stream().filter(Objects::nonNull).forEach(each -> count.addAll(each.parameters(), 0));
        } else if (request instanceof ExecuteTransactionRequest transaction) {
            transaction.transactStatements().stream()
                    .filter(Objects::nonNull)
                    .forEach(each -> count.addAll(each.parameters(), 0));
        } else if (request instanceof BatchWriteItemRequest batch) {
            batch.requestItems().values().stream()
                    .filter(Objects::nonNull)
                    .flatMap(List::stream)
                    .filter(entry -> entry != null && entry.putRequest() != null)
                    .forEach(entry -> count.add(entry.putRequest().item()));
        } else if (request instanceof TransactWriteItemsRequest transaction) {
            for (TransactWriteItem action : transaction.transactItems()) {
                if (action != null && action.put() != null) {
                    count.add(action.put().item());
                } else if (action != null && action.update() != null) {
                    count.add(action.update().expressionAttributeValues());
                }
            }
        }
        return count.bytes;
    }

    public static long of(Map<String, AttributeValue> values, long enough) {
        WrittenBytes count = new WrittenBytes(enough);
        count.add(values);
        return count.bytes;
    }

    private void add(Map<String, AttributeValue> attributes) {
        addAll(attributes.values(), 0);
    }

    private void addAll(Collection<AttributeValue> values, int depth) {
        for (AttributeValue value : values) {
            if (bytes > enough || depth > MAX_DEPTH) {
                return;
            }
            bytes += ELEMENT_BYTES;
            if (value != null) {
                add(value, depth);
            }
        }
    }

    private void add(AttributeValue value, int depth) {
        if (value.s() != null) {
            bytes += value.s().length();
        } else if (value.b() != null) {
            bytes += value.b().asByteArrayUnsafe().length;
        } else if (value.hasL() || value.hasM()) {
            addAll(value.hasL() ? value.l() : value.m().values(), depth + 1);
        } else {
            bytes += (long) ELEMENT_BYTES * value.ns().size();
            for (int i = 0; i < value.ss().size() && bytes <= enough; i++) {
                bytes += Objects.requireNonNullElse(value.ss().get(i), "").length();
            }
            for (int i = 0; i < value.bs().size() && bytes <= enough; i++) {
                SdkBytes member = value.bs().get(i);
                bytes += member == null ? 0 : member.asByteArrayUnsafe().length;
            }
        }
    }
}
