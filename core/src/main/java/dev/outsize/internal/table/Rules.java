package dev.outsize.internal.table;

import dev.outsize.Codec;
import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the builder and the schemas say about a table.
 *
 * @param otherwise class-level {@code @Large}, for attributes with no rule of their own
 * @param neverPacked attributes that DynamoDB or an extension must see, each with what it is. This overrules an
 *     attribute's rule
 * @param keys the primary keys that schemas declare, which need not be the table's; more than one means that they disagree
 * @param sparseIndexes indexes with a key that part rows lack
 */
public record Rules(
        Map<String, Packing> byAttribute,
        @Nullable Packing otherwise,
        Map<String, String> neverPacked,
        Set<TableKeys> keys,
        Set<String> sparseIndexes) {

    public static final Rules NONE = new Rules(Map.of(), null, Map.of(), Set.of(), Set.of());

    /** What an attribute among those that are never packed may be. */
    static final String KEY = "a key of the table or of an index";

    public static Rules of(String attribute, Packing packing) {
        return new Rules(Map.of(attribute, packing), null, Map.of(), Set.of(), Set.of());
    }

    public static Rules largeByDefault(Codec codec) {
        return byDefault(new Packing(Packing.Kind.LARGE, codec, 0));
    }

    public static Rules byDefault(Packing packing) {
        if (packing.cap().isSet()) {
            throw new ConfigurationException(
                    "@Large on a class has keepLast or keepBytes, which would drop elements of every list. Put the cap on the list's getter.");
        }
        return new Rules(Map.of(), packing, Map.of(), Set.of(), Set.of());
    }

    /** The attribute's own rule, or else the table's. */
    public @Nullable Packing of(String attribute) {
        return byAttribute.getOrDefault(attribute, otherwise);
    }

    public Cap capOf(String attribute) {
        Packing packing = byAttribute.get(attribute);
        return packing == null ? Cap.NONE : packing.cap();
    }

    public boolean isBlob(String attribute) {
        Packing packing = byAttribute.get(attribute);
        return packing != null && packing.kind() == Packing.Kind.BLOB;
    }

    /** Whether any value may be moved to part rows. */
    boolean needsRows(boolean hasObjectStore) {
        return Stream.concat(byAttribute.values().stream(), Stream.ofNullable(otherwise))
                .map(Packing::kind)
                .anyMatch(kind -> kind == Packing.Kind.SPLIT || (kind == Packing.Kind.LARGE && !hasObjectStore));
    }

    /** Whether attributes without a rule are packed only in a row that DynamoDB would refuse. Any other default overrules that. */
    public boolean packsOnOverflow() {
        return otherwise != null && otherwise.kind() == Packing.Kind.OVERFLOW;
    }

    public boolean isEmpty() {
        return byAttribute.isEmpty() && otherwise == null;
    }

    /** Both, where one class or the builder gives them. */
    public Rules and(Rules other) {
        return and(other, "Keep one of them.", "Keep one of them.");
    }

    /** Adds a class's rules to a table's. Those that the builder gave take the place of the class's own. */
    Rules andClass(Rules added, Rules builder) {
        Map<String, Packing> unsettled = new HashMap<>(added.byAttribute);
        // Being a blob decides an attribute's Java type, so no rule can overrule it.
        unsettled
                .keySet()
                .removeIf(attribute -> builder.byAttribute.containsKey(attribute)
                        && builder.isBlob(attribute) == added.isBlob(attribute));
        return and(
                new Rules(
                        unsettled,
                        builder.otherwise == null || builder.packsOnOverflow() ? added.otherwise : null,
                        added.neverPacked,
                        added.keys,
                        added.sparseIndexes),
                "Rules belong to a table and an attribute name. Use the same one in every class, or settle it on the builder with .table(name, t -> t.rule(attribute, rule)).",
                "Use the same one on every class, or settle it on the builder with .table(name, t -> t.largeByDefault()).");
    }

    private Rules and(Rules other, String attributeRemedy, String tableRemedy) {
        Map<String, Packing> rules = new HashMap<>(byAttribute);
        other.byAttribute.forEach((attribute, packing) -> rules.merge(
                attribute,
                packing,
                (a, b) -> agreed("Attribute " + Printable.quote(attribute), a, b, attributeRemedy)));
        Map<String, String> visible = new HashMap<>(other.neverPacked);
        visible.putAll(neverPacked);
        Packing fallback =
                otherwise == null || (packsOnOverflow() && other.otherwise != null) ? other.otherwise : otherwise;
        return new Rules(
                Map.copyOf(rules),
                fallback == null || other.otherwise == null || other.packsOnOverflow()
                        ? fallback
                        : agreed("The table as a whole", fallback, other.otherwise, tableRemedy),
                Map.copyOf(visible),
                union(keys, other.keys),
                union(sparseIndexes, other.sparseIndexes));
    }

    /** The rules, with these attributes kept plain as keys are. */
    public Rules withKeys(Collection<String> attributes) {
        Map<String, String> indexed = new HashMap<>();
        attributes.forEach(attribute -> indexed.put(attribute, KEY));
        return and(new Rules(Map.of(), null, indexed, Set.of(), Set.of()));
    }

    private static Packing agreed(String subject, Packing a, Packing b, String remedy) {
        if (!a.equals(b)) {
            boolean oneIsBlob = (a.kind() == Packing.Kind.BLOB) != (b.kind() == Packing.Kind.BLOB);
            throw new ConfigurationException(subject + " has two different rules, " + a + " and " + b + ". "
                    + (oneIsBlob
                            ? "A blob takes no other rule: remove that rule, or store the two under different names."
                            : remedy));
        }
        return a;
    }

    private static <T> Set<T> union(Set<T> a, Set<T> b) {
        if (a.isEmpty() || b.isEmpty()) {
            return Set.copyOf(a.isEmpty() ? b : a);
        }
        return Stream.concat(a.stream(), b.stream()).collect(Collectors.toUnmodifiableSet());
    }
}
