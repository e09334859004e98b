package dev.outsize.lambda;

import dev.outsize.RowKind;
import dev.outsize.internal.format.PartRow;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A record of either kind of stream, with its images still packed. An image that the record lacks is empty.
 *
 * @param principal the service that made the change, if no user did
 */
record ChangeRecord(
        String tableName,
        ItemChange.Type type,
        String eventId,
        String sequenceNumber,
        @Nullable Instant time,
        @Nullable String principal,
        Map<String, AttributeValue> keys,
        Map<String, AttributeValue> oldImage,
        Map<String, AttributeValue> newImage) {

    /**
     * An image says what its row is, whatever its values look like. Keys only suggest it, so they come last. Only a
     * table with a sort key has rows of Outsize's.
     */
    boolean isOfItem() {
        Map<String, AttributeValue> image = newImage.isEmpty() ? oldImage : newImage;
        return image.isEmpty() ? keys.size() < 2 || RowKind.of(keys) == RowKind.ITEM : !image.containsKey(PartRow.KIND);
    }

    static <T> T required(@Nullable T field, String name) {
        if (field == null) {
            throw new IllegalArgumentException("it has no " + name);
        }
        return field;
    }

    static ItemChange.Type type(@Nullable String eventName) {
        return switch (required(eventName, "eventName")) {
            case "INSERT" -> ItemChange.Type.INSERT;
            case "MODIFY" -> ItemChange.Type.MODIFY;
            case "REMOVE" -> ItemChange.Type.REMOVE;
            default -> throw new IllegalArgumentException("its eventName is not INSERT, MODIFY or REMOVE");
        };
    }
}
