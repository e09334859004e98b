package dev.outsize.internal.store;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;

/**
 * How a job lists a store.
 *
 * @param home the table's account and Region, which keep its notes apart from those of a namesake
 * @param consistent whether scans must see the last second's writes, at twice the price
 * @param rate the capacity units that the job may use in a second, or infinity
 * @param dryRun whether the store must be left as it is
 */
public record Listing(Shard shard, String home, boolean consistent, double rate, boolean dryRun) {
    /** A 400 KB row, read consistently. */
    private static final double MAX_UNITS_PER_ROW = 100;

    /** More than fit in a page. */
    private static final int MAX_LIMIT = 1 << 20;

    /** The rows in a scan's first page, or null for as many as fit. */
    public @Nullable Integer firstLimit() {
        return Double.isFinite(rate) ? Integer.valueOf(clamp(rate / MAX_UNITS_PER_ROW)) : null;
    }

    /** Aims at a second's worth of units in each page, and grows slowly since the next rows may be larger. */
    @Nullable
    public Integer nextLimit(int rows, @Nullable ConsumedCapacity consumed) {
        if (!Double.isFinite(rate)) {
            return null;
        }

        double units = consumed == null ? 0 : Objects.requireNonNullElse(consumed.capacityUnits(), 0.0);
        // No page costs less than a unit's worth of rows would, so a smaller one saves nothing.
        return clamp(rows * Math.min(2, Math.max(rate, 1) / units));
    }

    private static int clamp(double rows) {
        return Math.max(1, Math.min(MAX_LIMIT, (int) rows));
    }
}
