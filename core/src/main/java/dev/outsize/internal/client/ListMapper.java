package dev.outsize.internal.client;

import static java.util.Objects.requireNonNull;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Lenient;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import software.amazon.awssdk.enhanced.dynamodb.AttributeConverter;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;
import software.amazon.awssdk.enhanced.dynamodb.EnhancedType;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.document.EnhancedDocument;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** How a schema maps one of its lists. */
record ListMapper<E>(Function<List<E>, AttributeValue> toValue, Function<AttributeValue, List<E>> toElements) {

    @SuppressWarnings("unchecked") // The types have been compared, as far as the converter tells its own.
    static <E> ListMapper<E> of(TableSchema<?> schema, String attribute, Class<E> elementType) {
        if (schema.itemType().rawClass() == EnhancedDocument.class) {
            // A document has no attributes of its own, but each that its schema makes has the schema's converters.
            TableSchema<EnhancedDocument> documents = (TableSchema<EnhancedDocument>) schema;
            EnhancedType<E> element = EnhancedType.of(elementType);
            EnhancedDocument empty = documents.mapToItem(Map.of(attribute, AttributeValue.fromL(List.of())));
            return new ListMapper<>(
                    elements -> requireNonNull(empty.toBuilder()
                            .putList(attribute, elements, element)
                            .build()
                            .toMap()
                            .get(attribute)),
                    value -> documents.mapToItem(Map.of(attribute, value)).getList(attribute, element));
        }
        AttributeConverter<?> converter =
                Lenient.ask(() -> schema.converterForAttribute(attribute)).orElse(null);
        String subject = "Attribute " + Printable.quote(attribute) + " of "
                + schema.itemType().rawClass().getName();
        if (converter == null) {
            throw new ConfigurationException(
                    subject
                            + " is unknown, or its schema does not give its converter. Use the name under which the list is stored.");
        }
        Class<?> container =
                Lenient.<Class<?>>ask(() -> converter.type().rawClass()).orElse(List.class);
        Class<?> element = Lenient.<Class<?>>ask(
                        () -> converter.type().rawClassParameters().get(0).rawClass())
                .orElse(elementType);
        if (converter.attributeValueType() != AttributeValueType.L
                || container != List.class
                || element != elementType) {
            throw new ConfigurationException(subject + " is not a List of " + elementType.getName()
                    + " that is stored as a list. Name one that is, with the class of its elements.");
        }
        AttributeConverter<List<E>> lists = (AttributeConverter<List<E>>) converter;
        return new ListMapper<>(lists::transformFrom, lists::transformTo);
    }
}
