package dev.outsize.internal.client;

import dev.outsize.AppendOptions;
import dev.outsize.ListAttribute;
import dev.outsize.ListPage;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import software.amazon.awssdk.enhanced.dynamodb.Key;

/** Runs the calls on a list on the caller's thread. */
public record BlockingList<E>(ListCalls<E> calls, Runner runner) implements ListAttribute<E> {
    @Override
    public void append(Key key, List<? extends E> elements, Consumer<AppendOptions> options) {
        runner.run(calls.appending(key, elements, options));
    }

    @Override
    public void replace(Key key, int index, E expected, E replacement) {
        runner.run(calls.editing(key, index, expected, List.of(replacement)));
    }

    @Override
    public void remove(Key key, int index, E expected) {
        runner.run(calls.editing(key, index, expected, List.of()));
    }

    @Override
    public ListPage<E> latest(Key key, int count) {
        return runner.run(calls.paging(key, count, pages -> pages.latest(count)));
    }

    @Override
    public ListPage<E> earliest(Key key, int count) {
        return runner.run(calls.paging(key, count, pages -> pages.earliest(count)));
    }

    @Override
    public ListPage<E> before(Key key, String cursor, int count) {
        return runner.run(calls.paging(key, count, pages -> pages.before(cursor, count)));
    }

    @Override
    public ListPage<E> after(Key key, String cursor, int count) {
        return runner.run(calls.paging(key, count, pages -> pages.after(cursor, count)));
    }

    @Override
    public void append(Key key, List<? extends E> elements) {
        runner.run(calls.appending(key, elements, options -> {}));
    }

    @Override
    public List<E> last(Key key, int count) {
        return runner.run(calls.lastOf(key, count));
    }

    @Override
    public List<E> range(Key key, int from, int to) {
        return runner.run(calls.rangeOf(key, from, to));
    }

    @Override
    public int size(Key key) {
        return runner.run(calls.reading(key, list -> Task.of(list.size())));
    }

    @Override
    public Stream<E> stream(Key key) {
        return Stream.iterate(
                        runner.run(calls.firstRun(key)),
                        Objects::nonNull,
                        run -> run.isLast() ? null : runner.run(calls.runAfter(run)))
                .<E>mapMulti((run, each) -> run.elements().forEach(each));
    }
}
