package dev.outsize.internal.store.rows;

import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One part row of a stored value, which belongs to {@code owner}. */
public record RowSlot<T>(T owner, ItemKey item, Pointer pointer, int index) {
    /** DynamoDB answers a batch get only up to 1 MB from a partition. Smaller batches also go side by side. */
    public static final int BATCH_BYTES = 1 << 20;

    public static <T> Stream<RowSlot<T>> allOf(T owner, ItemKey item, Pointer pointer) {
        return IntStream.range(0, pointer.rows()).mapToObj(index -> new RowSlot<>(owner, item, pointer, index));
    }

    /** Cuts the rows of one table into batches. */
    static <T> List<List<RowSlot<T>>> batches(List<RowSlot<T>> rows, int maxRows) {
        List<List<RowSlot<T>>> batches = new ArrayList<>();
        long bytes = 0;
        int start = 0;
        for (int i = 0; i < rows.size(); i++) {
            if (i - start == maxRows || bytes + rows.get(i).length() > BATCH_BYTES) {
                batches.add(rows.subList(start, i));
                start = i;
                bytes = 0;
            }
            bytes += rows.get(i).length();
        }
        if (start < rows.size()) {
            batches.add(rows.subList(start, rows.size()));
        }
        return batches;
    }

    int offset() {
        return index * pointer.chunk();
    }

    int length() {
        return pointer.lengthOfRow(index);
    }
}
