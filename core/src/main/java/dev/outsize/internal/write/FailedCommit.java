package dev.outsize.internal.write;

import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.internal.plan.Planner;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.value.WrittenValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/**
 * Works out what a commit's failure means. It sends nothing: it says which rows it needs, and is given them.
 *
 * <p>A failed condition can mean three things. The caller's own condition was false. Or one of Outsize's assumptions was. Or an
 * earlier copy of the request landed and lost its reply, so that this one met the write's own result.
 */
record FailedCommit(List<Prepared> writes, SdkException failure) {
    /** Others may be adding to a full row too, so it is read more than once. */
    private static final int MAX_OVERFLOWS = 3;

    /** What DynamoDB said of one write. */
    enum Cause {
        NONE,
        CONDITION,
        ROW_TOO_LARGE,
        INVALID
    }

    /** The writes whose current rows {@link #judge} needs. */
    List<Integer> rowsToRead() {
        return failure instanceof AbortedException
                ? List.of()
                : indexes()
                        .filter(i -> returnedRow(i).isEmpty() && needsRow(i))
                        .boxed()
                        .toList();
    }

    private boolean needsRow(int i) {
        Prepared write = writes.get(i);
        return (mayHaveLanded() && isPinned() && i == witness())
                || switch (cause(i)) {
                    case CONDITION -> !write.assumptions().isEmpty() && !write.isRepeatable();
                    // A server may try an update before its condition, and then complain of an envelope's type.
                    case INVALID -> write.assumptions().hasGuards();
                    case ROW_TOO_LARGE -> isWorthReading(write);
                    case NONE -> false;
                };
    }

    /** {@code read} has the rows that {@link #rowsToRead} asked for. An empty one does not exist. */
    <R> Outcome<R> judge(Map<Integer, Map<String, AttributeValue>> read) {
        if (failure instanceof AbortedException) {
            return new Outcome.Refused<>(this);
        }
        Map<Integer, Map<String, AttributeValue>> rows = new HashMap<>(read);
        indexes().filter(i -> !returnedRow(i).isEmpty()).forEach(i -> rows.put(i, returnedRow(i)));
        boolean repeatable = writes.stream().allMatch(Prepared::isRepeatable);
        boolean overtaken = false;
        boolean untouched = false;
        for (Map.Entry<Integer, Map<String, AttributeValue>> seen : rows.entrySet()) {
            Prepared write = writes.get(seen.getKey());
            Map<String, AttributeValue> row = seen.getValue();
            // The network may deliver a request twice unknown to the SDK, so a broken pin is always looked into.
            if ((!repeatable || write.given().update() != null)
                    && !cannotLand()
                    && write.showsIn(row)
                    && (mayHaveLanded()
                            || (write.isPinned() && !write.assumptions().holdIn(row)))) {
                return new Done<>(writes, null, row, failure);
            }
            overtaken |= !write.showsIn(row) && write.editsSincePin(row) > 0;
            untouched |= write.editsSincePin(row) == 0;
        }
        List<Integer> stale = indexes()
                .filter(i -> isStale(i, rows.getOrDefault(i, Map.of())))
                .boxed()
                .toList();
        if (mayHaveLanded()
                && !repeatable
                && !overtaken
                && (!stale.isEmpty() || (isPinned() && !(untouched && has(Cause.CONDITION))))) {
            return new Outcome.Unknown<>(this);
        } else if (!stale.isEmpty() || (mayHaveLanded() && isPinned() && overtaken && !has(Cause.CONDITION))) {
            return startAgain(stale.isEmpty() ? List.of(witness()) : stale, rows);
        } else if (has(Cause.ROW_TOO_LARGE)) {
            return makeRoom(rows);
        } else if (!mayHaveLanded()
                && failure instanceof DynamoDbException refusal
                && Refusals.hasCode(refusal, "AccessDeniedException")
                && writes.stream().anyMatch(Prepared::asksForRow)) {
            return new Outcome.StartAgain<>(
                    writes.stream().map(Prepared::nextBasis).toList(), Outcome.Reason.ROW_DENIED, this);
        }
        return new Outcome.Refused<>(this);
    }

    /** The verdict where the rows could not be read. */
    <R> Outcome<R> judgeUnread(SdkException unread) {
        boolean inDoubt = mayHaveLanded() || (isPinned() && failure instanceof ConditionalCheckFailedException);
        if (unread instanceof AbortedException || (!inDoubt && has(Cause.CONDITION))) {
            throw unread;
        }
        failure.addSuppressed(unread);
        return inDoubt ? new Outcome.Unknown<>(this) : new Outcome.Refused<>(this);
    }

    /** Whether the write failed for one of Outsize's assumptions, and not for the caller's own condition or update. */
    private boolean isStale(int i, Map<String, AttributeValue> row) {
        Prepared write = writes.get(i);
        Assumptions assumed = write.assumptions();
        if (cause(i) == Cause.INVALID) {
            return assumed.hasGuards() && !assumed.holdIn(row);
        }
        // A row that was read afterwards need not be the one that failed. It settles the matter only if it fails too.
        return cause(i) == Cause.CONDITION
                && !assumed.isEmpty()
                && (!assumed.holdIn(row)
                        || write.given().condition() == null
                        || (returnedRow(i).isEmpty() && !write.failsOn(row)));
    }

    private <R> Outcome<R> startAgain(List<Integer> stale, Map<Integer, Map<String, AttributeValue>> rows) {
        boolean rival = stale.stream()
                .map(writes::get)
                .anyMatch(write -> write.hasReadRow()
                        && !(write.isRepeatable() && write.basis().keepsParts()));
        List<Basis> bases = indexes()
                .mapToObj(i -> {
                    Prepared write = writes.get(i);
                    Map<String, AttributeValue> row = rows.get(i);
                    if (!stale.contains(i)) {
                        return write.nextBasis();
                    } else if (write.isRepeatable()) {
                        // Its unchanged values are no longer in the row. An incremental one may still share segments
                        // with what is.
                        return row != null
                                        && write.basis().row() == null
                                        && write.values().stream().anyMatch(WrittenValue::isStamped)
                                ? write.basis().seeing(row)
                                : write.basis()
                                        .from(Basis.Source.READ_IF_NEEDED)
                                        .keepingParts(false);
                    }
                    // After the pause that a rival calls for, the row is likely to be out of date.
                    return rival || row == null
                            ? write.basis().from(Basis.Source.READ)
                            : write.basis().seeing(row);
                })
                .toList();
        return new Outcome.StartAgain<>(bases, rival ? Outcome.Reason.RIVAL : Outcome.Reason.OUT_OF_DATE, this);
    }

    /**
     * A write first moves out what it can of its own values, which also helps where a local index's entries fill the row. If that
     * is not enough, or it has not seen what it adds to, it goes by the whole row.
     */
    private <R> Outcome<R> makeRoom(Map<Integer, Map<String, AttributeValue>> rows) {
        List<Basis> bases = new ArrayList<>();
        for (int i = 0; i < writes.size(); i++) {
            Prepared write = writes.get(i);
            Map<String, AttributeValue> row = rows.get(i);
            if (cause(i) != Cause.ROW_TOO_LARGE) {
                bases.add(write.nextBasis());
            } else if (mayHaveLanded() && write.expressions().mayAddToRow()) {
                // The row may be full because an earlier attempt has made this very change.
                return new Outcome.Unknown<>(this);
            } else if (write.isFromMemory()) {
                bases.add(write.basis().from(Basis.Source.READ));
            } else if (canSqueeze(write)) {
                bases.add(write.sameBasis().squeezing(write.plan().row().total()));
            } else if (row != null && isWorthReading(write) && !write.hasSeen(row)) {
                bases.add(write.basis().overflowing(row));
            } else {
                return new Outcome.Refused<>(this);
            }
        }
        return new Outcome.StartAgain<>(bases, Outcome.Reason.TOO_LARGE, this);
    }

    private boolean canSqueeze(Prepared write) {
        return write.basis().room() != Planner.Room.NONE
                && write.plan().row().total() > 0
                && (write.evaluation() != null
                        || !(write.expressions().mayAddToRow()
                                || (write.expressions().mayGrow()
                                        && write.table().rules().packsOnOverflow())))
                && !(mayHaveLanded() && failure instanceof TransactionCanceledException);
    }

    private boolean isWorthReading(Prepared write) {
        return !canSqueeze(write)
                && write.expressions().mayGrow()
                && !write.isPinned()
                && write.basis().overflows() < MAX_OVERFLOWS
                && !mayHaveLanded();
    }

    Cause cause(int i) {
        if (failure instanceof TransactionCanceledException cancelled) {
            return i < cancelled.cancellationReasons().size()
                    ? cause(
                            cancelled.cancellationReasons().get(i).code(),
                            cancelled.cancellationReasons().get(i).message())
                    : Cause.NONE;
        } else if (failure instanceof ConditionalCheckFailedException) {
            return Cause.CONDITION;
        }
        return failure instanceof DynamoDbException refusal && refusal.awsErrorDetails() != null
                ? cause(refusal.awsErrorDetails().errorCode(), refusal.getMessage())
                : Cause.NONE;
    }

    private static Cause cause(@Nullable String code, @Nullable String message) {
        return Refusals.isRowTooLarge(message)
                ? Cause.ROW_TOO_LARGE
                : switch (String.valueOf(code)) {
                    case "ConditionalCheckFailed" -> Cause.CONDITION;
                    case "ValidationException", "ValidationError" -> Cause.INVALID;
                    default -> Cause.NONE;
                };
    }

    /** The row that came with the failure. An empty one proves nothing, since DAX and some servers never send it. */
    Map<String, AttributeValue> returnedRow(int i) {
        if (failure instanceof TransactionCanceledException cancelled
                && i < cancelled.cancellationReasons().size()) {
            return cancelled.cancellationReasons().get(i).item();
        }
        return failure instanceof ConditionalCheckFailedException failed ? failed.item() : Map.of();
    }

    private boolean has(Cause cause) {
        return indexes().anyMatch(i -> cause(i) == cause);
    }

    private boolean isPinned() {
        return writes.stream().anyMatch(Prepared::isPinned);
    }

    private boolean cannotLand() {
        return writes.stream().anyMatch(Prepared::fails);
    }

    private boolean mayHaveLanded() {
        return Refusals.mayHaveLanded(failure) && !cannotLand();
    }

    /** The write whose row can best show whether the commit has landed. */
    private int witness() {
        return indexes()
                .boxed()
                .min(Comparator.comparing(
                                (Integer i) -> writes.get(i).values().stream().noneMatch(WrittenValue::isRecognisable))
                        .thenComparing(i -> !writes.get(i).isPinned()))
                .orElseThrow();
    }

    IntStream indexes() {
        return IntStream.range(0, writes.size());
    }

    String describeItem() {
        Prepared write = writes.get(
                indexes().filter(i -> cause(i) != Cause.NONE).findFirst().orElseGet(this::witness));
        return write.table().describe(write.given().attributes());
    }

    WriteOutcomeUnknownException unknown() {
        return new WriteOutcomeUnknownException(
                "A reply was lost, and it cannot be told whether the write to " + describeItem()
                        + " was applied. Read the item before you send the write again.",
                failure);
    }
}
