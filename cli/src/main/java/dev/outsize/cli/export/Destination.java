package dev.outsize.cli.export;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import dev.outsize.transfer.internal.ExportBuckets;
import dev.outsize.transfer.internal.OutputObject;
import dev.outsize.transfer.internal.S3Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** The file or object that an export becomes. Nothing has its name until the export is complete. */
sealed interface Destination {

    static Destination of(String output, ExportBuckets buckets) {
        if (output.isEmpty() || output.endsWith("/")) {
            throw Failure.usage("--output must name a file or an object, such as " + output + "items.jsonl.");
        }
        return S3Location.parse(output)
                .<Destination>map(location -> new InS3(new OutputObject(location, buckets)))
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

    record InS3(OutputObject object) implements Destination {
        @Override
        public boolean exists() {
            return object.size().isPresent();
        }

        @Override
        public Path partial(Supplier<Path> elsewhere) {
            return elsewhere.get();
        }

        @Override
        public void publish(PartialFile partial, boolean overwrite) throws IOException {
            // Look first: some servers ignore If-None-Match, and the others check it only after the whole upload.
            if ((!overwrite && exists())
                    || !object.upload(partial.read(0, partial.size()), partial.size(), overwrite)) {
                throw taken(this);
            }
            Files.delete(partial.path());
        }

        @Override
        public String toString() {
            return "s3://" + object.location().bucket() + "/"
                    + object.location().key();
        }
    }
}
