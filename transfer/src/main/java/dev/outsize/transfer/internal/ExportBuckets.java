package dev.outsize.transfer.internal;

import dev.outsize.s3.S3ObjectStore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;
import software.amazon.awssdk.services.s3.model.StorageClass;

/** How an export reaches its output and DynamoDB's files in S3. The flags mean the same there as for {@code --bucket}. */
public record ExportBuckets(
        Supplier<S3Client> client,
        @Nullable String owner,
        @Nullable String kmsKey,
        @Nullable StorageClass storageClass) {

    public ExportBuckets {
        // The store's builder is used only to check the values. S3 would refuse a mistyped one after the whole export.
        if (owner != null) {
            S3ObjectStore.builder().expectedBucketOwner(owner);
        }
        if (kmsKey != null) {
            S3ObjectStore.builder().kmsKeyId(kmsKey);
        }
        if (storageClass != null) {
            S3ObjectStore.builder().storageClass(storageClass);
        }
    }

    @Nullable
    ServerSideEncryption encryption() {
        return kmsKey == null ? null : ServerSideEncryption.AWS_KMS;
    }
}
