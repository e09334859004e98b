package dev.outsize.internal.write;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.expression.Evaluator;
import dev.outsize.internal.expression.Guards;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.plan.Footprint;
import dev.outsize.internal.plan.Plan;
import dev.outsize.internal.read.StoredRow;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.value.WrittenValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/**
 * A write that is ready to commit once its parts are stored.
 *
 * @param sent the request that commits it
 * @param evaluation null if the row has not been seen
 * @param computed the attributes that the commit sets to values which the client has worked out
 * @param fails whether the client has found that the write fails, so that {@code sent} cannot succeed
 */
public record Prepared(
        WriteExpressions expressions,
        Basis basis,
        Write sent,
        Plan plan,
        List<WrittenValue> values,
        @Nullable Evaluation evaluation,
        Assumptions assumptions,
        Set<String> computed,
        boolean fails) {

    /** A write that gives attributes other stored forms, if they still have those of this row. */
    public static Prepared replacing(
            Table table,
            Map<String, AttributeValue> row,
            Map<String, AttributeValue> forms,
            List<WrittenValue> values) {
        Write given =
                Write.unconditional(Write.Kind.UPDATE, table.id(), table.keys().select(row));
        Placeholders placeholders = given.placeholders();
        Map<String, Optional<AttributeValue>> pins = new LinkedHashMap<>();
        UpdateExpression.Builder update = new UpdateExpression.Builder();
        forms.forEach((attribute, form) -> {
            update.add(
                    UpdateExpression.Clause.SET, placeholders.addName(attribute) + "=" + placeholders.addValue(form));
            pins.put(attribute, Optional.ofNullable(row.get(attribute)));
        });
        Assumptions assumptions = new Assumptions(new Guards(table, placeholders), pins, Set.of(), List.of());
        Write sent = given.with(
                given.attributes(),
                forms.isEmpty() ? null : update.build(),
                assumptions.before(null, Set.of()),
                placeholders);
        Footprint unplanned = new Footprint(Map.of());
        return new Prepared(
                WriteExpressions.of(table, given, false),
                Basis.of(row),
                sent,
                new Plan(List.of(), unplanned, unplanned),
                values,
                null,
                assumptions,
                Set.of(),
                false);
    }

    Table table() {
        return expressions.table();
    }

    /** The write as the caller made it. */
    Write given() {
        return expressions.write();
    }

    /** Why DynamoDB would refuse the update, if the client has found that it would. */
    @Nullable
    DynamoDbException invalid() {
        return fails ? requireNonNull(evaluation).invalid() : null;
    }

    /** The parts that must be committed within their lease. */
    List<PartId> leasedParts() {
        return values.isEmpty()
                ? List.of()
                : values.stream().flatMap(value -> value.leased().stream()).toList();
    }

    /** Whether the commit carries something that the client worked out from the row, and must not be applied twice. */
    boolean isPinned() {
        return evaluation != null
                && (!computed.isEmpty() || !evaluation.packed().isEmpty());
    }

    /** Whether starting again is no riskier than the SDK's own retry, because the client has judged nothing in DynamoDB's place. */
    boolean isRepeatable() {
        return !isPinned() && !assumptions.hasGuards();
    }

    boolean isFromMemory() {
        return evaluation != null && evaluation.remembered();
    }

    boolean hasReadRow() {
        return evaluation != null && !evaluation.remembered();
    }

    boolean hasSeen(Map<String, AttributeValue> row) {
        return evaluation != null && evaluation.row().equals(row);
    }

    /** The same write, whose row has been read only for its size. */
    Prepared beside(Map<String, AttributeValue> row) {
        return new Prepared(
                expressions, basis.seeing(row), sent, plan, values, evaluation, assumptions, computed, fails);
    }

    /** As much of the row as has been seen. */
    Map<String, AttributeValue> rowBefore() {
        return Objects.requireNonNullElse(
                basis.row() != null || evaluation == null ? basis.row() : evaluation.row(), Map.of());
    }

    /** Whether it was meant to make a smaller row than one that DynamoDB refused, and does not. */
    boolean isNoSmaller() {
        return basis.refusedSize() > 0 && plan.row().total() >= basis.refusedSize();
    }

    /** The basis for preparing it again at once, with no further read. */
    Basis sameBasis() {
        return hasReadRow() ? basis.seeing(requireNonNull(evaluation).row()) : basis;
    }

    /** The basis for a later attempt. One that needed its row needs it again, or it would only fail its guards. */
    Basis nextBasis() {
        return basis.from(evaluation == null ? Basis.Source.READ_IF_NEEDED : Basis.Source.READ);
    }

    /** Whether the row holds a nonce, stamp or part that only this write can have put there. */
    boolean showsIn(Map<String, AttributeValue> row) {
        return values.stream()
                .anyMatch(each -> each.showsIn(row.get(each.value().attribute())));
    }

    /** How many edits the row's lists are past those that this write read, or -1 if that cannot be told. */
    int editsSincePin(Map<String, AttributeValue> row) {
        return values.stream()
                .mapToInt(each -> each.editsSincePin(row.get(each.value().attribute())))
                .max()
                .orElse(-1);
    }

    /** Whether the caller's condition is false of a row in which the assumptions hold. */
    boolean failsOn(Map<String, AttributeValue> row) {
        Map<String, AttributeValue> item = new HashMap<>(row);
        if (evaluation != null) {
            evaluation
                    .packed()
                    .forEach(attribute ->
                            item.put(attribute, evaluation.item().item().get(attribute)));
        }
        return hasSeen(row)
                || !new Evaluator(item, expressions.placeholders())
                        .holds(requireNonNull(expressions.condition()).root());
    }

    /** Whether Outsize, and not the caller, asks for the row on a failed condition. */
    boolean asksForRow() {
        return sent.wantsOldItemOnFailure() && !given().wantsOldItemOnFailure();
    }

    Prepared withoutAskingForRow() {
        return sending(sent.withOldItemOnFailure(given().oldItemOnFailure()), values);
    }

    /** The same condition with nothing to store, for a transaction that is sent only to learn its reasons. */
    Prepared withoutNewParts() {
        return leasedParts().isEmpty() ? this : sending(sent.checkingOnly(table().keys(), sent.condition()), List.of());
    }

    private Prepared sending(Write other, List<WrittenValue> its) {
        return new Prepared(expressions, basis, other, plan, its, evaluation, assumptions, computed, fails);
    }

    /** One of the item's rows, with the values that this write has stored or read put back, which saves fetching them. */
    StoredRow stored(Map<String, AttributeValue> row) {
        Map<String, AttributeValue> known = new HashMap<>();
        for (WrittenValue each : values) {
            String attribute = each.value().attribute();
            if (each.value().envelope().toValue().equals(row.get(attribute))) {
                // Decoding normalises numbers, as DynamoDB would.
                plan.packed().stream()
                        .filter(packed -> packed.attribute().equals(attribute))
                        .forEach(packed -> known.put(attribute, packed.payload().toValue()));
            }
        }
        if (evaluation != null) {
            evaluation.readWhole().stream()
                    .filter(attribute -> Objects.equals(evaluation.row().get(attribute), row.get(attribute)))
                    .forEach(attribute ->
                            known.put(attribute, evaluation.item().item().get(attribute)));
        }
        return StoredRow.whole(table(), given().attributes(), row).knowing(known);
    }
}
