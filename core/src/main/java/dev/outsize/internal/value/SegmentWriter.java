package dev.outsize.internal.value;

import static java.util.Objects.requireNonNull;

import dev.outsize.Codec;
import dev.outsize.ItemTooLargeException;
import dev.outsize.Place;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.format.Ledger;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Manifest.Segment;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.format.StoredBytes;
import dev.outsize.internal.format.Stretch;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.NewPart;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.Cap;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Writes incremental values. Whatever it keeps of an earlier envelope, segments and stamps alike, it keeps under a pin on the
 * whole of that envelope. Nothing less will do: a put can leave a list's length as it was, and an append its segments.
 */
public record SegmentWriter(Engine engine, Stores stores, long blobBytes) {
    /** Whether a write under the attribute's rule could keep this envelope's segments. */
    public static boolean canKeep(Table table, String attribute, Envelope envelope, Settings settings) {
        Packing rule = table.rules().of(attribute);
        return rule != null
                && rule.incremental()
                && !settings.readOnly()
                && envelope.body() instanceof Manifest
                && envelope.codec() == codecOf(rule, settings)
                && envelope.parts().stream()
                        .allMatch(part -> part.place() == table.placeFor(rule, settings)
                                && part.table().equals(table.name()));
    }

    /** Writes a whole value, keeping those of the earlier envelope's segments that it still contains.
     *
     * @param change null for a list that is only packed, as by a migration, and so is not capped */
    Task<WrittenValue> whole(
            ItemAttribute attribute, Payload payload, @Nullable Envelope earlier, @Nullable ListChange change) {
        Envelope base = earlier != null && earlier.type() == payload.type() ? earlier : null;
        List<Segment> old = new ArrayList<>(base == null ? List.of() : ((Manifest) base.body()).segments());
        return Task.compute(() -> SegmentFinder.find(Stretch.of(payload), payload.type() == ValueType.L, old))
                .then(pieces -> base != null && base.type() == ValueType.L && !pieces.isEmpty()
                        ? window(attribute, base).slid(pieces, (Manifest) base.body())
                        : Task.of(pieces))
                .then(pieces -> payload.type() == ValueType.L
                        ? writeList(attribute, pieces, base, change)
                        : write(attribute, payload.type(), Stretch.membersOf(payload), pieces, base, null));
    }

    /** Writes what an update has made of a list, without the segments that it left alone. */
    Task<WrittenValue> edited(
            ItemAttribute attribute, SparseList list, List<AttributeValue> elements, ListChange change) {
        return Task.compute(() -> list.piecesOf(elements, engine.settings().maxItemSize()))
                .then(pieces -> writeList(attribute, pieces, list.envelope(), change));
    }

    private Task<WrittenValue> writeList(
            ItemAttribute attribute, List<Piece> pieces, @Nullable Envelope base, @Nullable ListChange change) {
        Cap cap = change == null ? Cap.NONE : attribute.table().rules().capOf(attribute.name());
        return (cap.isSet() ? window(attribute, base).capped(pieces, cap) : Task.of(pieces))
                .then(kept -> write(
                        attribute,
                        ValueType.L,
                        0,
                        kept,
                        base,
                        Objects.requireNonNullElse(change, ListChange.WHOLE)
                                .next(
                                        base,
                                        cap,
                                        Window.countOf(pieces) - Window.countOf(kept),
                                        engine.settings().random())));
    }

    /** Only a list that has a base has segments to fetch. */
    private Window window(ItemAttribute attribute, @Nullable Envelope base) {
        return new Window(segment -> contentOf(attribute, requireNonNull(base).codec(), ValueType.L, List.of(segment))
                .map(contents -> contents.get(0)));
    }

    /**
     * Gives a value new parts with the same bytes, once those have proved sound. Its cuts and ends stay as they are, so this
     * needs no rule.
     */
    public Task<WrittenValue> copy(ItemAttribute attribute, PackedValue value, Manifest manifest) {
        Envelope old = value.envelope();
        value.parts().forEach(stores::requireReachable);
        return stores.fetch(value.parts(), false)
                .then(stored -> Task.defer(() -> manifest.unpack(old, stored))
                        .recover(FormatException.class, problem -> {
                            throw value.unreadable(problem);
                        })
                        .then(sound -> Task.each(
                                IntStream.range(0, stored.size()).boxed().toList(), 1, i -> {
                                    Pointer part = manifest.segments().get(i).part();
                                    return newPart(
                                            attribute,
                                            attribute.table().placeLike(part),
                                            StoredBytes.of(stored.get(i)),
                                            part.hash());
                                })))
                .map(parts -> {
                    List<Segment> segments = IntStream.range(0, parts.size())
                            .mapToObj(i -> manifest.segments()
                                    .get(i)
                                    .movedTo(parts.get(i).pointer()))
                            .toList();
                    return restamped(attribute, old, manifest, segments, parts);
                });
    }

    /**
     * Stores again, without their dropped elements, the segments of a list that have any. This needs no rule. The others
     * stay, unless new parts go elsewhere: all the segments of a value share one place.
     */
    public Task<WrittenValue> withoutDropped(ItemAttribute attribute, Envelope old, Manifest manifest) {
        List<NewPart> parts = new ArrayList<>();
        return Task.each(manifest.segments(), 1, segment -> {
                    Place place = attribute.table().placeLike(segment.part());
                    if (segment.dropped() == 0
                            && segment.part().place() == place
                            && segment.part().table().equals(attribute.table().name())) {
                        return Task.of(segment);
                    }
                    return contentOf(attribute, old.codec(), old.type(), List.of(segment))
                            .map(contents -> contents.get(0))
                            .then(live -> Task.compute(live::asPayload)
                                    .then(payload -> Frames.compress(payload, old.codec(), Frames.Effort.SAMPLE))
                                    .then(frames -> newPart(attribute, place, frames.stored(), live.hash()))
                                    .map(part -> {
                                        parts.add(part);
                                        return new Segment(
                                                part.pointer(),
                                                live.length(),
                                                live.count(),
                                                0,
                                                SegmentFinder.anchorOf(live));
                                    }));
                })
                .map(segments -> restamped(attribute, old, manifest, segments, parts));
    }

    private WrittenValue restamped(
            ItemAttribute attribute, Envelope old, Manifest manifest, List<Segment> segments, List<NewPart> parts) {
        List<Long> stamps =
                Manifest.stamped(manifest.stamps(), engine.settings().random());
        Manifest changed =
                new Manifest(stamps, manifest.members(), manifest.head(), segments, manifest.tail(), manifest.ledger());
        return new WrittenValue(attribute.holding(changed.envelope(old.codec(), old.type())), parts, old);
    }

    private Task<WrittenValue> write(
            ItemAttribute attribute,
            ValueType type,
            int members,
            List<Piece> pieces,
            @Nullable Envelope base,
            @Nullable Ledger ledger) {
        Settings settings = engine.settings();
        Packing rule = requireNonNull(attribute.table().rules().of(attribute.name()));
        Codec codec = codecOf(rule, settings);
        long length = pieces.stream().mapToLong(Piece::length).sum();
        if (length > settings.maxItemSize()) {
            // Readers count dropped elements against their maximum, so the list may fit once it is rid of them.
            for (int i = 0; i < pieces.size(); i++) {
                Segment segment = pieces.get(i).segment();
                if (segment != null && segment.dropped() > 0) {
                    int index = i;
                    return contentOf(attribute, codec, type, List.of(segment)).then(live -> {
                        List<Piece> shorter = new ArrayList<>(pieces);
                        shorter.set(index, Piece.fresh(live.get(0)));
                        return write(attribute, type, members, shorter, base, ledger);
                    });
                }
            }
            throw new ItemTooLargeException("Attribute " + Printable.quote(attribute.name()) + " of "
                    + attribute.table().describe(attribute.row()) + " would take "
                    + Printable.bytes(length) + ", over this client's maximum of "
                    + Printable.bytes(settings.maxItemSize())
                    + ". Nothing was written. Raise maxItemSize on the builder, or remove some of the value.");
        }
        Place place = attribute.table().placeFor(rule, settings);
        Segmenter segmenter = new Segmenter(
                Tuning.of(place, rule),
                codec,
                place == Place.OBJECTS ? Frames.Effort.QUICK : Frames.Effort.SAMPLE,
                base != null && replacesASegment(pieces, base),
                (frames, hash) -> newPart(attribute, place, frames.stored(), hash),
                segments -> contentOf(attribute, codec, type, segments));
        return segmenter.layOut(pieces).map(layout -> {
            List<Long> stamps =
                    Manifest.stamped(base == null ? List.of() : ((Manifest) base.body()).stamps(), settings.random());
            Manifest manifest = new Manifest(stamps, members, layout.head(), layout.segments(), layout.tail(), ledger);
            return new WrittenValue(attribute.holding(manifest.envelope(codec, type)), layout.parts(), base);
        });
    }

    /** Segments that have only left the front don't count. */
    private static boolean replacesASegment(List<Piece> pieces, Envelope base) {
        Set<Pointer> kept = pieces.stream()
                .map(Piece::segment)
                .filter(Objects::nonNull)
                .map(Segment::part)
                .collect(Collectors.toSet());
        return base.parts().stream().dropWhile(part -> !kept.contains(part)).anyMatch(part -> !kept.contains(part));
    }

    /** Most appends make no part, so the table is described only for one that does. */
    private Task<NewPart> newPart(ItemAttribute attribute, Place place, StoredBytes bytes, Sha256 hash) {
        return engine.catalog()
                .described(attribute.table().id(), stores.dynamo())
                .map(table -> stores.newPart(
                        table,
                        table.backLink(table.keys().storableKeyOf(attribute.row()), attribute.name()),
                        place,
                        engine.settings().newPartId(blobBytes).forSegment(hash),
                        bytes,
                        hash));
    }

    private Task<List<Stretch>> contentOf(
            ItemAttribute attribute, Codec codec, ValueType type, List<Segment> segments) {
        return engine.catalog()
                .described(attribute.table().id(), stores.dynamo())
                .then(table -> {
                    List<PackedValue> values = segments.stream()
                            .map(segment ->
                                    new PackedValue(table, attribute.row(), attribute.name(), segment.asBytes(codec)))
                            .toList();
                    return new ValueReader(stores, engine.cache())
                            .read(values, false, fetched -> {})
                            .then(read -> Task.compute(() -> IntStream.range(0, read.size())
                                    .mapToObj(i -> Stretch.checked(
                                            read.get(i),
                                            type == ValueType.L,
                                            segments.get(i).count(),
                                            segments.get(i).dropped()))
                                    .toList()))
                            .recover(FormatException.class, problem -> {
                                throw values.get(0).unreadable(problem);
                            })
                            .recover(UnreadableValueException.class, damage -> {
                                // A put may follow as a repair, and must not keep the damaged segment.
                                new KeptPointers(engine.memory(), engine.settings()).forget(values.get(0));
                                throw damage;
                            });
                });
    }

    private static Codec codecOf(Packing rule, Settings settings) {
        return rule.codec() == Codec.DEFAULT ? settings.codec() : rule.codec();
    }
}
