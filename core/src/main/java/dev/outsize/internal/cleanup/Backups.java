package dev.outsize.internal.cleanup;

import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Refusals;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkPlugin;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbServiceClientConfiguration;
import software.amazon.awssdk.services.dynamodb.model.BackupStatus;
import software.amazon.awssdk.services.dynamodb.model.BackupTypeFilter;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ListBackupsRequest;
import software.amazon.awssdk.services.dynamodb.model.ListBackupsResponse;

/**
 * When the backups of a table, of its replicas and of earlier tables of its name were taken.
 *
 * <p>A backup can point at a part only if it was taken in the part's lifetime, which runs from its writing to its mark.
 * One listing serves a whole run. The run deletes only parts that were marked before it began, and a backup that is
 * taken after that cannot point at them.
 */
record Backups(NavigableSet<Instant> onDemand, NavigableSet<Instant> recoveryPoints) {
    static final Backups NONE = new Backups(new TreeSet<>(), new TreeSet<>());

    /** A backup holds the table as it was within a minute of the request, and clocks may differ by five more. */
    private static final Duration MARGIN = Duration.ofMinutes(6);

    /** A recovery point may bear the time for which its job was scheduled. By default the job has this long to start. */
    private static final Duration START_WINDOW = Duration.ofHours(8);

    /** Whether a backup may point at a part that has been unused since the given time. */
    boolean need(ListedPart<?> part, Instant unusedSince) {
        Instant from = WriteTime.earliest(part).minus(MARGIN);
        Instant to = unusedSince.plus(MARGIN);
        return anyBetween(onDemand, from, to) || anyBetween(recoveryPoints, from.minus(START_WINDOW), to);
    }

    private static boolean anyBetween(NavigableSet<Instant> times, Instant from, Instant to) {
        Instant first = times.ceiling(from);
        return first != null && !first.isAfter(to);
    }

    /**
     * @param recoveryPoints gives the times for a table's ARN
     * @param required whether a missing permission stops the run, and is not merely a warning
     * @throws RequestRefusedException if a listing fails
     */
    static Backups of(Run run, Owner owner, Function<String, List<Instant>> recoveryPoints, boolean required) {
        Backups found = new Backups(new TreeSet<>(), new TreeSet<>());
        owner.homes().accounts().forEach((region, account) -> {
            String arn = arn(account, region, owner.name());
            if (account.equals(owner.account())) {
                Task<List<Instant>> onDemand = listOnDemand(run, owner, region);
                Task<List<Instant>> points = Task.blocking(() -> recoveryPoints.apply(arn));
                found.onDemand.addAll(read(run, arn, onDemand, "dynamodb:ListBackups", required));
                found.recoveryPoints.addAll(read(run, arn, points, "backup:ListRecoveryPointsByResource", required));
            } else {
                run.tally()
                        .advise("Only its own account can list the backups of the replica " + Printable.quote(arn)
                                + ". Place a hold for as long as it has any.");
            }
        });
        return found;
    }

    static String arn(String account, String region, String table) {
        return "arn:" + PartitionMetadata.of(Region.of(region)).id() + ":dynamodb:" + region + ":" + account + ":table/"
                + table;
    }

    private static List<Instant> read(
            Run run, String arn, Task<List<Instant>> listing, String permission, boolean required) {
        String problem = "The backups of " + Printable.quote(arn) + " cannot be listed";
        try {
            Task<Optional<List<Instant>>> times = listing.map(Optional::of);
            return run.await(required ? times : Refusals.ifPermitted(times, Optional.empty()))
                    .orElseGet(() -> {
                        run.tally()
                                .coverage()
                                .warn(problem + ", so only the retention keeps the parts that they need. Allow "
                                        + permission + ".");
                        return List.of();
                    });
        } catch (AbortedException interrupted) {
            throw interrupted;
        } catch (SdkException failure) {
            RequestRefusedException refused = new RequestRefusedException(problem
                    + ", and the clean-up must keep the parts that they need. Allow " + permission
                    + " and try again. A clean-up that is given a retention runs without that permission. The cause: "
                    + Tally.oneLine(String.valueOf(failure.getMessage())));
            refused.addSuppressed(failure);
            throw refused;
        }
    }

    private static Task<List<Instant>> listOnDemand(Run run, Owner owner, String region) {
        Dynamo dynamo = run.stores().dynamo();
        ListBackupsRequest.Builder all = ListBackupsRequest.builder().backupType(BackupTypeFilter.ALL);
        SdkPlugin toReplica = client -> ((DynamoDbServiceClientConfiguration.Builder) client).region(Region.of(region));
        ListBackupsRequest request = region.equals(owner.region())
                ? all.tableName(owner.id()).build()
                : dynamo.withPlugin(toReplica, all.tableName(owner.name()).build());
        return pages(dynamo, request, null, new ArrayList<>()).recover(DynamoDbException.class, failure -> {
            if (!Refusals.hasCode(failure, "UnknownOperationException")) {
                throw failure;
            }
            // A server without the operation has no backups either.
            return Task.of(List.of());
        });
    }

    private static Task<List<Instant>> pages(
            Dynamo dynamo, ListBackupsRequest request, @Nullable String after, List<Instant> times) {
        Task<ListBackupsResponse> reply = dynamo.send(
                request.toBuilder().exclusiveStartBackupArn(after).build(),
                DynamoDbClient::listBackups,
                DynamoDbAsyncClient::listBackups);
        return reply.then(page -> {
            page.backupSummaries().stream()
                    .filter(backup -> backup.backupStatus() != BackupStatus.DELETED)
                    .forEach(backup -> times.add(backup.backupCreationDateTime()));
            String last = page.lastEvaluatedBackupArn();
            return last == null ? Task.of(times) : pages(dynamo, request, last, times);
        });
    }
}
