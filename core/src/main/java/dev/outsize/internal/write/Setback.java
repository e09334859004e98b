package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import static java.util.Objects.requireNonNull;

import dev.outsize.WriteConflictException;
import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.internal.task.Backoff;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Refusals;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;

/**
 * A commit that did not succeed, and the row as it was afterwards. It tells apart the three things that this can mean.
 *
 * <p>The caller's own condition was false, and the caller is told. Or one of Outsize's assumptions was, and the write starts
 * again from the row. Or an attempt of the SDK's landed and lost its reply, so that its retry met the write's own result.
 * Starting again would then apply the change twice, so where an attempt may have landed the write never starts again.
 *
 * @param exact whether the row came with the failure, rather than from a later read
 */
record Setback(Prepared write, SdkException failure, Map<String, AttributeValue> row, boolean exact) {
    /** With these pauses, a write gives up after about half a minute. */
    private static final int MAX_ATTEMPTS = 200;

    private static final int LONGEST_BACKOFF = 3;

    enum Meaning {
        CONDITION_FAILED,
        START_AGAIN,
        LANDED
    }

    /** Reads the row, unless it came with the failure. */
    static Task<Setback> of(
            Exchange exchange,
            Prepared write,
            SdkException failure,
            @Nullable Map<String, AttributeValue> returned) {
        if (returned != null && exchange.lessons.tellsOfItem(returned)) {
            return Task.of(new Setback(write, failure, returned, true));
        }
        return exchange.currentRow(write.table(), write.given())
                .map(row -> new Setback(write, failure, row, false))
                .recover(SdkException.class, unread -> {
                    // The pin may have been broken by a copy of this commit, which the network sent unknown to the SDK.
                    boolean mayBeRepeat = write.isPinned() && failure instanceof ConditionalCheckFailedException;
                    if (unread instanceof AbortedException || !(mayBeRepeat || Refusals.mayHaveLanded(failure))) {
                        throw unread;
                    }
                    failure.addSuppressed(unread);
                    throw unknown(write, failure);
                });
    }

    /** What a failed condition means. */
    Meaning meaning() {
        if (showsLanded()) {
            return Meaning.LANDED;
        } else if (Refusals.mayHaveLanded(failure)
                && !isOvertaken()
                && (!isCallersCondition() || (write.isPinned() && editsSincePin() != 0))) {
            throw unknown(write, failure);
        }
        return isCallersCondition() ? Meaning.CONDITION_FAILED : Meaning.START_AGAIN;
    }

    /** A proxy or an HTTP client may send a request twice unknown to the SDK, so a broken pin is always looked into. */
    boolean showsLanded() {
        return write.showsIn(row)
                && (Refusals.mayHaveLanded(failure)
                        || (write.isPinned() && !write.assumptions().holdIn(row)));
    }

    /** Whether the caller's own condition was false, rather than an assumption. */
    boolean isCallersCondition() {
        // A pinned value may have changed and changed back before a later read, so then the condition is judged again.
        Evaluation read = write.resolution();
        return write.given().condition() != null
                && write.assumptions().holdIn(row)
                && (exact || !write.isPinned() || requireNonNull(read).row().equals(row));
    }

    /** Whether other edits have taken the place of this one, which then has not landed and never can. */
    boolean isOvertaken() {
        return !write.showsIn(row) && editsSincePin() > 0;
    }

    private int editsSincePin() {
        return write.values().stream()
                .mapToInt(each -> each.editsSincePin(row.get(each.value().attribute())))
                .max()
                .orElse(-1);
    }

    /** For a commit that got no answer. An attempt may still be on its way, so only success can be proved. */
    Setback requireLanded() {
        if (!write.showsIn(row)) {
            throw unknown(write, failure);
        }
        return this;
    }

    /** Waits before the attempt after this one, or gives up.  */
    Task<Unit> beforeRetry(Exchange exchange, int attempt) {
        if (attempt >= MAX_ATTEMPTS || exchange.isOverdue()) {
            throw new WriteConflictException(
                    "Other writers changed "
                            + write.table().describe(write.given().attributes()) + " during each of " + attempt
                            + " attempts to write it. Nothing was written. Try again, or spread the writers over more items.",
                    failure);
        }
        exchange.metrics.retried();
        return metNoRival() ? Task.unit() : Backoff.after(Math.min(attempt - 1, LONGEST_BACKOFF));
    }

    /** The row to start again from. After a pause it is likely to be out of date, and is read again. */
    Task<Map<String, AttributeValue>> rowForRetry(Exchange exchange) {
        return metNoRival() ? Task.of(row) : exchange.currentRow(write.table(), write.given());
    }

    /** A guard that met a packed value, or a memory that was out of date, is no sign that another write is under way. */
    private boolean metNoRival() {
        return write.resolution() == null || write.isFromMemory();
    }

    static WriteOutcomeUnknownException unknown(Prepared write, SdkException failure) {
        return new WriteOutcomeUnknownException(
                "A reply was lost, and it cannot be told whether the write to "
                        + write.table().describe(write.given().attributes())
                        + " was applied. Read the item before you send the write again.",
                failure);
    }
}
