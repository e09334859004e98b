package dev.outsize.s3;

import dev.outsize.internal.format.StoredBytes;
import dev.outsize.internal.task.Lazy;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Dynamo;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.function.Function;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ServiceClientConfiguration;
import software.amazon.awssdk.services.s3.S3Utilities;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CopyObjectResponse;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsRequest;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsResponse;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsRequest;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsResponse;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Request;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/** Sends through an {@link S3Client}. */
record BlockingTransport(Lazy<S3Client> client) implements Transport {

    @Override
    public Task<PutObjectResponse> putObject(PutObjectRequest request, StoredBytes bytes) {
        return send(request, timed -> client.get().putObject(timed, body(bytes)));
    }

    @Override
    public Task<GetObjectResponse> getObject(GetObjectRequest request, Supplier<ByteBuffer> into) {
        return send(
                request,
                timed -> client.get().getObject(timed, (response, body) -> {
                    try {
                        fill(into.get(), response, body);
                        return response;
                    } catch (IOException broken) {
                        throw RetryableException.create(
                                "The connection to S3 broke while an object was being read.", broken);
                    }
                }));
    }

    @Override
    public Task<HeadObjectResponse> headObject(HeadObjectRequest request) {
        return send(request, timed -> client.get().headObject(timed));
    }

    @Override
    public Task<DeleteObjectsResponse> deleteObjects(DeleteObjectsRequest request) {
        return send(request, timed -> client.get().deleteObjects(timed));
    }

    /** Nothing can cut a blocked thread short, so the request gets the time that its call has left, unless the client allows less. */
    @SuppressWarnings("unchecked") // A request's builder builds a request of the same class.
    private <Q, R> Task<R> send(Q given, Function<Q, R> operation) {
        // With a bound on Q, the JVM would load every request's class to verify this one, which slows a cold start.
        S3Request request = (S3Request) given;
        return Task.withDeadline(deadline -> Task.blocking(() -> operation.apply(deadline.left()
                .filter(left -> Dynamo.settingsOf(client.get())
                        .flatMap(ClientOverrideConfiguration::apiCallTimeout)
                        .filter(own -> own.compareTo(left) < 0)
                        .isEmpty())
                .map(left -> (Q) request.toBuilder()
                        .overrideConfiguration(request.overrideConfiguration()
                                .map(AwsRequestOverrideConfiguration::toBuilder)
                                .orElseGet(AwsRequestOverrideConfiguration::builder)
                                .apiCallTimeout(left)
                                .build())
                        .build())
                .orElse(given))));
    }

    private static InputStream stream(StoredBytes bytes) {
        return new SequenceInputStream(Collections.enumeration(bytes.buffers().stream()
                .map(piece -> new ByteArrayInputStream(
                        piece.array(), piece.arrayOffset() + piece.position(), piece.remaining()))
                .toList()));
    }

    private static void fill(ByteBuffer into, GetObjectResponse response, AbortableInputStream body)
            throws IOException {
        int read = body.readNBytes(into.array(), into.arrayOffset() + into.position(), into.remaining());
        Long announced = response.contentLength();
        if (announced != null && read < Math.min(announced, into.remaining())) {
            throw new EOFException("The body ended after " + read + " of " + announced + " bytes");
        }
        // Closing a body reads it to its end, however long that is.
        if (body.read() >= 0) {
            body.abort();
        }
    }

    @Override
    public Task<ListObjectVersionsResponse> listVersions(ListObjectVersionsRequest request) {
        return send(request, timed -> client.get().listObjectVersions(timed));
    }

    @Override
    public Task<ListMultipartUploadsResponse> listUploads(ListMultipartUploadsRequest request) {
        return send(request, timed -> client.get().listMultipartUploads(timed));
    }

    @Override
    public Task<AbortMultipartUploadResponse> abortUpload(AbortMultipartUploadRequest request) {
        return send(request, timed -> client.get().abortMultipartUpload(timed));
    }

    @Override
    public Task<CreateMultipartUploadResponse> createUpload(CreateMultipartUploadRequest request) {
        return send(request, timed -> client.get().createMultipartUpload(timed));
    }

    @Override
    public Task<UploadPartResponse> uploadPart(UploadPartRequest request, StoredBytes bytes) {
        return send(request, timed -> client.get().uploadPart(timed, body(bytes)));
    }

    @Override
    public Task<CompleteMultipartUploadResponse> completeUpload(CompleteMultipartUploadRequest request) {
        return send(request, timed -> client.get().completeMultipartUpload(timed));
    }

    @Override
    public Task<CopyObjectResponse> copyObject(CopyObjectRequest request) {
        return send(request, timed -> client.get().copyObject(timed));
    }

    @Override
    public S3ServiceClientConfiguration configuration() {
        return client.get().serviceClientConfiguration();
    }

    @Override
    public S3Utilities utilities() {
        return client.get().utilities();
    }

    private static RequestBody body(StoredBytes bytes) {
        return RequestBody.fromContentProvider(() -> stream(bytes), bytes.length(), OCTET_STREAM);
    }
}
