package dev.outsize.internal.write;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A commit that took effect.
 *
 * @param reply null if it was lost
 * @param row where the reply was lost, the row in which the commit was recognised
 * @param failure what came in place of the reply
 */
public record Done<R>(
        List<Prepared> writes,
        @Nullable R reply,
        Map<String, AttributeValue> row,
        @Nullable SdkException failure) implements Outcome<R> {}
