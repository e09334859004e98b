package dev.outsize;

import dev.outsize.internal.table.RuleTags;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.BeanTableSchemaAttributeTag;

/**
 * Moves the attribute to part rows once it passes a threshold. Below that it is treated as {@link Compressed}.
 *
 * <p>Part rows share the item's partition key. A table with no sort key, or a numeric one, needs a {@linkplain
 * TableSettings#partsTable parts table}.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@BeanTableSchemaAttributeTag(RuleTags.class)
public @interface Split {
    /** The most bytes, after compression, that stay in the row. */
    int threshold() default Rule.DEFAULT_THRESHOLD;

    /** How the value is compressed. */
    Codec codec() default Codec.DEFAULT;

    /**
     * Stores the value in segments, so that an append or an edit costs about as much as the change, and a slice of a list can
     * be read alone. Every reader and clean-up of the table must have release 0.2.0 or later first.
     */
    boolean incremental() default false;

    /**
     * Caps a list at its newest so many elements. Every write drops the older ones. It makes the rule incremental, and every reader and clean-up
     * of the table must have release 0.3.0 or later first. Zero is no cap.
     */
    int keepLast() default 0;

    /** As {@link #keepLast}, in bytes before compression. The newest element is kept even if it is larger. */
    long keepBytes() default 0;
}
