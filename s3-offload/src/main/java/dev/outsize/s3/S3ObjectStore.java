package dev.outsize.s3;

import dev.outsize.ConfigurationException;
import dev.outsize.ObjectStore;
import java.util.function.Supplier;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.StorageClass;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

/**
 * Keeps offloaded values in an S3 bucket.
 *
 * <pre>{@code
 * OutsizeClient.builder().objectStore(S3ObjectStore.create(s3, "my-bucket"))
 * }</pre>
 *
 * <p>Items do not record the bucket or the prefix, so all writers, readers and the clean-up of a table need the same
 * ones. The store is thread-safe, and never closes its client.
 *
 * <p>Either kind of S3 client serves either kind of Outsize client. Only Outsize implements this interface.
 */
public interface S3ObjectStore extends ObjectStore {

    /**
     * A store with the default settings. This sends nothing.
     *
     * @throws ConfigurationException if the bucket cannot work
     */
    static S3ObjectStore create(S3Client s3Client, String bucket) {
        return builder().s3Client(s3Client).bucket(bucket).build();
    }

    /**
     * A store with the default settings, on which no thread waits for S3. This sends nothing.
     *
     * @throws ConfigurationException if the bucket cannot work
     */
    static S3ObjectStore create(S3AsyncClient s3AsyncClient, String bucket) {
        return builder().s3AsyncClient(s3AsyncClient).bucket(bucket).build();
    }

    /**
     * A store with the default settings that {@linkplain Builder#lazyS3Client builds its client on first use}, such as
     * {@code lazy(S3Client::create, "my-bucket")}.
     *
     * @throws ConfigurationException if the bucket cannot work
     */
    static S3ObjectStore lazy(Supplier<S3Client> factory, String bucket) {
        return builder().lazyS3Client(factory).bucket(bucket).build();
    }

    /**
     * As {@link #lazy}, with a client on which no thread waits for S3.
     *
     * @throws ConfigurationException if the bucket cannot work
     */
    static S3ObjectStore lazyAsync(Supplier<S3AsyncClient> factory, String bucket) {
        return builder().lazyS3AsyncClient(factory).bucket(bucket).build();
    }

    /** Starts a store with the default settings. */
    static Builder builder() {
        return new DefaultBuilder();
    }

    /** Builds an {@link S3ObjectStore}. Each method refuses a bad value at once. */
    interface Builder {

        /** The client that sends the requests, a thread for each. This or {@link #s3AsyncClient} is required. */
        Builder s3Client(S3Client s3Client);

        /** The client that sends the requests, with no thread waiting. Of this and {@link #s3Client}, the last counts. */
        Builder s3AsyncClient(S3AsyncClient s3AsyncClient);

        /**
         * In place of {@link #s3Client}, builds the client when the store first needs it, so that a process which never
         * reaches S3 does not pay for one. Calls that need it meanwhile wait for that one client, which the store keeps and
         * never closes.
         *
         * <p>If the factory throws or returns null, the call fails with an {@link dev.outsize.OutsizeException}, and the
         * next use calls the factory again. So a mistake such as a missing Region shows only on first use.
         */
        Builder lazyS3Client(Supplier<S3Client> factory);

        /** As {@link #lazyS3Client}, in place of {@link #s3AsyncClient}. An async call runs the factory on Outsize's executor. */
        Builder lazyS3AsyncClient(Supplier<S3AsyncClient> factory);

        /** A general purpose bucket's name, or an access point's alias or ARN. Required. */
        Builder bucket(String bucket);

        /**
         * The folder for Outsize's objects, such as {@code "app/outsize"}, in at most 512 bytes. The default is {@code
         * "outsize"}, and the empty string is the bucket's root. One slash at the end makes no difference.
         */
        Builder keyPrefix(String keyPrefix);

        /**
         * The 12-digit id of the account that must own the bucket. S3 then answers every request, and every blob's URL,
         * with access denied if another account owns it. By default there is no check. Other buckets that {@code S3Link}
         * values name are never checked.
         */
        Builder expectedBucketOwner(String accountId);

        /** Encrypts new objects with this KMS key (SSE-KMS). By default the bucket's own setting applies. */
        Builder kmsKeyId(String idOrArn);

        /** Whether SSE-KMS uses an S3 Bucket Key, which saves calls to KMS. By default the bucket's setting applies. */
        Builder bucketKeyEnabled(boolean enabled);

        /**
         * The storage class of new parts; the default is S3 Standard. Archive classes are refused. With
         * Intelligent-Tiering, leave the bucket's optional archive tiers off.
         */
        Builder storageClass(StorageClass storageClass);

        /**
         * Signs the URLs of blobs. By default they are signed with the client's own Region, credentials, endpoint and
         * path style. Give one for another identity, or for a public, dual-stack, FIPS or accelerated endpoint. The store
         * never closes it.
         */
        Builder presigner(S3Presigner presigner);

        /**
         * Builds the store. This sends nothing.
         *
         * @throws ConfigurationException if the client or the bucket is missing
         */
        S3ObjectStore build();
    }
}
