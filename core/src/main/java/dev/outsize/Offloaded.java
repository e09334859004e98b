package dev.outsize;

import dev.outsize.internal.table.RuleTags;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.BeanTableSchemaAttributeTag;

/**
 * Moves the attribute to the client's {@link ObjectStore} once it passes a threshold. Below that it is treated as
 * {@link Compressed}.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@BeanTableSchemaAttributeTag(RuleTags.class)
public @interface Offloaded {
    /** The most bytes, after compression, that stay in the row. */
    int threshold() default Rule.DEFAULT_THRESHOLD;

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
