package dev.outsize.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.memory.Memory;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.value.WrittenValue;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.IdempotentParameterMismatchException;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/**
 * Keeps the promise of a transaction's client token, although Outsize's attempts differ from each other and from the caller's request.
 *
 * <p>Every attempt goes under the caller's token, because under another a repeat of the caller's request could be applied twice.
 * But DynamoDB may hold the token to an attempt that it cancelled. If it takes that very attempt again, the token has committed
 * nothing. The next attempt then goes under a token that is derived from it, at which any repeat would arrive too.
 */
final class ClientToken {
    /** For as long as DynamoDB remembers a token. */
    private static final Duration LIFE = Duration.ofMinutes(10);

    private final Exchange exchange;
    private final TransactWriteItemsRequest request;
    private @Nullable String token;

    /** The last attempt that was sent under {@link #token}, and failed. */
    private @Nullable Stored earlier;

    /** The actions may be large, so they give way when memory is short. */
    private record Committed(SoftReference<List<TransactWriteItem>> actions) {}

    ClientToken(Exchange exchange, TransactWriteItemsRequest request) {
        this.exchange = exchange;
        this.request = request;
        this.token = request.clientRequestToken();
    }

    <R> Task<R> send(Stored stored, BiFunction<Stored, @Nullable String, Task<R>> send) {
        Stored failed = earlier;
        earlier = stored;
        return send.apply(stored, token).recover(IdempotentParameterMismatchException.class, used -> {
            if (failed == null || Refusals.mayHaveLanded(used)) {
                throw explained(used, stored);
            }
            return send.apply(failed, token).recover(SdkException.class, again -> {
                if (!(again instanceof TransactionCanceledException) || Refusals.mayHaveLanded(again)) {
                    used.addSuppressed(again);
                    throw Refusals.mayHaveLanded(again)
                            ? new FailedCommit(failed.writes(), again).unknown()
                            : explained(used, stored);
                }
                token = UUID.nameUUIDFromBytes(("outsize:" + token).getBytes(UTF_8))
                        .toString();
                earlier = null;
                return send(stored, send);
            });
        });
    }

    private SdkException explained(IdempotentParameterMismatchException used, Stored stored) {
        List<TransactWriteItem> committed = committedActions();
        boolean misused = committed != null && !committed.equals(request.transactItems());
        return misused || stored.writes().stream().noneMatch(Prepared::isPinned)
                ? used
                : new WriteOutcomeUnknownException(
                        "The transaction's client token has been used before. The transaction depends on packed values, so a repeat is not the same request to DynamoDB."
                                + " This sending wrote nothing, but the earlier one may have been applied. Read the items before you send it under another token.",
                        used);
    }

    /** A repeat may read other rows and so become another request, which DynamoDB refuses. From memory it gets its due success. */
    boolean hasCommitted() {
        return request.transactItems().equals(committedActions());
    }

    void committed(List<Prepared> writes) {
        if (request.clientRequestToken() != null
                && writes.stream()
                        .anyMatch(write -> write.evaluation() != null
                                || !write.expressions().isBlind()
                                || write.values().stream().anyMatch(WrittenValue::isStamped))) {
            exchange.memory.remember(
                    slot(),
                    new Committed(new SoftReference<>(request.transactItems())),
                    exchange.settings.clock().instant());
        }
    }

    private @Nullable List<TransactWriteItem> committedActions() {
        Memory.Fact<Committed> fact =
                request.clientRequestToken() == null ? null : exchange.memory.recall(slot(), Committed.class);
        return fact != null && fact.isNewerThan(LIFE, exchange.settings.clock().instant())
                ? fact.value().actions().get()
                : null;
    }

    private Slot slot() {
        return Slot.of(Slot.Topic.COMMITTED_TOKEN, request.clientRequestToken());
    }
}
