package dev.outsize;

import java.util.List;

/**
 * Some neighbouring elements of a list, with a cursor at either end. A cursor is a short string that is safe in a URL.
 *
 * <p>On a list that has a cap, or has had an idempotency key, a cursor keeps its place while elements are appended, replaced or dropped from
 * the front. On any other list it keeps its place while the elements on either side of it keep theirs. Otherwise it is refused with an {@link
 * InvalidCursorException}. Only Outsize implements this interface.
 *
 * @param <E> the type of the elements
 */
public interface ListPage<E> {
    /** Oldest first. */
    List<E> elements();

    /** The index that the first element had when the page was read. */
    int firstIndex();

    /** The cursor before the first element. */
    String start();

    /** The cursor after the last element. At the list's end, it waits for what is appended next. */
    String end();

    /** Whether the list had older elements. */
    boolean hasBefore();

    /** Whether the list had newer elements. */
    boolean hasAfter();

    /** For a page after a cursor, how many elements between the two have been dropped. */
    long missed();
}
