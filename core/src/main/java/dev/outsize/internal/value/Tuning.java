package dev.outsize.internal.value;

import dev.outsize.Place;
import dev.outsize.internal.format.Manifest.Segment;
import dev.outsize.internal.table.Packing;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How an incremental value is cut and merged. None of this is part of the format.
 *
 * <p>An append pays for its whole row, so the tail and the manifest should be small. Each seal and each merge pays to write
 * bytes and later to delete them, so those should be rare. Part rows are billed by size, which favours a short tail and
 * many segments. S3 bills by request, at about eight write units each, which favours a longer tail and few segments.
 *
 * @param tail the most stored bytes in the head or the tail
 * @param fan the most segments that a merge joins
 * @param shortest the fewest bytes that a value is cut into when it is written whole
 * @param cuts the most segments that it is then cut into. An edit writes about one of them again.
 * @param share a merge makes no segment larger than the value divided by this, since an edit writes its whole segment again
 */
record Tuning(int tail, int fan, int shortest, int cuts, int share) {
    private static final Tuning ROWS = new Tuning(2 << 10, 12, 128 << 10, 20, 11);
    private static final Tuning OBJECTS = new Tuning(4 << 10, 10, 8 << 20, 8, 4);

    /** Text seldom shrinks more than this. What does is sized as if it had not, so that work stays in step with cost. */
    private static final int BEST_RATIO = 16;

    /** The newest segments of a tier stay out of its merges, so that the end of a list is always in small ones. */
    private static final int SPARED = 2;

    /** Past this many, the smallest neighbours are merged whatever their tiers. */
    private static final int MOST_SEGMENTS = 96;

    /** A threshold below the usual tail shrinks everything in proportion. */
    static Tuning of(Place place, Packing rule) {
        Tuning usual = place == Place.OBJECTS ? OBJECTS : ROWS;
        return !rule.hasThreshold() || rule.threshold() >= usual.tail
                ? usual
                : new Tuning(
                        rule.threshold(),
                        usual.fan,
                        (int) Math.max(64, (long) usual.shortest * rule.threshold() / usual.tail),
                        usual.cuts,
                        usual.share);
    }

    boolean mayFitRow(int length) {
        return length <= (long) tail * BEST_RATIO;
    }

    int piecesFor(int length, long total) {
        return (int) Math.round((double) length / Math.max(shortest, total / cuts));
    }

    /** Some neighbours that are due to become one segment. */
    record Merge(int first, int count) {}

    /**
     * The next merge, if any is due.
     *
     * @param sizes by {@link #sizeOf}, oldest first
     * @param editing whether the write replaces a segment. It pays for that already, so it merges only if it must.
     */
    Optional<Merge> due(List<Long> sizes, boolean editing) {
        long largest = Math.max(sum(sizes, 0, sizes.size()) / share, 2L * fan * unit());

        for (int from = 0, to; !editing && from < sizes.size(); from = to) {
            int tier = tierOf(sizes.get(from));
            to = from + 1;
            while (to < sizes.size() && tierOf(sizes.get(to)) == tier) {
                to++;
            }
            int end = to - (tier == 0 ? 0 : SPARED);
            for (int first = from; end - from >= fan && first < end; first++) {
                int count = Math.min(fan, end - first);
                while (sum(sizes, first, count) > largest) {
                    count--;
                }
                // A merge of fewer would hardly shorten the manifest for the bytes that it writes.
                if (count >= fan / 3) {
                    return Optional.of(new Merge(first, count));
                }
            }
        }
        return sizes.size() <= MOST_SEGMENTS
                ? Optional.empty()
                : IntStream.rangeClosed(0, sizes.size() - fan)
                        .boxed()
                        .min(Comparator.comparingLong(first -> sum(sizes, first, fan)))
                        .map(first -> new Merge(first, fan));
    }

    /** About the stored bytes of a piece. */
    static long sizeOf(Piece piece) {
        Segment segment = piece.segment();
        return segment == null
                ? piece.length() / 3
                : Math.max(segment.part().storedLength(), segment.length() / BEST_RATIO);
    }

    /** Sealed tails are in tier zero, and each merge of a tier gives a segment of the next. */
    private int tierOf(long size) {
        int tier = 0;
        for (long bound = 4L * unit(); size >= bound; bound *= fan) {
            tier++;
        }
        return tier;
    }

    private int unit() {
        return Math.max(tail, 64);
    }

    private static long sum(List<Long> sizes, int first, int count) {
        return sizes.subList(first, first + count).stream()
                .mapToLong(size -> size)
                .sum();
    }
}
