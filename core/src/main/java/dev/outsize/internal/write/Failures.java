package dev.outsize.internal.write;

import dev.outsize.OutsizeException;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/** Keeps errors from misleading. */
final class Failures {
    private Failures() {}

    /** A copy of an exception, with the original's stack and earlier attempts. */
    static <E extends SdkException> E standingFor(SdkException original, E copy) {
        copy.setStackTrace(original.getStackTrace());
        Stream.of(original.getSuppressed()).forEach(copy::addSuppressed);
        return copy;
    }

    /** DynamoDB's own error, without its item, would say that there is no such item. */
    static OutsizeException afterFailedCondition(SdkException failure, DynamoDbException refusal) {
        OutsizeException explained = new OutsizeException(
                "The write's condition failed, and the item that it returned cannot be read. " + failure.getMessage(),
                failure);
        explained.addSuppressed(refusal);
        return explained;
    }
}
