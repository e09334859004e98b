package dev.outsize.it.iam;

import dev.outsize.testkit.RequestRecorder.Call;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** An action on a resource, which IAM must allow. */
record Access(String action, String resource) {

    /** What a call needs. S3's actions are not named as its operations are. */
    static Stream<Access> of(Call call) {
        SdkRequest request = call.request();
        if (call.operation().equals("ListBackups")) {
            // IAM cannot limit this action to one table.
            return Stream.of(new Access("dynamodb:ListBackups", "*"));
        }
        if (request instanceof DynamoDbRequest) {
            return tables(request)
                    .map(table -> new Access(
                            "dynamodb:" + call.operation(), "arn:aws:dynamodb:us-east-1:123456789012:table/" + table));
        }
        if (request instanceof CopyObjectRequest copy) {
            // A copy takes its source's tags along, and anyone may have tagged that.
            String source = "arn:aws:s3:::" + field(copy, "CopySource");
            String target = "arn:aws:s3:::" + copy.destinationBucket() + "/" + copy.destinationKey();
            return Stream.of(
                    new Access("s3:GetObject", source),
                    new Access("s3:GetObjectTagging", source),
                    new Access("s3:PutObject", target),
                    new Access("s3:PutObjectTagging", target));
        }
        String bucket = "arn:aws:s3:::" + field(request, "Bucket");
        return switch (call.operation()) {
            case "ListObjectsV2" -> Stream.of(new Access("s3:ListBucket", bucket));
            case "ListObjectVersions" -> Stream.of(new Access("s3:ListBucketVersions", bucket));
            case "ListMultipartUploads" -> Stream.of(new Access("s3:ListBucketMultipartUploads", bucket));
            case "GetBucketVersioning" -> Stream.of(new Access("s3:GetBucketVersioning", bucket));
            case "PutObject", "AbortMultipartUpload" ->
                Stream.of(new Access("s3:" + call.operation(), bucket + "/" + field(request, "Key")));
            case "CreateMultipartUpload", "UploadPart", "CompleteMultipartUpload" ->
                Stream.of(new Access("s3:PutObject", bucket + "/" + field(request, "Key")));
            case "GetObject", "HeadObject" -> {
                boolean ofVersion =
                        request.getValueForField("VersionId", String.class).isPresent();
                Access read = new Access(
                        ofVersion ? "s3:GetObjectVersion" : "s3:GetObject", bucket + "/" + field(request, "Key"));
                // S3 says that an object is missing only to a caller who may list the bucket.
                yield call.failure() instanceof NoSuchKeyException
                        ? Stream.of(read, new Access("s3:ListBucket", bucket))
                        : Stream.of(read);
            }
            // S3 documents s3:DeleteObject as always needed, even where each object's version is named.
            case "DeleteObjects" ->
                ((DeleteObjectsRequest) request)
                        .delete().objects().stream()
                                .flatMap(object -> (object.versionId() == null
                                                ? Stream.of("s3:DeleteObject")
                                                : Stream.of("s3:DeleteObject", "s3:DeleteObjectVersion"))
                                        .map(action -> new Access(action, bucket + "/" + object.key())));
            default -> throw new AssertionError("Look up the IAM action of " + call.operation() + ", and add it here.");
        };
    }

    private static Stream<String> tables(SdkRequest request) {
        if (request instanceof BatchGetItemRequest batch) {
            return batch.requestItems().keySet().stream();
        } else if (request instanceof BatchWriteItemRequest batch) {
            return batch.requestItems().keySet().stream();
        }
        return Stream.of(field(request, "TableName")
                + request.getValueForField("IndexName", String.class)
                        .map(index -> "/index/" + index)
                        .orElse(""));
    }

    private static String field(SdkRequest request, String name) {
        return request.getValueForField(name, String.class).orElseThrow();
    }
}
