package dev.outsize.internal.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Codec;
import dev.outsize.Place;
import dev.outsize.UnreadableValueException;
import dev.outsize.internal.format.Frames;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.format.Payload;
import dev.outsize.internal.format.Pointer;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.PartSource;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.DeclaredTable;
import dev.outsize.internal.table.Rules;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.table.TableOptions;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

class ValueReaderTest {
    @Test
    void aReadThatIsRunAgainUnpacksWhatArrivesThen() {
        Payload payload = Payload.of(fromS("text"), 100);
        Frames frames = Runner.shared().run(Frames.compress(payload, Codec.NONE, Frames.Effort.ALWAYS));
        byte[] stored = frames.stored().copy(0, frames.storedLength());
        Pointer pointer = new Pointer(
                Place.OBJECTS, PartId.create(Instant.EPOCH, new Random(1)), stored.length, 0, payload.hash(), "items");
        Table table = new DeclaredTable(
                "items",
                "items",
                new TableKeys("id", ScalarAttributeType.S, null, null),
                Rules.NONE,
                new TableOptions(Rules.NONE, List.of(), 1024, 1024, null, false, false, Set.of(), Map.of()));
        PartSource source = new PartSource() {
            @Override
            public void requireReachable(StoredPart part) {}

            @Override
            public Task<Unit> fetchEach(List<StoredPart> parts, boolean consistent, Receiver receiver) {
                return Task.defer(() -> receiver.accept(0, stored));
            }
        };
        Task<AttributeValue> read = ValueReader.uncached(
                source, new PackedValue(table, Map.of("id", fromS("a")), "v", frames.envelope(pointer)), false);

        assertThat(Runner.shared().run(read)).isEqualTo(fromS("text"));
        stored[stored.length - 1]++;
        assertThatThrownBy(() -> Runner.shared().run(read)).isInstanceOf(UnreadableValueException.class);
    }
}
