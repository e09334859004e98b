package dev.outsize.internal.exchange;

import static java.util.Objects.requireNonNull;

import dev.outsize.RequestRefusedException;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.table.DeclaredTable;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/**
 * Recovers a read that went by a schema's keys, which need not be the table's: a class may be keyed for an index. Asking
 * first would cost every client a request, so the table is described only after a failure that wrong keys can cause.
 */
public final class AssumedKeys {
    private AssumedKeys() {}

    /** Runs the read again, with the tables described, if any of them has other keys than were assumed. */
    public static <T> Task<T> recover(
            Exchange exchange, List<Table> tables, SdkException failure, Function<Map<String, Table>, Task<T>> again) {
        Map<String, Table> assumed = new LinkedHashMap<>();
        tables.stream()
                .filter(table -> table instanceof DeclaredTable)
                .forEach(table -> assumed.put(table.id(), table));
        if (assumed.isEmpty() || !mayComeOfWrongKeys(failure)) {
            throw failure;
        }
        return Task.each(assumed.values(), 1, table -> exchange.catalog.described(table.id(), exchange.dynamo))
                .recover(SdkException.class, undescribed -> {
                    if (undescribed instanceof AbortedException) {
                        throw undescribed;
                    }
                    failure.addSuppressed(undescribed);
                    throw failure;
                })
                .then(described -> {
                    if (described.stream()
                            .allMatch(table -> table.keys()
                                    .equals(requireNonNull(assumed.get(table.id()))
                                            .keys()))) {
                        throw failure;
                    }
                    return again.apply(described.stream().collect(Collectors.toMap(Table::id, table -> table)));
                });
    }

    private static boolean mayComeOfWrongKeys(SdkException failure) {
        if (failure instanceof UnreadableValueException unreadable) {
            return unreadable.reason() == UnreadableValueException.Reason.MISSING_PART;
        } else if (failure instanceof DynamoDbException refused) {
            return refused.awsErrorDetails() != null
                    && "ValidationException".equals(refused.awsErrorDetails().errorCode());
        }
        return failure instanceof RequestRefusedException;
    }
}
