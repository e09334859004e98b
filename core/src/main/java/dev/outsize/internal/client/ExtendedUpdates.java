package dev.outsize.internal.client;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.UpdateExpression;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.Expression;
import software.amazon.awssdk.enhanced.dynamodb.MappedTableResource;
import software.amazon.awssdk.enhanced.dynamodb.TableMetadata;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.model.TransactUpdateItemEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.TransactWriteItemsEnhancedRequest;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.Update;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/**
 * Makes updates that carry what a table's extensions add. The SDK runs the extensions, on an item that has only its key. The version is left
 * out of that, since the extension would demand the item's current one. It is raised instead by the step that two trial puts show.
 */
final class ExtendedUpdates {
    private static final String VERSION = "VersionedRecordExtension:VersionAttribute";

    private final MappedTableResource<?> table;
    private final Map<String, Optional<Versions>> versions = new ConcurrentHashMap<>();

    private record BareItem(Map<String, AttributeValue> attributes) {}

    private record Versions(String attribute, BigDecimal first, BigDecimal step) {}

    /** What the extensions and the caller add to an update of one item. */
    record Extended(
            Update extensions,
            @Nullable Expression callers,
            @Nullable Versions versions) {
        /** Whether one write with these additions does for several, as it does for a timestamp but not for a counter. */
        boolean isShareable() {
            Placeholders names =
                    new Placeholders(extensions.expressionAttributeNames(), extensions.expressionAttributeValues());
            return extensions.conditionExpression() == null
                    && actionsOf(extensions.updateExpression()).stream()
                            .allMatch(action -> action.assigned(names) != null);
        }

        /** Equal for updates that set the same attributes. */
        Object shape() {
            return Arrays.asList(extensions.tableName(), extensions.updateExpression(), versions);
        }

        /** The request for an edit that stands for so many calls. The caller's action on an attribute takes the place of an extension's. */
        UpdateItemRequest with(Expression edit, int calls) {
            List<Expression> own = new ArrayList<>(List.of(edit));
            if (callers != null) {
                own.add(callers);
            }
            if (versions != null) {
                own.add(Expression.builder()
                        .expression(
                                "SET #outsize_version = if_not_exists(#outsize_version, :outsize_none_yet) + :outsize_step")
                        .putExpressionName("#outsize_version", versions.attribute)
                        .putExpressionValue(":outsize_none_yet", number(versions.first.subtract(versions.step)))
                        .putExpressionValue(":outsize_step", number(versions.step.multiply(BigDecimal.valueOf(calls))))
                        .build());
            }
            Map<String, String> names = own.stream()
                    .map(Expression::expressionNames)
                    .reduce(extensions.expressionAttributeNames(), Expression::joinNames);
            Placeholders all = new Placeholders(
                    names,
                    own.stream()
                            .map(Expression::expressionValues)
                            .reduce(extensions.expressionAttributeValues(), Expression::joinValues));
            UpdateExpression.Builder update = new UpdateExpression.Builder();
            Set<String> targets = new HashSet<>();
            own.stream().flatMap(each -> actionsOf(each.expression()).stream()).forEach(action -> {
                update.add(action.clause(), action.text());
                targets.add(action.target().attribute(all));
            });
            for (UpdateExpression.Action action : actionsOf(extensions.updateExpression())) {
                if (targets.contains(action.target().attribute(all))) {
                    all.retire(action.text());
                } else {
                    update.add(action.clause(), action.text());
                }
            }
            String text = update.build();
            String condition = extensions.conditionExpression();
            return UpdateItemRequest.builder()
                    .tableName(extensions.tableName())
                    .key(extensions.key())
                    .updateExpression(text)
                    .conditionExpression(condition)
                    .expressionAttributeNames(all.names(text, condition))
                    .expressionAttributeValues(Optional.ofNullable(all.values(text, condition))
                            .filter(values -> !values.isEmpty())
                            .orElse(null))
                    .build();
        }

        private static List<UpdateExpression.Action> actionsOf(@Nullable String text) {
            return text == null || text.isBlank()
                    ? List.of()
                    : UpdateExpression.parse(text).actions();
        }
    }

    ExtendedUpdates(MappedTableResource<?> table) {
        this.table = table;
    }

    Extended of(Map<String, AttributeValue> key, @Nullable Expression condition, @Nullable Expression update) {

        TransactUpdateItemEnhancedRequest<BareItem> request = TransactUpdateItemEnhancedRequest.builder(BareItem.class)
                .item(new BareItem(key))
                .conditionExpression(condition)
                .build();
        Update extended = TransactWriteItemsEnhancedRequest.builder()
                .addUpdateItem(showing(name -> !name.equals(VERSION)), request)
                .build()
                .transactWriteItems()
                .get(0)
                .update();
        return new Extended(
                extended,
                update,
                table.tableSchema().tableMetadata().customMetadata().get(VERSION) instanceof String version
                        ? versions.computeIfAbsent(version, first -> tryVersions(version, key))
                                .orElse(null)
                        : null);
    }

    private Optional<Versions> tryVersions(String attribute, Map<String, AttributeValue> key) {
        UnaryOperator<Map<String, AttributeValue>> put = item -> TransactWriteItemsEnhancedRequest.builder()
                .addPutItem(showing(name -> name.startsWith("VersionedRecordExtension")), new BareItem(item))
                .build()
                .transactWriteItems()
                .get(0)
                .put()
                .item();
        Map<String, AttributeValue> first = put.apply(key);
        // A client whose extensions leave out versioning gives none.
        return Optional.ofNullable(first.get(attribute))
                .map(version -> new BigDecimal(version.n()))
                .map(start -> new Versions(
                        attribute,
                        start,
                        new BigDecimal(requireNonNull(put.apply(first).get(attribute))
                                        .n())
                                .subtract(start)));
    }

    private static AttributeValue number(BigDecimal value) {
        return AttributeValue.fromN(value.toPlainString());
    }

    /** The table with only some of its custom metadata, and a schema that takes a bare item too. */
    @SuppressWarnings("unchecked") // A bare item is the only one that the SDK is given.
    private MappedTableResource<BareItem> showing(Predicate<String> shown) {
        TableMetadata real = table.tableSchema().tableMetadata();
        Map<String, Object> custom = new HashMap<>(real.customMetadata());
        custom.keySet().removeIf(shown.negate());
        TableMetadata metadata = overriding(
                TableMetadata.class,
                real,
                (method, arguments) -> method.equals("customMetadata")
                        ? custom
                        : method.equals("customMetadataObject") && !shown.test((String) arguments[0])
                                ? Optional.empty()
                                : null);
        TableSchema<?> schema = overriding(
                TableSchema.class,
                table.tableSchema(),
                (method, arguments) -> method.equals("tableMetadata")
                        ? metadata
                        : method.equals("itemToMap") && arguments[0] instanceof BareItem item
                                ? item.attributes()
                                : null);
        return overriding(
                MappedTableResource.class, table, (method, arguments) -> method.equals("tableSchema") ? schema : null);
    }

    /** A proxy, since these interfaces gain methods from one SDK to the next. An answer of null leaves the call to the target. */
    private static <T> T overriding(
            Class<T> type, Object target, BiFunction<String, Object[], @Nullable Object> answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Object own = answer.apply(method.getName(), arguments);
                    return own != null ? own : Decorator.forward(target, method, arguments);
                }));
    }
}
