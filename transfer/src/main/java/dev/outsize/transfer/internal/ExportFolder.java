package dev.outsize.transfer.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The folder that holds an export's manifests, on disk or in S3. */
public record ExportFolder(String location, ExportBuckets buckets, TemporaryFolder scratch) {
    static final String SUMMARY = "manifest-summary.json";

    public ExportFolder {
        // DynamoDB's own description of an export names the summary, so that is accepted too.
        if (location.equals(SUMMARY) || location.endsWith("/" + SUMMARY) || location.endsWith("\\" + SUMMARY)) {
            location = location.equals(SUMMARY) ? "." : location.substring(0, location.length() - SUMMARY.length() - 1);
        }
        location = location.replaceFirst("(?<=[^/])/+$", "");
    }

    /**
     * A file of the export, on disk. One from S3 is downloaded, and stays only until the next is.
     *
     * @param name is relative to the folder, and may start with {@code ../}
     */
    Optional<Path> fetch(String name) throws IOException {
        S3Location folder = S3Location.parse(location).orElse(null);
        if (folder == null) {
            return Optional.of(Path.of(location).resolve(name)).filter(Files::isRegularFile);
        }
        String key = name.startsWith("../")
                ? folder.key().substring(0, folder.key().lastIndexOf('/') + 1) + name.substring("../".length())
                : folder.key() + "/" + name;
        return new Folder.InS3(folder.bucket(), "", buckets).fetch(key, scratch.file("download"));
    }

    String describe(String name) {
        return location + "/" + name;
    }
}
