package dev.outsize.internal.read;

import dev.outsize.RequestRefusedException;
import dev.outsize.RowKind;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.LeftInBase64;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.ForeignForm;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.table.TableOptions;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Unpacks a row that did not come through Outsize, such as a stream record's image. */
public final class UnpackImage {
    private UnpackImage() {}

    public static Task<Map<String, AttributeValue>> run(
            Engine engine, String tableId, Map<String, AttributeValue> image) {
        return engine.dynamo().timed(Task.defer(() -> {
            if (RowKind.of(image) == RowKind.ITEM) {
                return unpack(engine, tableId, image);
            } else if (image.containsKey(PartRow.KIND)) {
                throw ownRow();
            }
            // Either the keys of such a row, or a small item with a value that looks like them. The sort key tells
            // which.
            return engine.catalog().described(tableId, engine.dynamo()).then(table -> {
                if (table.keys().isReserved(image)) {
                    throw ownRow();
                }
                return unpack(engine, tableId, image);
            });
        }));
    }

    private static RequestRefusedException ownRow() {
        return new RequestRefusedException("The row is one of Outsize's own, not an item. Skip rows for which"
                + " RowKind.of does not give ITEM.");
    }

    private static Task<Map<String, AttributeValue>> unpack(
            Engine engine, String tableId, Map<String, AttributeValue> image) {
        requireDecoded(image, engine.catalog().options(tableId));
        if (engine.catalog().options(tableId).foreign().isEmpty() && !StoredRow.hasEnvelopes(image)) {
            return Task.of(image);
        }
        Exchange exchange = new Exchange(engine, engine.dynamo(), new Meter());

        return exchange.table(tableId)
                .then(table -> table.keys().sort() == null && StoredRow.hasPointers(image)
                        ? engine.catalog().described(tableId, engine.dynamo()).<Table>map(described -> described)
                        : Task.of(table))
                .then(table -> Unpacker.unpack(exchange, StoredRow.whole(table, image, image), Reading.REPLACED));
    }

    /**
     * Such an envelope or gzip would pass for plain binary, and reach the caller as its value. A user's binary may start
     * with the same text as an envelope in Base64, so only a whole one counts.
     */
    private static void requireDecoded(Map<String, AttributeValue> image, TableOptions options) {
        image.forEach((attribute, value) -> {
            boolean gzipped = options.foreign().get(attribute) instanceof ForeignForm.Gzipped;
            if (LeftInBase64.decodings(value).stream()
                    .anyMatch(decoded -> Envelope.ifSound(decoded).isPresent()
                            || (gzipped && new ForeignForm.Gzipped(false).matches(decoded)))) {
                throw new RequestRefusedException(
                        "Attribute " + Printable.quote(attribute)
                                + " of the image is a packed value that is still in Base64."
                                + " Kinesis encodes each binary of a DynamoDB record twice. Decode every binary in the image once more, keys included.");
            }
        });
    }
}
