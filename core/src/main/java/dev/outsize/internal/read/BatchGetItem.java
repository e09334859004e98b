package dev.outsize.internal.read;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.Projection;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Stacking;
import dev.outsize.internal.transport.TableNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;

/** {@code BatchGetItem}. Items that would take the reply past the maximum go back as unprocessed keys. */
public final class BatchGetItem {

    private record Wanted(Table table, KeysAndAttributes given, KeysAndAttributes sent, Projection projection) {}

    private BatchGetItem() {}

    public static Task<BatchGetItemResponse> run(Exchange exchange, BatchGetItemRequest request) {
        return Task.each(
                        request.requestItems().entrySet(),
                        1,
                        entry -> prepare(exchange, entry.getKey(), entry.getValue()))
                .then(tables -> {
                    Map<String, KeysAndAttributes> sent = new LinkedHashMap<>();
                    tables.forEach(wanted -> sent.put(wanted.table().id(), wanted.sent()));
                    return exchange.dynamo
                            .batchGetItem(request.toBuilder().requestItems(sent).build())
                            .then(reply -> unpack(exchange, request, tables, reply));
                });
    }

    private static Task<Wanted> prepare(Exchange exchange, String id, KeysAndAttributes given) {

        return exchange.table(
                        id, given.keys().isEmpty() ? Map.of() : given.keys().get(0))
                .map(table -> {
                    given.keys().forEach(table::requireOrdinary);
                    Placeholders placeholders = new Placeholders(given.expressionAttributeNames(), Map.of());
                    Projection projection = Projection.of(
                            given.projectionExpression(), table.keys().names(), placeholders);
                    KeysAndAttributes sent = given.toBuilder()
                            .projectionExpression(projection.sent())
                            .expressionAttributeNames(placeholders.names(projection.sent()))
                            .build();
                    return new Wanted(table, given, sent, projection);
                });
    }

    private static Task<BatchGetItemResponse> unpack(
            Exchange exchange, BatchGetItemRequest request, List<Wanted> tables, BatchGetItemResponse reply) {
        exchange.meter.addAll(reply.consumedCapacity());
        List<StoredRow> rows = new ArrayList<>();
        Map<String, List<Map<String, AttributeValue>>> responses = new LinkedHashMap<>();
        for (Wanted wanted : tables) {
            TableNames.entryFor(wanted.table().id(), request.requestItems().keySet(), reply.responses())
                    .ifPresent(found -> {
                        responses.put(wanted.table().id(), new ArrayList<>());
                        found.stream()
                                .filter(row -> !row.containsKey(PartRow.KIND))
                                .forEach(row -> rows.add(new StoredRow(wanted.table(), row, row, wanted.projection())));
                    });
        }
        int fitting = Unpacker.fitting(
                rows, Math.min(exchange.settings.maxItemSize(), exchange.pages.share()), exchange.settings);
        Map<String, KeysAndAttributes> unprocessed =
                unprocessed(tables, request.requestItems().keySet(), reply, rows.subList(fitting, rows.size()));
        boolean consistent = tables.stream()
                .anyMatch(wanted -> Boolean.TRUE.equals(wanted.given().consistentRead()));
        return Unpacker.unpackPage(exchange, rows.subList(0, fitting), Reading.of(consistent))
                .map(items -> {
                    for (int i = 0; i < items.size(); i++) {
                        items.get(i)
                                .ifPresent(requireNonNull(
                                        responses.get(rows.get(i).table().id()))::add);
                    }
                    return Stacking.signed(reply.toBuilder())
                            .responses(responses)
                            .unprocessedKeys(unprocessed.isEmpty() ? reply.unprocessedKeys() : unprocessed)
                            .consumedCapacity(exchange.meter.perTable(request.returnConsumedCapacity()))
                            .build();
                });
    }

    /** With the caller's own projections, so that they can be sent again as they are. */
    private static Map<String, KeysAndAttributes> unprocessed(
            List<Wanted> tables, Set<String> requested, BatchGetItemResponse reply, List<StoredRow> putOff) {
        Map<String, KeysAndAttributes> unprocessed = new LinkedHashMap<>();
        for (Wanted wanted : tables) {
            Table table = wanted.table();
            List<Map<String, AttributeValue>> keys = new ArrayList<>();
            TableNames.entryFor(table.id(), requested, reply.unprocessedKeys())
                    .ifPresent(left -> keys.addAll(left.keys()));
            putOff.stream()
                    .filter(row -> row.table().id().equals(table.id()))
                    .forEach(row -> keys.add(table.keys().keyAttributesOf(row.key())));
            if (!keys.isEmpty()) {
                unprocessed.put(
                        table.id(), wanted.given().toBuilder().keys(keys).build());
            }
        }
        return unprocessed;
    }
}
