package dev.outsize.lambda;

import static dev.outsize.lambda.ChangeRecord.required;

import com.amazonaws.services.lambda.runtime.events.DynamodbEvent.DynamodbStreamRecord;
import com.amazonaws.services.lambda.runtime.events.models.dynamodb.Identity;
import com.amazonaws.services.lambda.runtime.events.models.dynamodb.StreamRecord;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Reads the records of DynamoDB Streams, which Lambda hands over in classes of its own. */
final class DynamoDbRecords {
    private static final Pattern STREAM_ARN =
            Pattern.compile("arn:[^:]+:dynamodb:[^:]+:[^:]+:table/([\\w.-]+)/stream/.+");

    private DynamoDbRecords() {}

    /** Throws {@link IllegalArgumentException} with the reason if the record is not DynamoDB's. */
    static ChangeRecord read(DynamodbStreamRecord record) {
        StreamRecord change = required(record.getDynamodb(), "dynamodb");
        Matcher arn = STREAM_ARN.matcher(required(record.getEventSourceARN(), "eventSourceARN"));
        if (!arn.matches()) {
            throw new IllegalArgumentException("its eventSourceARN is not that of a table's stream");
        }
        Identity identity = record.getUserIdentity();
        return new ChangeRecord(
                arn.group(1),
                ChangeRecord.type(record.getEventName()),
                required(record.getEventID(), "eventID"),
                required(change.getSequenceNumber(), "SequenceNumber"),
                change.getApproximateCreationDateTime() == null
                        ? null
                        : change.getApproximateCreationDateTime().toInstant(),
                identity == null ? null : identity.getPrincipalId(),
                map(required(change.getKeys(), "Keys")),
                map(change.getOldImage()),
                map(change.getNewImage()));
    }

    private static Map<String, AttributeValue> map(
            @Nullable Map<String, com.amazonaws.services.lambda.runtime.events.models.dynamodb.AttributeValue> image) {
        Map<String, AttributeValue> converted = new LinkedHashMap<>();
        if (image != null) {
            image.forEach((name, value) -> converted.put(name, value(value)));
        }
        return Collections.unmodifiableMap(converted);
    }

    private static AttributeValue value(
            com.amazonaws.services.lambda.runtime.events.models.dynamodb.AttributeValue value) {
        if (required(value, "value for an attribute").getS() != null) {
            return AttributeValue.fromS(value.getS());
        } else if (value.getN() != null) {
            return AttributeValue.fromN(value.getN());
        } else if (value.getB() != null) {
            return AttributeValue.fromB(SdkBytes.fromByteBuffer(value.getB()));
        } else if (value.getBOOL() != null) {
            return AttributeValue.fromBool(value.getBOOL());
        } else if (value.getNULL() != null) {
            return AttributeValue.fromNul(value.getNULL());
        } else if (value.getM() != null) {
            return AttributeValue.fromM(map(value.getM()));
        } else if (value.getL() != null) {
            return AttributeValue.fromL(
                    value.getL().stream().map(DynamoDbRecords::value).toList());
        } else if (value.getSS() != null) {
            return AttributeValue.fromSs(value.getSS());
        } else if (value.getNS() != null) {
            return AttributeValue.fromNs(value.getNS());
        } else if (value.getBS() != null) {
            return AttributeValue.fromBs(
                    value.getBS().stream().map(SdkBytes::fromByteBuffer).toList());
        }
        throw new IllegalArgumentException("it has a value of no known type");
    }
}
