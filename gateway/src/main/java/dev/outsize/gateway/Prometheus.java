package dev.outsize.gateway;

import dev.outsize.OutsizeMetric;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awssdk.core.metrics.CoreMetric;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.metrics.MetricRecord;
import software.amazon.awssdk.metrics.SdkMetric;

/** Adds up the gateway's and the library's metrics, in Prometheus's text format. */
final class Prometheus implements MetricPublisher {
    private static final double[] SECONDS = {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30};

    /** Callers choose the tables' names, so further sets of labels are counted together. */
    private static final int MAX_SERIES = 1_000;

    private static final String GAUGE = nameOf(OutsizeMetric.CLEANUP_LAST_SUCCESS);

    /** By name, and then by labels. */
    private final Map<String, Map<String, Series>> metrics = new TreeMap<>();

    private static final class Series {
        final long[] buckets = new long[SECONDS.length];
        long count;
        double sum;
    }

    void request(String operation, String outcome, long nanos) {
        observe(
                "outsize_gateway_request_seconds",
                label("operation", operation) + "," + label("outcome", outcome),
                nanos / 1e9);
    }

    @Override
    public void publish(MetricCollection call) {
        String labels = label("operation", first(call, CoreMetric.OPERATION_NAME)) + ","
                + label("table", first(call, OutsizeMetric.TABLE_NAME));
        for (MetricRecord<?> each : call) {
            if (each.value() instanceof Duration time) {
                observe(
                        nameOf(each.metric()) + "_seconds",
                        each.metric().equals(OutsizeMetric.DURATION)
                                ? labels + "," + label("outcome", first(call, OutsizeMetric.OUTCOME))
                                : labels,
                        time.toNanos() / 1e9);
            } else if (each.value() instanceof Number number) {
                observe(nameOf(each.metric()), labels, number.doubleValue());
            }
        }
    }

    private static String first(MetricCollection call, SdkMetric<String> metric) {
        return call.metricValues(metric).stream().findFirst().orElse("");
    }

    private static String nameOf(SdkMetric<?> metric) {
        StringBuilder name = new StringBuilder();
        metric.name()
                .chars()
                .forEach(letter -> name.append(Character.isUpperCase(letter) && !name.isEmpty() ? "_" : "")
                        .append((char) Character.toLowerCase(letter)));
        return name + (metric.name().endsWith("Size") ? "_bytes" : "");
    }

    private static String label(String name, String value) {
        return name + "=\""
                + value.substring(0, Math.min(value.length(), 255))
                        .replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                + '"';
    }

    private synchronized void observe(String name, String labels, double value) {
        Map<String, Series> all = metrics.computeIfAbsent(name, first -> new TreeMap<>());
        Series series = all.computeIfAbsent(
                all.size() < MAX_SERIES || all.containsKey(labels) ? labels : label("operation", "other"),
                first -> new Series());
        series.count++;
        series.sum = name.equals(GAUGE) ? value : series.sum + value;
        for (int i = 0; i < SECONDS.length; i++) {
            series.buckets[i] += value <= SECONDS[i] ? 1 : 0;
        }
    }

    synchronized String text() {
        StringBuilder text = new StringBuilder();
        metrics.forEach((name, all) -> {
            if (name.equals(GAUGE)) {
                text.append("# TYPE " + name + " gauge\n");
                all.forEach((labels, series) -> text.append(name + "{" + labels + "} " + (long) series.sum + "\n"));
                return;
            }
            boolean histogram = name.endsWith("_seconds");
            text.append("# TYPE " + name + (histogram ? " histogram\n" : " summary\n"));
            all.forEach((labels, series) -> {
                for (int i = 0; histogram && i <= SECONDS.length; i++) {
                    boolean last = i == SECONDS.length;
                    text.append(name + "_bucket{" + labels + ",le=\"" + (last ? "+Inf" : SECONDS[i]) + "\"} "
                            + (last ? series.count : series.buckets[i]) + "\n");
                }
                text.append(name + "_sum{" + labels + "} " + series.sum + "\n" + name + "_count{" + labels + "} "
                        + series.count + "\n");
            });
        });
        return text.toString();
    }

    @Override
    public void close() {}
}
