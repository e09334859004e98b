package dev.outsize.internal.client;

import dev.outsize.AppendOptions;
import dev.outsize.AsyncListAttribute;
import dev.outsize.ListPage;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.async.SdkPublisher;
import software.amazon.awssdk.core.pagination.async.AsyncPageFetcher;
import software.amazon.awssdk.core.pagination.async.ResponsesSubscription;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.utils.CompletableFutureUtils;

/** Starts the calls on a list without blocking. */
public record AsyncList<E>(ListCalls<E> calls, Runner runner) implements AsyncListAttribute<E> {
    @Override
    public CompletableFuture<Void> append(Key key, List<? extends E> elements, Consumer<AppendOptions> options) {
        return write(() -> calls.appending(key, elements, options));
    }

    @Override
    public CompletableFuture<Void> replace(Key key, int index, E expected, E replacement) {
        return write(() -> calls.editing(key, index, expected, List.of(replacement)));
    }

    @Override
    public CompletableFuture<Void> remove(Key key, int index, E expected) {
        return write(() -> calls.editing(key, index, expected, List.of()));
    }

    @Override
    public CompletableFuture<ListPage<E>> latest(Key key, int count) {
        return runner.start(Task.defer(() -> calls.paging(key, count, pages -> pages.latest(count))));
    }

    @Override
    public CompletableFuture<ListPage<E>> earliest(Key key, int count) {
        return runner.start(Task.defer(() -> calls.paging(key, count, pages -> pages.earliest(count))));
    }

    @Override
    public CompletableFuture<ListPage<E>> before(Key key, String cursor, int count) {
        return runner.start(Task.defer(() -> calls.paging(key, count, pages -> pages.before(cursor, count))));
    }

    @Override
    public CompletableFuture<ListPage<E>> after(Key key, String cursor, int count) {
        return runner.start(Task.defer(() -> calls.paging(key, count, pages -> pages.after(cursor, count))));
    }

    @Override
    public CompletableFuture<Void> append(Key key, List<? extends E> elements) {
        return write(() -> calls.appending(key, elements, options -> {}));
    }

    @Override
    public CompletableFuture<List<E>> last(Key key, int count) {
        return runner.start(Task.defer(() -> calls.lastOf(key, count)));
    }

    @Override
    public CompletableFuture<List<E>> range(Key key, int from, int to) {
        return runner.start(Task.defer(() -> calls.rangeOf(key, from, to)));
    }

    @Override
    public CompletableFuture<Integer> size(Key key) {
        return runner.start(Task.defer(() -> calls.reading(key, list -> Task.of(list.size()))));
    }

    @Override
    public SdkPublisher<E> stream(Key key) {
        AsyncPageFetcher<ListCalls.Run<E>> runs = new AsyncPageFetcher<>() {
            @Override
            public boolean hasNextPage(ListCalls.Run<E> run) {
                return !run.isLast();
            }

            @Override
            public CompletableFuture<ListCalls.Run<E>> nextPage(ListCalls.@Nullable Run<E> run) {
                return runner.start(Task.defer(() -> run == null ? calls.firstRun(key) : calls.runAfter(run)));
            }
        };
        SdkPublisher<ListCalls.Run<E>> pages = subscriber -> subscriber.onSubscribe(ResponsesSubscription.builder()
                .subscriber(subscriber)
                .nextPageFetcher(runs)
                .build());
        return pages.flatMapIterable(ListCalls.Run::elements);
    }

    /** The elements are mapped at once, so that the caller may change them as soon as the call has returned. */
    private CompletableFuture<Void> write(Supplier<Task<Unit>> prepared) {
        try {
            CompletableFuture<Unit> done = runner.start(prepared.get());
            return CompletableFutureUtils.forwardExceptionTo(done.thenAccept(unit -> {}), done);
        } catch (RuntimeException refused) {
            return CompletableFuture.failedFuture(refused);
        }
    }
}
