package dev.outsize.maintenance;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What an erasure deleted.
 *
 * @param key the item's key, or the partition key alone
 * @param items those deleted
 * @param keptItems those that an erasure of replaced values found and kept
 * @param rows part rows and marks, in the table and its parts table
 * @param objects objects, their versions, delete markers and unfinished uploads
 * @param repeatAfter present if an erasure of replaced values is unfinished, because it left parts that are under
 *     their lease. Another one after this time removes them
 * @param searched the places that were searched for parts
 * @param outOfReach where copies may remain
 */
public record Receipt(
        String table,
        Map<String, AttributeValue> key,
        Instant time,
        long items,
        long keptItems,
        long rows,
        long objects,
        Optional<Instant> repeatAfter,
        List<String> searched,
        List<String> outOfReach) {

    /** Whether anything was stored under the key. If not, it was erased before, or the key is wrong. */
    public boolean matched() {
        return items + keptItems + rows + objects > 0 || repeatAfter.isPresent();
    }
}
