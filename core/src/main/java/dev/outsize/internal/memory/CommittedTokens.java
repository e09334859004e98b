package dev.outsize.internal.memory;

import java.lang.ref.SoftReference;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;

/**
 * The transactions that this client has lately committed under a caller's token, and whose expressions could meet a packed
 * value. A repeat may read other rows and so become another request, which DynamoDB refuses. From here it gets the success
 * that it is due.
 */
public final class CommittedTokens {
    private static final int CAPACITY = 1_000;

    /** For as long as DynamoDB remembers a token. */
    private static final Duration LIFE = Duration.ofMinutes(10);

    /** The actions may be large, so they give way when memory is short. */
    private record Committed(SoftReference<List<TransactWriteItem>> actions, Instant at) {}

    private final Map<String, Committed> byToken = new LinkedHashMap<>();

    public synchronized void add(TransactWriteItemsRequest request, Instant now) {
        if (request.clientRequestToken() != null) {
            byToken.values().removeIf(each -> !now.isBefore(each.at.plus(LIFE)));
            byToken.put(request.clientRequestToken(), new Committed(new SoftReference<>(request.transactItems()), now));
            if (byToken.size() > CAPACITY) {
                byToken.remove(byToken.keySet().iterator().next());
            }
        }
    }

    /** Whether the token is known to have committed other actions than these. */
    public boolean contradicts(TransactWriteItemsRequest request) {
        Committed earlier;
        synchronized (this) {
            earlier = byToken.get(request.clientRequestToken());
        }
        List<TransactWriteItem> actions = earlier == null ? null : earlier.actions.get();
        return actions != null && !actions.equals(request.transactItems());
    }

    public boolean contains(TransactWriteItemsRequest request, Instant now) {
        Committed earlier;
        synchronized (this) {
            earlier = byToken.get(request.clientRequestToken());
        }
        return earlier != null
                && now.isBefore(earlier.at.plus(LIFE))
                && request.transactItems().equals(earlier.actions.get());
    }
}
