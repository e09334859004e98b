package dev.outsize.internal.write;

import dev.outsize.ItemTooLargeException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.plan.Planner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a transaction within DynamoDB's 4 MB, which counts what the request carries, pins included. */
final class TransactionSize {
    private static final long MAX_BYTES = 4 << 20;

    private TransactionSize() {}

    /** The bases from which the writes would make a smaller request, or null if they should be sent as they are. */
    static @Nullable List<Basis> basesToFit(List<Prepared> writes) {
        long size = writes.size() == 1
                ? 0
                : writes.stream().mapToLong(write -> write.sent().size()).sum();
        if (size <= MAX_BYTES) {
            return null;
        } else if (writes.stream().anyMatch(write -> write.basis().tidies() && write.evaluation() != null)) {
            return writes.stream()
                    .map(write -> write.sameBasis().withoutTidying())
                    .toList();
        } else if (writes.stream().anyMatch(write -> write.basis().room() != Planner.Room.NONE)) {
            return writes.stream()
                    .map(write -> write.sameBasis().withoutTidying().squeezing(0))
                    .toList();
        } else if (writes.stream()
                .allMatch(write -> write.leasedParts().isEmpty()
                        && write.assumptions().pins().isEmpty())) {
            return null;
        }
        throw new ItemTooLargeException(
                "The transaction takes " + Printable.bytes(size)
                        + ", over DynamoDB's limit of 4 MB. An edit of a value that is"
                        + " compressed in its row counts twice, since it also sends the old value. Nothing was written. Annotate the large attributes with @Large, @Split or @Offloaded, so that they can leave the rows.");
    }
}
