package dev.outsize.internal.parts;

import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Note;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.Download;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.PartSource;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.Catalog;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Refusals;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Fetches parts for an application, and places a hold if they were written by a table of the same name elsewhere.
 *
 * <p>That table is either the source of this copy, whose clean-up would delete the parts, or a replica that has been
 * removed. Nothing tells the two apart, so the read must not fail. The hold names this table's home, and only the
 * clean-ups of other tables obey it.
 *
 * @param dynamo describes the table
 */
public record Claims(Stores stores, Catalog catalog, Dynamo dynamo) implements PartSource {
    /** Starts the hold's name, which ends in the account and Region of the table that needs the parts. */
    public static final String HOLD = "copy.";

    private static final Logger LOG = LoggerFactory.getLogger(Claims.class);

    @Override
    public void requireReachable(StoredPart part) {
        stores.requireReachable(part);
    }

    @Override
    public Task<Unit> fetchEach(List<StoredPart> parts, boolean consistent, Receiver receiver) {
        List<Download> downloads = Download.of(parts);
        return stores.download(downloads, consistent, receiver)
                .then(done -> Task.each(
                        downloads,
                        1,
                        each -> each.link == null
                                ? ask(each.part)
                                : claim(each.part, each.link).discard()))
                .discard();
    }

    /** A blob may only ever be fetched by its URL, so it is claimed as soon as its handle is given out. */
    public Task<Unit> claimBlob(PackedValue blob) {
        StoredPart part = blob.parts().get(0);
        requireReachable(part);
        return blob.table() instanceof DescribedTable ? ask(part) : Task.unit();
    }

    /**
     * For a back-link that costs a request. A copy's inherited parts are older than its own, so it is enough to ask for
     * each that is the oldest so far.
     */
    private Task<Unit> ask(StoredPart part) {
        String key = "oldest " + part.value().table().id();
        Instant deadline = part.pointer().id().deadline();
        return deadline.isBefore(checked().getOrDefault(key, Instant.MAX))
                ? claim(part, null).map(settled -> {
                    if (settled) {
                        checked().put(key, deadline);
                    }
                    return Unit.UNIT;
                })
                : Task.unit();
    }

    /** Whether the matter is settled. A failure is only logged, and a later read tries again unless it was a refusal. */
    private Task<Boolean> claim(StoredPart part, @Nullable BackLink known) {
        if (!part.isShared() || part.isBorrowed()) {
            return Task.of(false);
        }
        return (known == null ? stores.backLink(part) : Task.of(Optional.of(known)))
                .then(link -> link.isEmpty() ? Task.of(false) : claimFrom(link.get(), part))
                .recover(FormatException.class, damagedLink -> Task.of(false))
                .recover(SdkException.class, failure -> {
                    if (failure instanceof AbortedException) {
                        throw failure;
                    }
                    LOG.warn(
                            "Could not make sure that table {} keeps its parts.",
                            part.pointer().table(),
                            failure);
                    return Task.of(failure instanceof AwsServiceException refusal && Refusals.isNotPermitted(refusal));
                });
    }

    private Task<Boolean> claimFrom(BackLink link, StoredPart part) {
        String id = part.value().table().id();
        String key = String.join(" ", part.place().name(), id, link.account(), link.region());
        if (checked().containsKey(key)) {
            return Task.of(true);
        }
        return catalog.describedIfPossible(id, dynamo)
                // The writer may be a replica that is newer than the description.
                .then(table -> isForeign(link, table)
                        ? catalog.refresh(id, dynamo).then(fresh -> catalog.describedIfPossible(id, dynamo))
                        : Task.of(table))
                .then(table -> {
                    if (!(table instanceof DescribedTable described)) {
                        return Task.of(false);
                    }
                    return (isForeign(link, table) ? hold(described, link, part) : Task.unit()).map(done -> {
                        checked().put(key, Instant.MIN);
                        return true;
                    });
                });
    }

    private static boolean isForeign(BackLink link, Table table) {
        return table instanceof DescribedTable described
                && !described.facts().homes().owns(link)
                && !described.facts().homes().mayOwn(link);
    }

    private Task<Unit> hold(DescribedTable table, BackLink link, StoredPart part) {
        String name = HOLD + table.facts().account() + "." + table.facts().region();
        String reason = "Table " + table.name() + " in account " + table.facts().account() + " and Region "
                + table.facts().region() + " reads parts that were written elsewhere. Run migrate adopt on it, and then"
                + " release the hold " + name + ".";
        Note note = new Note(Map.of(
                "reason",
                reason,
                "placed",
                Long.toString(stores.settings().clock().millis())));
        return Refusals.ifPermitted(
                        stores.holding(part)
                                .orElseThrow()
                                .notes()
                                .add("hold." + name, note)
                                .map(put -> true),
                        false)
                .map(placed -> {
                    LOG.warn(
                            "{} The parts are from account {} and Region {}.{}",
                            reason,
                            Printable.quote(link.account()),
                            Printable.quote(link.region()),
                            placed ? "" : " This role may not place that hold, so place it yourself now.");
                    return Unit.UNIT;
                });
    }

    private ConcurrentMap<String, Instant> checked() {
        return stores.settings().checked();
    }
}
