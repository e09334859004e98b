package dev.outsize.spring;

import dev.outsize.ListAttribute;
import dev.outsize.OutsizeClient;

/** A bean that gives an entity's lists, with the table name and schema that {@code DynamoDbTemplate} uses. */
public interface OutsizeLists {
    /** As {@link OutsizeClient#listAttribute}. Keep the result, which is thread-safe. */
    <E> ListAttribute<E> of(Class<?> entity, String attribute, Class<E> elementType);
}
