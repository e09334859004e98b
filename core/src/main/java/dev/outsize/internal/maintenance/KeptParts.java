package dev.outsize.internal.maintenance;

import dev.outsize.OutsizeException;
import dev.outsize.internal.format.EncryptedRow;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.rows.RowRange;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.value.Layers;
import dev.outsize.internal.value.RowEnvelopes;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The parts that an erasure of replaced values must keep: those that the items hold, and those that they may yet hold.
 *
 * <p>A write commits a part either within the part's lease, or on the condition that the row already holds it. So a part
 * is unused for good if its lease ended before a consistent read of its row, and that read did not find it. Nothing
 * tells a part that was replaced within its lease from one whose commit is still under way, not even the order of their
 * ids: the slower of two writes wins.
 */
final class KeptParts {
    private final JobContext job;
    private final boolean writersStopped;
    private final Instant start;
    private final Set<PartId> held = ConcurrentHashMap.newKeySet();
    private final AtomicLong items = new AtomicLong();
    private @Nullable Instant leasedUntil;

    KeptParts(JobContext job, boolean writersStopped) {
        this.job = job;
        this.writersStopped = writersStopped;
        this.start = job.settings().clock().instant();
    }

    /** Rids the items' lists of their dropped elements, and then notes what the items hold. */
    Task<Unit> findIn(RowRange range) {
        return range.forEach(this::trim).then(trimmed -> range.forEach(this::note));
    }

    long items() {
        return items.get();
    }

    synchronized boolean includes(PartId part) {
        if (held.contains(part)) {
            return true;
        } else if (writersStopped || start.isAfter(part.leasedUntil())) {
            return false;
        } else if (leasedUntil == null || part.leasedUntil().isAfter(leasedUntil)) {
            leasedUntil = part.leasedUntil();
        }
        return true;
    }

    /** When the last lease ends, of the parts that were kept for their lease alone. */
    synchronized Optional<Instant> leasedUntil() {
        return Optional.ofNullable(leasedUntil);
    }

    private Task<Unit> trim(Map<String, AttributeValue> row) {
        // A row that may hide its parts is not rewritten either: it may be signed.
        envelopesOf(row);
        return new Migration(Rewrites::trim).apply(job, row).map(result -> {
            if (!result.problems().isEmpty()) {
                throw refusal(result.problems().get(0).message());
            }
            return Unit.UNIT;
        });
    }

    private Task<Unit> note(Map<String, AttributeValue> row) {
        items.incrementAndGet();
        return Task.each(envelopesOf(row), 1, this::note).discard();
    }

    /** The same envelopes whose parts the clean-up keeps. */
    private List<PackedValue> envelopesOf(Map<String, AttributeValue> row) {
        RowEnvelopes found = RowEnvelopes.of(job.table(), row);
        if (found.doubt() != null) {
            throw refusal("The " + job.table().describe(row)
                    + (EncryptedRow.isEncrypted(row)
                            ? " is encrypted, which may hide the parts that it holds. Erase its replaced values in Java,"
                                    + " on a client that has the encryption interceptor."
                            : " has a packed value that cannot be read. Run verify to learn why."));
        }
        return found.envelopes();
    }

    private Task<Unit> note(PackedValue value) {
        value.envelope().parts().forEach(part -> held.add(part.id()));
        return new Layers(job.stores()).inside(value).map(layers -> {
            if (!layers.whole()) {
                throw refusal("Attribute " + Printable.quote(value.attribute()) + " of "
                        + job.table().describe(value.key())
                        + " cannot be read, and may lead to other parts. Run verify to learn why.");
            }
            layers.inner().forEach(inner -> inner.envelope().parts().forEach(part -> held.add(part.id())));
            return Unit.UNIT;
        });
    }

    private static OutsizeException refusal(String cause) {
        return new OutsizeException("Nothing was erased. " + cause);
    }
}
