package dev.outsize.internal.write;

import dev.outsize.internal.plan.Planner;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What one attempt at a write starts from. The first knows nothing, and each failure teaches the next one something.
 *
 * @param row the item's row as it has just been seen, if {@code source} says so
 * @param keepsParts whether unchanged values may keep their parts, under a pin
 * @param tidies whether an update may pack values that it leaves alone, to bring the row within its target
 * @param refusedSize the size of the row that DynamoDB found too large, if this attempt is meant to make a smaller one
 * @param overflows how often the row has been read because DynamoDB found it too large
 */
public record Basis(
        Source source,
        @Nullable Map<String, AttributeValue> row,
        boolean keepsParts,
        boolean tidies,
        Planner.Room room,
        long refusedSize,
        int overflows) {
    static final Basis FIRST = new Basis(Source.READ_IF_NEEDED, null, false, true, Planner.Room.AS_IT_APPEARS, 0, 0);

    /** Where the attempt learns about the row. */
    public enum Source {
        MEMORY_IF_POSSIBLE,
        READ_IF_NEEDED,
        READ,
        SEEN
    }

    public static Basis of(Map<String, AttributeValue> row) {
        return FIRST.seeing(row);
    }

    Basis from(Source other) {
        return new Basis(other, null, keepsParts, tidies, room, 0, overflows);
    }

    Basis seeing(Map<String, AttributeValue> seen) {
        return new Basis(Source.SEEN, seen, keepsParts, tidies, room, 0, overflows);
    }

    Basis keepingParts(boolean keeps) {
        return new Basis(source, row, keeps, tidies, room, refusedSize, overflows);
    }

    Basis withoutTidying() {
        return new Basis(source, row, keepsParts, false, room, refusedSize, overflows);
    }

    /** Moves out of the row whatever may move. */
    Basis squeezing(long refused) {
        return new Basis(source, row, keepsParts, tidies, Planner.Room.NONE, refused, overflows);
    }

    /** Plans the whole row, which has been read because DynamoDB found it too large. */
    Basis overflowing(Map<String, AttributeValue> seen) {
        return new Basis(Source.SEEN, seen, keepsParts, true, Planner.Room.AS_IT_APPEARS, 0, overflows + 1);
    }
}
