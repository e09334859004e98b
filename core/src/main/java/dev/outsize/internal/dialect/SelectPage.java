package dev.outsize.internal.dialect;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.WrittenBytes;
import dev.outsize.internal.expression.Condition;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.read.Query;
import dev.outsize.internal.read.Scan;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementResponse;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;

/** Reads one page of a select, by a scan or by one query after another. */
final class SelectPage {
    private static final int PAGE_BYTES = 1 << 20;

    private final Exchange exchange;
    private final ExecuteStatementRequest request;
    private final Statement select;
    private final boolean ascends;

    /** Null for a scan. */
    private final @Nullable List<String> queries;

    /** A query's filter may not name a key, so the client judges the conditions that do. */
    private final List<Condition> judgedHere;

    private final @Nullable String filter;
    private final @Nullable String projection;
    private final List<Map<String, AttributeValue>> items = new ArrayList<>();
    private int scanned;
    private long bytes;

    private record Rows(
            List<Map<String, AttributeValue>> items,
            int scanned,
            Map<String, AttributeValue> lastKey,
            @Nullable ConsumedCapacity capacity) {}

    private SelectPage(Exchange exchange, ExecuteStatementRequest request, Statement select, KeyRanges keys) {
        this.exchange = exchange;
        this.request = request;
        this.select = select;
        this.ascends = keys.ascends();
        this.queries = keys.queries().orElse(null);
        Predicate<Condition> here = condition ->
                queries != null && select.spelling().attributes(condition).anyMatch(keys::isKey);
        this.judgedHere = select.where().stream().filter(here).toList();
        this.filter =
                Spelling.text(select.where().stream().filter(here.negate()).toList());
        this.projection = select.projection(judgedHere);
    }

    static Task<ExecuteStatementResponse.Builder> read(
            Exchange exchange, ExecuteStatementRequest request, Statement select, DescribedTable table) {
        NextToken start = NextToken.parse(request.nextToken(), request.statement());
        boolean known = select.index() == null || table.facts().indexes().containsKey(select.index());
        Task<DescribedTable> current = known
                ? Task.of(table)
                : exchange.catalog
                        .refresh(table.id(), exchange.dynamo)
                        .then(done -> Statements.table(exchange, select));
        return current.then(
                described -> new SelectPage(exchange, request, select, keysOf(select, described)).from(start));
    }

    private static KeyRanges keysOf(Statement select, DescribedTable table) {
        if (select.index() == null) {
            return new KeyRanges(
                    select,
                    List.of(table.keys().partition()),
                    Stream.ofNullable(table.keys().sort()).toList());
        }
        List<KeySchemaElement> keys = table.facts().indexes().get(select.index());
        if (keys == null) {
            throw Invalid.request("The table does not have the specified index: " + Printable.quote(select.index()));
        }
        Function<KeyType, List<String>> names = type -> keys.stream()
                .filter(key -> key.keyType() == type)
                .map(KeySchemaElement::attributeName)
                .toList();
        return new KeyRanges(select, names.apply(KeyType.HASH), names.apply(KeyType.RANGE));
    }

    private Task<ExecuteStatementResponse.Builder> from(NextToken start) {
        int count = queries == null ? 1 : queries.size();
        if (start.query() >= count) {
            return Task.of(ExecuteStatementResponse.builder().items(items));
        }
        Integer limit = request.limit() == null ? null : request.limit() - scanned;
        return rows(start, limit).then(rows -> {
            exchange.meter.add(rows.capacity);
            scanned += rows.scanned;
            for (Map<String, AttributeValue> item : rows.items) {
                select.result(item, judgedHere).ifPresent(items::add);
                bytes += WrittenBytes.of(item, PAGE_BYTES);
            }
            NextToken next = new NextToken(start.query() + (rows.lastKey.isEmpty() ? 1 : 0), rows.lastKey);
            boolean full = !rows.lastKey.isEmpty() || bytes >= PAGE_BYTES || (limit != null && rows.scanned >= limit);
            return !full || next.query() == count
                    ? from(next)
                    : Task.of(ExecuteStatementResponse.builder()
                            .items(items)
                            .nextToken(next.text(request.statement()))
                            .lastEvaluatedKey(limit == null || rows.lastKey.isEmpty() ? null : rows.lastKey));
        });
    }

    private Task<Rows> rows(NextToken start, @Nullable Integer limit) {
        String keys = queries == null ? null : queries.get(start.query());
        Map<String, String> names = select.spelling().names(keys, filter, projection);
        Map<String, AttributeValue> values = select.spelling().values(keys, filter);
        Map<String, AttributeValue> startKey = start.startKey().isEmpty() ? null : start.startKey();
        if (keys == null) {
            return Scan.run(
                            exchange.step(),
                            ScanRequest.builder()
                                    .tableName(select.table())
                                    .indexName(select.index())
                                    .filterExpression(filter)
                                    .projectionExpression(projection)
                                    .expressionAttributeNames(names)
                                    .expressionAttributeValues(values)
                                    .exclusiveStartKey(startKey)
                                    .limit(limit)
                                    .consistentRead(request.consistentRead())
                                    .returnConsumedCapacity(request.returnConsumedCapacity())
                                    .build())
                    .map(page -> new Rows(
                            page.items(), page.scannedCount(), page.lastEvaluatedKey(), page.consumedCapacity()));
        }
        return Query.run(
                        exchange.step(),
                        QueryRequest.builder()
                                .tableName(select.table())
                                .indexName(select.index())
                                .keyConditionExpression(keys)
                                .scanIndexForward(ascends)
                                .filterExpression(filter)
                                .projectionExpression(projection)
                                .expressionAttributeNames(names)
                                .expressionAttributeValues(values)
                                .exclusiveStartKey(startKey)
                                .limit(limit)
                                .consistentRead(request.consistentRead())
                                .returnConsumedCapacity(request.returnConsumedCapacity())
                                .build())
                .map(page ->
                        new Rows(page.items(), page.scannedCount(), page.lastEvaluatedKey(), page.consumedCapacity()));
    }
}
