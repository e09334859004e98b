package dev.outsize;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A packed value cannot be read. It never reads as null, or as no item, instead. */
public final class UnreadableValueException extends OutsizeException {
    private static final long serialVersionUID = 1L;

    /** Why a value cannot be read. Later releases may add reasons. */
    public enum Reason {
        /** A part row or object is not there. */
        MISSING_PART,
        /** A part is shorter than it was written. */
        TRUNCATED_PART,
        /** A part fails its checksum. */
        ALTERED_PART,
        /** The envelope fails its checksum, or its content makes no sense. */
        CORRUPT_ENVELOPE,
        /** Only {@code verify} reports this. The value reads, but an object has lost the metadata that names its item. */
        LOST_BACK_LINK,
        /** A later release wrote the value, in a format that this one does not know. */
        UNKNOWN_FORMAT,
        /** The value claims to be larger than this client's maximum. */
        OVER_MAXIMUM,
        /** The value inflates to more than it claims. */
        OVER_INFLATED,
        /** The codec's library is not on the class path. */
        MISSING_CODEC,
        /** A client without Outsize read the envelope, and stored it again as Base64 or as numbers. */
        WRITTEN_BACK_AS_STRING,
        /** The parts belong to another table, as after a restore or a copy. */
        OTHER_TABLE,
        /** The parts are in an object store or parts table, and this client has none. */
        NO_STORE,
        /** An {@code S3Link} names a bucket that the client was not told to read. */
        UNLISTED_BUCKET
    }

    private final Reason reason;
    private final String tableName;
    private final LinkedHashMap<String, AttributeValue> key;
    private final String attribute;

    /** Creates the error. */
    public UnreadableValueException(
            Reason reason, String tableName, Map<String, AttributeValue> key, String attribute, String message) {
        super(message);
        this.reason = reason;
        this.tableName = tableName;
        this.key = new LinkedHashMap<>(key);
        this.attribute = attribute;
    }

    /** What is wrong. */
    public Reason reason() {
        return reason;
    }

    /** The item's table. */
    public String tableName() {
        return tableName;
    }

    /** The item's primary key. */
    public Map<String, AttributeValue> key() {
        return Collections.unmodifiableMap(key);
    }

    /** The attribute that cannot be read. */
    public String attribute() {
        return attribute;
    }
}
