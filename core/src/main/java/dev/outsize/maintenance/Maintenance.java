package dev.outsize.maintenance;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What an operator can do to one table, besides the clean-up. All of it blocks, and needs no schema. The client needs
 * the writers' object store and parts table.
 */
public interface Maintenance {

    /** Measures the table's items, and says which annotations would pay. It only reads, and suits any table. */
    AnalysisJob analyze();

    /** Says where each attribute of an item is stored. It reads the row, and no part. Empty if there is no such item. */
    Optional<Inspection> inspect(Map<String, AttributeValue> key);

    /**
     * The key of the item that an object was written for, by its back-link. The item may no longer point at it.
     *
     * @param objectKey the object's key in the bucket
     * @throws OutsizeException if there is no such object, or it is not one of this table's parts
     */
    Map<String, AttributeValue> parentOf(String objectKey);

    /**
     * Checks the client's parts table and object store with one request each, so that a misspelt name can stop a job
     * before it has changed anything. A check that the credentials do not allow is left out.
     *
     * @return warnings, such as that the object store has no part of this table
     * @throws ConfigurationException if the parts table has other keys than a parts table has
     * @throws software.amazon.awssdk.core.exception.SdkException if the parts table or the bucket does not exist
     */
    List<String> checkStores();

    /**
     * Reads every packed value and all its parts, and reports those that cannot be read or were packed twice. It writes
     * nothing.
     */
    ItemJob verify();

    /**
     * Packs the plain values of existing rows, by the rules that the client has for the table. It also converts a value
     * in parts whose rule is {@linkplain dev.outsize.Rule#incremental incremental} while it is not, and an incremental value whose
     * rule is not. An attribute with no rule is left alone.
     *
     * <p>It reports an item, and leaves it, if an attribute holds gzip and has no {@code readGzipped}. With that setting
     * it also mends text whose gzip was packed without it, and reports such bytes.
     *
     * <p>This and the other migrations are safe beside live writers. Each value is replaced only on the condition that
     * it has not changed, and nothing else in the row is touched, not even its version. They do show in the table's
     * stream. Every reader must have Outsize, and these rules, first.
     *
     * @throws ConfigurationException if the client has no rules for the table, or is read-only
     */
    ItemJob pack();

    /** As {@link #pack()}, and is told what the gzip in some attributes is. */
    ItemJob pack(Map<String, Gzip> gzip);

    /**
     * Stores packed values plain again, to leave Outsize. An item is reported and left as it is if it would not fit a row,
     * or has a blob with a content type, which plain bytes can't hold. The parts stay until the clean-up removes them.
     */
    ItemJob unpack();

    /** As {@link #unpack}, but it also turns those blobs into plain bytes. Their content types are lost. */
    ItemJob unpackDroppingContentTypes();

    /**
     * Copies the objects and parts-table rows that a restored or copied table still shares with its source, so that
     * they become its own. Do this before the source's clean-up removes them. A source in another account or Region may
     * have the same name.
     */
    ItemJob adopt(String sourceTable);

    /** This table's items, to be copied by another's {@link #importFrom}. That one may be on another client. */
    ItemSource items();

    /**
     * Writes the source's items to this table, with parts and blobs of its own. It packs by this client's rules for the table.
     * With none, values from a table keep their kind of storage, and the rest is packed as by {@code packOnOverflow()}. A blob
     * stays a blob. An item that cannot be read or written is reported, and the others go on.
     */
    ItemJob importFrom(ItemSource source, Existing existing);

    /**
     * Deletes an item now, and then all the parts ever stored for it, replaced ones and S3 versions included. If it
     * fails, run it again.
     *
     * <p><b>Danger:</b> there is no retention, and no hold stops it. Readers, stream consumers and backups that have the
     * item can no longer read its packed values. A write to the item that is under way can lose its parts.
     *
     * @throws ConfigurationException before deleting anything, if the item's parts are not in this client's stores
     * @throws OutsizeException after deleting the rest, if the SDK is too old to tell whether a part is a replica's
     */
    Receipt eraseItem(Map<String, AttributeValue> key);

    /** As {@link #eraseItem}, for every item with this partition key. */
    Receipt erasePartition(AttributeValue partitionKey);

    /**
     * Deletes now what an item no longer holds, and keeps the item. That is the parts of its replaced and removed values,
     * and the elements that were dropped from its incremental lists. If it fails, run it again.
     *
     * <p>It is safe beside live writers. To be so, it leaves a part that is still under its lease, since a write may be
     * about to commit that. <b>Check {@link Receipt#repeatAfter}.</b>
     *
     * <p><b>Danger:</b> there is no retention, and no hold stops it. Readers, stream consumers and backups that have an
     * earlier state of the item can no longer read its packed values.
     *
     * @param key the item's key, or the partition key alone for every item of that partition
     * @throws ConfigurationException before deleting anything, if the item's parts are not in this client's stores, or
     *     the table has replicas
     * @throws OutsizeException before deleting anything, if damage or encryption hides which parts the item holds
     */
    Receipt eraseReplaced(Map<String, AttributeValue> key);

    /**
     * As {@link #eraseReplaced}, but it ignores leases and so leaves nothing for later. It also suits a global table.
     *
     * <p><b>Danger:</b> a write to the item that is under way, or not yet replicated, can lose its value and still succeed.
     */
    Receipt eraseReplacedWithWritersStopped(Map<String, AttributeValue> key);
}
