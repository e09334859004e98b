package dev.outsize.gateway;

import dev.outsize.ItemTooLargeException;
import dev.outsize.LeaseExpiredException;
import dev.outsize.OutsizeException;
import dev.outsize.PackedAttributeException;
import dev.outsize.RequestRefusedException;
import dev.outsize.WriteConflictException;
import dev.outsize.internal.transport.Refusals;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/** Gives each failure DynamoDB's shape, under a code that makes an SDK retry only when that is safe. */
final class Errors {
    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
    private static final Set<String> RETRIED = Set.of(
            "ThrottlingException",
            "ProvisionedThroughputExceededException",
            "RequestLimitExceeded",
            "LimitExceededException",
            "TransactionInProgressException",
            "ReplicatedWriteConflictException");
    private static final Set<String> OF_THE_FRONT_END = Set.of(
            "SerializationException",
            "UnknownOperationException",
            "AccessDeniedException",
            "InvalidSignatureException",
            "UnrecognizedClientException");
    private static final Set<String> WITH_CAPITAL_MESSAGE = Set.of(
            "TransactionCanceledException", "TransactionInProgressException", "IdempotentParameterMismatchException");

    /** The library's messages name its Java settings. These are the same settings in the gateway. */
    private static final Map<String, String> KEYS = new TreeMap<>(Map.of(
            "object store",
            "bucket",
            "partsTable",
            "parts-table",
            "maxItemSize",
            "max-item-size",
            "acceptIndexCost",
            "accept-index-cost",
            "readPartsOf",
            "read-parts-of"));

    private Errors() {}

    static boolean isRetried(int status, String code) {
        return status >= 500 || RETRIED.contains(code);
    }

    static Reply of(Refusal refusal) {
        return reply(refusal.status, refusal.code, String.valueOf(refusal.getMessage()));
    }

    static Reply of(RuntimeException failure, Operation operation) {
        Reply reply = translate(failure);
        // S3 is used only before a commit, or to read what one returned, which has an error of its own.
        boolean uncommitted = failure instanceof OutsizeException
                || (failure instanceof AwsServiceException && !(failure instanceof DynamoDbException));
        if (operation.writes()
                && reply.invitesRetry()
                && !uncommitted
                && (!(failure instanceof SdkException sent) || Refusals.mayHaveLanded(sent))) {
            return reply(
                    400,
                    "WriteOutcomeUnknownException",
                    "It cannot be told whether the write was applied. Read the item before you send it again. The cause: "
                            + failure.getMessage());
        }
        return reply;
    }

    private static Reply translate(RuntimeException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof DynamoDbException refusal
                && refusal.awsErrorDetails() != null
                && refusal.awsErrorDetails().errorCode() != null) {
            String code = refusal.awsErrorDetails().errorCode();
            Map<String, Object> body = body(
                    code, Objects.requireNonNullElse(refusal.awsErrorDetails().errorMessage(), ""));
            WireWriter.forEachField(refusal, body::putIfAbsent);
            return Reply.of(refusal.statusCode(), code, refusal.requestId(), body);
        } else if (failure instanceof AwsServiceException other
                && other.statusCode() < 500
                && !other.isThrottlingException()) {
            return reply(
                    400,
                    "OutsizeException",
                    "A request of the gateway's was refused. Check its bucket and its permissions. " + message);
        } else if (failure instanceof WriteConflictException || failure instanceof LeaseExpiredException) {
            return reply(400, "ThrottlingException", message);
        } else if (failure instanceof OutsizeException) {
            boolean invalid = failure instanceof ItemTooLargeException
                    || failure instanceof RequestRefusedException
                    || failure instanceof PackedAttributeException;
            String keys = KEYS.entrySet().stream()
                    .filter(key -> message.contains(key.getKey()))
                    .map(Map.Entry::getValue)
                    .collect(Collectors.joining(" or "));
            return reply(
                    400,
                    invalid ? "ValidationException" : failure.getClass().getSimpleName(),
                    message + (keys.isEmpty() ? "" : " In the gateway's configuration, that is " + keys + "."));
        } else if (!(failure instanceof SdkException)) {
            // Its message could hold a value.
            LOG.warn(
                    "A call failed with {} at {}",
                    failure.getClass().getName(),
                    Stream.of(failure.getStackTrace()).limit(5).toList());
        }
        return reply(500, "InternalServerError", message);
    }

    static Reply reply(int status, String code, String message) {
        return Reply.of(status, code, null, body(code, message));
    }

    private static Map<String, Object> body(String code, String message) {
        String namespace = code.equals("ValidationException")
                ? "com.amazon.coral.validate"
                : OF_THE_FRONT_END.contains(code) ? "com.amazon.coral.service" : "com.amazonaws.dynamodb.v20120810";
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("__type", namespace + "#" + code);
        body.put(WITH_CAPITAL_MESSAGE.contains(code) ? "Message" : "message", message);
        return body;
    }
}
