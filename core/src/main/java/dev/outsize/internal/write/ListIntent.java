package dev.outsize.internal.write;

import dev.outsize.internal.format.Ledger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Says that an update comes from a {@code ListAttribute}. Its edit of the list is then worked out by the client and pinned even where the list
 * is plain, so that it cannot be applied twice. A NULL counts as no list.
 *
 * @param keys the hashes of its idempotency keys
 */
public record ListIntent(String attribute, List<Long> keys) {

    boolean isRepeatIn(Map<String, AttributeValue> row) {
        return !keys.isEmpty()
                && Ledger.in(row.get(attribute))
                        .filter(ledger -> !Collections.disjoint(ledger.keys(), keys))
                        .isPresent();
    }
}
