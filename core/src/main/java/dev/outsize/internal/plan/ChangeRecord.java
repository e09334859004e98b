package dev.outsize.internal.plan;

import dev.outsize.internal.format.Sizes;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.table.TableOptions;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The size of a row's change record in Kinesis, which silently skips one over 1 MB. An update's record has the row twice,
 * and each binary in it is encoded in Base64 twice. So a row of text always fits, and one with a 288 KB envelope does not.
 */
public final class ChangeRecord {
    /** The most that one image may take, which leaves room for the keys and the JSON around the values. */
    static final long IMAGE_LIMIT = 460 << 10;

    private ChangeRecord() {}

    /** A {@code rowTarget} above the default asks for large rows, whatever Kinesis makes of them. */
    static boolean matters(Table table, long rowSize) {
        return rowSize + growth(rowSize) > IMAGE_LIMIT && table.rowTarget() <= TableOptions.DEFAULT_ROW_TARGET;
    }

    public static boolean isTooLarge(Table table, Map<String, AttributeValue> row, long rowSize) {
        return matters(table, rowSize) && rowSize + growth(row.values()) > IMAGE_LIMIT;
    }

    /** The bytes that encoding adds to this many bytes of binary. */
    static long growth(long binary) {
        return binary * 7 / 9;
    }

    static long growth(Collection<AttributeValue> values) {
        return values.stream()
                .filter(Objects::nonNull)
                .mapToLong(ChangeRecord::growth)
                .sum();
    }

    static long growth(AttributeValue value) {
        return value.b() != null || value.hasBs()
                ? growth(Sizes.AT_MOST.of(value))
                : growth(value.l()) + growth(value.m().values());
    }
}
