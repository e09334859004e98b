package dev.outsize.internal.maintenance;

import dev.outsize.ConfigurationException;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.store.rows.RowRange;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Checks, before an erasure, that the client has the stores that the items point into. Once the rows are gone, nothing
 * would show that their data is still stored. One part that is found shows that its store is the right one.
 */
final class ErasureCheck {
    private final JobContext job;
    private final Set<String> proven = new HashSet<>();
    private final Map<String, PackedValue> notFound = new HashMap<>();

    ErasureCheck(JobContext job) {
        this.job = job;
    }

    Task<Unit> require(RowRange items) {
        return items.forEach(row -> Task.each(
                                job.packedIn(row),
                                1,
                                attribute -> parse(row, attribute)
                                        .map(this::lookThrough)
                                        .orElseGet(Task::unit))
                        .discard())
                .then(looked -> conclude());
    }

    /** A damaged envelope must not make its item impossible to erase. */
    private Optional<PackedValue> parse(Map<String, AttributeValue> row, String attribute) {
        try {
            return Optional.of(job.parseAtAnySize(row, attribute));
        } catch (UnreadableValueException damaged) {
            return Optional.empty();
        }
    }

    private Task<Unit> lookThrough(PackedValue value) {
        return look(value)
                .then(looked -> job.inside(value))
                .then(inner -> Task.each(inner, 1, this::look))
                .discard();
    }

    private Task<Unit> look(PackedValue value) {
        return Task.each(value.parts(), 1, this::look).discard();
    }

    private Task<Unit> look(StoredPart part) {
        if (!part.isShared() || part.isBorrowed()) {
            return Task.unit();
        }
        PackedValue value = part.value();
        String store = job.stores()
                .holding(part)
                .orElseThrow(() -> refusal(value, part.missingStore()))
                .name();
        if (proven.contains(store)) {
            return Task.unit();
        }
        return job.stores().exists(part).map(found -> {
            if (found) {
                proven.add(store);
                notFound.remove(store);
            } else {
                notFound.putIfAbsent(store, value);
            }
            return Unit.UNIT;
        });
    }

    private Task<Unit> conclude() {
        notFound.forEach((store, value) -> {
            throw refusal(
                    value,
                    "is not in " + Printable.quote(store) + ". Check that this is where the writers keep parts. If"
                            + " the part is lost, remove the item with DeleteItem, and then erase it.");
        });
        return Task.unit();
    }

    private ConfigurationException refusal(PackedValue value, String problem) {
        return new ConfigurationException("Nothing was erased: attribute " + Printable.quote(value.attribute()) + " of "
                + job.table().describe(value.key()) + " " + problem);
    }
}
