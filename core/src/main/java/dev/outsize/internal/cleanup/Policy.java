package dev.outsize.internal.cleanup;

import dev.outsize.internal.format.PartId;
import dev.outsize.internal.store.ListedPart;
import java.time.Duration;
import java.time.Instant;

/**
 * The clean-up's three rules.
 *
 * @param start when the run began. A lease that had run out by then had run out before any listing or read.
 * @param tableAccepted a mark from before this says only that an earlier table of the name did not use the part
 * @param backups those whose restore would not bring back the store's parts
 */
record Policy(Instant start, Duration retention, boolean writersStopped, Instant tableAccepted, Backups backups) {
    enum Verdict {
        LIVE,
        UNMARK,
        MARK,
        WAIT,
        KEEP_FOR_BACKUP,
        DELETE
    }

    /** Whether a write may yet commit a pointer to the part, so that its item tells nothing. */
    boolean isLeased(PartId id) {
        return !writersStopped && !start.isAfter(id.leasedUntil());
    }

    /** The fate of a part that is not leased. */
    Verdict decide(boolean inUse, ListedPart<?> part) {
        Instant markedAt = part.markedAt();
        if (inUse) {
            return markedAt == null ? Verdict.LIVE : Verdict.UNMARK;
        } else if (retention.isZero()) {
            return Verdict.DELETE;
        } else if (markedAt == null) {
            return Verdict.MARK;
        }
        Instant since = markedAt.isAfter(tableAccepted) ? markedAt : tableAccepted;
        if (Duration.between(since, start).compareTo(retention) < 0) {
            return Verdict.WAIT;
        }
        return backups.need(part, since) ? Verdict.KEEP_FOR_BACKUP : Verdict.DELETE;
    }
}
