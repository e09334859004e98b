package dev.outsize.internal.format;

import java.util.Map;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/** DynamoDB's {@code ValidationException}, for a request that the client refuses in its place. */
public final class Invalid extends DynamoDbException {
    private static final long serialVersionUID = 1L;
    private static final String CODE = "ValidationException";

    private Invalid(String message) {
        super(described(DynamoDbException.builder(), CODE, message));
    }

    public static Invalid expression(String problem) {
        return new Invalid("Invalid expression: " + problem);
    }

    public static Invalid parameter(String problem) {
        return new Invalid("One or more parameter values were invalid: " + problem);
    }

    public static Invalid member(String name, String constraint) {
        return new Invalid(
                "1 validation error detected: Value at '" + name + "' failed to satisfy constraint: " + constraint);
    }

    public static Invalid request(String message) {
        return new Invalid(message);
    }

    /** The error in the SDK's own class, as callers get it. DynamoDB is not asked to word one that is thrown so. */
    public static DynamoDbException plain(String message) {
        return error(DynamoDbException.builder(), CODE, message);
    }

    /** The item is empty unless the caller asked for it. */
    public static DynamoDbException condition(Map<String, AttributeValue> item) {
        return error(
                ConditionalCheckFailedException.builder().item(item.isEmpty() ? null : item),
                "ConditionalCheckFailedException",
                "The conditional request failed");
    }

    /** Any other of DynamoDB's refusals. */
    public static DynamoDbException error(DynamoDbException.Builder error, String code, String message) {
        return (DynamoDbException) described(error, code, message).build();
    }

    private static DynamoDbException.Builder described(DynamoDbException.Builder error, String code, String message) {
        error.message(message)
                .statusCode(400)
                .awsErrorDetails(AwsErrorDetails.builder()
                        .serviceName("DynamoDb")
                        .errorCode(code)
                        .errorMessage(message)
                        .build());
        return error;
    }

    /** The message without the SDK's additions. */
    public String problem() {
        return awsErrorDetails().errorMessage();
    }
}
