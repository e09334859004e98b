package dev.outsize.internal.read;

import static java.util.Objects.requireNonNull;

import dev.outsize.ItemSize;
import dev.outsize.internal.exchange.AssumedKeys;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.memory.OpenPages;
import dev.outsize.internal.table.DeclaredTable;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;

/**
 * Reads one page of a query or scan, with true counts and a cursor, in bounded memory.
 *
 * <p>A page that would unpack to more than its share of memory is asked for once more, with a lower limit, so that
 * DynamoDB gives the cursor and counts whatever the index and the filter. The pages after it are asked for with a fitting
 * limit from the start, so that the rest of the overfull page is not paid for each time.
 *
 * <p>An eventually consistent read of a table without a filter needs neither. Its cursor is the last item's key, and the rows that
 * were cut off answer the next request, as they would have been in the stock client's one page.
 */
final class PageReader<R> {
    private static final int PAGE_BYTES = 1 << 20;

    private final Exchange exchange;
    private final PageRequest given;
    private final PageView view;
    private final Caller<R> send;

    /** The caller's request, as DynamoDB is asked it. */
    interface Caller<R> {
        Task<PageReply<R>> apply(PageRequest sent);

        /** The request that the caller would send to go on from this key. */
        DynamoDbRequest from(Map<String, AttributeValue> startKey);
    }

    private record Rest<R>(PageReply<R> page, Table table, long readNanos) {}

    /** The most bytes that this page may unpack to, or zero before that has been decided. */
    private long share;

    PageReader(Exchange exchange, PageRequest given, Table table, Caller<R> send) {
        this.exchange = exchange;
        this.given = given;
        this.view = new PageView(table, given);
        this.send = send;
    }

    Task<PageReply<R>> read() {
        Table table = view.table;
        if (table instanceof DescribedTable described
                && given.index() != null
                && !described.facts().indexes().containsKey(given.index())) {
            return exchange.catalog
                    .refresh(table.id(), exchange.dynamo)
                    .then(waited -> exchange.table(table.id()))
                    .then(known -> new PageReader<>(exchange, given, known, send).readWithAssumedKeys());
        }
        if (table instanceof DeclaredTable
                && table.options().indexCostAccepted()
                && given.index() != null
                && table.mayCopyRows(given.index())) {
            // Counting past the part rows of an index takes its keys.
            return exchange.catalog
                    .described(table.id(), exchange.dynamo)
                    .then(known -> new PageReader<>(exchange, given, known, send).read());
        }
        if (table instanceof DeclaredTable
                && given.index() != null
                && given.keyCondition() == null
                && view.rowFilter.isGuarded()
                && (view.sent.projection() != null || given.select() != null)) {
            // The filter may name what the index does not project, which must be neither asked for nor judged.
            return exchange.catalog
                    .describedIfPossible(table.id(), exchange.dynamo)
                    .then(known -> new PageReader<>(exchange, given, known, send).readWithAssumedKeys());
        }
        return readWithAssumedKeys();
    }

    private Task<PageReply<R>> readWithAssumedKeys() {
        Table table = view.table;
        return readAfterPrevious()
                .recover(
                        SdkException.class,
                        failure -> AssumedKeys.recover(
                                exchange,
                                List.of(table),
                                failure,
                                described -> new PageReader<>(
                                                exchange, given, requireNonNull(described.get(table.id())), send)
                                        .read()));
    }

    private Task<PageReply<R>> readAfterPrevious() {
        return Task.defer(() -> {
            Optional<OpenPages.ShortPage> previous = exchange.pages.begin(() -> hashOfRequestFrom(given.startKey()));
            @SuppressWarnings("unchecked") // Equal requests have the same kind of reply.
            Rest<R> rest = previous.isEmpty() ? null : (Rest<R>) exchange.pages.takeRest(send.from(given.startKey()));
            if (rest != null) {
                exchange.meter.add(ConsumedCapacity.builder()
                        .tableName(rest.table.name())
                        .capacityUnits(0.0)
                        .build());
                return Task.defer(() -> cut(rest)).andFinally(exchange.pages::end);
            }
            return Task.defer(() -> read(previous.map(page -> page.nextLimit(share()))
                            .filter(limit -> given.limit() == null || limit < given.limit())
                            .orElse(given.limit())))
                    .andFinally(exchange.pages::end);
        });
    }

    private int hashOfRequestFrom(Map<String, AttributeValue> start) {
        return Objects.hash(view.table.id(), given.from(start, null));
    }

    private long share() {
        if (share == 0) {
            share = Math.min(exchange.settings.maxItemSize(), exchange.pages.share());
        }
        return share;
    }

    private Task<PageReply<R>> read(@Nullable Integer limit) {
        return gather(new Gathered(), given.startKey(), limit).then(page -> {
            if (given.countsOnly() && !view.rowFilter.isGuarded()) {
                return Task.of(new PageReply<>(page.response(), null, page.count(), page.scanned(), page.lastKey()));
            }
            if (!given.countsOnly() && view.isAnswered(page)) {
                return Task.of(page);
            }
            Table table = view.table;
            if (table.keys().sort() != null
                    || table instanceof DescribedTable
                    || page.rows().stream().noneMatch(StoredRow::hasPointers)) {
                return unpack(table, page, limit);
            }
            // Parts are found by the item's whole key, of which the schema may have left out the sort key.
            return exchange.catalog
                    .described(table.id(), exchange.dynamo)
                    .then(described -> described.keys().equals(table.keys())
                            ? unpack(described, page, limit)
                            : new PageReader<>(exchange, given, described, send).read());
        });
    }

    private static final class Gathered {
        final List<Map<String, AttributeValue>> items = new ArrayList<>();
        int count;
        int scanned;
        long bytes;
    }

    /** Reads on where part rows have used up some of the caller's limit. */
    private Task<PageReply<R>> gather(Gathered gathered, Map<String, AttributeValue> start, @Nullable Integer limit) {
        return send.apply(view.sent.from(start, limit)).then(raw -> {
            PageReply<R> page = view.withoutOwnRows(raw);
            gathered.items.addAll(page.rows());
            gathered.count += page.count();
            gathered.scanned += page.scanned();
            if (limit != null
                    && page.scanned() < Math.min(limit, raw.scanned())
                    && !page.lastKey().isEmpty()) {
                gathered.bytes += page.rows().stream().mapToLong(ItemSize::of).sum();
                if (gathered.bytes < PAGE_BYTES) {
                    return gather(gathered, page.lastKey(), limit - page.scanned());
                }
            }
            return Task.of(
                    new PageReply<>(page.response(), gathered.items, gathered.count, gathered.scanned, page.lastKey()));
        });
    }

    /** Answers with as many of the rows as fit, and keeps the others. */
    private Task<PageReply<R>> cut(Rest<R> rest) {
        List<Map<String, AttributeValue>> all = rest.page.rows();
        List<StoredRow> rows = all.stream()
                .map(row -> new StoredRow(rest.table, row, row, view.projection))
                .toList();
        int fitting = Unpacker.fitting(rows, share(), exchange.settings);
        Map<String, AttributeValue> lastKey =
                fitting < all.size() ? rest.table.keys().select(all.get(fitting - 1)) : rest.page.lastKey();
        return Unpacker.unpackPage(exchange, rows.subList(0, fitting), Reading.EVENTUAL)
                .map(unpacked -> {
                    if (fitting < all.size()) {
                        int left = all.size() - fitting;
                        exchange.pages.endedEarly(
                                hashOfRequestFrom(lastKey),
                                fitting,
                                Unpacker.unpackedBytes(rows.subList(0, fitting), exchange.settings));
                        exchange.pages.keepRest(
                                send.from(lastKey),
                                new Rest<>(
                                        new PageReply<>(
                                                rest.page.response(),
                                                List.copyOf(all.subList(fitting, all.size())),
                                                left,
                                                left,
                                                rest.page.lastKey()),
                                        rest.table,
                                        rest.readNanos),
                                rest.readNanos);
                    }
                    List<Map<String, AttributeValue>> items =
                            unpacked.stream().flatMap(Optional::stream).toList();
                    return new PageReply<>(rest.page.response(), items, items.size(), fitting, lastKey);
                });
    }

    private Task<PageReply<R>> unpack(Table table, PageReply<R> page, @Nullable Integer limit) {
        RowFilter.PassedRows candidates = view.rowFilter.candidates(table, page.rows(), view.projection);
        List<StoredRow> rows = candidates.toUnpack();
        int fitting = Unpacker.fitting(rows, share(), exchange.settings);
        if (fitting < rows.size() && !given.consistent() && given.index() == null && given.filter() == null) {
            // A cursor needs the table's real keys.
            return exchange.catalog
                    .describedIfPossible(table.id(), exchange.dynamo)
                    .then(known ->
                            known instanceof DescribedTable && known.keys().equals(table.keys())
                                    ? cut(new Rest<>(page, known, System.nanoTime()))
                                    : read(fitting));
        } else if (fitting < rows.size()) {
            // A limit counts the rows that a filter drops too, so this one lets no more through than fit.
            return read(fitting);
        }
        return candidates.matches(exchange, Reading.of(given.consistent())).map(items -> {
            boolean endedEarly = limit != null && !limit.equals(given.limit()) && page.scanned() >= limit;
            if (endedEarly && !page.lastKey().isEmpty()) {
                exchange.pages.endedEarly(
                        hashOfRequestFrom(page.lastKey()),
                        page.scanned(),
                        Unpacker.unpackedBytes(rows, exchange.settings));
            }
            return new PageReply<>(
                    page.response(), given.countsOnly() ? null : items, items.size(), page.scanned(), page.lastKey());
        });
    }
}
