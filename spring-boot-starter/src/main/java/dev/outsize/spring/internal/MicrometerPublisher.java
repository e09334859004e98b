package dev.outsize.spring.internal;

import dev.outsize.OutsizeMetric;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import software.amazon.awssdk.core.metrics.CoreMetric;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.metrics.MetricRecord;
import software.amazon.awssdk.metrics.SdkMetric;

/** Gives each of Outsize's metrics a meter: {@code OutsizeItemSize} becomes {@code outsize.item.size}. */
final class MicrometerPublisher implements MetricPublisher {
    /** An application may make up table names, so further ones share a tag. */
    private static final int MAX_TABLES = 100;

    private final Supplier<MeterRegistry> registry;
    private final Set<String> tables = ConcurrentHashMap.newKeySet();
    private final Map<SdkMetric<?>, String> names = new ConcurrentHashMap<>();
    private final Map<Tags, AtomicLong> lastSuccess = new ConcurrentHashMap<>();

    MicrometerPublisher(Supplier<MeterRegistry> registry) {
        this.registry = registry;
    }

    @Override
    public void publish(MetricCollection call) {
        MeterRegistry meters = registry.get();
        String table = first(call, OutsizeMetric.TABLE_NAME);
        if (tables.size() < MAX_TABLES) {
            tables.add(table);
        }
        Tags tags = Tags.of(
                "operation", first(call, CoreMetric.OPERATION_NAME), "table", tables.contains(table) ? table : "other");
        for (MetricRecord<?> each : call) {
            String name = names.computeIfAbsent(
                    each.metric(),
                    metric ->
                            metric.name().replaceAll("(?<=[a-z])(?=[A-Z])", ".").toLowerCase(Locale.ROOT));
            if (each.value() instanceof Duration time) {
                meters.timer(
                                name,
                                each.metric().equals(OutsizeMetric.DURATION)
                                        ? tags.and("outcome", first(call, OutsizeMetric.OUTCOME))
                                        : tags)
                        .record(time);
            } else if (each.value() instanceof Long seconds
                    && each.metric().equals(OutsizeMetric.CLEANUP_LAST_SUCCESS)) {
                lastSuccess
                        .computeIfAbsent(tags, first -> meters.gauge(name, tags, new AtomicLong()))
                        .set(seconds);
            } else if (each.value() instanceof Number number) {
                meters.summary(name, tags).record(number.doubleValue());
            }
        }
    }

    private static String first(MetricCollection call, SdkMetric<String> metric) {
        return call.metricValues(metric).stream().findFirst().orElse("none");
    }

    @Override
    public void close() {}
}
