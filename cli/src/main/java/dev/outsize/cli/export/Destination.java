package dev.outsize.cli.export;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The file or object that an export becomes. Nothing has its name until the export is complete. */
sealed interface Destination {

    static Destination of(String output, ExportBuckets buckets) {
        if (output.isEmpty() || output.endsWith("/")) {
            throw Failure.usage("--output must name a file or an object, such as " + output + "items.jsonl.");
        }
        return S3Location.parse(output)
                .<Destination>map(
                        location -> new InS3(location, buckets.client().get(), buckets))
                .orElseGet(() -> new OnDisk(Path.of(output).toAbsolutePath().normalize()));
    }

    /** Reads the location, and refuses it at once if the export could not be written there. */
    boolean exists();

    /** The file that holds the output until it is complete. For an S3 object, {@code elsewhere} gives that file. */
    Path partial(Supplier<Path> elsewhere);

    /** Without {@code overwrite}, it refuses an output that has appeared since the export began. */
    void publish(PartialFile partial, boolean overwrite) throws IOException;

    private static Failure taken(Destination destination) {
        return new Failure(
                ExitCode.FAILURE,
                destination + " appeared while the export ran, and was left as it is."
                        + " Give each shard its own --output, or add --overwrite.");
    }

    record OnDisk(Path file) implements Destination {
        @Override
        public boolean exists() {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw Failure.usage(file + " is not an ordinary file. Give --output a file's name, or leave it out.");
            } else if (!Files.isDirectory(file.resolveSibling("."))) {
                throw Failure.usage("The folder of " + file + " does not exist. Create it, or give another --output.");
            }
            return Files.exists(file);
        }

        @Override
        public Path partial(Supplier<Path> elsewhere) {
            return file.resolveSibling(file.getFileName() + ".partial");
        }

        @Override
        public void publish(PartialFile partial, boolean overwrite) throws IOException {
            if (!overwrite && exists()) {
                throw taken(this);
            }
            Files.move(partial.path(), file, ATOMIC_MOVE);
        }

        @Override
        public String toString() {
            return file.toString();
        }
    }

    record InS3(S3Location object, S3Client s3, ExportBuckets buckets) implements Destination {
        private static final long PART_BYTES = 8 << 20;
        private static final int MAX_PARTS = 10_000;
        private static final int PRECONDITION_FAILED = 412;

        @Override
        public boolean exists() {
            // Unlike a HEAD, a listing tells a missing bucket from a missing object.
            return s3
                    .listObjectsV2(list -> list.bucket(object.bucket())
                            .expectedBucketOwner(buckets.owner())
                            .prefix(object.key())
                            .maxKeys(1))
                    .contents()
                    .stream()
                    .anyMatch(found -> found.key().equals(object.key()));
        }

        @Override
        public Path partial(Supplier<Path> elsewhere) {
            return elsewhere.get();
        }

        @Override
        public void publish(PartialFile partial, boolean overwrite) throws IOException {
            // Look first: some servers ignore If-None-Match, and the others check it only after the whole upload.
            if (!overwrite && exists()) {
                throw taken(this);
            }
            String ifNoneMatch = overwrite ? null : "*";
            long size = partial.size();
            try {
                if (size <= PART_BYTES) {
                    s3.putObject(
                            put -> put.bucket(object.bucket())
                                    .expectedBucketOwner(buckets.owner())
                                    .key(object.key())
                                    .serverSideEncryption(buckets.encryption())
                                    .ssekmsKeyId(buckets.kmsKey())
                                    .storageClass(buckets.storageClass())
                                    .ifNoneMatch(ifNoneMatch),
                            slice(partial, 0, size));
                } else {
                    uploadInParts(partial, size, ifNoneMatch);
                }
            } catch (S3Exception e) {
                throw e.statusCode() == PRECONDITION_FAILED ? taken(this) : e;
            }
            Files.delete(partial.path());
        }

        @Override
        public String toString() {
            return "s3://" + object.bucket() + "/" + object.key();
        }

        private void uploadInParts(PartialFile file, long size, @Nullable String ifNoneMatch) {
            String id = s3.createMultipartUpload(start -> start.bucket(object.bucket())
                            .expectedBucketOwner(buckets.owner())
                            .key(object.key())
                            .serverSideEncryption(buckets.encryption())
                            .ssekmsKeyId(buckets.kmsKey())
                            .storageClass(buckets.storageClass()))
                    .uploadId();
            try {
                long partBytes = Math.max(PART_BYTES, size / MAX_PARTS + 1);
                List<CompletedPart> parts = new ArrayList<>();
                for (long from = 0; from < size; from += partBytes) {
                    int number = parts.size() + 1;
                    String tag = s3.uploadPart(
                                    part -> part.bucket(object.bucket())
                                            .expectedBucketOwner(buckets.owner())
                                            .key(object.key())
                                            .uploadId(id)
                                            .partNumber(number),
                                    slice(file, from, Math.min(partBytes, size - from)))
                            .eTag();
                    parts.add(
                            CompletedPart.builder().partNumber(number).eTag(tag).build());
                }
                s3.completeMultipartUpload(end -> end.bucket(object.bucket())
                        .expectedBucketOwner(buckets.owner())
                        .key(object.key())
                        .uploadId(id)
                        .ifNoneMatch(ifNoneMatch)
                        .multipartUpload(upload -> upload.parts(parts)));
            } catch (RuntimeException failure) {
                try {
                    s3.abortMultipartUpload(abort -> abort.bucket(object.bucket())
                            .expectedBucketOwner(buckets.owner())
                            .key(object.key())
                            .uploadId(id));
                } catch (RuntimeException alsoFailed) {
                    failure.addSuppressed(alsoFailed);
                }
                throw failure;
            }
        }

        /** Each attempt reads the file again, so that no part is held in memory. */
        private static RequestBody slice(PartialFile file, long from, long length) {
            return RequestBody.fromContentProvider(
                    () -> file.read(from, from + length), length, "application/octet-stream");
        }
    }
}
