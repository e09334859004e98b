package dev.outsize.internal.exchange;

import dev.outsize.CleanupException;
import dev.outsize.CleanupReport;
import dev.outsize.InvalidCursorException;
import dev.outsize.ItemTooLargeException;
import dev.outsize.LeaseExpiredException;
import dev.outsize.OutsizeMetric;
import dev.outsize.PackedAttributeException;
import dev.outsize.Place;
import dev.outsize.RequestRefusedException;
import dev.outsize.UnreadableValueException;
import dev.outsize.WriteCommittedException;
import dev.outsize.WriteConflictException;
import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.memory.MergedAppends;
import dev.outsize.internal.plan.Footprint;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.transport.TableNames;
import dev.outsize.internal.value.WrittenValue;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.core.metrics.CoreMetric;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricCollector;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.metrics.SdkMetric;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DuplicateItemException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;
import software.amazon.awssdk.services.dynamodb.model.TransactionConflictException;

/** Collects the metrics of one call. With no publisher it does nothing. */
public final class CallMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(OutsizeMetric.class);

    private final List<MetricPublisher> publishers;
    private final @Nullable MetricCollector collector;
    private final Set<String> tables = new HashSet<>();
    private int evaluations;
    private int retries;
    private final long started;
    private String outcome = "Cancelled";

    public CallMetrics(List<MetricPublisher> publishers) {
        this.started = publishers.isEmpty() ? 0 : System.nanoTime();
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

    synchronized void ended(@Nullable RuntimeException failure) {
        outcome = failure == null ? "Success" : outcomeOf(failure);
    }

    private static String outcomeOf(RuntimeException failure) {
        if (failure instanceof ConditionalCheckFailedException
                || failure instanceof DuplicateItemException
                || failure instanceof MergedAppends.Repeated
                || (failure instanceof TransactionCanceledException cancelled
                        && cancelled.cancellationReasons().stream()
                                .anyMatch(reason -> "ConditionalCheckFailed".equals(reason.code())))) {
            return "ConditionFailed";
        } else if (failure instanceof SdkServiceException answer && answer.isThrottlingException()) {
            return "Throttled";
        } else if (failure instanceof WriteConflictException
                || failure instanceof TransactionConflictException
                || failure instanceof TransactionCanceledException) {
            return "Conflict";
        } else if (failure instanceof ApiCallTimeoutException
                || failure instanceof ApiCallAttemptTimeoutException
                || failure instanceof LeaseExpiredException) {
            return "Timeout";
        } else if (failure instanceof UnreadableValueException || failure instanceof WriteCommittedException) {
            return "Unreadable";
        } else if (failure instanceof ItemTooLargeException
                || failure instanceof RequestRefusedException
                || failure instanceof PackedAttributeException
                || failure instanceof InvalidCursorException
                || (failure instanceof DynamoDbException refusal && Refusals.hasCode(refusal, "ValidationException"))) {
            return "Invalid";
        }
        return failure instanceof WriteOutcomeUnknownException
                ? "Unknown"
                : failure instanceof AbortedException ? "Cancelled" : "Error";
    }

    /** Runs a clean-up, and publishes what it did. */
    public CleanupReport cleanUp(String table, Clock clock, Supplier<CleanupReport> run) {
        touched(table);
        CleanupReport report = null;
        try {
            report = run.get();
            ended(null);
            if (collector != null && report.complete()) {
                collector.reportMetric(
                        OutsizeMetric.CLEANUP_LAST_SUCCESS, clock.instant().getEpochSecond());
            }
            return report;
        } catch (RuntimeException failure) {
            report = failure instanceof CleanupException partly ? partly.report() : null;
            ended(failure);
            throw failure;
        } finally {
            if (collector != null && report != null) {
                collector.reportMetric(
                        OutsizeMetric.CLEANUP_MARKED, report.marked().parts());
                collector.reportMetric(
                        OutsizeMetric.CLEANUP_DELETED, report.deleted().parts());
                collector.reportMetric(
                        OutsizeMetric.CLEANUP_LEFT,
                        report.failed().parts()
                                + report.skipped().values().stream()
                                        .mapToLong(CleanupReport.Amount::parts)
                                        .sum());
            }
            publish("Cleanup", report == null ? null : report.units(), null);
        }
    }

    /** A publisher that throws does not fail the call. */
    synchronized void publish(String operation, @Nullable Double units, @Nullable Duration waited) {
        if (collector == null) {
            return;
        }
        collector.reportMetric(CoreMetric.SERVICE_ID, "DynamoDB");
        collector.reportMetric(CoreMetric.OPERATION_NAME, operation);
        collector.reportMetric(OutsizeMetric.DURATION, Duration.ofNanos(System.nanoTime() - started));
        collector.reportMetric(OutsizeMetric.OUTCOME, outcome);
        collector.reportMetric(
                OutsizeMetric.FAILURES, outcome.equals("Success") || outcome.equals("ConditionFailed") ? 0 : 1);
        if (waited != null) {
            collector.reportMetric(OutsizeMetric.WAIT, waited);
        }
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
