package dev.outsize.internal.cleanup;

import dev.outsize.internal.format.PartId;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The clean-up's three rules.
 *
 * @param start when the run began. A lease that had run out by then had run out before any listing or read.
 * @param marksSince an earlier mark counts as if it had been made then
 */
record Policy(Instant start, Duration retention, boolean writersStopped, Instant marksSince) {
    enum Verdict {
        LIVE,
        UNMARK,
        MARK,
        WAIT,
        DELETE
    }

    /** Whether a write may yet commit a pointer to the part, so that its item tells nothing. */
    boolean isLeased(PartId id) {
        return !writersStopped && !start.isAfter(id.leasedUntil());
    }

    /** The fate of a part that is not leased. */
    Verdict decide(boolean inUse, @Nullable Instant markedAt) {
        if (inUse) {
            return markedAt == null ? Verdict.LIVE : Verdict.UNMARK;
        } else if (retention.isZero()) {
            return Verdict.DELETE;
        } else if (markedAt == null) {
            return Verdict.MARK;
        }
        Instant since = markedAt.isAfter(marksSince) ? markedAt : marksSince;
        return Duration.between(since, start).compareTo(retention) >= 0 ? Verdict.DELETE : Verdict.WAIT;
    }
}
