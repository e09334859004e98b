package dev.outsize.internal.read;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Evaluator;
import dev.outsize.internal.expression.Evaluator.Truth;
import dev.outsize.internal.expression.Guards;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.Projection;
import dev.outsize.internal.expression.Validator;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A query's or scan's filter, shared between DynamoDB and the client. DynamoDB gets a form that lets a row through if a packed
 * value could make the filter true, and the client judges those rows.
 */
final class RowFilter {

    private final Placeholders placeholders;
    private final @Nullable ConditionExpression filter;
    private final Guards guards;
    private final Set<String> guarded;
    private final @Nullable String sent;

    /** Whether Outsize's own terms did not fit beside the filter, so that DynamoDB gets none and the client judges every row. */
    private final boolean whollyHere;

    /** All that the filter sees of a row in the scan of an index, or null if it sees everything. */
    private final @Nullable Set<String> projected;

    /** {@code spare} stands for the longest term that may yet be added to what is sent. */
    RowFilter(
            Table table,
            @Nullable String given,
            Placeholders placeholders,
            String spare,
            @Nullable Set<String> projected) {
        this.projected = projected;
        this.placeholders = placeholders;
        this.filter = given == null ? null : ConditionExpression.parse(given);
        this.guards = new Guards(table, placeholders);
        this.guarded = filter == null ? Set.of() : guards.among(filter.inspected(placeholders));
        String widened = filter == null || guarded.isEmpty() ? given : guards.passing(filter, guarded);
        this.whollyHere =
                filter != null && ConditionExpression.fits(given) && !ConditionExpression.fits(widened + spare);
        this.sent = whollyHere ? null : widened;
        if (filter != null && whollyHere) {
            new Validator(placeholders).check(filter.root());
            placeholders.retire(filter.text());
        }
    }

    @Nullable
    String sent() {
        return sent;
    }

    /** Whether DynamoDB's verdict stands for a row that holds no packed value. */
    boolean isSent() {
        return !whollyHere;
    }

    boolean isGuarded() {
        return whollyHere || !guarded.isEmpty();
    }

    /** The attributes that the client must see in order to judge a row. */
    Set<String> needed() {
        if (filter == null || !isGuarded()) {
            return Set.of();
        }
        Set<String> needed = filter.attributes(placeholders);
        if (projected != null) {
            needed.retainAll(projected);
        }
        return needed;
    }

    /** A local index can fetch other attributes from the table, but to the filter they are absent. */
    private Map<String, AttributeValue> seen(Map<String, AttributeValue> row) {
        if (projected == null) {
            return row;
        }
        Map<String, AttributeValue> seen = new HashMap<>(row);
        seen.keySet().retainAll(projected);
        return seen;
    }

    /** Sorts out the rows that DynamoDB let through, as far as that takes no part. */
    PassedRows candidates(Table known, List<Map<String, AttributeValue>> rows, Projection projection) {
        List<PassedRow> candidates = new ArrayList<>(rows.size());
        int judged = 0;
        for (Map<String, AttributeValue> row : rows) {
            Set<String> packed = guards.packedIn(seen(row), guarded);
            Truth truth = Truth.TRUE;
            if (whollyHere
                    || !packed.isEmpty()
                    || guarded.stream().anyMatch(attribute -> guards.fires(attribute, row))) {
                truth = new Evaluator(seen(row), placeholders)
                        .judge(requireNonNull(filter).root(), packed);
                judged++;
            }
            if (truth != Truth.FALSE) {
                candidates.add(new PassedRow(
                        new StoredRow(known, row, row, projection), truth == Truth.OPEN ? packed : Set.of()));
            }
        }
        return new PassedRows(candidates, judged);
    }

    /** A row, and the packed attributes without which it cannot be judged. */
    private record PassedRow(StoredRow stored, Set<String> open) {}

    /** The rows of a page that match, or may. */
    final class PassedRows {
        private final List<PassedRow> all;
        private final int judged;

        private PassedRows(List<PassedRow> all, int judged) {
            this.all = all;
            this.judged = judged;
        }

        /** The most that is unpacked for each row. */
        List<StoredRow> toUnpack() {
            return all.stream()
                    .map(each -> each.open.isEmpty()
                            ? each.stored
                            : StoredRow.only(
                                    each.stored.table(),
                                    each.stored.row(),
                                    attribute -> each.open.contains(attribute)
                                            || each.stored.projection().includes(attribute)))
                    .toList();
        }

        /** Fetches what the filter needs, and then the rest of the rows that match. */
        Task<List<Map<String, AttributeValue>>> matches(Exchange exchange, Reading reading) {
            exchange.metrics.evaluated(judged);
            List<StoredRow> open = all.stream()
                    .filter(each -> !each.open.isEmpty())
                    .map(each -> StoredRow.only(each.stored.table(), each.stored.row(), each.open::contains))
                    .toList();
            Task<List<StoredRow>> matching = open.isEmpty()
                    ? Task.of(toUnpack())
                    : Unpacker.unpackPage(exchange, open, reading)
                            .then(opened -> Task.compute(() -> judge(opened.iterator())));
            return matching.then(rows -> Unpacker.unpackPage(exchange, rows, reading))
                    .map(answers -> answers.stream().flatMap(Optional::stream).toList());
        }

        private List<StoredRow> judge(Iterator<Optional<Map<String, AttributeValue>>> opened) {
            List<StoredRow> matching = new ArrayList<>();
            for (PassedRow each : all) {
                if (each.open.isEmpty()) {
                    matching.add(each.stored);
                    continue;
                }
                opened.next().ifPresent(values -> {
                    Map<String, AttributeValue> item = new HashMap<>(seen(each.stored.row()));
                    item.putAll(values);
                    if (new Evaluator(item, placeholders)
                            .holds(requireNonNull(filter).root())) {
                        matching.add(each.stored.knowing(values));
                    }
                });
            }
            return matching;
        }
    }
}
