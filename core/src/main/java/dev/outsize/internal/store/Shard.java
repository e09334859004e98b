package dev.outsize.internal.store;

import software.amazon.awssdk.services.dynamodb.model.ScanRequest;

/** One of {@code count} shares of a job's work. */
public record Shard(int index, int count) {
    public static final Shard WHOLE = new Shard(0, 1);

    public ScanRequest.Builder of(ScanRequest.Builder scan) {
        return count == 1 ? scan : scan.segment(index).totalSegments(count);
    }
}
