package dev.outsize.internal.expression;

import dev.outsize.PackedAttributeException;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.table.Table;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Terms that notice a packed value. An expression that looks into an attribute is sent with one, since DynamoDB would
 * otherwise judge the envelope. That goes for every attribute that could be packed, because a client cannot know what rules
 * another one has.
 */
public record Guards(Table table, Placeholders placeholders) {
    private static final AttributeValue BINARY = AttributeValue.fromS("B");

    /** Those of the inspected attributes that may hold an envelope. It refuses any that is closed to expressions. */
    public Set<String> among(Set<String> inspected) {
        Set<String> guarded = new LinkedHashSet<>();
        for (String attribute : inspected) {
            requireOpen(attribute);
            if (table.mayBePacked(attribute)) {
                guarded.add(attribute);
            }
        }
        return guarded;
    }

    /** Refuses an attribute that its rule closes to expressions. */
    public void requireOpen(String attribute) {
        Packing rule = table.rules().byAttribute().get(attribute);
        if (rule != null && (rule.kind() == Packing.Kind.BLOB || table.options().strictExpressions())) {
            throw refusal(
                    attribute,
                    "of table " + Printable.quote(table.name()) + " is " + rule,
                    rule.kind() == Packing.Kind.BLOB);
        }
    }

    /** Those of the attributes whose stored form is not their value. It refuses any that is closed to expressions. */
    public Set<String> packedIn(Map<String, AttributeValue> row, Set<String> attributes) {
        Set<String> packed = new LinkedHashSet<>();
        for (String attribute : attributes) {
            AttributeValue stored = row.get(attribute);
            if (stored != null && table.isAmbiguous(attribute, stored)) {
                boolean blob = Envelope.isBlob(stored);
                if (blob || table.options().strictExpressions()) {
                    throw refusal(attribute, "of " + table.describe(row) + (blob ? " is a blob" : " is packed"), blob);
                }
                packed.add(attribute);
            }
        }
        return packed;
    }

    /** A term that is true where the attribute is packed. */
    public String packed(String attribute) {
        String name = placeholders.addName(attribute);
        if (table.options().foreign().containsKey(attribute)) {
            return "attribute_type(" + name + "," + placeholders.shared(BINARY) + ")";
        }
        return "begins_with(" + name + "," + placeholders.shared(Envelope.PREFIX) + ")";
    }

    /** Whether {@link #packed} is true of the row. */
    public boolean fires(String attribute, Map<String, AttributeValue> row) {
        AttributeValue stored = row.get(attribute);
        return stored != null
                && stored.b() != null
                && (Envelope.resembles(stored) || table.options().foreign().containsKey(attribute));
    }

    /** Terms that are true where a nested value would be taken for an envelope if it were copied to the top level. */
    public List<String> lookAlike(Operand.Path path) {
        return Stream.of(Envelope.PREFIX, Envelope.TEXT_PREFIX)
                .map(prefix -> "begins_with(" + path.text() + "," + placeholders.shared(prefix) + ")")
                .toList();
    }

    /** A filter that passes every row for which the original may be true, and drops all that DynamoDB can rule out. */
    public String passing(ConditionExpression filter, Set<String> guarded) {
        return filter.replacing(each -> {
            StringBuilder widened = new StringBuilder();
            for (String attribute : ConditionExpression.inspected(each.term(), placeholders)) {
                if (guarded.contains(attribute)) {
                    widened.append(each.negated() ? "NOT " + packed(attribute) + " AND " : packed(attribute) + " OR ");
                }
            }
            return widened.isEmpty()
                    ? null
                    : widened.append(filter.textOf(each.term())).toString();
        });
    }

    private static PackedAttributeException refusal(String attribute, String why, boolean blob) {
        return new PackedAttributeException(
                attribute,
                "Attribute " + Printable.quote(attribute) + " " + why
                        + (blob
                                ? ", and a blob's content is closed to expressions."
                                : ", and the table has strictExpressions().")
                        + " An expression may only test that it exists, set it whole or remove it. "
                        + (blob
                                ? "Read the item and do the rest in your code"
                                : "Remove that setting to let the client evaluate the expression")
                        + ", or keep what you need in an attribute of its own.");
    }
}
