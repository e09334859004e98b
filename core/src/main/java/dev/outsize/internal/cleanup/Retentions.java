package dev.outsize.internal.cleanup;

import dev.outsize.CleanupReport.Retention;
import dev.outsize.CleanupReport.Retention.Basis;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Refusals;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DescribeContinuousBackupsRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.PointInTimeRecoveryDescription;
import software.amazon.awssdk.services.dynamodb.model.PointInTimeRecoveryStatus;

/** The default retentions. */
final class Retentions {
    static final Retention USUAL = new Retention(Duration.ofDays(2), Basis.DEFAULT);

    private static final int LONGEST_WINDOW_DAYS = 35;

    private Retentions() {}

    /** For parts that a restore does not bring back. */
    static Task<Retention> outside(Dynamo dynamo, Owner owner) {
        if (owner.isDropped()) {
            return Task.of(new Retention(Duration.ofDays(LONGEST_WINDOW_DAYS), Basis.DROPPED_TABLE));
        } else if (owner.homes().hasReplicas()) {
            // Each replica has a window of its own, which only a client in its account and Region can read.
            return Task.of(new Retention(Duration.ofDays(LONGEST_WINDOW_DAYS), Basis.RECOVERY_WINDOW));
        }
        return dynamo.send(
                        DescribeContinuousBackupsRequest.builder()
                                .tableName(owner.id())
                                .build(),
                        DynamoDbClient::describeContinuousBackups,
                        DynamoDbAsyncClient::describeContinuousBackups)
                .map(reply -> covering(reply.continuousBackupsDescription().pointInTimeRecoveryDescription()))
                .recover(SdkException.class, failure -> {
                    if (failure instanceof AbortedException) {
                        throw failure;
                    } else if (failure instanceof DynamoDbException refusal
                            && Refusals.hasCode(refusal, "UnknownOperationException")) {
                        // A server without the operation has no such backups either.
                        return Task.of(USUAL);
                    }
                    RequestRefusedException refused =
                            new RequestRefusedException("The point-in-time recovery window of table "
                                    + Printable.quote(owner.name())
                                    + ", which the default retention must cover, cannot be read. Allow"
                                    + " dynamodb:DescribeContinuousBackups and try again, or give the clean-up a retention. The cause: "
                                    + Tally.oneLine(String.valueOf(failure.getMessage())));
                    refused.addSuppressed(failure);
                    throw refused;
                });
    }

    private static Retention covering(@Nullable PointInTimeRecoveryDescription recovery) {
        if (recovery == null || recovery.pointInTimeRecoveryStatus() == PointInTimeRecoveryStatus.DISABLED) {
            return USUAL;
        }
        // Read by name, since older SDKs lack the accessor.
        Duration window = Duration.ofDays(
                recovery.getValueForField("RecoveryPeriodInDays", Integer.class).orElse(LONGEST_WINDOW_DAYS));
        return window.compareTo(USUAL.duration()) > 0 ? new Retention(window, Basis.RECOVERY_WINDOW) : USUAL;
    }
}
