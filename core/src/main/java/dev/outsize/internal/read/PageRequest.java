package dev.outsize.internal.read;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.Select;

/**
 * What a query and a scan have in common. The maps are the request's own, so one that was never set stays unset.
 *
 * @param keyCondition null for a scan
 *
 */
record PageRequest(
        @Nullable String index,
        @Nullable String keyCondition,
        @Nullable String filter,
        @Nullable String projection,
        @Nullable String select,
        @Nullable Map<String, String> names,
        @Nullable Map<String, AttributeValue> values,
        @Nullable Integer limit,
        Map<String, AttributeValue> startKey,
        boolean consistent) {

    boolean countsOnly() {
        return Select.COUNT.toString().equals(select);
    }

    PageRequest from(Map<String, AttributeValue> start, @Nullable Integer most) {
        return new PageRequest(index, keyCondition, filter, projection, select, names, values, most, start, consistent);
    }
}
