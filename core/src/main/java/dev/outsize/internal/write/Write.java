package dev.outsize.internal.write;

import dev.outsize.internal.expression.Placeholders;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnValuesOnConditionCheckFailure;

/**
 * A put, update, delete or condition check, on its own or in a batch or transaction.
 *
 * @param attributes a put's item, and otherwise the key
 * @param oldItemOnFailure whether a failed condition is to return the item
 */
record Write(
        Kind kind,
        String table,
        Map<String, AttributeValue> attributes,
        @Nullable String update,
        @Nullable String condition,
        @Nullable Map<String, String> names,
        @Nullable Map<String, AttributeValue> values,
        @Nullable String oldItemOnFailure) {

    enum Kind {
        PUT,
        UPDATE,
        /** A delete or a condition check, which stores nothing. */
        KEY_ONLY
    }

    static final String ALL_OLD = ReturnValuesOnConditionCheckFailure.ALL_OLD.toString();

    static Write unconditional(Kind kind, String table, Map<String, AttributeValue> attributes) {
        return new Write(kind, table, attributes, null, null, null, null, null);
    }

    boolean wantsOldItemOnFailure() {
        return ALL_OLD.equals(oldItemOnFailure);
    }

    Placeholders placeholders() {
        return new Placeholders(
                Objects.requireNonNullElse(names, Map.of()), Objects.requireNonNullElse(values, Map.of()));
    }
}
