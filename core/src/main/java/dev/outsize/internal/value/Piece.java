package dev.outsize.internal.value;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.format.Manifest.Segment;
import dev.outsize.internal.format.Stretch;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a value that is being written. It has a segment, its content, or both.
 *
 * @param segment set if the stretch is stored already
 * @param content set if its bytes are at hand
 */
record Piece(@Nullable Segment segment, @Nullable Stretch content) {
    static Piece fresh(Stretch content) {
        return new Piece(null, content);
    }

    boolean isFresh() {
        return segment == null;
    }

    /** A list's elements in it. */
    int count() {
        return segment == null ? requireNonNull(content).count() : segment.live();
    }

    /** The piece without its first elements. Their bytes stay in a stored segment. */
    Piece dropping(int elements) {
        return new Piece(
                segment == null ? null : segment.dropping(elements),
                content == null
                        ? null
                        : content.slice(content.starts()[elements], content.length(), content.count() - elements));
    }

    int length() {
        return segment == null ? requireNonNull(content).length() : segment.length();
    }
}
