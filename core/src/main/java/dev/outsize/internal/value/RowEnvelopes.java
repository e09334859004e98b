package dev.outsize.internal.value;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.internal.format.EncryptedRow;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.store.Doubt;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * What a row keeps alive, for whoever deletes parts. {@link Layers} finds the envelopes inside these.
 *
 * @param envelopes includes those that another client wrote back in disguise
 * @param doubt set if the row may point at more parts than these show, so that none of its parts may be deleted
 */
public record RowEnvelopes(
        List<PackedValue> envelopes, @Nullable SkipReason doubt) {

    public static RowEnvelopes of(Table table, Map<String, AttributeValue> row) {
        Map<String, AttributeValue> key = table.keys().select(row);
        List<PackedValue> envelopes = new ArrayList<>();
        SkipReason doubt = null;
        for (Map.Entry<String, AttributeValue> attribute : row.entrySet()) {
            String name = attribute.getKey();
            if (key.containsKey(name)) {
                continue;
            }
            try {
                if (Envelope.resembles(attribute.getValue())) {
                    envelopes.add(new PackedValue(table, key, name, Envelope.salvage(attribute.getValue())));
                } else if (EncryptedRow.mayHidePointer(row, name)) {
                    doubt = SkipReason.UNREADABLE_ITEM;
                }
            } catch (FormatException problem) {
                doubt = Doubt.of(problem, SkipReason.UNREADABLE_ITEM).reason();
            }
        }
        // A row that was encrypted before it was packed shows its envelopes. In any other, even an encrypted string
        // may be a pointer in Base64, and a short packed value may be a pointer's ciphertext.
        if (doubt == null
                && EncryptedRow.isEncrypted(row)
                && (envelopes.isEmpty() || envelopes.stream().anyMatch(each -> Layers.mayHideParts(each.envelope())))) {
            doubt = SkipReason.UNREADABLE_ITEM;
        }
        return new RowEnvelopes(envelopes, doubt);
    }
}
