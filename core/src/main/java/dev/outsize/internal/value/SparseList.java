package dev.outsize.internal.value;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Manifest.Segment;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Stretch;
import dev.outsize.internal.format.ValueType;
import dev.outsize.internal.store.PackedValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.function.BiPredicate;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * An incremental list of which only some segments have been fetched. It stands in for the list wherever no other element is
 * looked at, so the ordinary evaluator and projections work on it.
 *
 * <p>Each element of an unfetched segment is that segment's own marker, which is known by identity. After an update, the
 * markers show which segments are still in the list, and where.
 */
public final class SparseList {
    private final PackedValue source;
    private final IdentityHashMap<AttributeValue, Gap> markers = new IdentityHashMap<>();
    private final List<Segment> fetched;

    private final AttributeValue value;

    /**
     * What is needed of a list.
     *
     * @param extent the indexes below this must be right. Each segment beyond it takes one marker, so that the work does not grow
     *     with the list.
     * @param ranges says of the elements from one index up to another whether any is wanted
     */
    public record Need(long extent, BiPredicate<Long, Long> ranges) {
        public static Need elements(NavigableSet<Integer> indexes) {
            return elements(indexes, 0);
        }

        public static Need elements(NavigableSet<Integer> indexes, long extent) {
            return new Need(Math.max(extent, indexes.isEmpty() ? 0 : indexes.last() + 1L), (from, to) -> {
                Integer next = indexes.ceiling((int) Math.min(from, Integer.MAX_VALUE));
                return next != null && next < to;
            });
        }

        public static Need range(long first, long end) {
            return new Need(0, (from, to) -> from < end && to > first);
        }

        /** About the bytes that the markers of a list take. */
        public long bytesFor(PackedValue list) {
            return 16 * Math.min(extent, manifestOf(list).size());
        }
    }

    /** An unfetched segment, and the markers that stand for it. */
    private record Gap(Segment segment, int width) {}

    private SparseList(PackedValue source, List<Segment> fetched, List<AttributeValue> elements, long extent) {
        this.source = source;
        this.fetched = fetched;

        Manifest manifest = manifestOf(source);
        int taken = manifest.head().count();
        List<AttributeValue> all = new ArrayList<>(elements.subList(0, taken));
        for (Segment segment : manifest.segments()) {
            if (fetched.contains(segment)) {
                all.addAll(elements.subList(taken, taken + segment.live()));
                taken += segment.live();
            } else {
                // Only a builder is sure to give an instance that no other value shares.
                AttributeValue marker = AttributeValue.builder().nul(true).build();
                Gap gap = new Gap(segment, (int) Math.min(segment.live(), Math.max(0, extent - all.size()) + 1));
                markers.put(marker, gap);
                all.addAll(Collections.nCopies(gap.width, marker));
            }
        }
        all.addAll(elements.subList(taken, elements.size()));
        this.value = AttributeValue.fromL(all);
    }

    public static boolean isList(Envelope envelope) {
        return envelope.type() == ValueType.L && envelope.body() instanceof Manifest;
    }

    /** A shorter list of the head, the needed segments and the tail. It is read like any value, and then given to {@link #of}. */
    public static PackedValue excerpt(PackedValue list, Need need) {
        Manifest manifest = manifestOf(list);
        List<Segment> wanted = new ArrayList<>();
        long from = manifest.head().count();
        for (Segment segment : manifest.segments()) {
            if (need.ranges.test(from, from + segment.live())) {
                wanted.add(segment);
            }
            from += segment.live();
        }
        return ItemAttribute.of(list)
                .holding(manifest.excerpt(wanted).envelope(list.envelope().codec(), ValueType.L));
    }

    /**
     * Holds an excerpt to the reader's maximum. The segments at its ends are mostly not what was asked for, and their size was the writer's choice,
     * so they need only fit the heap.
     */
    public static void requireReadable(PackedValue excerpt, long maximum) {
        List<Segment> segments = manifestOf(excerpt).segments();
        long inner = segments.stream()
                .skip(1)
                .limit(Math.max(0, segments.size() - 2))
                .mapToLong(Segment::length)
                .sum();
        try {
            excerpt.envelope()
                    .requireAtMost(
                            inner > maximum
                                    ? maximum
                                    : Math.max(maximum, Runtime.getRuntime().maxMemory() / 4));
        } catch (FormatException tooLarge) {
            throw excerpt.unreadable(tooLarge);
        }
    }

    public static SparseList of(PackedValue list, Need need, PackedValue excerpt, AttributeValue read) {
        return new SparseList(list, manifestOf(excerpt).segments(), read.l(), need.extent);
    }

    public AttributeValue value() {
        return value;
    }

    /** The elements of the range that was needed, whose end must be within the list. */
    public List<AttributeValue> range(int first, int end) {
        Manifest manifest = manifestOf(source);
        int hidden = 0;
        int position = manifest.head().count();
        for (Segment segment : manifest.segments()) {
            position += segment.live();
            // A segment before the range is unfetched, and its one marker stands for all its elements.
            hidden += position <= first ? segment.live() - 1 : 0;
        }
        return List.copyOf(value.l().subList(first - hidden, end - hidden));
    }

    Envelope envelope() {
        return source.envelope();
    }

    /** The pieces of a list that an update made from this one. Of a segment's markers, only the first may have gone. */
    List<Piece> piecesOf(List<AttributeValue> elements, int maximum) {
        List<Piece> pieces = new ArrayList<>();
        List<Segment> unused = new ArrayList<>(fetched);
        for (int from = 0, to; from < elements.size(); from = to) {
            Gap gap = markers.get(elements.get(from));
            to = from + 1;
            while (to < elements.size() && Objects.equals(markers.get(elements.get(to)), gap)) {
                to++;
            }
            if (gap == null) {
                pieces.addAll(SegmentFinder.find(
                        Stretch.of(Payload.of(AttributeValue.fromL(elements.subList(from, to)), maximum)),
                        true,
                        unused));
            } else {
                pieces.add(new Piece(gap.segment.dropping(gap.width - (to - from)), null));
            }
        }
        return pieces;
    }

    private static Manifest manifestOf(PackedValue list) {
        return (Manifest) list.envelope().body();
    }
}
