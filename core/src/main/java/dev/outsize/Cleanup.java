package dev.outsize;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Removes the parts of one table that no item points at any more. Writers never delete parts, so run this regularly.
 *
 * <pre>{@code
 * CleanupReport report = client.cleanup("products").run();
 * }</pre>
 *
 * <p>A run marks the parts that it finds unused, and deletes those that have been marked for the {@linkplain
 * #retention retention}. With the defaults it is safe beside readers and writers, and can be stopped at any point. Any
 * doubt keeps a part. A run that is cut short keeps its place in the store, and the next run of that shard goes on from
 * there.
 *
 * <p>A restore brings back neither objects nor a parts table. So a part in those also stays for as long as there is an
 * on-demand backup that was taken between its writing and its mark.
 *
 * <p>The client needs the writers' object store and parts table, but no schema. Each option changes this object and
 * returns it. It is not thread-safe.
 */
public interface Cleanup extends Job<Cleanup, CleanupReport> {

    /**
     * How long a part stays after it is marked. With zero, one run finds and deletes, and keeps nothing for backups. The
     * default is 48 hours and, for objects and a parts table, at least the table's point-in-time recovery window. For a
     * table with replicas, whose windows cannot be read from here, that is 35 days.
     *
     * <p><b>Danger:</b> whoever still holds an old version of an item, such as a running reader, a stream's consumer or
     * a lagging replica, cannot read it once its parts are gone. Nor does a restore bring back objects or a parts
     * table, so give these a retention as long as the table's point-in-time recovery window.
     *
     * @throws ConfigurationException if it is negative
     */
    Cleanup retention(Duration retention);

    /**
     * Keeps parts for AWS Backup's recovery points too, which DynamoDB does not list. The function gets the ARN of the
     * table, and of each replica in its account, and returns the creation times of its recovery points. {@code
     * dev.outsize.config.RecoveryPoints} is such a function. If it throws, the run deletes nothing.
     */
    Cleanup recoveryPoints(Function<String, List<Instant>> timesByTableArn);

    /**
     * Promises that nothing writes to the table during the run, so that leases are ignored. By default a part is left
     * alone until five minutes after its lease has run out. Such a run scans the tables even if they have the parts index,
     * which lags.
     *
     * <p><b>Danger:</b> a write that is under way has stored parts that no item points at yet. If they are deleted, the
     * write still succeeds, and its value is lost.
     */
    Cleanup writersStopped();

    /** Reports what a run would do, and writes nothing. It reads as much as a run does. By default, a run writes. */
    Cleanup dryRun();

    /**
     * Leaves out the table itself, whose search is wasted if all its parts are in a bucket or a parts table. Any part
     * rows in it then stay. By default, a table with a string or binary sort key is searched, through its parts index if
     * it has one, and otherwise by a scan.
     */
    Cleanup skipPartRows();

    /**
     * Goes on although the table is not the one that earlier runs saw under this name, or is newer than some of its
     * unused parts, and records the new one. Marks from before then no longer count towards the retention. By default
     * such a run is refused.
     *
     * <p><b>Danger:</b> the parts of items that have not been loaded into the new table yet count as unused.
     */
    Cleanup acceptRecreatedTable();

    /**
     * Treats every item as deleted, because the table that was in this account and Region is gone. The run is refused
     * unless DynamoDB says that there is no such table. Leases, marks, the retention and holds apply as usual; the
     * default retention is 35 days, for which DynamoDB keeps a backup of a deleted table that had point-in-time recovery.
     *
     * <p><b>Danger:</b> a replica in another Region is of no use without these parts, nor is a restored copy that has not
     * adopted them.
     *
     * @throws ConfigurationException if the account is not twelve digits, or the Region is not a Region's name
     */
    Cleanup tableDropped(String account, String region);

    /**
     * Runs the clean-up unless any client has finished it within this time, or is at it now. Many instances of a service can call this often, and
     * together pay for one pass. A run stops after at most half an hour, and the next call goes on from there at once.
     *
     * @return empty if no run was due
     */
    Optional<CleanupReport> runIfDue(Duration every);

    /**
     * Runs the clean-up on this thread. It lists the table's objects, and the rows in the table and its parts table. Each of
     * those is scanned unless it has the {@linkplain OutsizeClient#createPartsIndex parts index}.
     *
     * @throws CleanupException if a request failed; the run went on with the other parts
     * @throws RequestRefusedException if the table is neither active nor updating or has been re-created, or if the
     *     recovery window or the backups cannot be read. With a retention of its own, the run needs permission for
     *     neither
     */
    @Override
    CleanupReport run();
}
