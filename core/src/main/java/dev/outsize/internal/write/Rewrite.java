package dev.outsize.internal.write;

import static java.util.Objects.requireNonNull;

import dev.outsize.RequestRefusedException;
import dev.outsize.internal.exchange.WrittenBytes;
import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Guards;
import dev.outsize.internal.expression.Operand;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.UpdateExpression;
import dev.outsize.internal.expression.UpdateExpression.Action;
import dev.outsize.internal.expression.UpdateExpression.Clause;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Sizes;
import dev.outsize.internal.plan.Plan;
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
    /** DynamoDB's limit on the names and values of a request's expressions, less room for the names. */
    private static final long MAX_VALUE_BYTES = (2 << 20) - (64 << 10);

    private final WriteExpressions write;
    private final Basis basis;
    private final Plan plan;
    private final @Nullable Evaluation evaluation;
    private final Placeholders placeholders;
    private final Set<String> packed;
    private final Map<String, AttributeValue> stored;
    private final Map<String, Optional<AttributeValue>> pins = new LinkedHashMap<>();
    private final Set<String> guarded = new LinkedHashSet<>();
    private final List<Operand.Path> copied = new ArrayList<>();
    private final Set<String> computed = new HashSet<>();

    private Rewrite(
            WriteExpressions write,
            Basis basis,
            @Nullable Evaluation evaluation,
            Plan plan,
            Map<String, AttributeValue> foreign) {
        this.write = write;
        this.basis = basis;
        this.plan = plan;
        this.evaluation = evaluation;
        this.placeholders = write.write().placeholders();
        this.packed = evaluation == null ? Set.of() : evaluation.packed();
        this.stored = new LinkedHashMap<>(foreign);
    }

    /** Empty if no safe request can be made until the row has been read. */
    static Optional<Prepared> of(
            WriteExpressions write,
            Basis basis,
            @Nullable Evaluation evaluation,
            Plan plan,
            List<WrittenValue> values,
            Map<String, AttributeValue> foreign) {
        if (values.isEmpty() && foreign.isEmpty() && write.isBlind()) {
            return Optional.of(new Prepared(
                    write,
                    basis,
                    write.write(),
                    plan,
                    values,
                    evaluation,
                    Assumptions.none(write.guards()),
                    Set.of(),
                    false));
        }
        Rewrite rewrite = new Rewrite(write, basis, evaluation, plan, foreign);
        return evaluation != null && evaluation.fails() ? Optional.of(rewrite.failing()) : rewrite.with(values);
    }

    /** A write that the client has found to fail. Only a transaction sends it, and no row can make its condition true. */
    private Prepared failing() {
        Placeholders own = new Placeholders(Map.of(), Map.of());
        String never = own.constant(false) + " AND " + own.constant(true);
        Write sent = write.write()
                .with(write.write().attributes(), null, never, own)
                .checkingOnly(write.table().keys(), never);
        return new Prepared(
                write, basis, sent, plan, List.of(), evaluation, Assumptions.none(write.guards()), Set.of(), true);
    }

    private Optional<Prepared> with(List<WrittenValue> values) {
        Write given = write.write();
        values.forEach(each ->
                stored.put(each.value().attribute(), each.value().envelope().toValue()));
        String update = update();
        Set<String> guardedForUpdate = Set.copyOf(guarded);
        String own = condition();
        for (WrittenValue each : values) {
            Envelope pin = each.pin();
            if (pin != null) {
                // The envelope whose parts a value keeps is the one that was read, if the row was read at all.
                pins.putIfAbsent(each.value().attribute(), Optional.of(pin.toValue()));
            }
        }
        if (evaluation == null && !Collections.disjoint(pins.keySet(), write.guarded())) {
            // A kept pointer's pin lets an envelope through, and DynamoDB would judge that in place of the value.
            return Optional.empty();
        }
        guarded.removeAll(pins.keySet());
        Assumptions assumptions = new Assumptions(new Guards(write.table(), placeholders), pins, guarded, copied);
        String condition =
                assumptions.isEmpty() && packed.isEmpty() ? given.condition() : assumptions.before(own, Set.of());
        if (!assumptions.isEmpty() && !fits(update, condition)) {
            condition = withFewerGuards(assumptions, own);
            if (!fits(update, condition)) {
                if (evaluation == null || evaluation.remembered()) {
                    return Optional.empty();
                } else if (!evaluation.succeeds()) {
                    return Optional.of(failing());
                }
                condition = asPins(evaluation, assumptions, guardedForUpdate);
            }
        }
        if (!fits(update, condition) && (!assumptions.isEmpty() || !Objects.equals(update, given.update()))) {
            throw new RequestRefusedException(
                    "The expressions for " + write.table().describe(write.values())
                            + " are so near DynamoDB's limits that Outsize cannot add"
                            + " its checks that no attribute is packed or changed meanwhile. Nothing was written. Name fewer attributes, or compare a version number instead.");
        }
        Map<String, AttributeValue> row = given.attributes();
        if (given.kind() == Write.Kind.PUT && !stored.isEmpty()) {
            row = new LinkedHashMap<>(row);
            row.putAll(stored);
        }
        Write sent = given.with(row, update, condition, placeholders);
        return Optional.of(new Prepared(
                write,
                basis,
                assumptions.isEmpty() ? sent : sent.withOldItemOnFailure(Write.ALL_OLD),
                plan,
                values,
                evaluation,
                assumptions,
                computed,
                false));
    }

    /** Whether a request is within DynamoDB's limits. An expression that is the caller's own is for DynamoDB to judge. */
    private boolean fits(@Nullable String update, @Nullable String condition) {
        Map<String, AttributeValue> values = placeholders.values(update, condition);
        return (Objects.equals(update, write.write().update()) || UpdateExpression.fits(update))
                && (Objects.equals(condition, write.write().condition()) || ConditionExpression.fits(condition))
                && (values == null
                        || WrittenBytes.of(values, MAX_VALUE_BYTES) <= MAX_VALUE_BYTES
                        || Sizes.AT_LEAST.of(values) <= MAX_VALUE_BYTES);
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
        boolean tooLargeToSend = evaluation != null
                && evaluation.succeeds()
                && WrittenBytes.of(
                                Objects.requireNonNullElse(write.write().values(), Map.<String, AttributeValue>of()),
                                MAX_VALUE_BYTES)
                        > MAX_VALUE_BYTES;
        if (evaluation == null
                || (!tooLargeToSend
                        && !write.write().isListCallOn(attribute)
                        && !stored.containsKey(attribute)
                        && Collections.disjoint(inputs, packed))) {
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
                .or(() -> requireNonNull(evaluation.results().get(attribute)))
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
            if (evaluation == null || Collections.disjoint(inspected, packed)) {
                inspected.stream().filter(write.guarded()::contains).forEach(guarded::add);
                return null;
            }
            inspected.forEach(this::pin);
            placeholders.retire(condition.textOf(each.term()));
            return placeholders.constant(evaluation.item().holds(each.term()));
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
        return assumptions.before(null, refusingEnvelopes());
    }

    private void pin(String attribute) {
        pins.put(attribute, Optional.ofNullable(requireNonNull(evaluation).row().get(attribute)));
    }
}
