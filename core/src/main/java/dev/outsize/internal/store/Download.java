package dev.outsize.internal.store;

import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The stored bytes of one part, as they arrive. They take no memory until the first have. */
public final class Download {
    public final StoredPart part;
    public final ItemKey item;
    public final int length;

    /** The back-link, if it came with the bytes. */
    public volatile @Nullable BackLink link;

    private final LazyBytes stored;
    private final int index;
    private final AtomicInteger awaitedRequests = new AtomicInteger();

    /** What one request does, and the downloads that it adds to. */
    public record Request(Task<Unit> send, List<Download> fills) {}

    private Download(StoredPart part, int index) {
        this.index = index;
        this.part = part;
        this.item = part.item();
        this.length = Math.toIntExact(part.pointer().storedLength());
        this.stored = new LazyBytes(length);
    }

    /** An object's name already ties it to its item, so a damaged back-link fails no read. */
    public void sawMetadata(Map<String, String> metadata) {
        try {
            link = BackLink.fromMetadata(metadata).orElse(null);
        } catch (FormatException damaged) {
            link = null;
        }
    }

    public byte[] bytes() {
        return stored.get();
    }

    public static List<Download> of(List<StoredPart> parts) {
        return IntStream.range(0, parts.size())
                .mapToObj(i -> new Download(parts.get(i), i))
                .toList();
    }

    /** Sends the requests, and hands over each download once its last request has been answered. */
    public static Task<Unit> all(
            List<Download> downloads, List<Request> requests, int concurrency, PartSource.Receiver receiver) {
        return Task.defer(() -> {
            downloads.forEach(download -> download.awaitedRequests.set(0));
            requests.forEach(request -> request.fills.forEach(download -> download.awaitedRequests.incrementAndGet()));
            List<Download> empty = downloads.stream()
                    .filter(download -> download.awaitedRequests.get() == 0)
                    .toList();
            return handOver(empty, receiver)
                    .then(done -> Task.each(
                            requests,
                            concurrency,
                            request -> request.send.then(answered -> handOver(completedBy(request), receiver))))
                    .discard();
        });
    }

    private static List<Download> completedBy(Request answered) {
        List<Download> whole = new ArrayList<>();
        for (Download download : answered.fills) {
            if (download.awaitedRequests.decrementAndGet() == 0) {
                whole.add(download);
            }
        }
        return whole;
    }

    private static Task<Unit> handOver(List<Download> whole, PartSource.Receiver receiver) {
        return Task.each(whole, Task.cores(), download -> receiver.accept(download.index, download.bytes()))
                .discard();
    }

    /**
     * The items of a partition keep their part rows side by side, so a pointer that was copied to another item still finds
     * them. But the clean-up follows the back-link, and would delete them with the first item.
     */
    public void requireOwn(String what, Map<String, AttributeValue> row) {
        try {
            Optional<BackLink> own =
                    PartRow.linkOf(row).filter(found -> found.key().equals(item));
            if (own.isPresent()) {
                link = own.get();
                return;
            }
        } catch (FormatException unreadableLink) {
            throw part.value()
                    .unreadable(FormatException.damaged(Reason.ALTERED_PART, what + " has a damaged back-link"));
        }
        throw part.value()
                .unreadable(
                        new FormatException(
                                Reason.MISSING_PART,
                                what
                                        + " was not written for this item. Copy items through Outsize, which copies their parts too."));
    }
}
