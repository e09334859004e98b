package dev.outsize.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

class PartitionsTest {
    private static final long SECOND = 1_000_000_000;
    private static final AttributeValue DATA = AttributeValue.fromS("x".repeat(399 * 1024 + 512));

    private long now = -SECOND;
    private final Partitions partitions = new Partitions(() -> now);

    @Test
    void aKeyThatWasNeverRefusedHasNoPaceAndNoState() {
        for (int i = 0; i < 100; i++) {
            Partitions.Portion turn = take("a", 25);
            assertThat(turn.now).hasSize(25);
            partitions.settle(turn, List.of(), 0);
        }
        assertThat(partitions.pacedKeys()).isZero();
    }

    @Test
    void aRefusedKeySendsOneLargeRowEachHalfSecond() {
        refuse("a");
        assertThat(take("a", 3).now).isEmpty();
        now += SECOND / 2;
        assertThat(take("a", 3).now).hasSize(1);
        now += SECOND / 2 - 1;
        assertThat(take("a", 3).now).isEmpty();
        assertThat(take("b", 3).now).hasSize(3);
    }

    @Test
    void aFurtherRefusalSlowsTheKey() {
        refuse("a");
        now += SECOND;
        refuse("a");
        now += SECOND;
        assertThat(take("a", 1).now).hasSize(1);
        assertThat(take("a", 1).delay).isGreaterThan(Duration.ofMillis(700));
    }

    @Test
    void aKeyRecoversByAcceptedWritesOrByRest() {
        refuse("a");
        for (int i = 0; i < 100; i++) {
            now += SECOND;
            partitions.settle(take("a", 1), List.of(), 0);
        }
        assertThat(take("a", 25).now).hasSize(25);

        refuse("a");
        now += 11 * SECOND;
        assertThat(take("a", 25).now).hasSize(25);
    }

    @Test
    void theNumberOfPacedKeysIsBounded() {
        for (int i = 0; i < 2 * Partitions.MAX_KEYS; i++) {
            refuse("key" + i);
        }
        assertThat(partitions.pacedKeys()).isEqualTo(Partitions.MAX_KEYS);
    }

    private void refuse(String key) {
        Partitions.Portion turn = take(key, 1);
        partitions.settle(turn, turn.now, 0);
    }

    private Partitions.Portion take(String key, int rows) {
        WriteRequest row = WriteRequest.builder()
                .putRequest(put -> put.item(Map.of("id", AttributeValue.fromS(key), "data", DATA)))
                .build();
        return partitions.take("table", "id", Collections.nCopies(rows, row));
    }
}
