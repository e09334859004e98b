package dev.outsize.internal.client;

import dev.outsize.internal.format.Invalid;
import java.util.List;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.core.util.SdkAutoConstructMap;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;

/** Refuses the invalid parameters that DynamoDB would not see, because Outsize replaces them. */
final class Parameters {
    private static final Set<String> CAPACITIES = Set.of("INDEXES", "TOTAL", "NONE");
    private static final List<String> PLACEHOLDERS = List.of("ExpressionAttributeNames", "ExpressionAttributeValues");

    private Parameters() {}

    static void requireValid(DynamoDbRequest request) {
        if (!CAPACITIES.contains(
                request.getValueForField("ReturnConsumedCapacity", String.class).orElse("NONE"))) {
            throw Invalid.member(
                    "returnConsumedCapacity", "Member must satisfy enum value set: [INDEXES, TOTAL, NONE]");
        }
        for (String member : PLACEHOLDERS) {
            Map<?, ?> given = request.getValueForField(member, Map.class).orElse(null);
            if (given != null && given.isEmpty() && !(given instanceof SdkAutoConstructMap)) {
                throw Invalid.request(member + " must not be empty");
            }
        }
    }
}
