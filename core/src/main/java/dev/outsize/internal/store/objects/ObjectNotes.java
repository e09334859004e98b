package dev.outsize.internal.store.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.internal.format.Note;
import dev.outsize.internal.store.Notes;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Bucket;
import dev.outsize.internal.transport.Bucket.Cursor;
import dev.outsize.internal.transport.Bucket.State;
import dev.outsize.internal.transport.Bucket.Version;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Notes that are objects. They leave no old versions behind. */
record ObjectNotes(Bucket bucket, String folder) implements Notes {

    @Override
    public String location() {
        return bucket.location();
    }

    @Override
    public Task<Optional<Note>> get(String name) {
        byte[] bytes = new byte[Note.MAX_BYTES];
        return bucket.read(folder + name, 0, ByteBuffer.wrap(bytes)).map(length -> {
            if (length.isEmpty()) {
                return Optional.empty();
            }
            return Optional.of(
                    length.getAsLong() > bytes.length
                            ? Note.UNREADABLE
                            : Note.decode(new String(bytes, 0, (int) length.getAsLong(), UTF_8)));
        });
    }

    @Override
    public Task<Map<String, Note>> startingWith(String prefix) {
        Map<String, Note> notes = new TreeMap<>();
        return versions(prefix, null, new ArrayList<>())
                .map(versions -> versions.stream()
                        .filter(version -> version.state() == State.CURRENT)
                        .map(version -> version.name().substring(folder.length()))
                        .toList())
                .then(names -> Task.each(
                        names,
                        1,
                        name -> get(name).map(note -> {
                            note.ifPresent(found -> notes.put(name, found));
                            return name;
                        })))
                .map(read -> notes);
    }

    @Override
    public Task<Unit> put(String name, Note note) {
        return bucket.putSmall(folder + name, note.encode().getBytes(UTF_8))
                .then(stored -> deleteVersions(name, version -> version.state() != State.CURRENT));
    }

    @Override
    public Task<Unit> add(String name, Note note) {
        return get(name)
                .then(found -> found.isPresent()
                        ? Task.unit()
                        : bucket.putSmall(folder + name, note.encode().getBytes(UTF_8)));
    }

    @Override
    public Task<Unit> delete(String name) {
        return deleteVersions(name, version -> true);
    }

    private Task<Unit> deleteVersions(String name, Predicate<Version> unwanted) {
        return versions(name, null, new ArrayList<>()).then(versions -> {
            List<Version> chosen = versions.stream()
                    .filter(version -> version.name().equals(folder + name))
                    .filter(unwanted)
                    .toList();
            if (chosen.isEmpty()) {
                return Task.unit();
            }
            List<Version> some = chosen.subList(0, Math.min(chosen.size(), Bucket.MAX_DELETES));
            return bucket.deleteVersions(some).then(refused -> {
                refused.forEach((object, reason) -> {
                    throw ObjectParts.refusal(object, reason);
                });
                return some.size() < chosen.size() ? deleteVersions(name, unwanted) : Task.unit();
            });
        });
    }

    private Task<List<Version>> versions(String prefix, @Nullable Cursor after, List<Version> found) {
        return bucket.versions(folder + prefix, after).then(page -> {
            found.addAll(page.entries());
            return page.next() == null ? Task.of(found) : versions(prefix, page.next(), found);
        });
    }
}
