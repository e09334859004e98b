package dev.outsize.internal.dialect;

import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.Printable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;

/** Respells the parameters that came before expressions. A request that has none is returned as it is. */
public final class Legacy {
    private static final List<String> EXPRESSIONS = List.of(
            "ProjectionExpression",
            "UpdateExpression",
            "ConditionExpression",
            "FilterExpression",
            "KeyConditionExpression");

    private Legacy() {}

    public static GetItemRequest translate(GetItemRequest request) {
        if (!request.hasAttributesToGet()) {
            return request;
        }
        requireUnmixed(request);
        Spelling spelling = new Spelling();
        String projection = projection(spelling, request.attributesToGet());
        return request.copy(copy -> copy.attributesToGet((List<String>) null)
                .projectionExpression(projection)
                .expressionAttributeNames(spelling.names(projection)));
    }

    public static BatchGetItemRequest translate(BatchGetItemRequest request) {
        if (request.requestItems().values().stream().noneMatch(Legacy::isLegacy)) {
            return request;
        }
        Map<String, KeysAndAttributes> tables = new LinkedHashMap<>(request.requestItems());
        tables.replaceAll((table, given) -> {
            if (!isLegacy(given)) {
                return given;
            }
            GetItemRequest get = translate(GetItemRequest.builder()
                    .attributesToGet(given.attributesToGet())
                    .projectionExpression(given.projectionExpression())
                    .expressionAttributeNames(given.expressionAttributeNames())
                    .build());
            return given.copy(copy -> copy.attributesToGet((List<String>) null)
                    .projectionExpression(get.projectionExpression())
                    .expressionAttributeNames(get.expressionAttributeNames()));
        });
        return request.copy(copy -> copy.requestItems(tables));
    }

    private static boolean isLegacy(@Nullable KeysAndAttributes given) {
        return given != null && given.hasAttributesToGet();
    }

    public static PutItemRequest translate(PutItemRequest request) {
        if (!request.hasExpected() && request.conditionalOperatorAsString() == null) {
            return request;
        }
        requireUnmixed(request);
        Spelling spelling = new Spelling();
        String condition = Spelling.text(
                new LegacyConditions(spelling).expected(request.expected(), request.conditionalOperatorAsString()));
        return request.copy(copy -> copy.expected(null)
                .conditionalOperator((String) null)
                .conditionExpression(condition)
                .expressionAttributeNames(spelling.names(condition))
                .expressionAttributeValues(spelling.values(condition)));
    }

    public static DeleteItemRequest translate(DeleteItemRequest request) {
        if (!request.hasExpected() && request.conditionalOperatorAsString() == null) {
            return request;
        }
        requireUnmixed(request);
        Spelling spelling = new Spelling();
        String condition = Spelling.text(
                new LegacyConditions(spelling).expected(request.expected(), request.conditionalOperatorAsString()));
        return request.copy(copy -> copy.expected(null)
                .conditionalOperator((String) null)
                .conditionExpression(condition)
                .expressionAttributeNames(spelling.names(condition))
                .expressionAttributeValues(spelling.values(condition)));
    }

    public static ScanRequest translate(ScanRequest request) {
        if (!request.hasScanFilter()
                && !request.hasAttributesToGet()
                && request.conditionalOperatorAsString() == null) {
            return request;
        }
        requireUnmixed(request);
        Spelling spelling = new Spelling();
        String filter = Spelling.text(
                new LegacyConditions(spelling).filter(request.scanFilter(), request.conditionalOperatorAsString()));
        String projection = request.hasAttributesToGet() ? projection(spelling, request.attributesToGet()) : null;
        return request.copy(copy -> copy.scanFilter(null)
                .attributesToGet((List<String>) null)
                .conditionalOperator((String) null)
                .filterExpression(filter)
                .projectionExpression(projection)
                .expressionAttributeNames(spelling.names(filter, projection))
                .expressionAttributeValues(spelling.values(filter)));
    }

    public static QueryRequest translate(QueryRequest request) {
        if (!request.hasQueryFilter()
                && !request.hasAttributesToGet()
                && request.conditionalOperatorAsString() == null) {
            return request.hasKeyConditions() ? withKeyExpression(request) : request;
        }
        requireUnmixed(request);
        Spelling spelling = new Spelling();
        String filter = Spelling.text(
                new LegacyConditions(spelling).filter(request.queryFilter(), request.conditionalOperatorAsString()));
        String projection = request.hasAttributesToGet() ? projection(spelling, request.attributesToGet()) : null;
        return withKeyExpression(request.copy(copy -> copy.queryFilter(null)
                .attributesToGet((List<String>) null)
                .conditionalOperator((String) null)
                .filterExpression(filter)
                .projectionExpression(projection)
                .expressionAttributeNames(spelling.names(filter, projection))
                .expressionAttributeValues(spelling.values(filter))));
    }

    /** {@code KeyConditions} alone may stand beside expressions, whose placeholders it must avoid. */
    private static QueryRequest withKeyExpression(QueryRequest request) {
        if (request.keyConditionExpression() != null) {
            requireUnmixed(request);
        }
        Spelling spelling = new Spelling(request.expressionAttributeNames(), request.expressionAttributeValues());
        String keys = Spelling.text(new LegacyConditions(spelling).keys(request.keyConditions()));
        if (keys == null) {
            throw Invalid.request(
                    "Either the KeyConditions or KeyConditionExpression parameter must be specified in the request.");
        }
        return request.copy(copy -> copy.keyConditions(null)
                .keyConditionExpression(keys)
                .expressionAttributeNames(spelling.allNames())
                .expressionAttributeValues(spelling.allValues()));
    }

    private static String projection(Spelling spelling, List<String> attributes) {
        if (attributes.isEmpty()) {
            throw Invalid.member("attributesToGet", "Member must have length greater than or equal to 1");
        }
        Set<String> names = new LinkedHashSet<>();
        for (String attribute : attributes) {
            LegacyConditions.require(
                    attribute != null && names.add(spelling.name(attribute)),
                    "Duplicate value in attribute name: " + Printable.quote(String.valueOf(attribute)));
        }
        return String.join(",", names);
    }

    static void requireUnmixed(DynamoDbRequest request) {
        List<String> mixed = EXPRESSIONS.stream()
                .filter(member -> request.getValueForField(member, String.class).isPresent())
                .toList();
        if (!mixed.isEmpty()) {
            throw Invalid.request(
                    "Can not use both expression and non-expression parameters in the same request: Expression parameters: {"
                            + String.join(", ", mixed) + "}");
        }
        for (String member : List.of("ExpressionAttributeNames", "ExpressionAttributeValues")) {
            if (request.getValueForField(member, Map.class)
                    .filter(given -> !given.isEmpty())
                    .isPresent()) {
                throw Invalid.request(member + " can only be specified when using expressions");
            }
        }
    }
}
