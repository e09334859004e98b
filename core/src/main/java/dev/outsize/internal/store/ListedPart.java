package dev.outsize.internal.store;

import dev.outsize.CleanupReport.Amount;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.internal.format.PartId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;

/** Everything that a listing shows of one part: its data, sidecars, marks and delete markers. They share one fate. */
public final class ListedPart<A> {
    private final A address;
    private final PartId id;
    private final List<StoredUnit<A>> data = new ArrayList<>();
    private final List<StoredUnit<A>> sidecars = new ArrayList<>();
    private final List<StoredUnit<A>> marks = new ArrayList<>();

    /** The delete markers over its marks, and those over its data and sidecar. */
    private final List<StoredUnit<A>> markMarkers = new ArrayList<>();

    private final List<StoredUnit<A>> dataMarkers = new ArrayList<>();

    /** The back-link on which all its rows agree. */
    private @Nullable SdkBytes link;

    /** The time of its newest mark. */
    private @Nullable Instant markedAt;

    private @Nullable SkipReason doubt;

    private long bytes;
    private int entries;

    public ListedPart(A address, PartId id) {
        this.address = address;
        this.id = id;
    }

    public void add(ListedUnit<A> entry) {
        StoredUnit<A> piece = entry.piece();
        entries++;
        if (entry.content() instanceof ListedUnit.Data some) {
            if (!data.isEmpty() && !Objects.equals(link, some.link())) {
                doubt = SkipReason.BAD_BACK_LINK;
            }
            data.add(piece);
            link = some.link();
            bytes += piece.bytes();
        } else if (entry.content() instanceof ListedUnit.Sidecar) {
            sidecars.add(piece);
        } else if (entry.content() instanceof ListedUnit.Mark mark) {
            marks.add(piece);
            Instant time = mark.time();
            if (time != null && (markedAt == null || time.isAfter(markedAt))) {
                markedAt = time;
            }
        } else if (entry.content() instanceof ListedUnit.DeleteMarker marker) {
            (marker.ofMark() ? markMarkers : dataMarkers).add(piece);
        } else {
            doubt = ((ListedUnit.Unreadable) entry.content()).reason();
        }
    }

    /** Whether nothing is left of it but marks and delete markers. */
    public boolean isGone() {
        return data.isEmpty() && sidecars.isEmpty();
    }

    public int entries() {
        return entries;
    }

    public Amount amount() {
        return new Amount(1, bytes);
    }

    public A address() {
        return address;
    }

    public PartId id() {
        return id;
    }

    public List<StoredUnit<A>> data() {
        return data;
    }

    public List<StoredUnit<A>> sidecars() {
        return sidecars;
    }

    public List<StoredUnit<A>> marks() {
        return marks;
    }

    public List<StoredUnit<A>> markMarkers() {
        return markMarkers;
    }

    public List<StoredUnit<A>> dataMarkers() {
        return dataMarkers;
    }

    @Nullable
    public SdkBytes link() {
        return link;
    }

    /** The bucket's date of its oldest version. Rows have none. */
    public @Nullable Instant storedAt() {
        return data.stream()
                .flatMap(piece -> Stream.ofNullable(piece.version()))
                .flatMap(version -> Stream.ofNullable(version.storedAt()))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    public @Nullable Instant markedAt() {
        return markedAt;
    }

    public @Nullable SkipReason doubt() {
        return doubt;
    }
}
