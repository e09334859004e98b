package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.value.ValueWriter;
import dev.outsize.internal.value.WrittenValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;

/** Writes whose parts are in their stores. Requests are made only from this, so none can name a part that was not stored. */
public final class Stored {
    private final Exchange exchange;
    private final List<Prepared> writes;

    private Stored(Exchange exchange, List<Prepared> writes) {
        this.exchange = exchange;
        this.writes = writes;
    }

    /**
     * Stores the parts. If one write is known to fail, nothing is stored, and the others lose their values.
     *
     * @return empty if the writes must be prepared again, for one of the reasons of {@link ValueWriter#store}
     */
    static Task<Optional<Stored>> of(Exchange exchange, ValueWriter writer, List<Prepared> writes) {
        List<WrittenValue> values = new ArrayList<>(0);
        for (Prepared write : writes) {
            if (write.fails()) {
                return Task.of(Optional.of(new Stored(
                        exchange, writes.stream().map(Prepared::withoutNewParts).toList())));
            }
            values.addAll(write.values());
        }
        Optional<Stored> stored = Optional.of(new Stored(exchange, writes));
        return values.isEmpty()
                ? Task.of(stored)
                : writer.store(values).map(ready -> ready ? stored : Optional.empty());
    }

    List<Prepared> writes() {
        return writes;
    }

    Stored only(List<Integer> indexes) {
        return new Stored(exchange, indexes.stream().map(writes::get).toList());
    }

    /** What to send for the write with this index. */
    public Write request(int index) {
        return writes.get(index).sent();
    }

    /** Sends the commit, within the lease of its parts. One without parts is left to the SDK's own retries. */
    public <Q extends DynamoDbRequest, R> Task<R> send(Q request, Function<Q, Task<R>> operation) {
        Instant end = null;
        for (Prepared write : writes) {
            for (PartId part : write.leasedParts()) {
                end = end == null || part.deadline().isBefore(end) ? part.deadline() : end;
            }
        }
        return end == null
                ? operation.apply(request)
                : new Lease(end, exchange.dynamo, exchange.settings).commit(request, operation);
    }
}
