package dev.outsize;

import java.time.Duration;
import software.amazon.awssdk.metrics.MetricCategory;
import software.amazon.awssdk.metrics.MetricLevel;
import software.amazon.awssdk.metrics.SdkMetric;

/**
 * The metrics that a client {@linkplain OutsizeBuilder#addMetricPublisher publishes}, in one collection for each call and each
 * run of the clean-up.
 * The collection also has the SDK's {@code ServiceId} and {@code OperationName}. Sizes are in bytes.
 */
public final class OutsizeMetric {
    /** The table, when the call touched only one. It can serve as a dimension. */
    public static final SdkMetric<String> TABLE_NAME = metric("OutsizeTableName", String.class);

    /** The time from the start of a call to its end, also if it failed. */
    public static final SdkMetric<Duration> DURATION = metric("OutsizeDuration", Duration.class);

    /** The part of that time for which the call waited for memory, a free request, its turn at an item or a throttled part. */
    public static final SdkMetric<Duration> WAIT = metric("OutsizeWait", Duration.class);

    /**
     * How it ended: {@code Success}, {@code ConditionFailed}, {@code Throttled}, {@code Invalid}, {@code Conflict}, {@code Timeout},
     * {@code Unreadable}, {@code Unknown} for a write that may have been applied, {@code Cancelled} or {@code Error}.
     */
    public static final SdkMetric<String> OUTCOME = metric("OutsizeOutcome", String.class);

    /** Zero for a success or a failed condition, and otherwise one. */
    public static final SdkMetric<Integer> FAILURES = metric("OutsizeFailures", Integer.class);

    /** For a run of the clean-up, whose operation is {@code Cleanup}, the parts that it marked. */
    public static final SdkMetric<Long> CLEANUP_MARKED = metric("OutsizeCleanupMarked", Long.class);

    /** The parts that it deleted. */
    public static final SdkMetric<Long> CLEANUP_DELETED = metric("OutsizeCleanupDeleted", Long.class);

    /** The parts that it skipped, or for which a request failed. */
    public static final SdkMetric<Long> CLEANUP_LEFT = metric("OutsizeCleanupLeft", Long.class);

    /** If it finished a pass, the time in seconds since 1970. */
    public static final SdkMetric<Long> CLEANUP_LAST_SUCCESS = metric("OutsizeCleanupLastSuccess", Long.class);

    /**
     * For each item written, its size before packing. For an update, that of the key and the values set. An incremental
     * list that an update edits counts at its whole size.
     */
    public static final SdkMetric<Long> ITEM_SIZE = metric("OutsizeItemSize", Long.class);

    /** For each item written, what {@link #ITEM_SIZE} takes in the row after packing. */
    public static final SdkMetric<Long> ROW_SIZE = metric("OutsizeRowSize", Long.class);

    /** For each value compressed in its row, its stored size. */
    public static final SdkMetric<Long> COMPRESSED_SIZE = metric("OutsizeCompressedSize", Long.class);

    /** For each value in part rows, its stored size. */
    public static final SdkMetric<Long> SPLIT_SIZE = metric("OutsizeSplitSize", Long.class);

    /** For each value in the object store, its stored size. */
    public static final SdkMetric<Long> OFFLOADED_SIZE = metric("OutsizeOffloadedSize", Long.class);

    /** For each value read, its size after unpacking. */
    public static final SdkMetric<Long> UNPACKED_SIZE = metric("OutsizeUnpackedSize", Long.class);

    /** The units of all the call's requests, part rows included. For a read, only if it asked for capacity. */
    public static final SdkMetric<Double> CONSUMED_CAPACITY = metric("OutsizeConsumedCapacity", Double.class);

    /** For each item written, the number of size alarms that it raised. */
    public static final SdkMetric<Integer> SIZE_ALARMS = metric("OutsizeSizeAlarms", Integer.class);

    /** The rows for which the client evaluated an expression, because it met a packed value. Absent if there were none. */
    public static final SdkMetric<Integer> CLIENT_EVALUATIONS = metric("OutsizeClientEvaluations", Integer.class);

    /** With {@link #CLIENT_EVALUATIONS}, how often the commit met a packed or changed value and the write started again. */
    public static final SdkMetric<Integer> COMMIT_RETRIES = metric("OutsizeCommitRetries", Integer.class);

    private OutsizeMetric() {}

    private static <T> SdkMetric<T> metric(String name, Class<T> type) {
        return SdkMetric.create(name, type, MetricLevel.INFO, MetricCategory.CUSTOM);
    }
}
