package dev.outsize.internal.maintenance;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where one run of a {@link Transfer} puts whole items. It is used on the job's own thread. */
public interface Sink extends AutoCloseable {
    /** Names the work. A run resumes only from one with the same name. */
    String job();

    /** When it returns, each item has been written or reported. */
    void write(List<WholeItem> items, Tally tally);

    default Source.@Nullable Target target() {
        return null;
    }

    /** Such a sink takes no token from the caller, which could be beyond what it has made durable. */
    default boolean keepsItsPlace() {
        return false;
    }

    /** Where to go on, for a sink that keeps its own place. */
    default Optional<String> place() {
        return Optional.empty();
    }

    /** Says that all the items before this place have been given. */
    default void reached(String token) {}

    /** Ends a run that did not fail. The token is empty if the source has ended too. */
    default void finish(Optional<String> token, long problems) {}

    @Override
    default void close() {}
}
