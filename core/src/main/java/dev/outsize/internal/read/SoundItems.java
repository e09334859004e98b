package dev.outsize.internal.read;

import dev.outsize.ItemSize;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.task.Task;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Unpacks the rows of a page one by one, after the page as a whole has failed, so that only the unreadable ones are lost. */
final class SoundItems {
    private final Exchange exchange;
    private final Consumer<UnreadableValueException> handler;
    private final UnreadableValueException pageFailure;
    private final AtomicLong bytes = new AtomicLong();

    private record Attempt(
            @Nullable Map<String, AttributeValue> item,
            @Nullable UnreadableValueException damage) {}

    SoundItems(Exchange exchange, Consumer<UnreadableValueException> handler, UnreadableValueException pageFailure) {
        this.exchange = exchange;
        this.handler = handler;
        this.pageFailure = pageFailure;
    }

    /** One answer for each row. The handler hears of the empty ones in order, on one thread. */
    Task<List<Optional<Map<String, AttributeValue>>>> among(List<StoredRow> rows, Reading reading) {
        // The size of a foreign value is known only once it has been inflated.
        boolean foreign =
                rows.stream().anyMatch(row -> !row.table().options().foreign().isEmpty());
        return Task.each(rows, foreign ? 1 : exchange.settings.concurrency(), row -> unpack(row, reading))
                .then(outcomes -> Task.compute(() -> {
                    outcomes.stream()
                            .map(Attempt::damage)
                            .filter(Objects::nonNull)
                            .forEach(handler);
                    return outcomes.stream()
                            .map(outcome -> Optional.ofNullable(outcome.item))
                            .toList();
                }));
    }

    private Task<Attempt> unpack(StoredRow row, Reading reading) {
        return Unpacker.unpack(exchange, row, reading)
                .map(item -> new Attempt(item, null))
                .recover(UnreadableValueException.class, damage -> Task.of(new Attempt(null, damage)))
                .map(outcome -> {
                    // A page that failed for its size must not get past the limit in pieces.
                    if (outcome.item != null
                            && !row.table().options().foreign().isEmpty()
                            && bytes.addAndGet(ItemSize.of(outcome.item)) > exchange.settings.readAllowance()) {
                        throw pageFailure;
                    }
                    return outcome;
                });
    }
}
