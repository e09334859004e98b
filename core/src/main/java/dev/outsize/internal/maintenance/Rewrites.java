package dev.outsize.internal.maintenance;

import static java.util.Objects.requireNonNull;

import dev.outsize.ItemSize;
import dev.outsize.ItemTooLargeException;
import dev.outsize.Place;
import dev.outsize.RequestRefusedException;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.blob.BlobHandle;
import dev.outsize.internal.blob.BlobTokens;
import dev.outsize.internal.blob.Content;
import dev.outsize.internal.blob.StoredContent;
import dev.outsize.internal.foreign.ForeignValues;
import dev.outsize.internal.format.EncryptedRow;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.Sizes;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.maintenance.Migration.Replacement;
import dev.outsize.internal.plan.Candidate;
import dev.outsize.internal.plan.Planner;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.value.ItemAttribute;
import dev.outsize.internal.value.SegmentWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** What each migration would replace in a row.  */
final class Rewrites {
    /** No payload takes this many times the bytes that DynamoDB counts for its value. */
    private static final int MAX_EXPANSION = 64;

    private Rewrites() {}

    static Task<List<Replacement>> pack(JobContext job, Map<String, AttributeValue> row, GzipChoices gzip) {
        DescribedTable table = job.table();
        table.options().requireRulesForForeign(table.name(), table.rules());
        table.rules().byAttribute().keySet().forEach(attribute -> gzip.requireKnown(table, row, attribute));
        List<PackedValue> opened = job.packedIn(row).stream()
                .filter(attribute -> Envelope.ifSound(row.get(attribute))
                        .filter(envelope ->
                                gzip.mayBeInside(attribute, envelope) || isInOtherFormat(table, attribute, envelope))
                        .isPresent())
                .map(attribute -> job.parse(row, attribute))
                .toList();
        if (opened.stream().mapToLong(value -> value.envelope().length()).sum()
                > job.settings().readAllowance()) {
            throw new ItemTooLargeException("The " + table.describe(row) + " is too large for this client to convert."
                    + " Raise maxItemSize, and run the migration again.");
        }
        ForeignValues foreign = new ForeignValues(job.settings(), job.settings().maxItemSize());
        Map<String, AttributeValue> converted = new HashMap<>();
        return Task.each(
                        opened,
                        1,
                        value -> job.read(value).map(content -> {
                            String attribute = value.attribute();
                            if (gzip.mayBeInside(attribute, value.envelope())
                                    && gzip.isConverters(table, row, attribute, content)) {
                                converted.put(attribute, foreign.read(table, row, attribute, content));
                            } else if (isInOtherFormat(table, attribute, value.envelope())) {
                                converted.put(attribute, content);
                            }
                            return Unit.UNIT;
                        }))
                .then(read -> pack(job, row, converted, foreign, gzip));
    }

    /** A value that is compressed in its row suits any rule. A blob's rule can take nothing but bytes. */
    private static boolean isInOtherFormat(DescribedTable table, String attribute, Envelope envelope) {
        if (!table.mayPack(attribute)) {
            // It was packed before an index needed to see it.
            return !envelope.isBlob();
        }
        Packing rule = table.rules().of(attribute);
        return rule != null
                && envelope.body()
                        .match(
                                inline -> false,
                                pointer -> rule.incremental() && !envelope.isBlob(),
                                manifest -> !rule.incremental()
                                        && (rule.kind() != Packing.Kind.BLOB || envelope.type() == ValueType.B));
    }

    /** Packs the row's plain values, and the {@code converted} ones, which have been read from their envelopes. */
    private static Task<List<Replacement>> pack(
            JobContext job,
            Map<String, AttributeValue> row,
            Map<String, AttributeValue> converted,
            ForeignValues foreign,
            GzipChoices gzip) {
        DescribedTable table = job.table();
        Map<String, AttributeValue> plain = new HashMap<>(row);
        job.packedIn(row).stream()
                .filter(attribute -> !converted.containsKey(attribute))
                .forEach(plain::remove);
        long taken = ItemSize.of(row) - ItemSize.of(plain);
        plain.keySet().removeAll(converted.keySet());
        plain.replaceAll((attribute, stored) ->
                table.isForeign(attribute, stored) ? foreign.read(table, row, attribute, stored) : stored);
        plain.putAll(converted);
        DescribedTable roomLeft = table.with(
                table.options().withRowTarget((int) Math.max(0, table.options().rowTarget() - taken)));
        return job.writer()
                .plan(roomLeft, plain, Map.of(), Planner.Room.AS_IT_APPEARS)
                .then(plan -> {
                    List<Task<Replacement>> replacements = new ArrayList<>();
                    for (Candidate each : plan.packed()) {
                        if (EncryptedRow.isEncrypted(row)) {
                            throw new RequestRefusedException(
                                    "The " + table.describe(row)
                                            + " is encrypted and signed, so packing it could break its signature. Get and put it with the program that has its key.");
                        }
                        gzip.requireKnown(table, row, each.attribute());
                        plain.remove(each.attribute());
                        replacements.add(job.writer()
                                .write(new ItemAttribute(table, row, each.attribute()), each)
                                .map(Replacement::packed));
                    }
                    plain.forEach((attribute, value) -> {
                        if (table.rules().isBlob(attribute) && value.b() != null) {
                            replacements.add(uploaded(job, row, attribute, BlobTokens.blobOf(value)));
                        } else if (!value.equals(row.get(attribute))) {
                            replacements.add(Task.of(Replacement.plain(attribute, value)));
                        }
                    });
                    return Task.all(replacements, 1);
                });
    }

    static Task<List<Replacement>> unpack(JobContext job, Map<String, AttributeValue> row, boolean dropContentTypes) {
        List<PackedValue> packed = job.packedIn(row).stream()
                .map(attribute -> job.parse(row, attribute))
                .toList();
        if (packed.stream().mapToLong(value -> value.envelope().length()).sum()
                > (long) MAX_EXPANSION * ItemSize.LIMIT) {
            throw doesNotFit(job, row);
        }
        return Task.each(packed, 1, value -> job.read(value).map(plain -> Replacement.plain(value.attribute(), plain)))
                .map(replacements -> {
                    Map<String, AttributeValue> item = new HashMap<>(row);
                    replacements.forEach(each -> item.put(each.attribute(), each.value()));
                    if (Sizes.AT_LEAST.of(item) > ItemSize.LIMIT) {
                        throw doesNotFit(job, row);
                    } else if (replacements.stream()
                            .anyMatch(each -> job.table().isAmbiguous(each.attribute(), each.value()))) {
                        throw new RequestRefusedException(
                                "A value of " + job.table().describe(row) + " starts like an envelope, so"
                                        + " Outsize would misread it if it were stored plain. Write it with a stock client once"
                                        + " nothing uses Outsize.");
                    } else if (!dropContentTypes) {
                        packed.forEach(Rewrites::requireNoContentType);
                    }
                    return replacements;
                });
    }

    /** Plain bytes read back as a blob of the unknown type, so only that type survives. */
    private static void requireNoContentType(PackedValue value) {
        String type =
                value.envelope().isBlob() ? value.envelope().parts().get(0).contentType() : Content.UNKNOWN_TYPE;
        if (!type.equals(Content.UNKNOWN_TYPE)) {
            throw new RequestRefusedException("Attribute " + Printable.quote(value.attribute()) + " of "
                    + value.table().describe(value.key()) + " is a blob of type " + Printable.quote(type)
                    + ", which plain bytes can't record. Save the content types that you need, as an export does, and"
                    + " then use unpackDroppingContentTypes.");
        }
    }

    /** The lists whose segments still hold dropped elements, without those. */
    static Task<List<Replacement>> trim(JobContext job, Map<String, AttributeValue> row) {
        SegmentWriter writer = new SegmentWriter(job.engine(), job.stores(), 0);
        List<Task<Replacement>> trimmed = new ArrayList<>();
        for (String attribute : job.packedIn(row)) {
            PackedValue value = job.parseAtAnySize(row, attribute);
            Manifest list = value.envelope()
                    .body()
                    .<Optional<Manifest>>match(inline -> Optional.empty(), pointer -> Optional.empty(), Optional::of)
                    .orElse(null);
            if (list != null && list.segments().stream().anyMatch(segment -> segment.dropped() > 0)) {
                Envelope envelope = job.withinMaximum(value).envelope();
                trimmed.add(writer.withoutDropped(new ItemAttribute(job.table(), row, attribute), envelope, list)
                        .map(Replacement::packed));
            }
        }
        return Task.all(trimmed, 1);
    }

    static Task<List<Replacement>> adopt(JobContext job, Map<String, AttributeValue> row, String source) {
        DescribedTable table = job.table();
        JobContext reader = new JobContext(
                job.engine(), table.with(table.options().readingPartsOf(source)), job.stores(), job.dryRun());
        List<PackedValue> values = job.packedIn(row).stream()
                .map(attribute -> reader.parse(row, attribute))
                .toList();
        return Task.each(
                        values,
                        1,
                        value -> requireNothingHidden(reader, value, source)
                                .then(plain -> isBorrowed(job, value))
                                .then(borrowed -> borrowed
                                        ? copied(reader, row, value).map(List::of)
                                        : Task.of(List.<Replacement>of())))
                .map(copies -> copies.stream().flatMap(List::stream).toList());
    }

    /** A copy of the outer layer would still depend on the source's parts. */
    private static Task<Unit> requireNothingHidden(JobContext job, PackedValue value, String source) {
        return job.inside(value).map(inner -> {
            if (inner.stream()
                    .flatMap(each -> each.parts().stream())
                    .anyMatch(part -> part.isShared() && part.pointer().table().equals(source))) {
                throw new RequestRefusedException(Verification.packedTwice(value));
            }
            return Unit.UNIT;
        });
    }

    private static Task<Boolean> isBorrowed(JobContext job, PackedValue value) {
        return value.parts().stream().anyMatch(StoredPart::isBorrowed)
                ? Task.of(true)
                : job.namesakeOwning(value).map(Optional::isPresent).recover(UnreadableValueException.class, damage -> {
                    if (damage.reason() != UnreadableValueException.Reason.LOST_BACK_LINK) {
                        throw damage;
                    }
                    return Task.of(true);
                });
    }

    private static Task<Replacement> copied(JobContext job, Map<String, AttributeValue> row, PackedValue value) {
        if (value.envelope().isBlob()) {
            BlobHandle blob = new BlobHandle(
                    StoredContent.of(value, job.settings()), job.settings().runner());
            return uploaded(job, row, value.attribute(), blob);
        }
        return value.envelope()
                .body()
                .match(
                        inline -> repacked(job, row, value),
                        pointer -> repacked(job, row, value),
                        manifest -> new SegmentWriter(job.engine(), job.stores(), 0)
                                .copy(new ItemAttribute(job.table(), row, value.attribute()), value, manifest)
                                .map(Replacement::packed));
    }

    private static Task<Replacement> repacked(JobContext job, Map<String, AttributeValue> row, PackedValue value) {
        return job.read(value).then(plain -> {
            Payload payload = Payload.of(plain, job.settings().maxItemSize());
            Place place = job.table().placeLike(value.envelope().parts().get(0));
            return Frames.compress(payload, value.envelope().codec(), Frames.Effort.SAMPLE)
                    .map(frames -> Replacement.packed(job.writer()
                            .write(new ItemAttribute(job.table(), row, value.attribute()), place, frames, payload)));
        });
    }

    /** A blob's pointer needs its hash, so a blob is stored here, and not with the other parts. */
    private static Task<Replacement> uploaded(
            JobContext job, Map<String, AttributeValue> row, String attribute, BlobHandle blob) {
        if (job.dryRun()) {
            return Task.of(Replacement.plain(attribute, requireNonNull(row.get(attribute))));
        }
        return Task.defer(() -> job.writer().copy(new ItemAttribute(job.table(), row, attribute), blob))
                .map(Replacement::packed);
    }

    private static ItemTooLargeException doesNotFit(JobContext job, Map<String, AttributeValue> row) {
        return new ItemTooLargeException(
                "Unpacked, the " + job.table().describe(row)
                        + " would not fit DynamoDB's 400 KB. Make it smaller or store it elsewhere, and run the migration again.");
    }
}
