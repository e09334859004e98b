package dev.outsize.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.internal.format.StoredBytes;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.BlobBucket;
import dev.outsize.internal.transport.BlobBucket.Head;
import dev.outsize.internal.transport.BlobBucket.Header;
import dev.outsize.internal.transport.Bucket;
import dev.outsize.internal.transport.BucketStore;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.SdkEventLoopGroup;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.StorageClass;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

@ExtendWith(LocalServersExtension.class)
@ParameterizedClass(name = "async: {0}")
@ValueSource(booleans = {false, true})
class S3BlobBucketTest {
    private static final byte[] DATA = {1, 2, 3};
    private static final Header PNG = new Header("image/png", Map.of("first", "1"));

    /** Closing the last client on the SDK's own event loops takes two seconds. */
    private static final SdkEventLoopGroup LOOPS = SdkEventLoopGroup.builder().build();

    private static final String OWNER = "012345678901";
    private static final String OWNER_HEADER = "x-amz-expected-bucket-owner";

    private final LocalServers servers = LocalServers.shared();
    private final FaultProxy proxy = FaultProxy.forS3(servers);
    private final String name = servers.createBucket();
    private final S3ObjectStore.Builder builder =
            S3ObjectStore.builder().bucket(name).keyPrefix("a b+c%2F?é&#");
    private final SdkClient client;

    S3BlobBucketTest(boolean async) {
        // For an IP address the SDK uses path style whatever it is told.
        URI endpoint = URI.create("http://localhost:" + proxy.endpoint().getPort());
        if (async) {
            S3AsyncClient s3 = servers.configure(S3AsyncClient.builder(), endpoint)
                    .httpClientBuilder(NettyNioAsyncHttpClient.builder().eventLoopGroup(LOOPS))
                    .build();
            builder.s3AsyncClient(s3);
            client = s3;
        } else {
            S3Client s3 = servers.configure(S3Client.builder(), endpoint).build();
            builder.s3Client(s3);
            client = s3;
        }
    }

    @AfterEach
    void close() {
        client.close();
        proxy.close();
    }

    @Test
    void aCopyHasOnlyItsNewHeader() {
        run(blobs().put("t/a", StoredBytes.of(DATA), PNG));

        assertThat(run(blobs().copy("t/a", "t/b", new Header("image/gif", Map.of("second", "2")))))
                .isTrue();

        assertThat(run(blobs().head("t/a"))).hasValue(new Head(3, "image/png"));
        assertThat(run(blobs().head("t/b"))).hasValue(new Head(3, "image/gif"));
        assertThat(run(bucket().metadata("t/b"))).hasValue(Map.of("second", "2"));
    }

    @Test
    void aMissingObjectIsToldFromARefusal() {
        assertThat(run(blobs().head("t/a"))).isEmpty();
        assertThat(run(blobs().copy("t/a", "t/b", PNG))).isFalse();

        proxy.always("CopyObject", Fault.error(403, "AccessDenied"));
        assertThatThrownBy(() -> run(blobs().copy("t/a", "t/b", PNG))).isInstanceOf(S3Exception.class);
    }

    @Test
    void anUploadThatIsGoneCountsAsCompleteOnlyIfItsObjectIsThere() {
        String id = run(blobs().startUpload("t/a", PNG));
        List<String> pieces = List.of(run(blobs().uploadPiece("t/a", id, 1, StoredBytes.of(DATA))));
        proxy.once("CompleteMultipartUpload", Fault.error(404, "NoSuchUpload"));
        assertThatThrownBy(() -> run(blobs().completeUpload("t/a", id, pieces))).isInstanceOf(S3Exception.class);

        run(blobs().completeUpload("t/a", id, pieces));
        proxy.once("CompleteMultipartUpload", Fault.error(404, "NoSuchUpload"));
        run(blobs().completeUpload("t/a", id, pieces));

        assertThat(run(blobs().head("t/a"))).hasValue(new Head(3, "image/png"));
        assertThat(run(bucket().metadata("t/a"))).hasValue(PNG.metadata());
    }

    @Test
    void encryptionAndStorageClassApplyToEveryWayOfMakingAnObject() {
        builder.kmsKeyId("alias/photos").bucketKeyEnabled(true).storageClass(StorageClass.STANDARD_IA);
        // The local server has no KMS.
        proxy.inject(request -> Fault.error(403, "AccessDenied"));

        for (Task<?> write : List.of(
                blobs().put("t/a", StoredBytes.of(DATA), PNG),
                blobs().startUpload("t/b", PNG),
                blobs().copy("t/a", "t/c", PNG))) {
            assertThatThrownBy(() -> run(write)).isInstanceOf(S3Exception.class);
        }

        assertThat(proxy.requests())
                .hasSize(3)
                .allSatisfy(request -> assertThat(request.headers())
                        .containsEntry("x-amz-server-side-encryption", "aws:kms")
                        .containsEntry("x-amz-server-side-encryption-aws-kms-key-id", "alias/photos")
                        .containsEntry("x-amz-server-side-encryption-bucket-key-enabled", "true")
                        .containsEntry("x-amz-storage-class", "STANDARD_IA"));
    }

    @Test
    void aUrlIsAddressedAsTheClientsRequestsAreAndNeedsNoHeader() throws Exception {
        run(blobs().put("t/a", StoredBytes.of(DATA), PNG));

        URL url = blobs().presign("t/a", Duration.ofMinutes(1));

        assertThat(url).hasHost("localhost").hasParameter("X-Amz-SignedHeaders", "host");
        var request = HttpRequest.newBuilder(url.toURI())
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        assertThat(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.ofByteArray())
                        .body())
                .isEqualTo(DATA);
    }

    @Test
    void aGivenPresignerSignsTheUrls() {
        try (S3Presigner presigner = S3Presigner.builder()
                .region(Region.EU_WEST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("viewer", "secret")))
                .endpointOverride(servers.s3Endpoint())
                .build()) {
            builder.presigner(presigner);

            assertThat(blobs().presign("t/a", Duration.ofMinutes(1)).getQuery())
                    .contains("Credential=viewer", "eu-west-1");
        }
    }

    @Test
    void aForeignBucketIsReadFromItsRoot() {
        String other = servers.createBucket();
        servers.s3()
                .putObject(put -> put.bucket(other).key("x y/z").contentType("image/gif"), RequestBody.fromBytes(DATA));

        assertThat(run(blobs().foreign(other).blobs().head("x y/z"))).hasValue(new Head(3, "image/gif"));
    }

    @Test
    void everyRequestNamesTheExpectedOwner() {
        builder.expectedBucketOwner(OWNER);
        // The local server has no accounts, so the proxy answers as S3 does for another owner's bucket.
        proxy.inject(request -> Fault.error(403, "AccessDenied"));
        StoredBytes bytes = StoredBytes.of(DATA);
        Bucket.Version hidden = new Bucket.Version("t/a", "1", 3, Bucket.State.NONCURRENT, null);
        List<Task<?>> requests = List.of(
                blobs().copy("t/a", "t/b", PNG),
                blobs().put("t/a", bytes, PNG),
                blobs().startUpload("t/a", PNG),
                blobs().uploadPiece("t/a", "id", 1, bytes),
                blobs().completeUpload("t/a", "id", List.of("tag")),
                blobs().head("t/a"),
                blobs().foreign(name).blobs().head("linked"),
                bucket().put("t/a", bytes, Map.of()),
                bucket().putSmall("t/a", DATA),
                bucket().read("t/a", 0, ByteBuffer.allocate(3)),
                bucket().read(hidden, ByteBuffer.allocate(3)),
                bucket().metadata("t/a"),
                bucket().metadata(hidden),
                bucket().versions("t/", null),
                bucket().deleteVersions(List.of(hidden)),
                bucket().uploads("t/", null),
                bucket().abort(new Bucket.Upload("t/a", "id")));

        requests.forEach(request -> assertThatThrownBy(() -> run(request)).isInstanceOf(S3Exception.class));

        assertThat(proxy.requests())
                .hasSameSizeAs(requests)
                .allSatisfy(request -> assertThat(request.headers()).containsEntry(OWNER_HEADER, OWNER));
        assertThat(proxy.requests().get(0).headers()).containsEntry("x-amz-source-expected-bucket-owner", OWNER);
    }

    @Test
    void aUrlNamesTheExpectedOwnerAndStillNeedsNoHeader() throws Exception {
        run(blobs().put("t/a", StoredBytes.of(DATA), PNG));
        builder.expectedBucketOwner(OWNER);

        URL url = blobs().presign("t/a", Duration.ofMinutes(1));

        assertThat(url).hasParameter(OWNER_HEADER, OWNER).hasParameter("X-Amz-SignedHeaders", "host");
        assertThat(url.openStream()).hasBinaryContent(DATA);
    }

    @Test
    void aForeignBucketMayHaveAnotherOwner() {
        builder.expectedBucketOwner(OWNER);
        BlobBucket foreign = blobs().foreign(servers.createBucket()).blobs();

        assertThat(run(foreign.head("x"))).isEmpty();

        assertThat(proxy.requests().get(0).headers()).doesNotContainKey(OWNER_HEADER);
        assertThat(foreign.presign("x", Duration.ofMinutes(1))).hasNoParameter(OWNER_HEADER);
    }

    private Bucket bucket() {
        return ((BucketStore) builder.build()).bucket();
    }

    private BlobBucket blobs() {
        return bucket().blobs();
    }

    private static <T> T run(Task<T> task) {
        return Runner.shared().run(task);
    }
}
