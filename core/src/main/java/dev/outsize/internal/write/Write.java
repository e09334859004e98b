package dev.outsize.internal.write;

import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Sizes;
import dev.outsize.internal.table.TableKeys;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ReturnValuesOnConditionCheckFailure;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/**
 * A put, update, delete or condition check, on its own or in a batch or transaction.
 *
 * @param attributes a put's item, and otherwise the key
 * @param oldItemOnFailure whether a failed condition is to return the item
 */
public record Write(
        Kind kind,
        String table,
        Map<String, AttributeValue> attributes,
        @Nullable String update,
        @Nullable String condition,
        @Nullable Map<String, String> names,
        @Nullable Map<String, AttributeValue> values,
        @Nullable String oldItemOnFailure,
        @Nullable ListIntent intent) {

    Write(
            Kind kind,
            String table,
            Map<String, AttributeValue> attributes,
            @Nullable String update,
            @Nullable String condition,
            @Nullable Map<String, String> names,
            @Nullable Map<String, AttributeValue> values,
            @Nullable String oldItemOnFailure) {
        this(kind, table, attributes, update, condition, names, values, oldItemOnFailure, null);
    }

    public enum Kind {
        PUT,
        UPDATE,
        /** A delete or a condition check, which stores nothing. */
        KEY_ONLY
    }

    static final String ALL_OLD = ReturnValuesOnConditionCheckFailure.ALL_OLD.toString();

    static Write unconditional(Kind kind, String table, Map<String, AttributeValue> attributes) {
        return new Write(kind, table, attributes, null, null, null, null, null);
    }

    /** Refuses what DynamoDB would, but will not see once the write has been rewritten. */
    void requireValid() {
        if (oldItemOnFailure != null && !wantsOldItemOnFailure() && !oldItemOnFailure.equals("NONE")) {
            throw Invalid.member(
                    "returnValuesOnConditionCheckFailure", "Member must satisfy enum value set: [ALL_OLD, NONE]");
        }
    }

    boolean isListCallOn(String attribute) {
        return intent != null && intent.attribute().equals(attribute);
    }

    boolean isRepeatIn(Map<String, AttributeValue> row) {
        return intent != null && intent.isRepeatIn(row);
    }

    boolean wantsOldItemOnFailure() {
        return ALL_OLD.equals(oldItemOnFailure);
    }

    Placeholders placeholders() {
        return new Placeholders(
                Objects.requireNonNullElse(names, Map.of()), Objects.requireNonNullElse(values, Map.of()));
    }

    /** The same write with other expressions, which use these placeholders. */
    Write with(
            Map<String, AttributeValue> row,
            @Nullable String newUpdate,
            @Nullable String newCondition,
            Placeholders used) {
        return new Write(
                kind,
                table,
                row,
                newUpdate,
                newCondition,
                used.names(newUpdate, newCondition),
                used.values(newUpdate, newCondition),
                oldItemOnFailure);
    }

    Write withOldItemOnFailure(@Nullable String wanted) {
        return new Write(kind, table, attributes, update, condition, names, values, wanted);
    }

    /** The same kind of write, which needs the same permission, with a condition and no values. */
    Write checkingOnly(TableKeys keys, @Nullable String check) {
        Placeholders used = placeholders();
        Stream.of(update, condition).filter(Objects::nonNull).forEach(used::retire);
        return with(
                kind == Kind.PUT ? keys.select(attributes) : attributes,
                kind == Kind.UPDATE ? "REMOVE " + used.addName(PartRow.KIND) : null,
                check,
                used);
    }

    /** The bytes of its item and its values. */
    long size() {
        return Sizes.AT_LEAST.of(attributes) + (values == null ? 0 : Sizes.AT_LEAST.of(values));
    }

    /** Makes an update that carries this write, out of one that has the caller's other settings. */
    public UpdateItemRequest into(UpdateItemRequest.Builder request) {
        return request.tableName(table)
                .key(attributes)
                .updateExpression(update)
                .conditionExpression(condition)
                .expressionAttributeNames(names)
                .expressionAttributeValues(values)
                .returnValuesOnConditionCheckFailure(oldItemOnFailure)
                .returnConsumedCapacity(ReturnConsumedCapacity.INDEXES)
                .build();
    }
}
