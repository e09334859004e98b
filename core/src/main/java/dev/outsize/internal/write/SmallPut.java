package dev.outsize.internal.write;

import dev.outsize.internal.blob.BlobTokens;
import dev.outsize.internal.exchange.WrittenBytes;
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
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;

/**
 * Recognises the commonest write: a put of one write unit, which the commit loop would send as it is. Skipping the loop saves a tenth of such
 * a call. In any doubt the answer is no, which costs only time.
 */
final class SmallPut {
    private SmallPut() {}

    static boolean goesAsItIs(Table table, Settings settings, PutItemRequest request) {
        return request.returnValuesAsString() == null
                && request.returnValuesOnConditionCheckFailureAsString() == null
                && settings.metricPublishers().isEmpty()
                && table.options().foreign().isEmpty()
                && !table.keys().isReserved(request.item())
                && isPlain(table, settings, request.item())
                && (request.conditionExpression() == null
                        || ConditionExpression.parse(request.conditionExpression())
                                .inspected(new Placeholders(
                                        request.expressionAttributeNames(), request.expressionAttributeValues()))
                                .isEmpty());
    }

    /** Whether nothing in the item would be packed, be refused or raise an alarm. */
    private static boolean isPlain(Table table, Settings settings, Map<String, AttributeValue> item) {
        long room = Math.min(
                Math.min(Sizes.WRITE_UNIT, table.options().rowTarget()),
                Math.min(settings.maxItemSize(), Math.min(settings.rowAlarm(), settings.itemAlarm())));
        if (WrittenBytes.of(item, 2 * room) > 2 * room) {
            return false;
        }
        for (Map.Entry<String, AttributeValue> attribute : item.entrySet()) {
            AttributeValue value = attribute.getValue();
            Packing rule = table.rules().byAttribute().get(attribute.getKey());
            long size = Sizes.AT_MOST.of(value);
            room -= Utf8.length(attribute.getKey()) + size;
            if (room < 0
                    || value == null
                    || attribute.getKey().equals(PartRow.KIND)
                    || Envelope.resembles(value)
                    || BlobTokens.isToken(value)
                    || (rule != null
                            && (rule.kind() == Packing.Kind.BLOB
                                    || rule.cap().isSet()
                                    || (rule.hasThreshold() && size > rule.threshold())))) {
                return false;
            }
        }
        return true;
    }
}
