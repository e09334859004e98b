package dev.outsize.internal.cleanup;

/** What a run counts, besides what it skips. */
enum Count {
    LIVE("live"),
    UNMARKED("of which unmarked"),
    UNDER_LEASE("under lease"),
    MARKED("newly marked"),
    WAITING("waiting"),
    KEPT_FOR_BACKUPS("kept for backups"),
    HELD("held"),
    DELETED("deleted"),
    FAILED("failed");

    final String label;

    Count(String label) {
        this.label = label;
    }
}
