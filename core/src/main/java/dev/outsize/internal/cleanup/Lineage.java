package dev.outsize.internal.cleanup;

import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Note;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.Notes;
import dev.outsize.internal.task.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a name now belongs to another table than the one whose parts a bucket or parts table has.
 *
 * <p>A note in each store records the table's id. The first run cannot know whether it records the table that wrote the
 * parts, so its note also has the time at which the table was created. An unused part from before then is the sign of
 * an earlier table.
 */
final class Lineage {
    static final String PREFIX = "table.";

    private static final String ID = "id";
    private static final String SINCE = "since";
    private static final String CREATED = "created";

    /** Stands for the id of a table that no run saw. */
    private static final String EARLIER = "an earlier table";

    private final Run run;
    private final List<Notes> stores;
    private final Owner owner;
    private final String name;
    private final List<Notes> outdated = new ArrayList<>();
    private Instant since = Instant.EPOCH;

    /** Null once someone has accepted the table, whatever came before it. */
    private @Nullable Instant created;

    /**
     * Compares the table with what each store has recorded.
     *
     * @param tableCreated null if the table has been dropped
     */
    Lineage(Run run, List<Notes> stores, Owner owner, @Nullable Instant tableCreated, boolean accepted) {
        this.run = run;
        this.stores = stores;
        this.owner = owner;
        this.name = PREFIX + owner.home();
        for (Notes notes : stores) {
            Note note = run.await(notes.get(name)).orElse(null);
            boolean unproven = note == null || note.text(CREATED).isPresent();
            Optional<Instant> recorded = note == null
                    ? Optional.of(Instant.EPOCH)
                    : note.time(SINCE)
                            .filter(readable ->
                                    owner.isDropped() || note.text(ID).equals(Optional.of(owner.identity())));
            if (note != null && recorded.isEmpty() && !accepted) {
                throw refusal("its id is " + Printable.quote(owner.identity()) + ", but the parts in "
                        + notes.location() + " are recorded for "
                        + note.text(ID).map(Printable::quote).orElse("an unreadable id"));
            }
            boolean acceptedNow = accepted && (unproven || recorded.isEmpty());
            if (note == null || acceptedNow) {
                outdated.add(notes);
            }
            if (unproven && !accepted) {
                created = tableCreated;
            }
            Instant time = acceptedNow ? run.now() : recorded.orElseThrow();
            since = time.isAfter(since) ? time : since;
        }
    }

    /** When the table was accepted. An earlier mark says only that another table did not use the part. */
    Instant since() {
        return since;
    }

    void save() {
        save(outdated, owner.identity());
    }

    /** Stops the run if an unused part is older than the table. The notes then stop every later run, of any shard. */
    void requireOwn(ListedPart<?> unused, String location) {
        if (created != null
                && WriteTime.isBefore(created, unused, run.settings().lease())) {
            save(stores, EARLIER);
            throw refusal("it dates from " + created + ", but " + location
                    + " has older parts that none of its items points at. A restored table or a new replica looks"
                    + " the same");
        }
    }

    private void save(List<Notes> places, String id) {
        Map<String, String> fields = new HashMap<>(Map.of(ID, id, SINCE, Long.toString(since.toEpochMilli())));
        if (created != null) {
            fields.put(CREATED, Long.toString(created.toEpochMilli()));
        }
        if (!run.dryRun()) {
            run.await(Task.each(places, 1, notes -> notes.put(name, new Note(fields))));
        }
    }

    private RequestRefusedException refusal(String sign) {
        return new RequestRefusedException("Table " + Printable.quote(owner.name()) + " has been re-created: " + sign
                + ". Once it has all its items, run the clean-up with acceptRecreatedTable().");
    }
}
