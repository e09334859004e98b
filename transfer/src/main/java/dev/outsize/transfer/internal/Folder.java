package dev.outsize.transfer.internal;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** A folder on disk or in S3. A file appears in it whole or not at all. Names are relative, and never the user's. */
public sealed interface Folder {
    static Folder of(String location, ExportBuckets buckets) {
        return S3Location.parse(location)
                .<Folder>map(s3 -> new InS3(s3.bucket(), s3.key().replaceFirst("/*$", "/"), buckets))
                .orElseGet(() -> new OnDisk(Path.of(location)));
    }

    boolean has(String name);

    /** Empty if there is no such file. */
    Optional<InputStream> open(String name, long offset, long length) throws IOException;

    /** The whole file, on disk. One in S3 is downloaded to the given place. */
    Optional<Path> fetch(String name, Path copy) throws IOException;

    void write(String name, InputStream content, long size) throws IOException;

    String describe(String name);

    record OnDisk(Path root) implements Folder {
        @Override
        public boolean has(String name) {
            return Files.isRegularFile(root.resolve(name));
        }

        @Override
        public Optional<InputStream> open(String name, long offset, long length) throws IOException {
            return has(name)
                    ? Optional.of(Channels.newInputStream(
                            Files.newByteChannel(root.resolve(name)).position(offset)))
                    : Optional.empty();
        }

        @Override
        public Optional<Path> fetch(String name, Path copy) {
            return Optional.of(root.resolve(name)).filter(Files::isRegularFile);
        }

        @Override
        public void write(String name, InputStream content, long size) throws IOException {
            Path file = root.resolve(name).toAbsolutePath();
            Path partial =
                    Files.createTempFile(Files.createDirectories(requireNonNull(file.getParent())), ".", ".partial");
            try (FileOutputStream out = new FileOutputStream(partial.toFile())) {
                content.transferTo(out);
                out.getFD().sync();
            } catch (IOException | RuntimeException failure) {
                Files.delete(partial);
                throw failure;
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        }

        @Override
        public String describe(String name) {
            return root.resolve(name).toString();
        }
    }

    /** The prefix is empty, or ends in a slash. */
    record InS3(String bucket, String prefix, ExportBuckets buckets) implements Folder {
        @Override
        public boolean has(String name) {
            return object(name).size().isPresent();
        }

        @Override
        public Optional<InputStream> open(String name, long offset, long length) {
            try {
                return Optional.of(buckets.client()
                        .get()
                        .getObject(get -> get.bucket(bucket)
                                .key(prefix + name)
                                .expectedBucketOwner(buckets.owner())
                                .range("bytes=" + offset + "-" + (offset + length - 1))));
            } catch (NoSuchKeyException absent) {
                return Optional.empty();
            }
        }

        @Override
        public Optional<Path> fetch(String name, Path copy) throws IOException {
            Files.deleteIfExists(copy);
            try {
                buckets.client()
                        .get()
                        .getObject(
                                get -> get.bucket(bucket).key(prefix + name).expectedBucketOwner(buckets.owner()),
                                copy);
                return Optional.of(copy);
            } catch (NoSuchKeyException absent) {
                return Optional.empty();
            }
        }

        @Override
        public void write(String name, InputStream content, long size) throws IOException {
            object(name).upload(content, size, true);
        }

        @Override
        public String describe(String name) {
            return "s3://" + bucket + "/" + prefix + name;
        }

        private OutputObject object(String name) {
            return new OutputObject(new S3Location(bucket, prefix + name), buckets);
        }
    }
}
