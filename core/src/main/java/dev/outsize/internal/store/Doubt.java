package dev.outsize.internal.store;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.internal.format.FormatException;

/**
 * Says that a part must be kept, because its owner or its item cannot be made out. Unlike a failed request, this would
 * happen again in another run.
 */
public final class Doubt extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final SkipReason reason;

    public Doubt(SkipReason reason) {
        super(reason.name(), null, false, false);
        this.reason = reason;
    }

    public SkipReason reason() {
        return reason;
    }

    public static Doubt of(FormatException problem, SkipReason ifDamaged) {
        return new Doubt(problem.reason() == Reason.UNKNOWN_FORMAT ? SkipReason.UNKNOWN_FORMAT : ifDamaged);
    }

    public static void unless(boolean certain, SkipReason reason) {
        if (!certain) {
            throw new Doubt(reason);
        }
    }
}
