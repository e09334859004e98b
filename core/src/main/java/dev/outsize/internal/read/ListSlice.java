package dev.outsize.internal.read;

import static java.util.Objects.requireNonNull;

import dev.outsize.OutsizeException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Manifest;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.value.SparseList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;

/**
 * Reads some elements of a list attribute, however it is stored.
 *
 * @param size the whole list's
 */
public record ListSlice(int size, List<AttributeValue> elements) {
    /** The bounds are given the list's size, and are then cut to it. The request's projection must be the attribute. */
    public static Task<ListSlice> read(
            Exchange exchange, GetItemRequest request, String attribute, IntUnaryOperator from, IntUnaryOperator to) {
        return exchange.table(request.tableName(), request.key()).then(table -> {
            table.requireOrdinary(request.key());
            return exchange.dynamo.getItem(request).then(reply -> {
                Map<String, AttributeValue> row = new HashMap<>(reply.item());
                row.putAll(request.key());
                Envelope envelope = Envelope.ifSound(row.get(attribute))
                        .filter(SparseList::isList)
                        .orElse(null);
                if (envelope == null) {
                    return Unpacker.unpack(exchange, StoredRow.only(table, row, attribute::equals), Reading.EVENTUAL)
                            .map(item -> of(listIn(item.get(attribute), attribute, table.describe(row)), from, to));
                }
                PackedValue list = PackedValue.parse(
                        table, row, attribute, requireNonNull(row.get(attribute)), exchange.settings.maxItemSize());
                exchange.kept.sawInRow(list);
                int size = (int) ((Manifest) envelope.body()).size();
                int first = from.applyAsInt(size);
                int end = Math.min(size, to.applyAsInt(size));
                return first >= end
                        ? Task.of(new ListSlice(size, List.of()))
                        : exchange.open(table, row, attribute, SparseList.Need.range(first, end))
                                .map(sparse -> new ListSlice(size, sparse.range(first, end)));
            });
        });
    }

    private static ListSlice of(List<AttributeValue> list, IntUnaryOperator from, IntUnaryOperator to) {
        int end = Math.min(list.size(), to.applyAsInt(list.size()));
        return new ListSlice(list.size(), List.copyOf(list.subList(Math.min(end, from.applyAsInt(list.size())), end)));
    }

    private static List<AttributeValue> listIn(@Nullable AttributeValue value, String attribute, String item) {
        if (value != null && !value.hasL() && value.nul() == null) {
            throw new OutsizeException("Attribute " + Printable.quote(attribute) + " of " + item
                    + " is not a list. Read it with a get, or write a list there.");
        }
        return value == null ? List.of() : value.l();
    }
}
