package dev.outsize.lambda;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.Printable;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * One change of one item, from a {@link StreamAdapter}.
 *
 * <p>Each call of {@code oldItem} or {@code newItem} fetches that item's parts, and the change keeps none of them. So a
 * batch of large items need not fit in memory, and an item that you don't ask for costs nothing. It is thread-safe.
 */
public final class ItemChange {
    /** What happened to the item. */
    public enum Type {
        /** It is new, so there is no old item. */
        INSERT,
        /** It was replaced or updated. */
        MODIFY,
        /** It was deleted, so there is no new item. */
        REMOVE
    }

    private final OutsizeClient client;
    private final ChangeRecord record;

    ItemChange(OutsizeClient client, ChangeRecord record) {
        this.client = client;
        this.record = record;
    }

    /** The name of the item's table. */
    public String tableName() {
        return record.tableName();
    }

    /** What happened to the item. */
    public Type type() {
        return record.type();
    }

    /** Whether the item was deleted because its time to live had passed. */
    public boolean expired() {
        return type() == Type.REMOVE && "dynamodb.amazonaws.com".equals(record.principal());
    }

    /** The item's key attributes. */
    public Map<String, AttributeValue> keys() {
        return record.keys();
    }

    /** The id that DynamoDB gave the change. */
    public String eventId() {
        return record.eventId();
    }

    /** The record's number in its stream, by which a function reports a batch item failure. */
    public String sequenceNumber() {
        return record.sequenceNumber();
    }

    /** About when the change was made: to the second in DynamoDB Streams, and to the milli- or microsecond in Kinesis. Null if the record does not say. */
    public @Nullable Instant time() {
        return record.time();
    }

    /**
     * Fetches the whole item as it was before the change. It is empty only for an {@link Type#INSERT}.
     *
     * @throws UnreadableValueException if a part is damaged, or is gone because the clean-up's retention has passed
     * @throws ConfigurationException if the stream does not carry old images
     */
    public Optional<Map<String, AttributeValue>> oldItem() {
        return type() == Type.INSERT ? Optional.empty() : Optional.of(unpack(record.oldImage(), "old"));
    }

    /** As {@link #oldItem()}, mapped to an object. */
    public <T> Optional<T> oldItem(TableSchema<T> schema) {
        return oldItem().map(schema::mapToItem);
    }

    /**
     * Fetches the whole item as it was after the change. It is empty only for a {@link Type#REMOVE}.
     *
     * @throws UnreadableValueException if a part is damaged, or is gone because the clean-up's retention has passed
     * @throws ConfigurationException if the stream does not carry new images
     */
    public Optional<Map<String, AttributeValue>> newItem() {
        return type() == Type.REMOVE ? Optional.empty() : Optional.of(unpack(record.newImage(), "new"));
    }

    /** As {@link #newItem()}, mapped to an object. */
    public <T> Optional<T> newItem(TableSchema<T> schema) {
        return newItem().map(schema::mapToItem);
    }

    /** To answer a missing image with no item would say that the item did not exist. */
    private Map<String, AttributeValue> unpack(Map<String, AttributeValue> image, String which) {
        if (image.isEmpty()) {
            throw new ConfigurationException("The stream of table " + Printable.quote(tableName()) + " carries no "
                    + which + " images. Give it the view type NEW_AND_OLD_IMAGES.");
        }
        return client.unpack(tableName(), image);
    }

    /** The type, the table and the keys, on one line. */
    @Override
    public String toString() {
        return type() + " in " + Printable.quote(tableName()) + " of " + Printable.key(keys());
    }
}
