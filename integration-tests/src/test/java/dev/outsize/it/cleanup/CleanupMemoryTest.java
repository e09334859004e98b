package dev.outsize.it.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.Place;
import dev.outsize.testkit.LocalServersExtension;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;

/** The clean-up reads whole items, and an item's elements take far more of the heap than its bytes do. */
@ExtendWith(LocalServersExtension.class)
class CleanupMemoryTest {
    private static final int ITEMS = 15;
    private static final int ELEMENTS = 30_000;

    @Test
    void asksForFewItemsAtOnceWhenEachHoldsALongList() {
        CleanupRig rig = new CleanupRig(Place.OBJECTS);
        AttributeValue list = AttributeValue.fromL(Collections.nCopies(ELEMENTS, AttributeValue.fromBool(true)));
        for (int i = 0; i < ITEMS; i++) {
            Map<String, AttributeValue> key = CleanupRig.key("item " + i);
            rig.put(key);
            rig.putRaw(CleanupRig.with(rig.rawRow(key), "list", list));
        }

        assertThat(rig.cleanUpNow().live().parts()).isEqualTo(ITEMS);

        assertThat(rig.recorder.requests(BatchGetItemRequest.class))
                .extracting(get -> get.requestItems().get(rig.table).keys().size())
                .containsExactly(6, 4, 4, 1);
    }

    @Test
    void doesNotTrustAFewLightItemsToSpeakForAllTheRest() {
        CleanupRig rig = new CleanupRig(Place.PART_ROWS);
        for (int i = 0; i < 32; i++) {
            rig.put(CleanupRig.key("item " + i));
        }

        assertThat(rig.cleanUpNow().live().parts()).isEqualTo(32);

        assertThat(rig.recorder.requests(BatchGetItemRequest.class))
                .extracting(get -> get.requestItems().get(rig.table).keys().size())
                .containsExactly(6, 24, 2);
    }
}
