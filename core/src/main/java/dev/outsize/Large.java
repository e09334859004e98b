package dev.outsize;

import dev.outsize.internal.table.RuleTags;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.BeanTableSchemaAttributeTag;

/**
 * Compresses the attribute, and moves it out if the row is still over the table's {@linkplain TableSettings#rowTarget
 * row target}. The largest values go first: to the object store if the client has one, and otherwise to part rows.
 *
 * <p>On a class, this applies to every attribute of the table that has no rule of its own, but only in a row that would
 * pass the target. Smaller items are stored as the stock client stores them.
 */
@Documented
@Inherited
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
@BeanTableSchemaAttributeTag(RuleTags.class)
public @interface Large {
    /** How the value is compressed. */
    Codec codec() default Codec.DEFAULT;

    /**
     * Stores the value in segments, so that an append or an edit costs about as much as the change, and a slice of a list can
     * be read alone. Every reader and clean-up of the table must have release 0.2.0 or later first.
     */
    boolean incremental() default false;

    /** As {@link Split#keepLast}. */
    int keepLast() default 0;

    /** As {@link Split#keepBytes}. */
    long keepBytes() default 0;
}
