package dev.outsize.internal.transport;

import dev.outsize.OutsizeException;
import dev.outsize.internal.task.Task;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/** Reads DynamoDB's errors. */
public final class Refusals {
    private static final Pattern KEY_MISMATCH = Pattern.compile(
            "(?i)match (the )?schema|missing the key|mismatch for key|missed key schema|required keys|query key condition not supported");

    private static final int NOT_IMPLEMENTED = 501;

    private static final Pattern REFUSED = Pattern.compile("Status Code: 4\\d\\d\\b");

    private Refusals() {}

    /** A least-privilege policy may forbid a check and still allow the job, and some servers cannot list versions. */
    public static <T> Task<T> ifPermitted(Task<T> check, T otherwise) {
        return check.recover(AwsServiceException.class, failure -> {
            if (!isNotPermitted(failure)) {
                throw failure;
            }
            return Task.of(otherwise);
        });
    }

    /** Whether the role may not send the request, or the server does not have it. */
    public static boolean isNotPermitted(AwsServiceException failure) {
        return failure.statusCode() == NOT_IMPLEMENTED
                || (failure.awsErrorDetails() != null
                        && String.valueOf(failure.awsErrorDetails().errorCode()).startsWith("AccessDenied"));
    }

    /** DynamoDB tells this refusal from other validation errors only by its words. */
    public static boolean isRowTooLarge(@Nullable String message) {
        return message != null
                && message.contains("Item size")
                && message.contains("exceeded the maximum allowed size");
    }

    public static boolean hasCode(DynamoDbException failure, String code) {
        return failure.awsErrorDetails() != null
                && code.equals(failure.awsErrorDetails().errorCode());
    }

    /** Whether a request was refused because its keys are not the table's. */
    public static boolean isKeyMismatch(DynamoDbException failure) {
        return hasCode(failure, "ValidationException")
                && KEY_MISMATCH.matcher(String.valueOf(failure.getMessage())).find();
    }

    /**
     * Whether any attempt behind this failure may have been applied. DynamoDB applies nothing that it answers with a status
     * below 500. The SDK keeps only the messages of earlier attempts, as suppressed exceptions of its own type.
     * Others are notes that an interceptor has added.
     */
    public static boolean mayHaveLanded(SdkException failure) {
        boolean unsent = failure instanceof OutsizeException;
        boolean refused = failure instanceof SdkServiceException answer
                && answer.statusCode() >= 400
                && answer.statusCode() < 500;
        return !(unsent || refused)
                || Stream.of(failure.getSuppressed())
                        .filter(SdkException.class::isInstance)
                        .anyMatch(earlier -> earlier instanceof SdkServiceException whole
                                ? mayHaveLanded(whole)
                                : !REFUSED.matcher(String.valueOf(earlier.getMessage()))
                                        .find());
    }
}
