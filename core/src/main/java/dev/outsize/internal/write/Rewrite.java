package dev.outsize.internal.write;

import static java.util.Objects.requireNonNull;

import dev.outsize.RequestRefusedException;
import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Operand;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.expression.UpdateExpression.Action;
import dev.outsize.internal.expression.UpdateExpression.Clause;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.plan.Plan;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.value.WrittenValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Makes the request that commits a write. It is the caller's own, with envelopes in place of packed values, and with results
 * in place of the terms and actions that DynamoDB cannot carry out. Whatever those results were worked out from is pinned.
 * Every other term and action stays DynamoDB's, under a guard, so counters and versions are as atomic as ever.
 */
final class Rewrite {
    private final WriteExpressions write;
    private final @Nullable Evaluation resolution;
    private final Placeholders placeholders;
    private final Set<String> packed;
    private final Map<String, AttributeValue> stored;
    private final Map<String, Optional<AttributeValue>> pins = new LinkedHashMap<>();
    private final Set<String> guarded = new LinkedHashSet<>();
    private final List<Operand.Path> copied = new ArrayList<>();
    private final Set<String> computed = new HashSet<>();

    private Rewrite(WriteExpressions write, @Nullable Evaluation resolution, Map<String, AttributeValue> foreign) {
        this.write = write;
        this.resolution = resolution;
        this.placeholders = write.placeholders();
        this.packed = resolution == null ? Set.of() : resolution.packed();
        this.stored = new LinkedHashMap<>(foreign);
    }

    /** Empty if the guards do not fit beside the caller's condition, so that the row has to be read first. */
    static Optional<Prepared> of(
            Table table,
            WriteExpressions write,
            @Nullable Evaluation resolution,
            Plan plan,
            List<WrittenValue> values,
            Map<String, AttributeValue> foreign) {
        if (resolution != null && resolution.fails()) {
            return Optional.of(failing(table, write, resolution, plan));
        } else if (values.isEmpty() && foreign.isEmpty() && write.isBlind()) {
            return Optional.of(new Prepared(
                    table,
                    write,
                    write.write(),
                    plan,
                    values,
                    resolution,
                    new Assumptions(write.guards(), Map.of(), Set.of(), List.of()),
                    Set.of(),
                    false));
        }
        return new Rewrite(write, resolution, foreign).with(table, plan, values);
    }

    /** A write that the client has found to fail. Only a transaction sends it, and no row can make its condition true. */
    private static Prepared failing(Table table, WriteExpressions write, Evaluation resolution, Plan plan) {
        Write given = write.write();
        Write sent = new Write(
                given.kind(),
                given.table(),
                given.kind() == Write.Kind.PUT ? table.keys().select(given.attributes()) : given.attributes(),
                given.kind() == Write.Kind.UPDATE ? "REMOVE #row" : null,
                "attribute_exists(#row) AND attribute_not_exists(#row)",
                Map.of("#row", PartRow.KIND),
                null,
                given.oldItemOnFailure());
        Assumptions none = new Assumptions(write.guards(), Map.of(), Set.of(), List.of());
        return new Prepared(table, write, sent, plan, List.of(), resolution, none, Set.of(), true);
    }

    private Optional<Prepared> with(Table table, Plan plan, List<WrittenValue> values) {
        values.forEach(each ->
                stored.put(each.value().attribute(), each.value().envelope().toValue()));
        String update = update();
        Set<String> guardedForUpdate = Set.copyOf(guarded);
        String own = condition();
        for (WrittenValue each : values) {
            Envelope pin = each.pin();
            if (pin != null) {
                keep(each.value().attribute(), pin.toValue());
            }
        }
        guarded.removeAll(pins.keySet());
        Assumptions assumptions = new Assumptions(write.guards(), pins, guarded, copied);
        String condition = assumptions.isEmpty() && packed.isEmpty()
                ? write.write().condition()
                : assumptions.before(own, Set.of());
        if (!ConditionExpression.fits(condition) && !assumptions.isEmpty()) {
            condition = withFewerGuards(assumptions, own);
            if (!ConditionExpression.fits(condition)
                    && !Objects.equals(condition, write.write().condition())) {
                if (resolution == null || resolution.remembered()) {
                    return Optional.empty();
                } else if (!resolution.succeeds()) {
                    return Optional.of(failing(table, write, resolution, plan));
                }
                condition = asPins(resolution, assumptions, guardedForUpdate);
            }
        }
        Write given = write.write();
        Map<String, AttributeValue> row = given.attributes();
        if (given.kind() == Write.Kind.PUT && !stored.isEmpty()) {
            row = new LinkedHashMap<>(row);
            row.putAll(stored);
        }
        Write sent = new Write(
                given.kind(),
                given.table(),
                row,
                update,
                condition,
                placeholders.names(update, condition),
                placeholders.values(update, condition),
                assumptions.isEmpty() ? given.oldItemOnFailure() : Write.ALL_OLD);
        return Optional.of(new Prepared(table, write, sent, plan, values, resolution, assumptions, computed, false));
    }

    private @Nullable String update() {
        UpdateExpression update = write.update();
        if (update == null) {
            return null;
        }
        UpdateExpression.Builder sent = new UpdateExpression.Builder();
        write.edits().forEach((attribute, actions) -> edit(attribute, actions, sent));
        for (Action action : update.actions()) {
            String target = action.target().attribute(placeholders);
            AttributeValue envelope = stored.get(target);
            if (envelope != null && action.assigned(placeholders) != null) {
                sent.add(action.clause(), action.assigning(placeholders.addValue(envelope)));
            } else if (!computed.contains(target)) {
                sent.add(action.clause(), action.text());
                continue;
            }
            placeholders.retire(action.text());
        }
        stored.forEach((attribute, envelope) -> {
            // The planner has packed a value that the update leaves alone, to make room.
            if (!write.values().containsKey(attribute) && !write.edits().containsKey(attribute)) {
                pin(attribute);
                computed.add(attribute);
                sent.add(Clause.SET, placeholders.addName(attribute) + "=" + placeholders.addValue(envelope));
            }
        });
        return stored.isEmpty() && computed.isEmpty() ? update.text() : sent.build();
    }

    /** Sets the attribute to its result if that is packed or comes from a packed value. Otherwise it guards the actions. */
    private void edit(String attribute, List<Action> actions, UpdateExpression.Builder sent) {
        List<String> inputs =
                actions.stream().flatMap(action -> action.inputs(placeholders)).toList();
        if (resolution == null || (!stored.containsKey(attribute) && Collections.disjoint(inputs, packed))) {
            inputs.stream().filter(write.guarded()::contains).forEach(guarded::add);
            actions.stream()
                    .flatMap(Action::copied)
                    .flatMap(Operand::paths)
                    .filter(path -> !path.isTopLevel())
                    .forEach(copied::add);
            return;
        }
        inputs.forEach(this::pin);
        computed.add(attribute);
        String name = placeholders.addName(attribute);

        Optional.ofNullable(stored.get(attribute))
                .or(() -> requireNonNull(resolution.results().get(attribute)))
                .ifPresentOrElse(
                        value -> sent.add(Clause.SET, name + "=" + placeholders.addValue(value)),
                        () -> sent.add(Clause.REMOVE, name));
    }

    private @Nullable String condition() {
        ConditionExpression condition = write.condition();
        if (condition == null) {
            return null;
        }
        return condition.asOperand(condition.replacing(each -> {
            List<String> inspected = ConditionExpression.inspected(each.term(), placeholders);
            if (resolution == null || Collections.disjoint(inspected, packed)) {
                inspected.stream().filter(write.guarded()::contains).forEach(guarded::add);
                return null;
            }
            inspected.forEach(this::pin);
            placeholders.retire(condition.textOf(each.term()));
            return placeholders.constant(resolution.item().holds(each.term()));
        }));
    }

    /**
     * For a condition that has grown past DynamoDB's limits. It leaves out the guards of attributes whose envelope could
     * only make the write fail, because the failure is then looked into as a guard's would be.
     */
    private @Nullable String withFewerGuards(Assumptions assumptions, @Nullable String own) {
        Set<String> needless = new HashSet<>(guarded);
        ConditionExpression condition = write.condition();
        if (condition != null) {
            condition.terms().stream()
                    .filter(each -> each.mayPassOnEnvelope(placeholders))
                    .forEach(each -> ConditionExpression.inspected(each.term(), placeholders)
                            .forEach(needless::remove));
        }
        write.edits()
                .values()
                .forEach(actions ->
                        actions.forEach(action -> action.inputs(placeholders).forEach(needless::remove)));
        needless.addAll(refusingEnvelopes());
        boolean addsNothing = pins.isEmpty() && copied.isEmpty() && needless.containsAll(guarded);
        return addsNothing ? write.write().condition() : assumptions.before(own, needless);
    }

    /** The attributes in which DynamoDB would refuse to carry out the update if they held an envelope. */
    private Set<String> refusingEnvelopes() {
        return write.edits().entrySet().stream()
                .filter(edit -> !computed.contains(edit.getKey()))
                .flatMap(edit -> edit.getValue().stream())
                .flatMap(Action::collections)
                .map(path -> path.attribute(placeholders))
                .collect(Collectors.toSet());
    }

    /** For a true condition that is still too long. A pin on each attribute that decides it stands for all of it. */
    private @Nullable String asPins(Evaluation known, Assumptions assumptions, Set<String> guardedForUpdate) {
        ConditionExpression condition = write.condition();
        if (condition != null) {
            known.item().deciding(condition.root()).forEach(this::pin);
            placeholders.retire(condition.text());
        }
        guarded.retainAll(guardedForUpdate);
        guarded.removeAll(pins.keySet());
        String pinned = assumptions.before(null, refusingEnvelopes());
        if (!ConditionExpression.fits(pinned)) {
            throw new RequestRefusedException(
                    "The expressions for " + write.table().describe(write.values())
                            + " look into so many attributes that Outsize cannot check, within DynamoDB's limit on a condition,"
                            + " that none is packed or changed meanwhile. Nothing was written. Name fewer attributes, or"
                            + " compare a version number instead.");
        }
        return pinned;
    }

    private void pin(String attribute) {
        pins.put(attribute, Optional.ofNullable(requireNonNull(resolution).row().get(attribute)));
    }

    /** The envelope whose parts a value keeps is the one that was read, if the row was read at all. */
    private void keep(String attribute, AttributeValue envelope) {
        pins.putIfAbsent(attribute, Optional.of(envelope));
    }
}
