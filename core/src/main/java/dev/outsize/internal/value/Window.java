package dev.outsize.internal.value;

import static java.util.Objects.requireNonNull;

import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Manifest.Segment;
import dev.outsize.internal.format.Stretch;
import dev.outsize.internal.table.Cap;
import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Drops a list's oldest elements, by its cap or because a put has left them out, without storing any segment again.
 *
 * @param fetch gives a segment's content, without the elements that have been dropped already
 */
record Window(Function<Segment, Task<Stretch>> fetch) {

    /** The newest elements that the cap allows. */
    Task<List<Piece>> capped(List<Piece> pieces, Cap cap) {
        return fitting(pieces, pieces.size() - 1, cap.bytes() == 0 ? Long.MAX_VALUE : cap.bytes(), 0)
                .map(fit -> withoutFirst(
                        pieces,
                        countOf(pieces)
                                - Math.min(Math.max(1, fit), cap.elements() == 0 ? Long.MAX_VALUE : cap.elements())));
    }

    /** Counts the elements that fit the room, from this piece back. Only a segment at the edge has to be fetched. */
    private Task<Long> fitting(List<Piece> pieces, int index, long room, long counted) {
        if (index < 0) {
            return Task.of(counted);
        }
        Piece piece = pieces.get(index);
        Segment segment = piece.segment();
        Function<Long, Task<Long>> older =
                taken -> Task.defer(() -> fitting(pieces, index - 1, room - taken, counted + piece.count()));
        if (piece.length() <= room
                && (segment == null || segment.dropped() == 0 || index == 0 || room > Integer.MAX_VALUE)) {
            return older.apply((long) piece.length());
        }
        Stretch known = piece.content();
        return (known != null ? Task.of(known) : fetch.apply(requireNonNull(segment)))
                .then(content -> content.length() <= room
                        ? older.apply((long) content.length())
                        : Task.of(counted
                                + IntStream.of(content.starts())
                                        .filter(start -> content.length() - start <= room)
                                        .count()
                                - 1));
    }

    private static List<Piece> withoutFirst(List<Piece> pieces, long elements) {
        List<Piece> rest = new ArrayList<>();
        long left = elements;
        for (Piece piece : pieces) {
            if (left < piece.count()) {
                rest.add(left > 0 ? piece.dropping((int) left) : piece);
            }
            left -= piece.count();
        }
        return rest;
    }

    static long countOf(List<Piece> pieces) {
        return pieces.stream().mapToLong(Piece::count).sum();
    }

    /**
     * Lets a put of a sliding window keep the segment whose first elements it has left out. That takes one read. It is only for a list that has
     * grown at its end and not in all, so that a put which just removes or replaces an element still gets rid of its bytes.
     */
    Task<List<Piece>> slid(List<Piece> pieces, Manifest old) {

        int firstKept = (int) pieces.stream().takeWhile(Piece::isFresh).count();
        int cut = (firstKept == pieces.size()
                        ? old.segments().size()
                        : old.segments().indexOf(pieces.get(firstKept).segment()))
                - 1;
        if (firstKept == 0
                || cut < 0
                || !hasGrown(pieces, old)
                || countOf(pieces) > old.size() + 1
                || pieces.stream().anyMatch(piece -> old.segments().get(cut).equals(piece.segment()))) {
            return Task.of(pieces);
        }
        Segment segment = old.segments().get(cut);
        return fetch.apply(segment)
                .then(content -> Task.compute(() -> {
                    List<Piece> all =
                            new ArrayList<>(around(requireNonNull(pieces.get(0).content()), segment, content));
                    all.addAll(pieces.subList(1, pieces.size()));
                    all.removeIf(piece -> piece.length() == 0);
                    return hasGrown(all, old) ? all : pieces;
                }))
                .recover(UnreadableValueException.class, lost -> Task.of(pieces));
    }

    private static boolean hasGrown(List<Piece> pieces, Manifest old) {
        Piece last = pieces.get(pieces.size() - 1);
        return last.isFresh() && last.length() > old.tail().length();
    }

    /** The fresh content, cut around a run of the segment's last elements. */
    private static List<Piece> around(Stretch fresh, Segment segment, Stretch stored) {
        int[] mine = fresh.starts();
        int[] its = stored.starts();
        BiPredicate<Integer, Integer> same =
                (a, b) -> fresh.slice(mine[a], mine[a + 1], 1).equals(stored.slice(its[b], its[b + 1], 1));
        int end = IntStream.iterate(fresh.count(), at -> at > 0, at -> at - 1)
                .filter(at -> same.test(at - 1, stored.count() - 1))
                .findFirst()
                .orElse(0);
        int run = 0;
        while (run < end && run < stored.count() && same.test(end - run - 1, stored.count() - run - 1)) {
            run++;
        }
        int start = end - run;
        return run == 0
                ? List.of(Piece.fresh(fresh))
                : List.of(
                        Piece.fresh(fresh.slice(0, mine[start], start)),
                        new Piece(segment.dropping(stored.count() - run), fresh.slice(mine[start], mine[end], run)),
                        Piece.fresh(fresh.slice(mine[end], fresh.length(), fresh.count() - end)));
    }
}
