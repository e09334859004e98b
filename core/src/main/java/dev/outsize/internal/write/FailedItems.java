package dev.outsize.internal.write;

import static java.util.Objects.requireNonNull;

import dev.outsize.OutsizeException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.read.StoredRow;
import dev.outsize.internal.read.Unpacker;
import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/** Gives the caller DynamoDB's failure, with items in place of the rows that came with it. */
final class FailedItems {
    private FailedItems() {}

    static <T> Task<T> raise(Exchange exchange, FailedCommit commit) {
        SdkException failure = commit.failure();
        if (!(failure instanceof ConditionalCheckFailedException || failure instanceof TransactionCanceledException)) {
            throw failure;
        }
        return Task.defer(() -> Unpacker.unpack(
                        exchange,
                        commit.indexes().mapToObj(i -> rowToShow(commit, i)).toList(),
                        Reading.EVENTUAL))
                .recover(SdkException.class, unreadable -> {
                    // DynamoDB's own error, without its item, would say that there is no such item.
                    OutsizeException explained = new OutsizeException(
                            "The write's condition failed, and the item that it returned cannot be read. "
                                    + unreadable.getMessage(),
                            unreadable);
                    explained.addSuppressed(failure);
                    throw explained;
                })
                .map(items -> {
                    throw withItems(commit, items);
                });
    }

    private static StoredRow rowToShow(FailedCommit commit, int i) {
        Prepared write = commit.writes().get(i);
        Map<String, AttributeValue> row =
                write.fails() ? requireNonNull(write.evaluation()).row() : commit.returnedRow(i);
        return write.stored(
                write.given().wantsOldItemOnFailure() && commit.cause(i) == FailedCommit.Cause.CONDITION
                        ? row
                        : Map.of());
    }

    private static SdkException withItems(FailedCommit commit, List<Map<String, AttributeValue>> items) {
        if (commit.failure() instanceof ConditionalCheckFailedException failed) {
            Map<String, AttributeValue> item = items.get(0);
            return item.equals(failed.item())
                    ? failed
                    : standingFor(
                            failed,
                            failed.toBuilder()
                                    .item(item.isEmpty() ? null : item)
                                    .build());
        }
        TransactionCanceledException cancelled = (TransactionCanceledException) commit.failure();
        List<CancellationReason> reasons = new ArrayList<>(cancelled.cancellationReasons());
        commit.indexes()
                .filter(i -> commit.cause(i) == FailedCommit.Cause.CONDITION)
                .forEach(i -> {
                    DynamoDbException invalid = commit.writes().get(i).invalid();
                    reasons.set(
                            i,
                            invalid == null
                                    ? reasons.get(i)
                                            .copy(reason ->
                                                    reason.item(items.get(i).isEmpty() ? null : items.get(i)))
                                    : CancellationReason.builder()
                                            .code("ValidationError")
                                            .message(invalid.awsErrorDetails().errorMessage())
                                            .build());
                });
        return reasons.equals(cancelled.cancellationReasons())
                ? cancelled
                : standingFor(
                        cancelled,
                        cancelled.toBuilder().cancellationReasons(reasons).build());
    }

    /** The copy, with the original's stack and earlier attempts. */
    private static SdkException standingFor(SdkException original, SdkException copy) {
        copy.setStackTrace(original.getStackTrace());
        Stream.of(original.getSuppressed()).forEach(copy::addSuppressed);
        return copy;
    }
}
