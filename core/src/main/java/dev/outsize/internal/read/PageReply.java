package dev.outsize.internal.read;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What the replies to a query and a scan have in common.
 *
 * @param items null where only a count was asked for
 * @param lastKey empty at the end
 */
record PageReply<R>(
        R response,
        @Nullable List<Map<String, AttributeValue>> items,
        int count,
        int scanned,
        Map<String, AttributeValue> lastKey) {

    List<Map<String, AttributeValue>> rows() {
        return items == null ? List.of() : items;
    }
}
