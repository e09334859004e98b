package dev.outsize.internal.exchange;

import dev.outsize.OutsizeMetric;
import dev.outsize.Place;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.plan.Footprint;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.transport.TableNames;
import dev.outsize.internal.value.WrittenValue;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.metrics.CoreMetric;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricCollector;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.metrics.SdkMetric;

/** Collects the metrics of one call. With no publisher it does nothing. */
public final class CallMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(OutsizeMetric.class);

    private final List<MetricPublisher> publishers;
    private final @Nullable MetricCollector collector;
    private final Set<String> tables = new HashSet<>();
    private int evaluations;
    private int retries;

    CallMetrics(List<MetricPublisher> publishers) {
        this.publishers = publishers;
        this.collector = publishers.isEmpty() ? null : MetricCollector.create("OutsizeCall");
    }

    public boolean isOn() {
        return collector != null;
    }

    void touched(String table) {
        if (collector != null) {
            synchronized (this) {
                tables.add(TableNames.nameOf(table));
            }
        }
    }

    public void written(Footprint item, Footprint row, List<WrittenValue> values, int alarms) {
        if (collector == null) {
            return;
        }
        collector.reportMetric(OutsizeMetric.ITEM_SIZE, item.total());
        collector.reportMetric(OutsizeMetric.ROW_SIZE, row.total());
        collector.reportMetric(OutsizeMetric.SIZE_ALARMS, alarms);
        for (WrittenValue written : values) {
            Envelope envelope = written.value().envelope();
            SdkMetric<Long> metric = envelope.parts().stream()
                    .findFirst()
                    .map(part ->
                            part.place() == Place.OBJECTS ? OutsizeMetric.OFFLOADED_SIZE : OutsizeMetric.SPLIT_SIZE)
                    .orElse(OutsizeMetric.COMPRESSED_SIZE);
            collector.reportMetric(metric, envelope.body().storedLength());
        }
    }

    /** Counts rows for which the client evaluated an expression in DynamoDB's place. */
    public synchronized void evaluated(int rows) {
        evaluations += rows;
    }

    public synchronized void retried() {
        retries++;
    }

    void read(PackedValue value) {
        if (collector != null) {
            collector.reportMetric(OutsizeMetric.UNPACKED_SIZE, value.envelope().length());
        }
    }

    /** A publisher that throws does not fail the call. */
    synchronized void publish(String operation, @Nullable Double units) {
        if (collector == null) {
            return;
        }
        collector.reportMetric(CoreMetric.SERVICE_ID, "DynamoDB");
        collector.reportMetric(CoreMetric.OPERATION_NAME, operation);
        if (tables.size() == 1) {
            collector.reportMetric(OutsizeMetric.TABLE_NAME, tables.iterator().next());
        }
        if (units != null) {
            collector.reportMetric(OutsizeMetric.CONSUMED_CAPACITY, units);
        }
        if (evaluations > 0) {
            collector.reportMetric(OutsizeMetric.CLIENT_EVALUATIONS, evaluations);
            collector.reportMetric(OutsizeMetric.COMMIT_RETRIES, retries);
        }
        MetricCollection collected = collector.collect();
        for (MetricPublisher publisher : publishers) {
            try {
                publisher.publish(collected);
            } catch (RuntimeException failure) {
                LOG.warn("A metric publisher failed", failure);
            }
        }
    }
}
