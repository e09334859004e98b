package dev.outsize.internal.table;

import dev.outsize.Codec;
import dev.outsize.ConfigurationException;
import dev.outsize.SizeAlarm;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.transport.Bucket;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.metrics.MetricPublisher;

/**
 * A client's settings. {@code OutsizeBuilder} says what each means.
 *
 * @param rowAlarm in bytes
 * @param itemAlarm in bytes
 * @param random the source of part ids
 * @param checked what the client has found out about its stores, each with the oldest deadline of the parts that it covers
 */
public record Settings(
        @Nullable Bucket bucket,
        Codec codec,
        int maxItemSize,
        Duration lease,
        Duration reuseWindow,
        boolean readOnly,
        @Nullable Consumer<UnreadableValueException> unreadableItemHandler,
        List<MetricPublisher> metricPublishers,
        Consumer<SizeAlarm> alarmListener,
        long rowAlarm,
        long itemAlarm,
        int concurrency,
        Runner runner,
        Clock clock,
        RandomGenerator random,
        ConcurrentMap<String, Instant> checked) {

    /** A read that cannot be cut into pages may unpack this many times the maximum item size. */
    public static final int MAXIMA_PER_READ = 4;

    /** The most bytes that one read unpacks. */
    public long readAllowance() {
        return (long) MAXIMA_PER_READ * maxItemSize;
    }

    /** The same, for writes that must store every part anew. */
    public Settings withoutReuse() {
        return new Settings(
                bucket,
                codec,
                maxItemSize,
                lease,
                Duration.ZERO,
                readOnly,
                unreadableItemHandler,
                metricPublishers,
                alarmListener,
                rowAlarm,
                itemAlarm,
                concurrency,
                runner,
                clock,
                random,
                checked);
    }

    /** A fresh id, whose lease is a second longer for each MB of blobs that its commit waits for. */
    public PartId newPartId(long blobBytes) {
        return PartId.create(clock.instant().plus(lease).plusSeconds(blobBytes >> 20), random);
    }

    public static <T extends Comparable<T>> T inRange(String setting, T value, T least, T most) {
        if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
            throw new ConfigurationException(
                    setting + " is " + value + ". Give a value from " + least + " to " + most + ".");
        }
        return value;
    }
}
