package dev.outsize.maintenance;

import dev.outsize.Job;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** A job that visits each item of a table: a verification, a migration, an import or a backup. Running it twice does no harm. */
public interface ItemJob extends Job<ItemJob, ItemJob.Report> {

    /**
     * A value that the job could not deal with, and left as it was.
     *
     * @param cause the name of an {@link dev.outsize.UnreadableValueException.Reason}, or {@code TOO_LARGE}, {@code
     *     KEPT_CHANGING}, {@code PACKED_TWICE}, {@code ENCRYPTED}, {@code BAD_RECORD} or {@code REFUSED}
     * @param message names the item, and gives the remedy
     */
    record Problem(Map<String, AttributeValue> key, Optional<String> attribute, String cause, String message) {}

    /**
     * What one run did.
     *
     * @param items those visited
     * @param affected those verified to be sound in all their packed values, or else those written
     * @param problemCount how many problems there were
     * @param problems the first thousand
     * @param earlierProblemCount how many the runs that this one resumed had found. A table is sound only if both counts
     *     are zero
     * @param absentAttributes those that the client has a rule for and no visited item had, such as misspelt ones
     * @param units the read and write units used
     * @param resumeToken present if the time budget ran out first
     */
    record Report(
            long items,
            long affected,
            long problemCount,
            List<Problem> problems,
            long earlierProblemCount,
            List<String> absentAttributes,
            double units,
            Optional<String> resumeToken) {}

    /**
     * Goes on from the token of an earlier run's report or progress. The job, table, shard and stores must be the same,
     * and so must the rules to pack by.
     */
    ItemJob resumeFrom(String token);

    /** Is told of every problem as it is found, on the thread that runs the job. */
    ItemJob onProblem(Consumer<Problem> listener);

    /** Counts the items that the job would write, and writes nothing. */
    ItemJob dryRun();
}
