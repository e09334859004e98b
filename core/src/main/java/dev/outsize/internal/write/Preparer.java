package dev.outsize.internal.write;

import static java.util.Objects.requireNonNull;

import dev.outsize.OutsizeException;
import dev.outsize.internal.exchange.AssumedKeys;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.memory.Memory;
import dev.outsize.internal.memory.MergedAppends;
import dev.outsize.internal.memory.Slot;
import dev.outsize.internal.plan.Plan;
import dev.outsize.internal.read.StoredRow;
import dev.outsize.internal.read.Unpacker;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.value.ItemAttribute;
import dev.outsize.internal.value.SparseList;
import dev.outsize.internal.value.ValueWriter;
import dev.outsize.internal.value.WrittenValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/**
 * Prepares one of the caller's writes. The decisions are made by {@link Evaluation}, {@link Planner} and {@link Rewrite}, which
 * send nothing. This class fetches what each of them needs.
 */
record Preparer(Exchange exchange, ValueWriter writer, WriteExpressions write) implements Change {
    /** The tables are looked up one at a time, so that each is described once. */
    static Task<List<Preparer>> of(Exchange exchange, ValueWriter writer, List<Write> writes) {
        return Task.each(
                writes,
                1,
                write -> exchange.table(write.table())
                        .map(table -> new Preparer(
                                exchange, writer, WriteExpressions.of(table, write, !exchange.settings.readOnly()))));
    }

    /** The row that a write would change, as it is stored now. A put's key is only as sure as the table's keys are. */
    static Task<Map<String, AttributeValue>> currentRow(Exchange exchange, Table table, Write write) {
        Function<Table, Task<Map<String, AttributeValue>>> read =
                known -> exchange.currentRow(known.id(), known.keys().select(write.attributes()));
        return write.kind() != Write.Kind.PUT
                ? exchange.currentRow(table.id(), write.attributes())
                : read.apply(table)
                        .recover(
                                DynamoDbException.class,
                                failure -> AssumedKeys.recover(
                                        exchange,
                                        List.of(table),
                                        failure,
                                        described -> read.apply(requireNonNull(described.get(table.id())))));
    }

    /** Writes that DynamoDB carries out by itself do not wait, so a hot counter is as quick as ever. */
    @Override
    public Optional<Slot> turn(Basis basis) {
        return !write.isBlind() && (basis.row() != null || readsFirst(basis) || remembered(basis) != null)
                ? write.slot(Slot.Topic.TURN)
                : Optional.empty();
    }

    @Override
    public Task<Prepared> prepare(Basis basis) {
        Map<String, AttributeValue> seen = basis.row();
        if (seen != null) {
            return from(basis, seen);
        }
        Map<String, AttributeValue> remembered = remembered(basis);
        if (remembered == null) {
            return readsFirst(basis) ? afterReading(basis) : pack(basis, null);
        }
        // Memory may be out of date, so only the row itself can fail a write. Nor may memory be the source of a new
        // part: the list may have been erased since, and the part would store its elements again.
        return Task.defer(() -> evaluate(Evaluation.begin(write, remembered, true)))
                .then(evaluation -> evaluation.succeeds()
                        ? pack(basis, evaluation).map(Optional::of)
                        : Task.of(Optional.<Prepared>empty()))
                .recover(OutsizeException.class, perhapsStale -> Task.of(Optional.empty()))
                .then(prepared -> prepared.filter(ready -> ready.leasedParts().isEmpty())
                        .map(Task::of)
                        .orElseGet(() -> afterReading(basis)));
    }

    private @Nullable Map<String, AttributeValue> remembered(Basis basis) {
        Map<String, AttributeValue> row =
                basis.source() == Basis.Source.MEMORY_IF_POSSIBLE ? write.remembered(exchange.kept) : null;
        return row == null
                        || write.write().isRepeatIn(row)
                        || write.slot(Slot.Topic.TURN)
                                .filter(new Contention(exchange)::isOn)
                                .isPresent()
                ? null
                : row;
    }

    private boolean readsFirst(Basis basis) {
        return basis.source() == Basis.Source.READ
                || (!write.isBlind()
                        && (write.needsRow()
                                || write.slot(Slot.Topic.READ_FIRST)
                                        .filter(exchange.memory::knows)
                                        .isPresent()));
    }

    private Task<Prepared> afterReading(Basis basis) {
        return currentRow(exchange, write.table(), write.write()).then(row -> from(basis, row));
    }

    private Task<Prepared> from(Basis basis, Map<String, AttributeValue> row) {
        if (write.write().isRepeatIn(row)) {
            throw new MergedAppends.Repeated();
        }
        Evaluation begun = Evaluation.begin(write, row, false);
        return exchange.editing(
                begun.heapBytes(write, exchange.settings),
                false,
                () -> evaluate(begun).then(evaluation -> pack(basis, evaluation)));
    }

    /** Fetches parts only if the row's plain attributes do not already fail the write. */
    private Task<Evaluation> evaluate(Evaluation begun) {
        Map<String, AttributeValue> row = begun.row();
        exchange.metrics.evaluated(begun.packed().isEmpty() ? 0 : 1);
        if (!begun.succeeds()) {
            return Task.of(begun);
        }
        Map<String, SparseList.Need> needs = begun.needs(write, exchange.settings);
        Map<String, SparseList> lists = new ConcurrentHashMap<>();
        StoredRow whole = StoredRow.only(
                write.table(), row, attribute -> begun.packed().contains(attribute) && !needs.containsKey(attribute));
        return Task.each(
                        needs.entrySet(),
                        1,
                        need -> exchange.open(
                                        write.table(),
                                        row,
                                        need.getKey(),
                                        need.getValue(),
                                        exchange.settings.maxItemSize())
                                .map(list -> lists.computeIfAbsent(need.getKey(), first -> list)))
                .then(opened -> Unpacker.unpack(exchange, whole, Reading.EVENTUAL))
                .then(unpacked -> Task.compute(() -> begun.with(write, unpacked, lists)));
    }

    /** Decides where the values go, makes their envelopes, and puts those into the request. */
    private Task<Prepared> pack(Basis basis, @Nullable Evaluation evaluation) {
        NextRow next = NextRow.of(write, evaluation, exchange.settings, basis.tidies());
        ValueWriter keeping = basis.keepsParts() ? writer.keepingUnchanged() : writer;
        ValueWriter current = evaluation == null
                ? keeping
                : keeping.over(
                        evaluation.row(),
                        evaluation.readWhole(),
                        evaluation.results().keySet());
        return WriteValues.of(next.table(), exchange.settings, next.values())
                .then(values -> current.plan(next.table(), values.planned(), next.others(), basis.room())
                        .then(plan -> new PlanCheck(exchange, next.table(), values, plan)
                                .tableAsNeeded(current)
                                .then(known -> {
                                    if (!known.planHolds()) {
                                        Preparer informed = new Preparer(
                                                exchange,
                                                writer,
                                                WriteExpressions.of(
                                                        known.table(), write.write(), !exchange.settings.readOnly()));
                                        return informed.prepare(
                                                evaluation == null || evaluation.remembered()
                                                        ? basis
                                                        : basis.seeing(evaluation.row()));
                                    }
                                    return envelopes(known.table(), values, plan, next, evaluation, current)
                                            .then(written -> Rewrite.of(
                                                            write.on(known.table()),
                                                            basis,
                                                            evaluation,
                                                            plan,
                                                            written,
                                                            values.foreign())
                                                    .map(this::checked)
                                                    .orElseGet(() -> afterReading(basis)));
                                })));
    }

    /** The denial may have had another cause, so it is believed only for a minute. */
    private boolean isRowDenied() {
        Memory.Fact<Boolean> denial = exchange.memory.recall(
                Slot.of(Slot.Topic.ROW_DENIED, write.table().id()), Boolean.class);
        return denial != null
                && denial.isNewerThan(
                        Duration.ofMinutes(1), exchange.settings.clock().instant());
    }

    private Task<Prepared> checked(Prepared prepared) {
        boolean denied = prepared.asksForRow() && isRowDenied();
        Prepared ready = denied ? prepared.withoutAskingForRow() : prepared;
        WrittenSize size = new WrittenSize(ready);
        long maximum = exchange.settings.maxItemSize();
        if (!ready.hasReadRow() && size.isLargeUpdate(maximum)) {
            return currentRow(exchange, ready.table(), write.write())
                    .map(row -> new WrittenSize(ready.beside(row)).requireWithin(maximum));
        }
        return Task.of(size.requireWithin(maximum));
    }

    /** A blob's envelope needs its hash, so blobs are uploaded here. They go one at a time, to keep memory bounded. */
    private static Task<List<WrittenValue>> envelopes(
            Table table,
            WriteValues values,
            Plan plan,
            NextRow next,
            @Nullable Evaluation evaluation,
            ValueWriter writer) {
        if (plan.packed().isEmpty() && values.blobs().isEmpty() && next.lists().isEmpty()) {
            return Task.of(List.of());
        }
        Map<String, AttributeValue> key = table.keys().select(values.planned());
        Function<String, ItemAttribute> named = attribute -> new ItemAttribute(table, key, attribute);
        return Task.all(
                        List.of(
                                Task.each(
                                        values.blobs().entrySet(),
                                        1,
                                        blob -> writer.write(named.apply(blob.getKey()), blob.getValue())),
                                Task.each(
                                        plan.packed(),
                                        Task.cores(),
                                        packed -> writer.write(named.apply(packed.attribute()), packed)),
                                Task.each(
                                        next.lists().entrySet(),
                                        1,
                                        list -> writer.write(
                                                named.apply(list.getKey()),
                                                list.getValue().value(),
                                                evaluation == null
                                                                || !evaluation
                                                                        .results()
                                                                        .containsKey(list.getKey())
                                                        ? null
                                                        : evaluation.sparse().get(list.getKey()),
                                                list.getValue().change()))),
                        1)
                .map(kinds -> kinds.stream().flatMap(List::stream).toList());
    }
}
