package dev.outsize.gateway;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Applies a retried write once. An SDK gives every attempt of a call the same invocation id, so a repeat joins the call that is under way, or
 * gets its outcome. The last 100,000 outcomes are kept.
 */
final class Repeats {
    private static final int REMEMBERED = 100_000;

    /** A larger reply gives way when memory is short. */
    private static final int KEPT_BYTES = 128;

    private final Map<UUID, CompletableFuture<Reply>> underWay = new HashMap<>();
    private final Map<UUID, Supplier<Reply>> ended = new LinkedHashMap<>();

    /** {@code call} must not throw. */
    Reply once(UUID id, Supplier<Reply> call) {
        CompletableFuture<Reply> own = new CompletableFuture<>();
        CompletableFuture<Reply> first;
        synchronized (this) {
            Supplier<Reply> earlier = ended.get(id);
            if (earlier != null) {
                return earlier.get();
            }
            first = underWay.putIfAbsent(id, own);
        }
        if (first != null) {
            return first.join();
        }
        Reply reply = null;
        try {
            reply = call.get();
            return reply;
        } finally {
            Reply outcome = reply != null
                    ? reply
                    : Errors.reply(
                            400,
                            "WriteOutcomeUnknownException",
                            "The gateway failed during the write. Read the item before you send it again.");
            end(id, outcome);
            own.complete(outcome);
        }
    }

    private synchronized void end(UUID id, Reply reply) {
        underWay.remove(id);
        if (!reply.invitesRetry()) {
            ended.put(id, reply.length() <= KEPT_BYTES ? () -> reply : whileThereIsRoom(reply));
            if (ended.size() > REMEMBERED) {
                ended.remove(ended.keySet().iterator().next());
            }
        }
    }

    private static Supplier<Reply> whileThereIsRoom(Reply reply) {
        SoftReference<Reply> kept = new SoftReference<>(reply);
        String code = reply.code();
        return () -> Objects.requireNonNullElseGet(
                kept.get(),
                () -> code.equals(Reply.OK)
                        ? Errors.reply(
                                400,
                                "WriteCommittedException",
                                "The write was applied, but its reply was lost. Do not send it again.")
                        : Errors.reply(
                                400,
                                code,
                                "An earlier attempt of this call ended with this error, whose details were lost."));
    }
}
