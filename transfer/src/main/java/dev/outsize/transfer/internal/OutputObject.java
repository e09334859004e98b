package dev.outsize.transfer.internal;

import dev.outsize.internal.transport.Refusals;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** An object in S3 that an export or a backup writes. */
public record OutputObject(S3Location location, ExportBuckets buckets) {
    private static final long PART_BYTES = 8 << 20;
    private static final int MAX_PARTS = 10_000;
    private static final int NOT_FOUND = 404;
    private static final int PRECONDITION_FAILED = 412;

    /** Empty if there is no such object. It fails if there is no such bucket. */
    public Optional<Long> size() {
        String key = location.key();
        // A directory bucket lists only whole folders. Elsewhere a listing spares the role s3:GetObject.
        boolean directory = location.bucket().endsWith("--x-s3");
        List<S3Object> listed = s3().listObjectsV2(list -> list.bucket(location.bucket())
                        .expectedBucketOwner(buckets.owner())
                        .prefix(directory ? null : key)
                        .maxKeys(1))
                .contents();
        if (!directory) {
            return listed.stream()
                    .filter(found -> found.key().equals(key))
                    .map(S3Object::size)
                    .findFirst();
        }
        try {
            return Optional.of(s3().headObject(
                            head -> head.bucket(location.bucket()).key(key).expectedBucketOwner(buckets.owner()))
                    .contentLength());
        } catch (NoSuchKeyException absent) {
            return Optional.empty();
        }
    }

    /** False if another writer's object is there, and may not be replaced. */
    public boolean upload(InputStream content, long size, boolean replace) throws IOException {
        String ifNoneMatch = replace ? null : "*";
        try {
            if (size <= PART_BYTES) {
                s3().putObject(
                                put -> put.bucket(location.bucket())
                                        .key(location.key())
                                        .expectedBucketOwner(buckets.owner())
                                        .serverSideEncryption(buckets.encryption())
                                        .ssekmsKeyId(buckets.kmsKey())
                                        .storageClass(buckets.storageClass())
                                        .ifNoneMatch(ifNoneMatch),
                                next(content, size));
            } else {
                uploadInParts(content, size, ifNoneMatch);
            }
            return true;
        } catch (S3Exception refused) {
            // The SDK's retry of a request whose reply was lost meets the request's own object.
            boolean taken = refused.statusCode() == PRECONDITION_FAILED;
            if ((taken || refused.statusCode() == NOT_FOUND)
                    && Refusals.mayHaveLanded(refused)
                    && size().equals(Optional.of(size))) {
                return true;
            } else if (!taken) {
                throw refused;
            }
            return false;
        }
    }

    private void uploadInParts(InputStream content, long size, @Nullable String ifNoneMatch) throws IOException {
        String id = s3().createMultipartUpload(start -> start.bucket(location.bucket())
                        .key(location.key())
                        .expectedBucketOwner(buckets.owner())
                        .serverSideEncryption(buckets.encryption())
                        .ssekmsKeyId(buckets.kmsKey())
                        .storageClass(buckets.storageClass()))
                .uploadId();
        try {
            long partBytes = Math.max(PART_BYTES, size / MAX_PARTS + 1);
            List<CompletedPart> parts = new ArrayList<>();
            for (long from = 0; from < size; from += partBytes) {
                int number = parts.size() + 1;
                String tag = s3().uploadPart(
                                part -> part.bucket(location.bucket())
                                        .key(location.key())
                                        .expectedBucketOwner(buckets.owner())
                                        .uploadId(id)
                                        .partNumber(number),
                                next(content, Math.min(partBytes, size - from)))
                        .eTag();
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }
            s3().completeMultipartUpload(end -> end.bucket(location.bucket())
                    .key(location.key())
                    .expectedBucketOwner(buckets.owner())
                    .uploadId(id)
                    .ifNoneMatch(ifNoneMatch)
                    .multipartUpload(upload -> upload.parts(parts)));
        } catch (IOException | RuntimeException failure) {
            try {
                s3().abortMultipartUpload(abort -> abort.bucket(location.bucket())
                        .key(location.key())
                        .expectedBucketOwner(buckets.owner())
                        .uploadId(id));
            } catch (RuntimeException alsoFailed) {
                // The SDK's own exceptions among the suppressed ones would pass for earlier attempts.
                failure.addSuppressed(new IOException("The upload could not be aborted.", alsoFailed));
            }
            throw failure;
        }
    }

    private static RequestBody next(InputStream content, long length) throws IOException {
        byte[] bytes = new byte[Math.toIntExact(length)];
        new DataInputStream(content).readFully(bytes);
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(bytes), length, "application/octet-stream");
    }

    private S3Client s3() {
        return buckets.client().get();
    }
}
