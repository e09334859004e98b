package dev.outsize.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import dev.outsize.internal.value.Layers;
import dev.outsize.internal.value.ValueReader;
import dev.outsize.internal.value.ValueWriter;
import dev.outsize.maintenance.ItemJob;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The table that one run of a job works on, and the means to read its values as they are stored. */
record JobContext(Engine engine, DescribedTable table, Stores stores, boolean dryRun) {

    Settings settings() {
        return engine.settings();
    }

    Meter meter() {
        return stores.meter();
    }

    ValueWriter writer() {
        return ValueWriter.afresh(engine, stores, 0);
    }

    /** The names of the row's packed attributes, in order. */
    List<String> packedIn(Map<String, AttributeValue> row) {
        return row.keySet().stream()
                .filter(name -> table.isPacked(name, row.get(name)))
                .sorted()
                .toList();
    }

    PackedValue parse(Map<String, AttributeValue> row, String attribute) {
        return withinMaximum(parseAtAnySize(row, attribute));
    }

    PackedValue withinMaximum(PackedValue value) {
        try {
            // The jobs stream blobs, so those may be of any size.
            if (!value.envelope().isBlob()) {
                value.envelope().requireAtMost(settings().maxItemSize());
            }
            return value;
        } catch (FormatException tooLarge) {
            throw value.unreadable(tooLarge);
        }
    }

    PackedValue parseAtAnySize(Map<String, AttributeValue> row, String attribute) {
        return PackedValue.parse(table, row, attribute, requireNonNull(row.get(attribute)), Pointer.MAX_BLOB_BYTES);
    }

    /**
     * The back-link of the first of the value's parts that belongs to a table of this name in another account or Region. A
     * copy of that table reads such parts as its own, and holds up the source's clean-up.
     */
    Task<Optional<BackLink>> namesakeOwning(PackedValue value) {
        List<StoredPart> shared = value.parts().stream()
                .filter(part -> part.isShared() && !part.isBorrowed())
                .toList();
        shared.forEach(stores::requireReachable);
        return Task.each(
                        shared,
                        settings().concurrency(),
                        part -> stores.backLink(part)
                                .map(link -> link.orElseThrow(() -> value.missing(
                                        "Part " + part.pointer().id().hex()))))
                .map(links -> links.stream()
                        .filter(link -> !table.facts().homes().owns(link))
                        .findFirst())
                .recover(FormatException.class, damage -> {
                    throw value.unreadable(
                            damage.reason() != UnreadableValueException.Reason.CORRUPT_ENVELOPE
                                    ? damage
                                    : new FormatException(
                                            UnreadableValueException.Reason.LOST_BACK_LINK,
                                            "It reads well, but a part has lost its back-link, as an object does that is copied without its metadata. Neither the clean-up nor an erasure will remove that part. Use outsize copy to copy tables. To mend this one, run migrate adopt, and then delete the old objects yourself."));
                });
    }

    /** The envelopes inside a value that was packed more than once, as far as they can be read and may lead to parts. */
    Task<List<PackedValue>> inside(PackedValue value) {
        return new Layers(stores).inside(value).map(Layers.Found::inner);
    }

    Task<AttributeValue> read(PackedValue value) {
        return ValueReader.uncached(stores, value, false);
    }

    ItemJob.Problem problem(Map<String, AttributeValue> row, @Nullable String attribute, String cause, String message) {
        return new ItemJob.Problem(table.keys().select(row), Optional.ofNullable(attribute), cause, message);
    }

    ItemJob.Problem problem(Map<String, AttributeValue> row, UnreadableValueException unreadable) {
        return problem(
                row, unreadable.attribute(), unreadable.reason().name(), String.valueOf(unreadable.getMessage()));
    }
}
