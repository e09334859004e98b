package dev.outsize.internal.cleanup;

import static java.util.Objects.requireNonNull;

import dev.outsize.ConfigurationException;
import dev.outsize.Holds;
import dev.outsize.Holds.Hold;
import dev.outsize.internal.format.Note;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.Notes;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.TableFacts;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;

/** A hold is a note in every store, so that a job which knows any one of them finds it. */
public final class TableHolds implements Holds {
    private static final String PREFIX = "hold.";
    private static final String REASON = "reason";
    private static final String PLACED = "placed";
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");
    private static final int MAX_REASON = 500;

    private final Engine engine;
    private final String tableId;

    public TableHolds(Engine engine, String tableId) {
        this.engine = engine;
        this.tableId = requireNonNull(tableId, "tableName");
    }

    static Task<List<Hold>> in(List<Notes> stores) {
        return Task.each(stores, 1, notes -> notes.startingWith(PREFIX)).map(found -> {
            Map<String, Note> byName = new TreeMap<>();
            found.forEach(byName::putAll);
            return byName.entrySet().stream()
                    .map(note -> new Hold(
                            note.getKey().substring(PREFIX.length()),
                            note.getValue().text(REASON).orElse("The hold's record cannot be read."),
                            note.getValue().time(PLACED).orElse(Instant.EPOCH)))
                    .toList();
        });
    }

    @Override
    public void place(String name, String reason) {
        String noteName = noteName(name);
        if (requireNonNull(reason, "reason").length() > MAX_REASON) {
            throw new ConfigurationException(
                    "The hold's reason has " + reason.length() + " characters. Give at most " + MAX_REASON + ".");
        }
        List<Notes> stores = stores();
        if (stores.isEmpty()) {
            throw new ConfigurationException(
                    "Table " + Printable.quote(tableId) + " cannot hold part rows, and the client has"
                            + " neither an object store nor a parts table to keep the hold in. Give it those of the table's writers.");
        }
        await(Task.each(stores, 1, Notes::requireSoundKeys));
        Note note = new Note(Map.of(
                REASON, reason, PLACED, Long.toString(engine.settings().clock().millis())));
        await(Task.each(stores, 1, notes -> notes.put(noteName, note)));
    }

    @Override
    public boolean release(String name) {
        String noteName = noteName(name);
        boolean found = false;
        for (Notes notes : stores()) {
            if (await(notes.get(noteName)).isPresent()) {
                await(notes.delete(noteName));
                found = true;
            }
        }
        return found;
    }

    @Override
    public List<Hold> list() {
        return await(in(stores()));
    }

    private List<Notes> stores() {
        try {
            TableKeys keys =
                    TableFacts.of(await(engine.dynamo().describeTable(tableId))).keys();
            return Stores.notesIn(stores(keys));
        } catch (ResourceNotFoundException missing) {
            // A dropped table's parts can be held, but a mistyped name must not look like success.
            List<PartStore<?>> shared = stores(null);
            List<Notes> outside = Stores.notesIn(shared);
            if (shared.stream().noneMatch(store -> await(store.showsTable()))
                    && outside.stream()
                            .allMatch(notes ->
                                    await(notes.startingWith(Lineage.PREFIX)).isEmpty())) {
                throw missing;
            }
            return outside;
        }
    }

    private List<PartStore<?>> stores(@Nullable TableKeys keys) {
        return new Stores(engine, new Meter())
                .of(tableId, keys, engine.catalog().options(tableId));
    }

    private static String noteName(String name) {
        if (!NAME.matcher(requireNonNull(name, "name")).matches()) {
            throw new ConfigurationException(
                    "A hold cannot be named " + Printable.quote(name)
                            + ". Give 1 to 100 ASCII letters, digits, dots, hyphens and underscores, starting with a letter or digit.");
        }
        return PREFIX + name;
    }

    private <T> T await(Task<T> task) {
        return engine.settings().runner().run(task);
    }
}
