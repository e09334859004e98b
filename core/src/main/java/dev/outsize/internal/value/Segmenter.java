package dev.outsize.internal.value;

import static java.util.Objects.requireNonNull;

import dev.outsize.Codec;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.format.Manifest.End;
import dev.outsize.internal.format.Manifest.Segment;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.format.Stretch;
import dev.outsize.internal.store.NewPart;
import dev.outsize.internal.task.Task;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Lays out one incremental value, given its pieces in order. The policy:
 *
 * <ol>
 *   <li>Fresh content at either end stays in the row, as the head or the tail, if it is small enough.
 *   <li>Other fresh content is cut into new segments.
 *   <li>A write that makes a segment also merges neighbours that are due, fetching those that it does not have.
 * </ol>
 *
 * @param editing whether the write replaces one of the value's segments
 * @param newPart makes the part for a segment's frames, given its hash
 * @param fetch gives the content of segments
 */
record Segmenter(
        Tuning tuning,
        Codec codec,
        Frames.Effort effort,
        boolean editing,
        BiFunction<Frames, Sha256, Task<NewPart>> newPart,
        Function<List<Segment>, Task<List<Stretch>>> fetch) {
    record Layout(End head, List<Segment> segments, End tail, List<NewPart> parts) {}

    private record Laid(Segment segment, List<NewPart> parts) {}

    Task<Layout> layOut(List<Piece> given) {
        List<Piece> pieces = new ArrayList<>(
                given.stream().filter(piece -> piece.length() > 0).toList());
        long total = pieces.stream().mapToLong(Piece::length).sum();
        return takeEnd(pieces, pieces.size() - 1)
                .then(tail -> takeEnd(pieces, pieces.size() > 1 ? 0 : -1)
                        .then(head -> withContent(merged(cut(pieces, total)))
                                .then(groups -> Task.each(groups, Task.cores(), this::store))
                                .map(stored -> new Layout(
                                        head,
                                        stored.stream().map(Laid::segment).toList(),
                                        tail,
                                        stored.stream()
                                                .flatMap(each -> each.parts.stream())
                                                .toList()))));
    }

    /** Takes the piece out of the list if it can stay in the row. */
    private Task<End> takeEnd(List<Piece> pieces, int index) {
        if (index < 0
                || !pieces.get(index).isFresh()
                || !tuning.mayFitRow(pieces.get(index).length())) {
            return Task.of(End.EMPTY);
        }
        Stretch content = requireNonNull(pieces.get(index).content());
        return Frames.compress(content.asPayload(), codec, Frames.Effort.ALWAYS).map(frames -> {
            ByteBuffer block = ((Envelope.Inline) frames.inline().body()).bytes();
            if (block.remaining() > tuning.tail()) {
                return End.EMPTY;
            }
            pieces.remove(index);
            return new End(content.length(), content.count(), block);
        });
    }

    private List<Piece> cut(List<Piece> pieces, long total) {
        return pieces.stream()
                .flatMap(piece -> piece.isFresh()
                        ? requireNonNull(piece.content()).cut(tuning.piecesFor(piece.length(), total)).stream()
                                .map(Piece::fresh)
                        : Stream.of(piece))
                .toList();
    }

    /** Each group becomes one segment. */
    private List<List<Piece>> merged(List<Piece> pieces) {
        List<List<Piece>> groups = new ArrayList<>(pieces.stream().map(List::of).toList());
        if (pieces.stream().noneMatch(Piece::isFresh) || pieces.stream().allMatch(Piece::isFresh)) {
            return groups;
        }
        boolean prepending =
                pieces.get(0).isFresh() && !pieces.get(pieces.size() - 1).isFresh();
        for (Optional<Tuning.Merge> merge = due(groups, prepending);
                merge.isPresent();
                merge = due(groups, prepending)) {
            int count = merge.get().count();
            int first = prepending
                    ? groups.size() - merge.get().first() - count
                    : merge.get().first();
            List<List<Piece>> neighbours = groups.subList(first, first + count);
            List<Piece> joined = neighbours.stream().flatMap(List::stream).toList();
            neighbours.clear();
            groups.add(first, joined);
        }
        return groups;
    }

    private Optional<Tuning.Merge> due(List<List<Piece>> groups, boolean newestFirst) {
        List<Long> sizes = new ArrayList<>();
        groups.forEach(
                group -> sizes.add(group.stream().mapToLong(Tuning::sizeOf).sum()));
        if (newestFirst) {
            Collections.reverse(sizes);
        }
        return tuning.due(sizes, editing);
    }

    /** Turns each group of several pieces into one fresh piece. */
    private Task<List<Piece>> withContent(List<List<Piece>> groups) {
        List<Segment> missing = groups.stream()
                .filter(group -> group.size() > 1)
                .flatMap(List::stream)
                .filter(piece -> piece.content() == null)
                .map(piece -> requireNonNull(piece.segment()))
                .toList();
        return (missing.isEmpty() ? Task.of(List.<Stretch>of()) : fetch.apply(missing))
                .then(fetched -> Task.compute(() -> {
                    Iterator<Stretch> next = fetched.iterator();
                    List<Piece> pieces = new ArrayList<>();
                    for (List<Piece> group : groups) {
                        List<Stretch> contents = new ArrayList<>();
                        if (group.size() > 1) {
                            group.forEach(
                                    piece -> contents.add(Objects.requireNonNullElseGet(piece.content(), next::next)));
                        }
                        pieces.add(group.size() == 1 ? group.get(0) : Piece.fresh(Stretch.join(contents)));
                    }
                    return pieces;
                }));
    }

    private Task<Laid> store(Piece piece) {
        Segment kept = piece.segment();
        if (kept != null) {
            return Task.of(new Laid(kept, List.of()));
        }
        Stretch content = requireNonNull(piece.content());
        return Task.compute(content::asPayload)
                .then(payload -> Frames.compress(payload, codec, effort))
                .then(frames -> newPart.apply(frames, content.hash()))
                .map(part -> new Laid(
                        new Segment(
                                part.pointer(), content.length(), content.count(), 0, SegmentFinder.anchorOf(content)),
                        List.of(part)));
    }
}
