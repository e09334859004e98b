package dev.outsize;

import dev.outsize.internal.format.Sizes;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Sizes items as DynamoDB does.
 *
 * <p>The result is never too low. It is exact except for numbers, for which AWS publishes no exact rule: each may be
 * counted a byte or two high. A value nested more than 64 levels deep, twice DynamoDB's limit, is refused with
 * DynamoDB's {@code ValidationException}.
 */
public final class ItemSize {
    /** The most bytes that DynamoDB stores in one row. */
    public static final int LIMIT = 409_600;

    private ItemSize() {}

    /** The bytes of an item's names and values. For an entity, pass {@code schema.itemToMap(entity, true)}. */
    public static long of(Map<String, AttributeValue> item) {
        return Sizes.AT_MOST.of(item);
    }

    /** The bytes of one value, without its name. */
    public static long of(AttributeValue value) {
        return Sizes.AT_MOST.of(value);
    }
}
