package dev.outsize.internal.table;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.Projection;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/**
 * What {@code DescribeTable} says that bears on packing.
 * @param rows DynamoDB's estimate, which may be six hours old
 *
 * @param homes its own and its replicas'
 * @param indexes its secondary indexes, with their keys
 * @param indexed the attributes that the table or an index needs to see
 * @param copyingIndexes those keyed only on the table's keys, which part rows have too, with their key attributes in order
 * @param narrowIndexes those that project only some attributes, with these attributes
 */
public record TableFacts(
        TableKeys keys,
        String account,
        String region,
        Homes homes,
        Map<String, List<KeySchemaElement>> indexes,
        Set<String> indexed,
        Map<String, List<String>> copyingIndexes,
        Map<String, Set<String>> narrowIndexes,
        boolean hasLocalIndex,
        long rows,
        @Nullable Instant created) {

    public static TableFacts of(TableDescription table) {
        Map<String, ScalarAttributeType> types = new HashMap<>();
        table.attributeDefinitions().forEach(each -> types.put(each.attributeName(), each.attributeType()));
        String partition = requireNonNull(keyName(table, KeyType.HASH));
        String sort = keyName(table, KeyType.RANGE);
        TableKeys keys = new TableKeys(partition, requireNonNull(types.get(partition)), sort, types.get(sort));

        Set<String> indexed = new HashSet<>(keys.names());
        // These are read by name, since older SDKs lack their classes.
        members(table, "VectorIndexes")
                .flatMap(index -> Stream.concat(members(index, "VectorAttribute"), members(index, "SearchSchema")))
                .flatMap(attribute -> members(attribute, "AttributeName"))
                .forEach(name -> indexed.add((String) name));
        Map<String, List<KeySchemaElement>> indexKeys = new HashMap<>();
        table.globalSecondaryIndexes().forEach(index -> indexKeys.put(index.indexName(), index.keySchema()));
        table.localSecondaryIndexes().forEach(index -> indexKeys.put(index.indexName(), index.keySchema()));
        indexKeys.values().forEach(schema -> schema.forEach(key -> indexed.add(key.attributeName())));
        Map<String, Projection> projections = new HashMap<>();
        table.globalSecondaryIndexes().forEach(index -> projections.put(index.indexName(), index.projection()));
        table.localSecondaryIndexes().forEach(index -> projections.put(index.indexName(), index.projection()));
        Map<String, Set<String>> narrow = new HashMap<>();
        projections.forEach((index, projection) -> {
            if (projection != null && projection.projectionType() != ProjectionType.ALL) {
                Set<String> projected = new HashSet<>(projection.nonKeyAttributes());
                projected.addAll(keys.names());
                requireNonNull(indexKeys.get(index)).forEach(key -> projected.add(key.attributeName()));
                narrow.put(index, Set.copyOf(projected));
            }
        });
        Map<String, List<KeySchemaElement>> indexes = Map.copyOf(indexKeys);
        indexKeys.values().removeIf(schema -> !schema.stream().allMatch(key -> keys.includes(key.attributeName())));

        // arn:partition:dynamodb:region:account:table/name
        String[] arn = table.tableArn().split(":", 6);
        return new TableFacts(
                keys,
                arn[4],
                arn[3],
                Homes.of(arn[4], arn[3], table.replicas()),
                indexes,
                Set.copyOf(indexed),
                indexKeys.entrySet().stream()
                        .collect(Collectors.toUnmodifiableMap(
                                Map.Entry::getKey,
                                index -> index.getValue().stream()
                                        .map(KeySchemaElement::attributeName)
                                        .toList())),
                Map.copyOf(narrow),
                !table.localSecondaryIndexes().isEmpty(),
                Objects.requireNonNullElse(table.itemCount(), 0L),
                table.creationDateTime());
    }

    /** The value of a field of an SDK object, or its elements if it is a list. Empty if this SDK has no such field. */
    private static Stream<Object> members(Object parent, String name) {
        SdkPojo pojo = (SdkPojo) parent;
        return pojo.sdkFields().stream()
                .filter(field -> field.memberName().equals(name))
                .<Object>map(field -> field.getValueOrDefault(pojo))
                .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.ofNullable(value));
    }

    private static @Nullable String keyName(TableDescription table, KeyType type) {
        return table.keySchema().stream()
                .filter(key -> key.keyType() == type)
                .map(KeySchemaElement::attributeName)
                .findFirst()
                .orElse(null);
    }
}
