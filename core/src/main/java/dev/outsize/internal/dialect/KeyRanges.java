package dev.outsize.internal.dialect;

import dev.outsize.internal.expression.Condition;
import dev.outsize.internal.expression.Condition.Operator;
import dev.outsize.internal.expression.Values;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Finds the queries that hold every item which a select can match. They may hold more, and never overlap. */
final class KeyRanges {
    private static final int MAX_PARTITIONS = 50;
    private static final int MAX_BRANCHES = 5000;
    private static final int MAX_BOUNDS = 100_000;
    private static final Comparator<AttributeValue> ORDER = Comparator.comparing(ValueType::of)
            .thenComparing((a, b) -> Values.compare(a, b).orElse(0));
    private static final Set<Operator> FROM_BELOW =
            EnumSet.of(Operator.EQUAL, Operator.GREATER, Operator.AT_LEAST, Operator.BEGINS_WITH);
    private static final Set<Operator> FROM_ABOVE = EnumSet.of(Operator.EQUAL, Operator.LESS, Operator.AT_MOST);

    private final Statement select;
    private final Spelling spelling;
    private final List<String> partition;
    private final List<String> sort;

    /** How many have been copied so far, which is the work that has been done. */
    private long bounds;

    private record Bound(String attribute, Operator operator, AttributeValue value) {}

    /** An index may have several attributes in either key. */
    KeyRanges(Statement select, List<String> partition, List<String> sort) {
        this.select = select;
        this.spelling = select.spelling();
        this.partition = partition;
        this.sort = sort;
    }

    boolean isKey(String attribute) {
        return partition.contains(attribute) || sort.contains(attribute);
    }

    boolean ascends() {
        return sort.isEmpty() || select.order().getOrDefault(sort.get(0), true);
    }

    /** The key conditions in the order of the result, or nothing if it takes a scan. */
    Optional<List<String>> queries() {
        Comparator<List<AttributeValue>> byPartition =
                (a, b) -> Arrays.compare(a.toArray(AttributeValue[]::new), b.toArray(AttributeValue[]::new), ORDER);
        Map<List<AttributeValue>, List<List<Bound>>> partitions = new TreeMap<>(
                select.order().getOrDefault(partition.get(0), true) ? byPartition : byPartition.reversed());
        for (List<Bound> branch : branches(new Condition.Junction(true, select.where()))) {
            List<AttributeValue> key = partition.stream()
                    .flatMap(attribute ->
                            values(branch, attribute, Set.of(Operator.EQUAL)).limit(1))
                    .toList();
            if (key.size() < partition.size()) {
                requireOrderable(0);
                return Optional.empty();
            }
            partitions.computeIfAbsent(key, first -> new ArrayList<>()).add(branch);
        }
        requireOrderable(partitions.size());
        requireFew(partitions.size(), MAX_PARTITIONS);
        List<String> queries = new ArrayList<>();
        partitions.forEach((key, branches) -> {
            List<Condition> equalities = IntStream.range(0, key.size())
                    .mapToObj(i -> term(partition.get(i), Operator.EQUAL, key.get(i)))
                    .toList();
            for (List<Condition> range :
                    sort.isEmpty() ? List.of(List.<Condition>of()) : ranges(sort.get(0), branches)) {
                queries.add(Spelling.text(Spelling.join(
                        true, Stream.concat(equalities.stream(), range.stream()).toList())));
            }
        });
        return Optional.of(queries);
    }

    private void requireOrderable(int partitions) {
        for (String attribute : select.order().keySet()) {
            if (partitions == 0) {
                throw Invalid.request(
                        "Must have at least one non-optional hash key condition in WHERE clause when using ORDER BY clause.");
            } else if (!isKey(attribute)) {
                throw Invalid.request("Variable reference " + Printable.quote(attribute)
                        + " in ORDER BY clause must be part of the primary key");
            } else if (partitions > 1
                    && !select.order().keySet().iterator().next().equals(partition.get(0))) {
                throw Invalid.request(
                        "Must have hash key in ORDER BY clause when more than one hash key condition specified in WHERE clause.");
            }
        }
    }

    /** The ways in which the condition can hold, each with what it says about the keys. */
    private Set<List<Bound>> branches(Condition condition) {
        if (condition instanceof Condition.Term term) {
            return branches(term);
        } else if (!(condition instanceof Condition.Junction)) {
            return Set.of(List.of());
        }
        Condition.Junction junction = (Condition.Junction) condition;
        Set<List<Bound>> all = new LinkedHashSet<>(junction.and() ? Set.of(List.of()) : Set.of());
        for (Condition each : junction.conditions()) {
            Set<List<Bound>> own = branches(each);
            requireFew(junction.and() ? all.size() * own.size() : all.size() + own.size(), MAX_BRANCHES);
            if (junction.and()) {
                bounds += size(all) * own.size() + size(own) * all.size();
                requireFew(bounds, MAX_BOUNDS);
                all = all.stream()
                        .flatMap(first -> own.stream()
                                .map(second -> Stream.concat(first.stream(), second.stream())
                                        .toList()))
                        .collect(Collectors.toCollection(LinkedHashSet::new));
            } else {
                all.addAll(own);
            }
        }
        return all;
    }

    private Set<List<Bound>> branches(Condition.Term term) {
        String key = spelling.attribute(term.operands().get(0));
        List<AttributeValue> values = term.operands().stream()
                .map(spelling::constant)
                .filter(Objects::nonNull)
                .toList();
        if (key == null
                || !isKey(key)
                || values.isEmpty()
                || values.size() < term.operands().size() - 1) {
            return Set.of(List.of());
        }
        return switch (term.operator()) {
            case IN ->
                values.stream()
                        .map(value -> List.of(new Bound(key, Operator.EQUAL, value)))
                        .collect(Collectors.toCollection(LinkedHashSet::new));
            case BETWEEN ->
                Set.of(List.of(
                        new Bound(key, Operator.AT_LEAST, values.get(0)),
                        new Bound(key, Operator.AT_MOST, values.get(1))));
            case EQUAL, LESS, AT_MOST, GREATER, AT_LEAST, BEGINS_WITH ->
                Set.of(List.of(new Bound(key, term.operator(), values.get(0))));
            default -> Set.of(List.of());
        };
    }

    /** One partition's conditions on the sort key: a point for each branch, or else one range around them all. */
    private List<List<Condition>> ranges(String key, List<List<Bound>> branches) {
        List<AttributeValue> points = branches.stream()
                .flatMap(branch -> values(branch, key, Set.of(Operator.EQUAL)).limit(1))
                .toList();
        if (points.size() == branches.size()) {
            Set<AttributeValue> distinct = new TreeSet<>(ascends() ? ORDER : ORDER.reversed());
            distinct.addAll(points);
            return distinct.stream()
                    .map(point -> List.of(term(key, Operator.EQUAL, point)))
                    .toList();
        }
        List<Bound> first = branches.get(0).stream()
                .filter(bound -> bound.attribute.equals(key))
                .toList();
        for (Bound bound : first) {
            if (branches.size() == 1 && (first.size() == 1 || bound.operator == Operator.BEGINS_WITH)) {
                return List.of(List.of(term(key, bound.operator, bound.value)));
            }
        }
        AttributeValue low = outermost(branches, key, FROM_BELOW, ORDER);
        AttributeValue high = outermost(branches, key, FROM_ABOVE, ORDER.reversed());
        if (low != null && high != null) {
            return ORDER.compare(low, high) > 0
                    ? List.of()
                    : List.of(List.of(Spelling.term(
                            Operator.BETWEEN, spelling.path(key), spelling.value(low), spelling.value(high))));
        }
        return List.of(
                low != null
                        ? List.of(term(key, Operator.AT_LEAST, low))
                        : high != null ? List.of(term(key, Operator.AT_MOST, high)) : List.of());
    }

    /** The loosest of the branches' tightest bounds on one side, or null if a branch is open there. */
    private static @Nullable AttributeValue outermost(
            List<List<Bound>> branches, String key, Set<Operator> side, Comparator<AttributeValue> inwards) {
        List<AttributeValue> tightest = branches.stream()
                .flatMap(branch -> values(branch, key, side).max(inwards).stream())
                .toList();
        return tightest.size() < branches.size() ? null : Collections.min(tightest, inwards);
    }

    private static Stream<AttributeValue> values(List<Bound> branch, String attribute, Set<Operator> operators) {
        return branch.stream()
                .filter(bound -> bound.attribute.equals(attribute) && operators.contains(bound.operator))
                .map(Bound::value);
    }

    private Condition term(String attribute, Operator operator, AttributeValue value) {
        return Spelling.term(operator, spelling.path(attribute), spelling.value(value));
    }

    private static long size(Set<List<Bound>> branches) {
        return branches.stream().mapToLong(List::size).sum();
    }

    private static void requireFew(long count, int most) {
        if (count > most) {
            throw Invalid.request("Too many decomposed read operations for a given query.");
        }
    }
}
