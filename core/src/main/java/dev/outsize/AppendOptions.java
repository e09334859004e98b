package dev.outsize;

import software.amazon.awssdk.enhanced.dynamodb.Expression;

/** What an {@linkplain ListAttribute#append(Key, List, Consumer) append} may carry. It all happens in one write, or none of it does. */
public interface AppendOptions {
    /**
     * Makes a repeat do nothing and succeed, from any process, whatever its elements and its condition. The list must be incremental, and remembers
     * the keys of its last 64 keyed appends. Every reader and clean-up of the table must have release 0.3.0 or later first.
     */
    AppendOptions idempotencyKey(String key);

    /** Appends only if this is true of the item. Otherwise the append fails with a {@code ConditionalCheckFailedException}. */
    AppendOptions condition(Expression condition);

    /** Also changes other attributes, by an update expression such as {@code SET updatedAt = :now}. */
    AppendOptions update(Expression update);
}
