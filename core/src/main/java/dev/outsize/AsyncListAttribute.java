package dev.outsize;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import software.amazon.awssdk.core.async.SdkPublisher;
import software.amazon.awssdk.enhanced.dynamodb.Key;

/**
 * The asynchronous {@link ListAttribute}. Only Outsize implements this interface.
 *
 * @param <E> the type of the elements
 */
public interface AsyncListAttribute<E> {
    /** As {@link ListAttribute#append(Key, List)}. */
    CompletableFuture<Void> append(Key key, List<? extends E> elements);

    /** As {@link ListAttribute#last}. */
    CompletableFuture<List<E>> last(Key key, int count);

    /** As {@link ListAttribute#range}. */
    CompletableFuture<List<E>> range(Key key, int from, int to);

    /** As {@link ListAttribute#size}. */
    CompletableFuture<Integer> size(Key key);

    /** As {@link ListAttribute#append(Key, List, Consumer)}. */
    CompletableFuture<Void> append(Key key, List<? extends E> elements, Consumer<AppendOptions> options);

    /** As {@link ListAttribute#replace}. */
    CompletableFuture<Void> replace(Key key, int index, E expected, E replacement);

    /** As {@link ListAttribute#remove}. */
    CompletableFuture<Void> remove(Key key, int index, E expected);

    /** As {@link ListAttribute#latest}. */
    CompletableFuture<ListPage<E>> latest(Key key, int count);

    /** As {@link ListAttribute#earliest}. */
    CompletableFuture<ListPage<E>> earliest(Key key, int count);

    /** As {@link ListAttribute#before}. */
    CompletableFuture<ListPage<E>> before(Key key, String cursor, int count);

    /** As {@link ListAttribute#after}. */
    CompletableFuture<ListPage<E>> after(Key key, String cursor, int count);

    /** As {@link ListAttribute#stream}. Each subscription reads the list afresh. */
    SdkPublisher<E> stream(Key key);
}
