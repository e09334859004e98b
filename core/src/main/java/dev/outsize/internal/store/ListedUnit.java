package dev.outsize.internal.store;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.internal.format.PartId;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;

/** A piece in a listing, and what it is to its part. */
public record ListedUnit<A>(StoredUnit<A> piece, PartId id, Content content) {

    public sealed interface Content {}

    /** Some or all of a part's bytes. A row has its back-link with it. */
    public record Data(@Nullable SdkBytes link) implements Content {}

    public record Sidecar() implements Content {}

    /** Its time is null if it has been deleted but is still stored, as an old version. */
    public record Mark(@Nullable Instant time) implements Content {}

    public record DeleteMarker(boolean ofMark) implements Content {}

    /** Something that belongs to the part, and keeps it because it cannot be understood. */
    public record Unreadable(SkipReason reason) implements Content {}

    public static Content mark(Optional<Instant> time) {
        return time.isPresent() ? new Mark(time.get()) : new Unreadable(SkipReason.UNREADABLE_MARK);
    }
}
