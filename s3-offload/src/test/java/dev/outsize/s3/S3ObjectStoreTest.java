package dev.outsize.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.internal.format.StoredBytes;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Bucket;
import dev.outsize.internal.transport.BucketStore;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.SdkResponse;
import software.amazon.awssdk.core.async.SdkPublisher;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;
import software.amazon.awssdk.services.s3.model.DeleteObjectsResponse;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsRequest;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;
import software.amazon.awssdk.services.s3.model.StorageClass;

@ExtendWith(LocalServersExtension.class)
@ParameterizedClass(name = "async: {0}")
@ValueSource(booleans = {false, true})
class S3ObjectStoreTest {
    private final LocalServers servers = LocalServers.shared();
    private final String name = servers.createBucket();
    private final byte[] data = noise(300_000);
    private final boolean async;
    private final Bucket bucket;

    private SdkClient client;

    S3ObjectStoreTest(boolean async) {
        this.async = async;
        this.bucket = bucketOf(
                async ? S3ObjectStore.create(servers.s3Async(), name) : S3ObjectStore.create(servers.s3(), name));
    }

    @AfterEach
    void closeClient() {
        if (client != null) {
            client.close();
        }
    }

    @Test
    void readsARangeIntoItsPlaceInTheBuffer() {
        run(bucket.put("t/a", inPieces(), Map.of("outsize-format", "1")));
        ByteBuffer into = ByteBuffer.wrap(new byte[30], 10, 10);

        assertThat(run(bucket.read("t/a", 99_995, into))).hasValue(data.length);

        byte[] expected = new byte[30];
        System.arraycopy(data, 99_995, expected, 10, 10);
        assertThat(into.array()).isEqualTo(expected);
        assertThat(into.position()).isEqualTo(10);
        assertThat(run(bucket.metadata("t/a"))).hasValue(Map.of("outsize-format", "1"));
    }

    @Test
    void aTruncatedObjectHasAShortLength() {
        run(bucket.put("short", StoredBytes.of(new byte[5]), Map.of()));
        run(bucket.putSmall("empty", new byte[0]));

        assertThat(run(bucket.read("short", 0, ByteBuffer.allocate(10)))).hasValue(5);
        assertThat(run(bucket.read("short", 8, ByteBuffer.allocate(10))).getAsLong())
                .isLessThanOrEqualTo(8);
        assertThat(run(bucket.read("empty", 0, ByteBuffer.allocate(10)))).hasValue(0);
    }

    @Test
    void asksForABufferOnlyWhenThereAreBytesForIt() {
        run(bucket.putSmall("here", data));
        List<ByteBuffer> given = new CopyOnWriteArrayList<>();
        Supplier<ByteBuffer> into = () -> {
            given.add(ByteBuffer.allocate(data.length));
            return given.get(0);
        };

        assertThat(run(bucket.read("missing", 0, data.length, into, metadata -> {})))
                .isEmpty();
        assertThat(given).isEmpty();

        assertThat(run(bucket.read("here", 0, data.length, into, metadata -> {})))
                .hasValue(data.length);
        assertThat(given).singleElement().extracting(ByteBuffer::array).isEqualTo(data);
    }

    @Test
    void aMissingBucketIsNotAMissingObject() {
        Bucket missing = direct(builder().bucket("no-such-bucket"));

        assertThat(run(bucket.read("a", 0, ByteBuffer.allocate(1)))).isEmpty();
        assertThat(run(bucket.metadata("a"))).isEmpty();
        assertThatThrownBy(() -> run(missing.read("a", 0, ByteBuffer.allocate(1))))
                .isInstanceOf(NoSuchBucketException.class);
    }

    @Test
    void aRetriedPutSendsAllItsBytesAgain() {
        AtomicInteger attempts = new AtomicInteger();
        ExecutionInterceptor failsOnce = new ExecutionInterceptor() {
            @Override
            public SdkHttpResponse modifyHttpResponse(Context.ModifyHttpResponse context, ExecutionAttributes unused) {
                return attempts.incrementAndGet() == 1
                        ? context.httpResponse().toBuilder().statusCode(500).build()
                        : context.httpResponse();
            }
        };
        run(through(failsOnce).put("a", inPieces(), Map.of()));

        assertThat(attempts).hasValue(2);
        assertThat(servers.s3()
                        .getObjectAsBytes(get -> get.bucket(name).key("outsize/a"))
                        .asByteArray())
                .isEqualTo(data);
    }

    @Test
    void aBodyThatBreaksOffIsReadAgainFromItsStart() {
        run(bucket.put("a", inPieces(), Map.of()));
        AtomicInteger attempts = new AtomicInteger();
        ExecutionInterceptor breaksOnce = new ExecutionInterceptor() {
            @Override
            public Optional<InputStream> modifyHttpResponseContent(
                    Context.ModifyHttpResponse context, ExecutionAttributes unused) {
                return !async && attempts.incrementAndGet() == 1
                        ? Optional.of(new ByteArrayInputStream(new byte[1_000]))
                        : context.responseBody();
            }

            @Override
            public Optional<Publisher<ByteBuffer>> modifyAsyncHttpResponseContent(
                    Context.ModifyHttpResponse context, ExecutionAttributes unused) {
                return context.responsePublisher()
                        .map(body -> attempts.incrementAndGet() == 1
                                ? SdkPublisher.adapt(body).map(piece -> ByteBuffer.allocate(piece.remaining() / 2))
                                : body);
            }
        };
        ByteBuffer into = ByteBuffer.allocate(data.length);
        assertThat(run(through(breaksOnce).read("a", 0, into))).hasValue(data.length);

        assertThat(attempts).hasValue(2);
        assertThat(into.array()).isEqualTo(data);
    }

    @Test
    void aServerThatIgnoresTheRangeFillsOnlyTheBuffer() {
        run(bucket.put("a", inPieces(), Map.of()));
        Bucket rangeless = through(new ExecutionInterceptor() {
            @Override
            public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes unused) {
                return ((GetObjectRequest) context.request())
                        .toBuilder().range(null).build();
            }
        });
        ByteBuffer into = ByteBuffer.wrap(new byte[20], 0, 10);

        assertThat(run(rangeless.read("a", 0, into))).hasValue(data.length);
        assertThat(into.array()).isEqualTo(Arrays.copyOf(Arrays.copyOf(data, 10), 20));
        assertThatThrownBy(() -> run(rangeless.read("a", 5, into))).hasMessageContaining("not asked for");
    }

    @ParameterizedTest
    @CsvSource({"app/parts, app/parts/t/a", "app/, app/t/a", "'', t/a", "é + <&>%41, é + <&>%41/t/a"})
    void keepsObjectsBelowThePrefix(String prefix, String key) {
        Bucket prefixed = direct(builder().keyPrefix(prefix));
        run(prefixed.put("t/a", StoredBytes.of(new byte[3]), Map.of()));

        assertThat(servers.s3().headObject(head -> head.bucket(name).key(key)).contentLength())
                .isEqualTo(3);
        List<Bucket.Version> listed = run(prefixed.versions("t/", null)).entries();
        assertThat(listed).singleElement().returns("t/a", Bucket.Version::name).returns(3L, Bucket.Version::size);
        assertThat(run(prefixed.deleteVersions(listed))).isEmpty();
        assertThat(run(prefixed.deleteVersions(listed)))
                .as("refusals of what is gone already")
                .isEmpty();
        assertThat(run(prefixed.versions("t/", null)).entries()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false, 4", "true, 7"})
    void purgesAFolderPageByPageAndNothingBesideIt(boolean versioned, long count) {
        if (versioned) {
            servers.s3()
                    .putBucketVersioning(put ->
                            put.bucket(name).versioningConfiguration(c -> c.status(BucketVersioningStatus.ENABLED)));
        }
        for (String object : List.of("t/a", "t/a", "t/b", "t/c", "t/é + %41", "t2/a")) {
            run(bucket.putSmall(object, new byte[0]));
        }
        servers.s3().deleteObject(delete -> delete.bucket(name).key("outsize/t/b"));
        servers.s3().createMultipartUpload(create -> create.bucket(name).key("outsize/t/unfinished"));
        servers.s3().createMultipartUpload(create -> create.bucket(name).key("outsize/t2/unfinished"));
        Bucket paged = through(new ExecutionInterceptor() {
            @Override
            public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes unused) {
                return context.request() instanceof ListObjectVersionsRequest list
                        ? list.toBuilder().maxKeys(2).build()
                        : context.request();
            }
        });

        assertThat(run(paged.purge("t/"))).isEqualTo(count);

        assertThat(run(bucket.versions("", null)).entries())
                .extracting(Bucket.Version::name)
                .containsExactly("t2/a");
        assertThat(run(bucket.uploads("", null)).entries())
                .extracting(Bucket.Upload::name)
                .containsExactly("t2/unfinished");
    }

    @Test
    void aPurgeFailsIfAKeyIsRefused() {
        run(bucket.putSmall("t/a", new byte[0]));
        Bucket refusing = through(new ExecutionInterceptor() {
            @Override
            public SdkResponse modifyResponse(Context.ModifyResponse context, ExecutionAttributes unused) {
                return context.response() instanceof DeleteObjectsResponse reply
                        ? reply.toBuilder()
                                .errors(S3Error.builder()
                                        .key("outsize/t/a")
                                        .code("AccessDenied")
                                        .build())
                                .build()
                        : context.response();
            }
        });

        assertThatThrownBy(() -> run(refusing.purge("t/"))).hasMessageContainingAll("t/a", "AccessDenied");
    }

    @Test
    void encryptsEveryObjectButLeavesEmptyOnesInTheDefaultClass() {
        List<PutObjectRequest> puts = new ArrayList<>();
        // The local server has no KMS.
        ExecutionInterceptor withoutKms = new ExecutionInterceptor() {
            @Override
            public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes unused) {
                PutObjectRequest put = (PutObjectRequest) context.request();
                puts.add(put);
                return PutObjectRequest.builder()
                        .bucket(put.bucket())
                        .key(put.key())
                        .build();
            }
        };
        Bucket encrypted = through(
                withoutKms,
                builder().kmsKeyId("alias/parts").bucketKeyEnabled(true).storageClass(StorageClass.STANDARD_IA));
        run(encrypted.put("a", inPieces(), Map.of()));
        run(encrypted.putSmall("b", new byte[0]));

        assertThat(puts).extracting(PutObjectRequest::storageClass).containsExactly(StorageClass.STANDARD_IA, null);
        assertThat(puts).allSatisfy(put -> {
            assertThat(put.serverSideEncryption()).isEqualTo(ServerSideEncryption.AWS_KMS);
            assertThat(put.ssekmsKeyId()).isEqualTo("alias/parts");
            assertThat(put.bucketKeyEnabled()).isTrue();
        });
    }

    private S3ObjectStore.Builder builder() {
        return S3ObjectStore.builder().bucket(name);
    }

    private Bucket through(ExecutionInterceptor interceptor) {
        return through(interceptor, builder());
    }

    private Bucket through(ExecutionInterceptor interceptor, S3ObjectStore.Builder store) {
        ClientOverrideConfiguration intercepted = ClientOverrideConfiguration.builder()
                .addExecutionInterceptor(interceptor)
                .build();
        if (async) {
            S3AsyncClient s3 = servers.configure(S3AsyncClient.builder())
                    .overrideConfiguration(intercepted)
                    .build();
            client = s3;
            return bucketOf(store.s3AsyncClient(s3).build());
        }
        S3Client s3 = servers.configure(S3Client.builder())
                .overrideConfiguration(intercepted)
                .build();
        client = s3;
        return bucketOf(store.s3Client(s3).build());
    }

    private Bucket direct(S3ObjectStore.Builder store) {
        return bucketOf((async ? store.s3AsyncClient(servers.s3Async()) : store.s3Client(servers.s3())).build());
    }

    private static Bucket bucketOf(S3ObjectStore store) {
        return ((BucketStore) store).bucket();
    }

    private StoredBytes inPieces() {
        return new StoredBytes(List.of(
                ByteBuffer.wrap(data, 0, 100_000),
                ByteBuffer.wrap(data, 100_000, 50_000).slice(),
                ByteBuffer.wrap(data, 150_000, 150_000)));
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(1).nextBytes(bytes);
        return bytes;
    }

    private static <T> T run(Task<T> task) {
        return Runner.shared().run(task);
    }
}
