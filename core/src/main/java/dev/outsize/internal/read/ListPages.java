package dev.outsize.internal.read;

import static java.util.Objects.requireNonNull;

import dev.outsize.InvalidCursorException;
import dev.outsize.ListPage;
import dev.outsize.internal.format.Ledger;
import dev.outsize.internal.task.Task;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Cuts pages out of a list.
 *
 * @param name tells this list from every other
 */
public record ListPages<E>(StoredList list, String name, Function<List<AttributeValue>, List<E>> mapper) {

    private record Cut<E>(
            List<E> elements,
            int firstIndex,
            String start,
            String end,
            boolean hasBefore,
            boolean hasAfter,
            long missed)
            implements ListPage<E> {}

    public Task<ListPage<E>> latest(int count) {
        return page(list.size() - (long) count, list.size(), null, 0);
    }

    public Task<ListPage<E>> earliest(int count) {
        return page(0, count, null, 0);
    }

    public Task<ListPage<E>> before(String text, int count) {
        Cursor cursor = Cursor.decode(text, name);
        long index = indexOf(cursor);
        return page(index - count, index, cursor, 0);
    }

    public Task<ListPage<E>> after(String text, int count) {
        Cursor cursor = Cursor.decode(text, name);
        long index = indexOf(cursor);
        return page(index, Math.max(0, index) + count, cursor, Math.max(0, -index));
    }

    /** Negative if a cap has passed the cursor. */
    private long indexOf(Cursor cursor) {
        Ledger ledger = list.ledger();
        // A cursor of a list that was empty stands before all that has been added, whatever the numbering.
        boolean numbered = cursor.epoch().isPresent() || (cursor.position() == 0 && cursor.after() == 0);
        long index = cursor.position() - (ledger != null && numbered ? ledger.dropped() : 0);
        if (index > list.size()
                || (cursor.epoch().isPresent()
                        && (ledger == null || ledger.epoch() != cursor.epoch().getAsLong()))) {
            throw stale();
        }
        return index;
    }

    private Task<ListPage<E>> page(long from, long to, @Nullable Cursor cursor, long missed) {
        int end = (int) Math.max(0, Math.min(list.size(), to));
        int first = (int) Math.min(end, Math.max(0, from));
        Ledger ledger = list.ledger();
        boolean checks = cursor != null && cursor.epoch().isEmpty();
        int margin = ledger == null || checks ? 1 : 0;
        int offset = Math.max(0, first - margin);
        return list.range(offset, (long) end + margin)
                .then(read -> Task.compute(() -> {
                    IntUnaryOperator checksum = index -> Cursor.checksum(
                            index >= offset && index - offset < read.size() ? read.get(index - offset) : null);
                    if (checks) {
                        int at = (int) requireNonNull(cursor).position();
                        if (cursor.before() != checksum.applyAsInt(at - 1)
                                || (cursor.after() != 0 && cursor.after() != checksum.applyAsInt(at))) {
                            throw stale();
                        }
                    }
                    IntFunction<String> cursorAt = index -> (ledger != null
                                    ? new Cursor(OptionalLong.of(ledger.epoch()), ledger.dropped() + index, 0, 0)
                                    : new Cursor(
                                            OptionalLong.empty(),
                                            index,
                                            checksum.applyAsInt(index - 1),
                                            checksum.applyAsInt(index)))
                            .encode(name);
                    return new Cut<>(
                            mapper.apply(read.subList(first - offset, end - offset)),
                            first,
                            cursorAt.apply(first),
                            cursorAt.apply(end),
                            first > 0,
                            end < list.size(),
                            missed);
                }));
    }

    private static InvalidCursorException stale() {
        return new InvalidCursorException(
                "The list has changed so that the cursor has lost its place. Start again from latest() or earliest().");
    }
}
