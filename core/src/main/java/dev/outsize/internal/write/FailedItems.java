package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.read.Unpacker;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.read.StoredRow;
import dev.outsize.internal.task.Task;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/** Unpacks the items that come with failed conditions. */
final class FailedItems {
    private FailedItems() {}

    /** A write whose condition failed, and the row that it failed on, if that is known. */
    record Failed(Prepared write, Map<String, AttributeValue> row) {}

    /** The items to show the caller. Each is empty if the caller asked for none. */
    static Task<List<Map<String, AttributeValue>>> items(
            Exchange exchange, List<Failed> failed, DynamoDbException refusal) {
        List<StoredRow> shown = failed.stream()
                .map(each -> each.write.stored(
                        each.write.given().wantsOldItemOnFailure() ? each.write.withKnownValues(each.row) : Map.of()))
                .toList();
        return Task.defer(() -> Unpacker.unpack(exchange, shown, Reading.EVENTUAL))
                .recover(SdkException.class, unreadable -> {
                    throw Failures.afterFailedCondition(unreadable, refusal);
                });
    }
}
