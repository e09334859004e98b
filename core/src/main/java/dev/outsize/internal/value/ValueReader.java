package dev.outsize.internal.value;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.memory.PartCache;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.PartSource;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Turns envelopes back into values. The parts that the cache lacks are fetched together, for all the values at once, and
 * each value is unpacked as soon as its own have arrived.
 */
public record ValueReader(PartSource source, PartCache cache) {
    /** Reads past the cache, so that it sees the parts as they are stored now. */
    public static Task<AttributeValue> uncached(PartSource source, PackedValue value, boolean consistent) {
        return new ValueReader(source, PartCache.NONE)
                .read(List.of(value), consistent, fetched -> {})
                .map(values -> values.get(0));
    }

    /**
     * The values, in order.
     *
     * @param onFetched is told of each sound value whose parts all came from their store, and none from the cache
     */
    public Task<List<AttributeValue>> read(
            List<PackedValue> values, boolean consistent, Consumer<PackedValue> onFetched) {
        values.forEach(value -> value.parts().forEach(source::requireReachable));
        // Each run of the task counts its own arrivals.
        return Task.defer(() -> fetchAndUnpack(values, consistent, onFetched));
    }

    private Task<List<AttributeValue>> fetchAndUnpack(
            List<PackedValue> values, boolean consistent, Consumer<PackedValue> onFetched) {
        AttributeValue[] results = new AttributeValue[values.size()];
        List<Load> wanted = new ArrayList<>();
        List<Pending> atHand = new ArrayList<>();
        for (int i = 0; i < results.length; i++) {
            Pending value = new Pending(values.get(i), onFetched, results, i);
            for (Load load : value.loads) {
                if (!load.cached) {
                    wanted.add(load);
                    value.awaited.incrementAndGet();
                }
            }
            if (value.awaited.get() == 0) {
                atHand.add(value);
            }
        }
        return fetch(wanted, consistent)
                .then(fetched -> Task.each(atHand, Task.cores(), Pending::finish))
                .map(unpacked -> List.of(results));
    }

    private Task<Unit> fetch(List<Load> wanted, boolean consistent) {
        return wanted.isEmpty()
                ? Task.unit()
                : source.fetchEach(
                        wanted.stream().map(load -> load.part).toList(),
                        consistent,
                        (index, stored) -> wanted.get(index).arrived(stored));
    }

    /** A value that is being read, and its place among the results. */
    private final class Pending {
        final PackedValue value;
        final Consumer<PackedValue> onFetched;
        final List<Load> loads = new ArrayList<>();
        final AtomicInteger awaited = new AtomicInteger();
        final AttributeValue[] results;
        final int index;

        Pending(PackedValue value, Consumer<PackedValue> onFetched, AttributeValue[] results, int index) {
            this.value = value;
            this.onFetched = onFetched;
            this.results = results;
            this.index = index;
            for (StoredPart part : value.parts()) {
                loads.add(new Load(this, part, cache));
            }
        }

        Task<Unit> finish() {
            return unpack(value, loads, onFetched).map(sound -> {
                results[index] = sound;
                return Unit.UNIT;
            });
        }
    }

    /** A part that a value needs, and its bytes once they are at hand. */
    private static final class Load {
        final Pending owner;
        final StoredPart part;
        final PartCache.Entry entry;
        final boolean cached;
        byte @Nullable [] stored;

        Load(Pending owner, StoredPart part, PartCache cache) {
            this.owner = owner;
            this.part = part;
            this.entry = new PartCache.Entry(part.value().table().name(), part.item(), part.pointer());
            this.stored = cache.get(entry);
            this.cached = stored != null;
        }

        Task<Unit> arrived(byte[] bytes) {
            stored = bytes;
            return owner.awaited.decrementAndGet() == 0 ? owner.finish() : Task.unit();
        }

        byte[] bytes() {
            return requireNonNull(stored);
        }
    }

    private Task<AttributeValue> unpack(PackedValue value, List<Load> parts, Consumer<PackedValue> onFetched) {
        Envelope envelope = value.envelope();
        return envelope.body()
                .match(
                        inline -> Frames.unpack(envelope, inline),
                        pointer -> Frames.unpack(envelope, pointer, parts.get(0).bytes()),
                        manifest -> manifest.unpack(
                                envelope, parts.stream().map(Load::bytes).toList()))
                .recover(FormatException.class, problem -> {
                    throw value.unreadable(problem);
                })
                .map(sound -> {
                    for (Load load : parts) {
                        // A blob's stored bytes become the caller's own value, which the caller may change.
                        if (!load.cached && !envelope.isBlob()) {
                            cache.put(load.entry, load.bytes());
                        }
                    }
                    if (!parts.isEmpty() && parts.stream().noneMatch(load -> load.cached)) {
                        onFetched.accept(value);
                    }
                    return sound;
                });
    }
}
