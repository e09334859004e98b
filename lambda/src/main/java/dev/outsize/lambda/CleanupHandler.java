package dev.outsize.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import dev.outsize.Cleanup;
import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.OutsizeException;
import dev.outsize.config.RecoveryPoints;
import dev.outsize.config.ScheduledCleanup;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Runs the {@linkplain Cleanup clean-up} of one table as a scheduled Lambda function.
 *
 * <p>Environment variables set it up: {@code OUTSIZE_TABLE}, the writers' {@code OUTSIZE_BUCKET} and {@code
 * OUTSIZE_PARTS_TABLE}, and the others in {@code docs/lambda.md}. An event such as {@code {"shard": "2/4"}} limits an
 * invocation to one share of the work, and {@code {"dryRun": true}} makes it write nothing. Any other key is refused. An
 * invocation stops before its time runs out, and the next one for that shard goes on from there.
 *
 * <p>It offers none of the job's dangerous options, since a schedule would apply them again and again.
 */
public final class CleanupHandler implements RequestHandler<Map<String, Object>, Map<String, Object>> {
    private static final Set<SkipReason> DAMAGE =
            Set.of(SkipReason.BAD_BACK_LINK, SkipReason.UNREADABLE_ITEM, SkipReason.UNREADABLE_MARK);

    private final CleanupSettings settings;
    private final OutsizeClient client;
    private final RecoveryPoints recoveryPoints;

    /**
     * The constructor that Lambda calls. The settings, the Region and the credentials all come from the environment.
     *
     * @throws ConfigurationException if a variable is missing or wrong, or starts with {@code OUTSIZE_} and is unknown
     */
    public CleanupHandler() {
        this(
                System.getenv(),
                OutsizeClient.builder(),
                onLambda(DynamoDbClient.builder()),
                () -> onLambda(S3Client.builder()));
    }

    /**
     * A handler with clients of your own, such as one for a bucket in another Region. It never closes them. It asks
     * AWS Backup with the DynamoDB client's credentials.
     *
     * @param environment the variables to read, usually {@code System.getenv()}
     * @throws ConfigurationException if a variable is missing or wrong, or starts with {@code OUTSIZE_} and is unknown
     */
    public CleanupHandler(Map<String, String> environment, DynamoDbClient dynamoDb, S3Client s3) {
        this(environment, OutsizeClient.builder(), dynamoDb, () -> s3);
    }

    CleanupHandler(
            Map<String, String> environment,
            OutsizeClient.Builder client,
            DynamoDbClient dynamoDb,
            Supplier<S3Client> s3) {
        this.settings = new CleanupSettings(environment);
        this.client = settings.client(client.dynamoDbClient(dynamoDb), s3);
        this.recoveryPoints = RecoveryPoints.create(dynamoDb, environment);
    }

    /**
     * Runs the clean-up, logs its report and returns the main figures. Running out of time is no failure: {@code
     * complete} is then false.
     *
     * @throws OutsizeException if the run was refused, a request failed, damaged data was found, or the settings do not
     *     name the place where the parts are
     */
    @Override
    public Map<String, Object> handleRequest(@Nullable Map<String, Object> event, Context context) {
        CleanupEvent asked = CleanupEvent.of(event);
        Cleanup job = job(asked);
        settings.retention()
                .ifPresent(retention -> job.retention(
                        ScheduledCleanup.noShorterThanDefault(retention, job(asked), settings.nameOfRetention())));
        // The last fifth is for the batch in hand, and for saving the run's place.
        job.timeBudget(Duration.ofMillis(Math.max(1, context.getRemainingTimeInMillis() * 4L / 5)));

        CleanupReport report = job.run();
        requireSound(report);
        context.getLogger().log((asked.shard() == null ? "" : "Shard " + asked.shard() + ". ") + report + "\n");
        return summary(report);
    }

    private Cleanup job(CleanupEvent event) {
        return event.applyTo(settings.job(client)).recoveryPoints(recoveryPoints);
    }

    /** A function's result is seldom read, so whatever needs a person has to fail the invocation. */
    private void requireSound(CleanupReport report) {
        if (report.retentions().isEmpty() || report.notSearched().stream().anyMatch(settings::names)) {
            throw new OutsizeException(
                    "The clean-up did not search where the table's parts are. Check that OUTSIZE_BUCKET,"
                            + " OUTSIZE_KEY_PREFIX and OUTSIZE_PARTS_TABLE are the writers'.\n" + report);
        }
        if (!Collections.disjoint(report.skipped().keySet(), DAMAGE)) {
            throw new OutsizeException(
                    "The clean-up found damaged data, and kept the parts in doubt. Run 'outsize verify' on the table.\n"
                            + report);
        }
    }

    private static Map<String, Object> summary(CleanupReport report) {
        Map<String, Object> summary = new LinkedHashMap<>();
        summary.put("table", report.table());
        summary.put("complete", report.complete());
        summary.put("resumed", report.resumed());
        summary.put("dryRun", report.dryRun());
        summary.put("markedParts", report.marked().parts());
        summary.put("deletedParts", report.deleted().parts());
        summary.put("deletedBytes", report.deleted().bytes());
        summary.put("keptForBackupsParts", report.keptForBackups().parts());
        summary.put("keptForBackupsBytes", report.keptForBackups().bytes());
        summary.put("units", report.units());
        summary.put("warnings", report.warnings());
        summary.put("advice", report.advice());
        return summary;
    }

    private static <B extends AwsClientBuilder<B, C>, C> C onLambda(B builder) {
        String region = System.getenv("AWS_REGION");
        if (region == null || region.isBlank()) {
            throw new ConfigurationException(
                    "AWS_REGION is not set. Lambda sets it; elsewhere, set it to the table's Region.");
        }
        return builder.region(Region.of(region))
                .credentialsProvider(EnvironmentVariableCredentialsProvider.create())
                .build();
    }
}
