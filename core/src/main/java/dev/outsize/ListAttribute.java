package dev.outsize;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import software.amazon.awssdk.enhanced.dynamodb.Key;

/**
 * One list attribute of a table's items. It works on any list, and on an {@linkplain Split#incremental incremental} one each
 * call costs about as much as the elements that it moves.
 *
 * <pre>{@code
 * ListAttribute<Message> messages = client.listAttribute(conversations, "messages", Message.class);
 * messages.append(key, List.of(message));
 * List<Message> recent = messages.last(key, 20);
 * }</pre>
 *
 * <p>Reads are strongly consistent, and take a missing item or attribute for an empty list. Elements are mapped by the table's schema. Writes run the client's extensions as an update does. It is thread-safe. Only Outsize implements this interface.
 *
 * @param <E> the type of the elements
 */
public interface ListAttribute<E> {
    /**
     * Adds elements to the end, all or none of them, creating the item and the list if need be. It also raises the item's
     * version attribute, if the schema has one, so that a put of an older copy fails. An empty list sends nothing.
     *
     * @throws ItemTooLargeException if the list would pass the client's maximum
     * @throws WriteOutcomeUnknownException if a reply was lost and the row does not show whether the append landed
     */
    void append(Key key, List<? extends E> elements);

    /** The last elements, oldest first. There are fewer if the list is shorter. */
    List<E> last(Key key, int count);

    /** The elements from one index up to, but without, another. The range is cut short at the list's end. */
    List<E> range(Key key, int from, int to);

    /** The number of elements. For an incremental list this reads only the row. */
    int size(Key key);

    /**
     * As {@link #append(Key, List)}, with a condition, an idempotency key or changes to other attributes.
     */
    void append(Key key, List<? extends E> elements, Consumer<AppendOptions> options);

    /**
     * Replaces one element.
     *
     * @throws software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException unless that index holds the expected element
     */
    void replace(Key key, int index, E expected, E replacement);

    /**
     * Removes one element, on the same condition as {@link #replace}.
     */
    void remove(Key key, int index, E expected);

    /**
     * The page of the newest elements.
     */
    ListPage<E> latest(Key key, int count);

    /**
     * The page of the oldest elements.
     */
    ListPage<E> earliest(Key key, int count);

    /**
     * The page that ends at a cursor.
     *
     * @throws InvalidCursorException if the cursor has lost its place
     */
    ListPage<E> before(Key key, String cursor, int count);

    /**
     * The page that starts at a cursor.
     *
     * @throws InvalidCursorException if the cursor has lost its place
     */
    ListPage<E> after(Key key, String cursor, int count);

    /**
     * All the elements that the list has now, oldest first. An incremental list is fetched one segment at a time, as the stream is used. Finish
     * within the clean-up's retention.
     */
    Stream<E> stream(Key key);
}
