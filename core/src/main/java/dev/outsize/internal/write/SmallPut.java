package dev.outsize.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.internal.blob.BlobTokens;
import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Sizes;
import dev.outsize.internal.format.Utf8;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.Table;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;

/**
 * Recognises the commonest write, a put of one write unit that {@link Preparer} would send as it is, so that it can
 * skip the planner. In any doubt the answer is no, which costs only time.
 */
final class SmallPut {
    private SmallPut() {}

    /** Whether there is no old item to unpack, and no condition that a packed value could change, such as one on a version. */
    static boolean asksForNothing(PutItemRequest request) {
        String condition = request.conditionExpression();
        return !request.hasExpected()
                && (request.returnValuesAsString() == null || request.returnValues() == ReturnValue.NONE)
                && (condition == null
                        || (request.returnValuesOnConditionCheckFailureAsString() == null
                                && ConditionExpression.parse(condition)
                                        .inspected(new Placeholders(
                                                request.expressionAttributeNames(),
                                                request.expressionAttributeValues()))
                                        .isEmpty()));
    }

    /** Whether nothing in the item would be packed, refused or raise an alarm. */
    static boolean needsNothing(Table table, Settings settings, Map<String, AttributeValue> item) {
        long room = Math.min(
                Math.min(Sizes.WRITE_UNIT, table.options().rowTarget()),
                Math.min(settings.maxItemSize(), Math.min(settings.rowAlarm(), settings.itemAlarm())));
        for (Map.Entry<String, AttributeValue> attribute : item.entrySet()) {
            String name = attribute.getKey();
            AttributeValue value = attribute.getValue();
            if (value == null || (value.s() != null && value.s().length() > room)) {
                return false;
            }
            // For a string this short, encoding is quicker than counting. It takes an unpaired surrogate for one byte.
            long size = value.s() != null ? value.s().getBytes(UTF_8).length : Sizes.AT_MOST.of(value);
            room -= Utf8.length(name) + size;
            if (room < 0
                    || isSpecial(name, value)
                    || leavesRow(table.rules().byAttribute().get(name), size)) {
                return false;
            }
        }
        return table.options().foreign().isEmpty() && !table.keys().isReserved(item);
    }

    private static boolean isSpecial(String name, AttributeValue value) {
        return name.equals(PartRow.KIND) || Envelope.resembles(value) || BlobTokens.isToken(value);
    }

    private static boolean leavesRow(@Nullable Packing rule, long size) {
        return rule != null && (rule.kind() == Packing.Kind.BLOB || (rule.hasThreshold() && size > rule.threshold()));
    }
}
