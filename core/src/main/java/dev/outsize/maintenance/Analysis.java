package dev.outsize.maintenance;

import dev.outsize.Rule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What a table's rows hold. Sizes are in bytes, as stored.
 *
 * @param complete false if the time budget or the item limit ended the scan, or it covered only a shard
 * @param histogram by size, smallest first
 * @param largestItems up to ten, nearest the limit first
 * @param attributes up to ten, heaviest first
 * @param units the read units that the scan used
 */
public record Analysis(
        long items,
        long bytes,
        boolean complete,
        List<Bin> histogram,
        List<Item> largestItems,
        List<Attribute> attributes,
        double units) {

    /** The items larger than the bin before, and at most {@code upTo} bytes. */
    public record Bin(long upTo, long items) {}

    /** One item and its size. */
    public record Item(Map<String, AttributeValue> key, long bytes) {}

    /**
     * One attribute, over the items that have it.
     *
     * @param compressedBytes with gzip, where that is smaller
     * @param gzippedItems those in which it is gzip already, as a converter leaves it
     * @param advice the rule to use, if one pays or the items are near the limit
     * @param reason why
     * @param before the cost of those items today
     * @param after their cost with that one rule
     * @param ifCompressed their cost with {@code @Compressed}, which needs no bucket and no clean-up
     */
    public record Attribute(
            String name,
            long items,
            long bytes,
            long largest,
            long compressedBytes,
            long gzippedItems,
            Optional<Rule> advice,
            String reason,
            Cost before,
            Cost after,
            Cost ifCompressed) {}

    /**
     * What a set of items costs.
     *
     * @param write to put each one once
     * @param read to get each one once, consistently
     * @param storage to keep them for a month
     */
    public record Cost(double write, double read, double storage) {}
}
