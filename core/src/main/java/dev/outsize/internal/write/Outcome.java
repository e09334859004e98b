package dev.outsize.internal.write;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one attempt at a commit ended. */
sealed interface Outcome<R> permits Done, Outcome.Refused, Outcome.StartAgain, Outcome.Unknown {
    /** The caller gets DynamoDB's failure, which is as true as it would be without Outsize. */
    record Refused<R>(FailedCommit commit) implements Outcome<R> {}

    /** Nothing was applied that could not be applied again, and the next attempt should start from these bases. */
    record StartAgain<R>(
            List<Basis> bases, Reason reason, @Nullable FailedCommit after) implements Outcome<R> {
        boolean lostARace() {
            return reason == Reason.RIVAL
                    || (reason == Reason.OUT_OF_DATE
                            && after != null
                            && after.writes().stream().anyMatch(Prepared::isFromMemory));
        }
    }

    /** The write must not be made twice, and may have been made. */
    record Unknown<R>(FailedCommit commit) implements Outcome<R> {}

    enum Reason {
        /** Another writer changed what had just been read, and may be at it still. */
        RIVAL,
        /** A guard met a packed value, or something remembered was no longer true. */
        OUT_OF_DATE,
        TOO_LARGE,
        /** The role may not ask for the row on a failed condition. */
        ROW_DENIED
    }
}
