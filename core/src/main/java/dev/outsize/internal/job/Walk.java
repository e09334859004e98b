package dev.outsize.internal.job;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One run's way through items, in steps, at the run's pace. */
public interface Walk<T> extends AutoCloseable {
    /** Refuses a token that is not from the same work. */
    void resumeFrom(String token);

    /**
     * Hands over steps until the visitor says stop, the time is up or the items end. It always takes one step.
     *
     * @return where to resume, unless the items ended
     */
    Optional<String> run(Predicate<List<T>> visitor);

    /** The place after the last step that the visitor has finished. */
    Optional<String> token();

    long visited();

    /** Those counted since the start, by this run and by those that it resumed. */
    long problems();

    void countProblems(int found);

    @Override
    default void close() {}
}
