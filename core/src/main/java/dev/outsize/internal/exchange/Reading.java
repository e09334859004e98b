package dev.outsize.internal.exchange;

import org.jspecify.annotations.Nullable;

/** How rows were come by, which decides how their parts are read. */
public enum Reading {
    EVENTUAL,
    CONSISTENT,
    /** The row is no longer the item's, so its pointers are of no use to a later write. */
    REPLACED;

    public static Reading of(@Nullable Boolean consistent) {
        return Boolean.TRUE.equals(consistent) ? CONSISTENT : EVENTUAL;
    }
}
