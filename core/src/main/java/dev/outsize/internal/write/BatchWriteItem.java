package dev.outsize.internal.write;

import dev.outsize.OutsizeException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.table.TableKeys;
import dev.outsize.internal.task.Backoff;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Batches;
import dev.outsize.internal.transport.TableNames;
import dev.outsize.internal.value.ValueWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ItemCollectionMetrics;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** {@code BatchWriteItem}. */
public final class BatchWriteItem {
    /** An entry that goes back to the caller has its parts stored again when it is resubmitted. */
    private static final int RETRIES_WITH_PARTS = 3;

    private record BatchEntry(int index, String table, WriteRequest given, Prepared packed) {
        boolean isSameAs(BatchEntry other) {
            return index == other.index;
        }

        WriteRequest sent() {
            return packed.sent().kind() != Write.Kind.PUT
                    ? given
                    : given.toBuilder()
                            .putRequest(put -> put.item(packed.sent().attributes()))
                            .build();
        }
    }

    private final Exchange exchange;
    private final BatchWriteItemRequest request;
    private final Stored stored;
    private final Map<String, List<ItemCollectionMetrics>> collections = new LinkedHashMap<>();

    private BatchWriteItem(Exchange exchange, BatchWriteItemRequest request, Stored stored) {
        this.stored = stored;
        this.exchange = exchange;
        this.request = request;
    }

    public static Task<BatchWriteItemResponse> run(Exchange exchange, BatchWriteItemRequest request) {
        List<WriteRequest> given = new ArrayList<>();
        List<Write> writes = new ArrayList<>();
        request.requestItems()
                .forEach((table, entries) -> entries.forEach(entry -> {
                    given.add(entry);
                    writes.add(write(table, entry));
                }));
        if (writes.size() > Batches.MAX_WRITES) {
            // DynamoDB will refuse it, so its parts would only be orphans.
            return exchange.dynamo.batchWriteItem(request);
        }
        ValueWriter writer = exchange.writer(WriteValues.blobBytes(writes));
        return Preparer.of(exchange, writer, writes)
                .then(changes -> Task.each(changes, writer.concurrency(), change -> change.prepare(Basis.FIRST)))
                .then(prepared -> Stored.of(exchange, writer, prepared))
                .map(Optional::orElseThrow)
                .then(stored -> new BatchWriteItem(exchange, request, stored)
                        .send(
                                IntStream.range(0, writes.size())
                                        .mapToObj(i -> new BatchEntry(
                                                i,
                                                writes.get(i).table(),
                                                given.get(i),
                                                stored.writes().get(i)))
                                        .toList(),
                                0));
    }

    private static Write write(String table, WriteRequest entry) {
        if (entry.putRequest() != null) {
            return Write.unconditional(Write.Kind.PUT, table, entry.putRequest().item());
        }
        return Write.unconditional(
                Write.Kind.KEY_ONLY,
                table,
                entry.deleteRequest() == null ? Map.of() : entry.deleteRequest().key());
    }

    private Task<BatchWriteItemResponse> send(List<BatchEntry> entries, int attempt) {
        Map<String, List<WriteRequest>> sent = byTable(entries, BatchEntry::sent);
        if (attempt == 0) {
            // A table with no entries makes the batch invalid, which is for DynamoDB to say.
            request.requestItems().forEach(sent::putIfAbsent);
        }
        BatchWriteItemRequest commit = request.toBuilder()
                .requestItems(sent)
                .returnConsumedCapacity(ReturnConsumedCapacity.INDEXES)
                .build();
        return stored.only(entries.stream().map(BatchEntry::index).toList())
                .send(commit, exchange.dynamo::batchWriteItem)
                .then(reply -> settle(entries, reply, attempt));
    }

    private Task<BatchWriteItemResponse> settle(List<BatchEntry> entries, BatchWriteItemResponse reply, int attempt) {
        exchange.meter.addAll(reply.consumedCapacity());
        reply.itemCollectionMetrics()
                .forEach((table, sizes) -> collections
                        .computeIfAbsent(table, any -> new ArrayList<>())
                        .addAll(sizes));
        return unprocessed(entries, reply).then(left -> {
            entries.stream()
                    .filter(entry -> left.stream().noneMatch(entry::isSameAs))
                    .forEach(written -> {
                        written.packed().values().forEach(exchange.kept::committed);
                        new WrittenSize(written.packed()).report(exchange, 0);
                    });
            return resend(left, reply, attempt);
        });
    }

    private Task<BatchWriteItemResponse> resend(List<BatchEntry> left, BatchWriteItemResponse reply, int attempt) {
        if (attempt == RETRIES_WITH_PARTS
                || left.stream().allMatch(entry -> entry.packed().leasedParts().isEmpty())) {
            return Task.of(response(reply, left));
        }
        // An error now would hide that the other entries were written. Those left are the caller's to send again.
        return Backoff.after(attempt).then(waited -> send(left, attempt + 1)).recover(SdkException.class, failure -> {
            if (failure instanceof AbortedException) {
                throw failure;
            }
            return Task.of(response(reply, left));
        });
    }

    /** A class's keys need not be the table's. Where they do not tell the entries apart, the tables are described. */
    private Task<List<BatchEntry>> unprocessed(List<BatchEntry> entries, BatchWriteItemResponse reply) {
        Optional<List<BatchEntry>> matched =
                match(entries, reply, entry -> entry.packed().table().keys());
        if (matched.isPresent()) {
            return Task.of(matched.get());
        }
        List<String> tables = entries.stream().map(BatchEntry::table).distinct().toList();
        return Task.each(tables, 1, table -> exchange.catalog.describedIfPossible(table, exchange.dynamo))
                .map(described -> match(
                                entries,
                                reply,
                                entry -> described
                                        .get(tables.indexOf(entry.table()))
                                        .keys())
                        .orElseThrow(() -> new OutsizeException(
                                "DynamoDB left entries unprocessed that do not match the batch, so it is not"
                                        + " known which were written. Send the whole batch again.")));
    }

    /** The entries that came back, unless these keys pick out more or fewer than did. */
    private Optional<List<BatchEntry>> match(
            List<BatchEntry> entries, BatchWriteItemResponse reply, Function<BatchEntry, TableKeys> keys) {
        List<BatchEntry> left = entries.stream()
                .filter(entry -> isUnprocessed(entry, keys.apply(entry), reply))
                .toList();
        int returned =
                reply.unprocessedItems().values().stream().mapToInt(List::size).sum();
        return left.size() == returned ? Optional.of(left) : Optional.empty();
    }

    private boolean isUnprocessed(BatchEntry entry, TableKeys keys, BatchWriteItemResponse reply) {
        Map<String, AttributeValue> own = entry.packed().given().attributes();
        return TableNames.entryFor(entry.table(), request.requestItems().keySet(), reply.unprocessedItems())
                .orElse(List.of())
                .stream()
                .map(left -> write(entry.table(), left).attributes())
                .anyMatch(left -> mayBeOneItem(keys, own, left));
    }

    /** Keys that an entry lacks rule nothing out, so every entry that came back is among those that match. */
    private static boolean mayBeOneItem(TableKeys keys, Map<String, AttributeValue> a, Map<String, AttributeValue> b) {
        return !keys.isWellFormed(a) || !keys.isWellFormed(b) || keys.keyOf(a).equals(keys.keyOf(b));
    }

    private BatchWriteItemResponse response(BatchWriteItemResponse last, List<BatchEntry> left) {
        return last.toBuilder()
                .unprocessedItems(left.isEmpty() ? last.unprocessedItems() : byTable(left, BatchEntry::given))
                .itemCollectionMetrics(collections.isEmpty() ? last.itemCollectionMetrics() : collections)
                .consumedCapacity(exchange.meter.perTable(request.returnConsumedCapacity()))
                .build();
    }

    private static Map<String, List<WriteRequest>> byTable(
            List<BatchEntry> entries, Function<BatchEntry, WriteRequest> form) {
        return entries.stream()
                .collect(Collectors.groupingBy(
                        BatchEntry::table, LinkedHashMap::new, Collectors.mapping(form, Collectors.toList())));
    }
}
