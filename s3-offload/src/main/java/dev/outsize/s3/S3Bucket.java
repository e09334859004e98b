package dev.outsize.s3;

import dev.outsize.OutsizeException;
import dev.outsize.internal.format.StoredBytes;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.BlobBucket;
import dev.outsize.internal.transport.Bucket;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsRequest;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsRequest;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.NoSuchUploadException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

/**
 * Outsize's requests to S3, whichever client sends them.
 *
 * @param root empty, or ending in a slash
 * @param template the bucket's expected owner, and the encryption and storage class of new objects
 */
record S3Bucket(
        Transport transport, Supplier<S3Presigner> presigner, String bucket, String root, PutObjectRequest template)
        implements Bucket {
    private static final int RANGE_NOT_SATISFIABLE = 416;

    /** S3's id for a version that was written without versioning. */
    private static final String UNVERSIONED = "null";

    private static final Set<String> MISSING = Set.of("NoSuchKey", "NoSuchVersion");
    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");

    @Override
    public String location() {
        return "s3://" + bucket + "/" + root;
    }

    @Override
    public BlobBucket blobs() {
        return new S3BlobBucket(transport, presigner, bucket, root, template);
    }

    @Override
    public Task<Unit> put(String name, StoredBytes bytes, Map<String, String> metadata) {
        return transport
                .putObject(newObject(name).metadata(metadata).build(), bytes)
                .discard();
    }

    @Override
    public Task<Unit> putSmall(String name, byte[] bytes) {
        return transport
                .putObject(newObject(name).storageClass((String) null).build(), StoredBytes.of(bytes))
                .discard();
    }

    @Override
    public Task<OptionalLong> read(
            String name, long offset, int length, Supplier<ByteBuffer> into, Consumer<Map<String, String>> onMetadata) {
        return read(name, null, offset, length, into, onMetadata);
    }

    @Override
    public Task<OptionalLong> read(Version version, ByteBuffer into) {
        return read(version.name(), idIfHidden(version), 0, into.remaining(), () -> into, metadata -> {});
    }

    private Task<OptionalLong> read(
            String name,
            @Nullable String versionId,
            long offset,
            int length,
            Supplier<ByteBuffer> into,
            Consumer<Map<String, String>> onMetadata) {
        GetObjectRequest request = GetObjectRequest.builder()
                .versionId(versionId)
                .bucket(bucket)
                .expectedBucketOwner(template.expectedBucketOwner())
                .key(root + name)
                .range("bytes=" + offset + "-" + (offset + Math.max(length, 1) - 1))
                .build();
        return transport
                .getObject(request, into)
                .map(response -> {
                    onMetadata.accept(response.metadata());
                    return OptionalLong.of(wholeLength(response, offset));
                })
                .recover(S3Exception.class, failure -> {
                    if (isMissing(failure)) {
                        return Task.of(OptionalLong.empty());
                    } else if (failure.statusCode() == RANGE_NOT_SATISFIABLE) {
                        return Task.of(OptionalLong.of(offset));
                    }
                    throw failure;
                });
    }

    @Override
    public Task<Optional<Map<String, String>>> metadata(String name) {
        return metadata(name, null);
    }

    @Override
    public Task<Optional<Map<String, String>>> metadata(Version version) {
        return metadata(version.name(), idIfHidden(version));
    }

    private Task<Optional<Map<String, String>>> metadata(String name, @Nullable String versionId) {
        return transport
                .headObject(HeadObjectRequest.builder()
                        .versionId(versionId)
                        .bucket(bucket)
                        .expectedBucketOwner(template.expectedBucketOwner())
                        .key(root + name)
                        .build())
                .map(response -> Optional.of(response.metadata()))
                .recover(NoSuchKeyException.class, missing -> Task.of(Optional.empty()));
    }

    @Override
    public Task<Page<Version>> versions(String prefix, @Nullable Cursor after) {
        ListObjectVersionsRequest request = ListObjectVersionsRequest.builder()
                .bucket(bucket)
                .expectedBucketOwner(template.expectedBucketOwner())
                .prefix(root + prefix)
                .keyMarker(after == null ? null : root + after.name())
                .versionIdMarker(after == null ? null : after.id())
                // Someone else's object may have a name that XML cannot hold.
                .encodingType(EncodingType.URL)
                .build();
        return transport.listVersions(request).map(response -> {
            List<Version> versions = new ArrayList<>();
            response.versions()
                    .forEach(each -> versions.add(version(
                            each.key(),
                            each.versionId(),
                            each.size(),
                            Boolean.FALSE.equals(each.isLatest()) ? State.NONCURRENT : State.CURRENT,
                            each.lastModified())));
            response.deleteMarkers()
                    .forEach(each -> versions.add(
                            version(each.key(), each.versionId(), 0, State.DELETE_MARKER, each.lastModified())));
            versions.sort(Comparator.comparing(Version::name));
            return new Page<>(
                    versions, next(response.isTruncated(), response.nextKeyMarker(), response.nextVersionIdMarker()));
        });
    }

    @Override
    public Task<Map<String, String>> deleteVersions(List<Version> versions) {
        return deleteObjects(versions.stream()
                .map(version -> ObjectIdentifier.builder()
                        .key(root + version.name())
                        .versionId(version.id())
                        .build())
                .toList());
    }

    @Override
    public Task<Page<Upload>> uploads(String prefix, @Nullable Cursor after) {
        ListMultipartUploadsRequest request = ListMultipartUploadsRequest.builder()
                .bucket(bucket)
                .expectedBucketOwner(template.expectedBucketOwner())
                .prefix(root + prefix)
                .keyMarker(after == null ? null : root + after.name())
                .uploadIdMarker(after == null ? null : after.id())
                .encodingType(EncodingType.URL)
                .build();
        return transport
                .listUploads(request)
                .map(response -> new Page<>(
                        response.uploads().stream()
                                .map(upload -> new Upload(nameOf(upload.key()), upload.uploadId()))
                                .toList(),
                        next(response.isTruncated(), response.nextKeyMarker(), response.nextUploadIdMarker())));
    }

    @Override
    public Task<Unit> abort(Upload upload) {
        return transport
                .abortUpload(AbortMultipartUploadRequest.builder()
                        .bucket(bucket)
                        .expectedBucketOwner(template.expectedBucketOwner())
                        .key(root + upload.name())
                        .uploadId(upload.id())
                        .build())
                .discard()
                .recover(NoSuchUploadException.class, gone -> Task.unit());
    }

    @Override
    public Task<Long> purge(String folder) {
        return new Purge(this, folder).run();
    }

    /** Naming a version takes a permission of its own, which a bucket without versioning need not grant. */
    private static @Nullable String idIfHidden(Version version) {
        return version.state() == State.CURRENT ? null : version.id();
    }

    private static boolean isMissing(S3Exception failure) {
        return failure instanceof NoSuchKeyException
                || (failure.awsErrorDetails() != null
                        && MISSING.contains(
                                String.valueOf(failure.awsErrorDetails().errorCode())));
    }

    private Version version(String key, @Nullable String id, long size, State state, @Nullable Instant storedAt) {
        return new Version(nameOf(key), Objects.requireNonNullElse(id, UNVERSIONED), size, state, storedAt);
    }

    private @Nullable Cursor next(@Nullable Boolean truncated, @Nullable String key, @Nullable String id) {
        return Boolean.TRUE.equals(truncated) ? new Cursor(nameOf(key), id == null || id.isEmpty() ? null : id) : null;
    }

    private Task<Map<String, String>> deleteObjects(List<ObjectIdentifier> objects) {
        DeleteObjectsRequest request = DeleteObjectsRequest.builder()
                .bucket(bucket)
                .expectedBucketOwner(template.expectedBucketOwner())
                .delete(delete -> delete.objects(objects).quiet(true))
                .build();
        return transport.deleteObjects(request).map(response -> {
            Map<String, String> reasons = new HashMap<>();
            for (S3Error error : response.errors()) {
                // Another job, or an attempt whose reply was lost, has deleted it already.
                if (!MISSING.contains(String.valueOf(error.code()))) {
                    reasons.put(nameOf(error.key()), error.code() + ": " + error.message());
                }
            }
            return reasons;
        });
    }

    private PutObjectRequest.Builder newObject(String name) {
        return template.toBuilder().bucket(bucket).key(root + name);
    }

    private String nameOf(@Nullable String key) {
        if (key == null || !key.startsWith(root)) {
            throw unexpected("named an object outside the prefix");
        }
        return key.substring(root.length());
    }

    private long wholeLength(GetObjectResponse response, long offset) {
        Matcher range = CONTENT_RANGE.matcher(String.valueOf(response.contentRange()));
        if (range.matches() && Long.parseLong(range.group(1)) == offset) {
            return Long.parseLong(range.group(2));
        } else if (response.contentRange() == null && offset == 0 && response.contentLength() != null) {
            return response.contentLength();
        }
        throw unexpected("answered with a range that was not asked for");
    }

    private OutsizeException unexpected(String what) {
        return new OutsizeException("The server behind " + location() + " " + what
                + ". Check any proxy in between, and that the server is compatible with S3.");
    }
}
