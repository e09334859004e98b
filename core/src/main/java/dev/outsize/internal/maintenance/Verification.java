package dev.outsize.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.outsize.UnreadableValueException;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.internal.blob.Chunks;
import dev.outsize.internal.blob.StoredContent;
import dev.outsize.internal.format.Disguise;
import dev.outsize.internal.format.EncryptedRow;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Homes;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.value.Layers;
import dev.outsize.maintenance.ItemJob;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Reads an item's packed values one by one, so that damage to one does not hide the state of the others. */
final class Verification {
    private Verification() {}

    static Task<ScanningJob.Result> apply(JobContext job, Map<String, AttributeValue> row) {
        List<String> attributes = row.keySet().stream()
                .filter(name -> !job.table().keys().includes(name))
                .sorted()
                .toList();
        return Task.each(attributes, 1, attribute -> problemOf(job, row, attribute))
                .map(found -> {
                    List<ItemJob.Problem> problems =
                            found.stream().flatMap(Optional::stream).toList();
                    return new ScanningJob.Result(!job.packedIn(row).isEmpty() && problems.isEmpty(), problems);
                });
    }

    private static Task<Optional<ItemJob.Problem>> problemOf(
            JobContext job, Map<String, AttributeValue> row, String attribute) {
        if (EncryptedRow.mayHidePointer(row, attribute)) {
            return Task.of(Optional.of(job.problem(row, attribute, "ENCRYPTED", encrypted(job, row, attribute))));
        }
        AttributeValue stored = requireNonNull(row.get(attribute));
        Task<Optional<String>> checked = job.table().isPacked(attribute, stored)
                ? Task.defer(() -> check(job, job.parse(row, attribute)))
                : Disguise.unmask(stored)
                        .map(envelope -> requireCopy(job, new PackedValue(job.table(), row, attribute, envelope)))
                        .orElseGet(() -> Task.of(Optional.empty()));
        return checked.map(message -> message.map(text -> job.problem(row, attribute, "PACKED_TWICE", text)))
                .recover(UnreadableValueException.class, damage -> {
                    forget(job, row, attribute);
                    return Task.of(Optional.of(job.problem(row, damage)));
                });
    }

    private static String encrypted(JobContext job, Map<String, AttributeValue> row, String attribute) {
        return "Attribute " + Printable.quote(attribute) + " of " + job.table().describe(row)
                + " is encrypted, and may be a packed value that cannot be checked without the key. The clean-up keeps"
                + " the item's parts. Run verify in Java, on a client that has the encryption interceptor. If the item was"
                + " encrypted before it reached Outsize, it hides no packed value.";
    }

    /** An encoded pointer with another table's name is no copy if this item has its parts, as it does after a restore. */
    private static Task<Optional<String>> requireCopy(JobContext job, PackedValue value) {
        return Task.defer(() -> job.stores().requireParts(value))
                .map(found -> true)
                .recover(UnreadableValueException.class, elsewhere -> Task.of(false))
                .map(own -> {
                    if (own) {
                        throw value.unreadable(Envelope.writtenBack());
                    }
                    return Optional.empty();
                });
    }

    static String packedTwice(PackedValue value) {
        return "Attribute " + Printable.quote(value.attribute()) + " of "
                + value.table().describe(value.key())
                + " was packed twice, as by one Outsize client on top of another, so a read gives an envelope in place of"
                + " the value. Get the item from client.dynamoDbClient(), pass it to client.unpack once for each extra layer,"
                + " and put the result. If the envelope has become a string, decode its Base64 to binary first.";
    }

    /** Fails if the value cannot be read, and gives a message if it was packed twice. */
    private static Task<Optional<String>> check(JobContext job, PackedValue value) {
        return read(job, value)
                .then(inner -> requireOwn(job, value)
                        .then(own -> inner.map(envelope -> describe(job, envelope))
                                .orElseGet(() -> Task.of(Optional.empty()))));
    }

    /** Reads a value through, and gives the envelope that it holds, if any. */
    private static Task<Optional<PackedValue>> read(JobContext job, PackedValue value) {
        return value.envelope().isBlob() && !Layers.mayHideParts(value.envelope())
                ? Chunks.hashOf(StoredContent.of(value, job.settings())).map(hash -> Optional.empty())
                : job.read(value).map(content -> Layers.within(value, content));
    }

    private static Task<Optional<String>> describe(JobContext job, PackedValue inner) {
        return Task.defer(() -> read(job, job.withinMaximum(inner)))
                .map(sound -> Optional.of(packedTwice(inner)))
                .recover(UnreadableValueException.class, damage -> {
                    // An audit table, say, may hold copies of another table's envelopes on purpose.
                    boolean copied = inner.envelope().parts().stream()
                            .map(Pointer::table)
                            .anyMatch(writer -> !job.table().mayReadPartsOf(writer));
                    return Task.of(
                            copied
                                    ? Optional.empty()
                                    : Optional.of(packedTwice(inner) + " The inner value has a problem of its own. "
                                            + damage.getMessage()));
                });
    }

    private static Task<Unit> requireOwn(JobContext job, PackedValue value) {
        if (job.table().options().readablePartsOf().contains(job.table().name())) {
            return Task.unit();
        }
        return job.namesakeOwning(value).map(namesake -> {
            namesake.ifPresent(link -> {
                throw value.unreadable(new FormatException(
                        Reason.OTHER_TABLE,
                        "Its parts belong to the table of this name in account " + Printable.quote(link.account())
                                + " and Region " + Printable.quote(link.region())
                                + ", whose clean-up can remove them. Adopt them first."
                                + (job.table().facts().homes().mayOwn(link)
                                        ? " That table may also be a replica of this one. " + Homes.OLD_SDK
                                        : "")));
            });
            return Unit.UNIT;
        });
    }

    /** So that this client's reads see the damage too, and writing the value again repairs it. */
    private static void forget(JobContext job, Map<String, AttributeValue> row, String attribute) {
        DescribedTable table = job.table();
        ItemKey key = table.keys().keyOf(row);
        job.engine().memory().forget(Slot.of(Slot.Topic.PARTS_SEEN, table.id(), key, attribute));
        job.engine()
                .cache()
                .evict(entry ->
                        entry.table().equals(table.name()) && entry.item().equals(key));
    }
}
