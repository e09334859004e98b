package dev.outsize;

import dev.outsize.internal.format.Printable;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What a {@link Cleanup} did or, in a dry run, would have done. Its {@code toString} is for people to read.
 *
 * <p>Each part is in exactly one of live, under lease, marked, waiting, kept for backups, held, deleted, skipped and
 * failed. A part is an object, or the rows of one value. In a parts table, each shard of a value counts as a part.
 *
 * <p>Only Outsize implements this interface, which may gain methods.
 */
public interface CleanupReport {

    /** A number of parts, and the bytes of their data as stored. */
    record Amount(long parts, long bytes) {
        /** No parts. */
        public static final Amount ZERO = new Amount(0, 0);

        /** The sum of two amounts. */
        public Amount plus(Amount other) {
            return new Amount(parts + other.parts, bytes + other.bytes);
        }

        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT, "%,d %s, %s", parts, parts == 1 ? "part" : "parts", Printable.bytes(bytes));
        }
    }

    /** Why something was left alone without being judged. */
    enum SkipReason {
        /** Outsize did not make this name. Each such object or row counts as a part. */
        FOREIGN_NAME,
        /** The back-link names another account, Region or table. */
        OTHER_TABLE,
        /** The back-link is missing or damaged, does not fit the table's keys, or does not match where the part is. */
        BAD_BACK_LINK,
        /** The part, or an envelope in its item, is in a format that this release does not know. */
        UNKNOWN_FORMAT,
        /** The item has a damaged envelope, or a short part that cannot be read, which may have pointed at the part. */
        UNREADABLE_ITEM,
        /** The part has a mark whose time cannot be read. */
        UNREADABLE_MARK,
        /** Something else, such as another run, deleted the part during this one. */
        ALREADY_GONE
    }

    /** How long marked parts stay, and why. */
    record Retention(Duration duration, Basis basis) {

        /** Where a retention comes from. */
        public enum Basis {
            /** It was given to the job. */
            EXPLICIT,
            /** It is the default, and no restore of the table can need the parts for longer. */
            DEFAULT,
            /** It is the table's point-in-time recovery window or, with replicas, the longest that one can have. */
            RECOVERY_WINDOW,
            /** It is how long DynamoDB keeps its own backup of a deleted table. */
            DROPPED_TABLE
        }
    }

    /** The table's name. */
    String table();

    /** Whether nothing was written. */
    boolean dryRun();

    /**
     * Whether the run reached the end of every store that it searched. If not, the next run goes on from where this one
     * stopped. Running again does nothing for a store that was {@linkplain #notSearched not searched}, so that does not
     * count here: check {@link #warnings} as well.
     */
    boolean complete();

    /**
     * The kinds of place in which unused parts, if there are any, stay: those that the client lacks, the table itself
     * after {@link Cleanup#skipPartRows}, and a store that turned out not to be the one that the items point into.
     */
    Set<Place> notSearched();

    /**
     * Signs that the job is set up wrongly, each with its remedy: it searched nothing, say, or items point into a store
     * that it did not search. They are also logged as warnings, by the logger {@code dev.outsize.Cleanup}. The job looks
     * only at some of the items, so an empty list is no proof.
     */
    List<String> warnings();

    /** Whether the run went on from where an earlier one stopped. Its figures are then for the rest only. */
    boolean resumed();

    /** The retention in each of the table's stores. */
    Map<Place, Retention> retentions();

    /** The holds that the run found. While there is one, no part is deleted. */
    List<Holds.Hold> holds();

    /** Parts whose retention is over, and that stay because a backup may point at them. */
    Amount keptForBackups();

    /** Parts that were due for deletion, and stay because of a hold. */
    Amount held();

    /** The number of abandoned multipart uploads that were aborted. */
    long abortedUploads();

    /** The read and write units that the run used. */
    double units();

    /** Those of the {@linkplain #units units} that went into scanning whole tables, which the parts index avoids. */
    double scanUnits();

    /**
     * For each table that was scanned for want of a usable parts index, what that cost and how to avoid it. It also names
     * each replica whose backups the job cannot see, because it is in another account.
     */
    List<String> advice();

    /** Parts that an item points at. */
    Amount live();

    /** Parts too new to be judged, since their write may still commit. */
    Amount underLease();

    /** Unused parts that this run marked. */
    Amount marked();

    /** Unused parts whose mark is younger than the retention. */
    Amount waiting();

    /** Parts that this run deleted. */
    Amount deleted();

    /** Those of the {@linkplain #live live} parts that had a mark, and lost it. */
    Amount unmarked();

    /** What was left alone because of a doubt. It has only the reasons that occurred. */
    Map<SkipReason, Amount> skipped();

    /** Parts that could not be judged, marked or wholly deleted, because a request failed. */
    Amount failed();

    /** The number of marks that were removed because their part was gone already. */
    long strayMarks();

    /** The first few distinct failures. Empty unless the report comes from a {@link CleanupException}. */
    List<String> failures();
}
