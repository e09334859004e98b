package dev.outsize.internal.store;

import dev.outsize.internal.format.Note;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.Map;
import java.util.Optional;

/** The job's own records for one table, in one of its stores. Every read is consistent. */
public interface Notes {

    /** For messages. */
    String location();

    Task<Optional<Note>> get(String name);

    /** The notes whose names start with a prefix, by name. */
    Task<Map<String, Note>> startingWith(String prefix);

    Task<Unit> put(String name, Note note);

    /** As {@link #put}, with only the requests that an application's role may send. A note of that name may stay as it is. */
    Task<Unit> add(String name, Note note);

    Task<Unit> delete(String name);

    /** Fails if notes that were put here would overwrite each other. A read of a note makes the same check. */
    default Task<Unit> requireSoundKeys() {
        return Task.unit();
    }
}
