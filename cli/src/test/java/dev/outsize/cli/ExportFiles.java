package dev.outsize.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import dev.outsize.cli.output.Json;
import dev.outsize.testkit.LocalServers;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Lays rows out as DynamoDB's guide says that its export to S3 does. No local server makes such exports. */
final class ExportFiles {
    private ExportFiles() {}

    static String item(Map<String, AttributeValue> row) {
        return line(Map.of("Item", row));
    }

    static String line(Object record) {
        return JsonParser.parseString(String.join("", Json.lines(record))).toString();
    }

    /** Each stream is one data file. It returns the export's folder. */
    static Path write(Path root, String id, String table, boolean incremental, List<Stream<String>> files)
            throws IOException {
        Path folder = Files.createDirectories(root.resolve("AWSDynamoDB").resolve(id));
        String data = incremental ? "AWSDynamoDB/data" : "AWSDynamoDB/" + id + "/data";
        Files.createDirectories(root.resolve(data));
        List<String> manifest = new ArrayList<>();
        long total = 0;
        for (Stream<String> lines : files) {
            String key = data + "/" + id + manifest.size() + ".json.gz";
            long count = 0;
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(root.resolve(key)), 1 << 16) {
                {
                    def.setLevel(Deflater.BEST_SPEED);
                }
            }) {
                for (String line : (Iterable<String>) lines::iterator) {
                    out.write((line + "\n").getBytes(UTF_8));
                    count++;
                }
            }
            manifest.add(line(Map.of(
                    "itemCount", count, "md5Checksum", md5(root.resolve(key)), "dataFileS3Key", "prefix/" + key)));
            total += count;
        }
        Json summary = Json.object()
                .with("tableArn", "arn:aws:dynamodb:us-east-1:123456789012:table/" + table)
                .with("itemCount", total)
                .with("outputFormat", "DYNAMODB_JSON");
        if (incremental) {
            summary.with("exportType", "INCREMENTAL_EXPORT");
        }
        Files.writeString(
                folder.resolve("manifest-files.md5"),
                md5(Files.write(folder.resolve("manifest-files.json"), manifest)));
        Files.writeString(
                folder.resolve("manifest-summary.md5"),
                md5(Files.write(folder.resolve("manifest-summary.json"), Json.lines(summary))));
        return folder;
    }

    static void upload(Path root, String bucket) throws IOException {
        try (Stream<Path> files = Files.walk(root.resolve("AWSDynamoDB"))) {
            files.filter(Files::isRegularFile)
                    .forEach(file -> LocalServers.shared()
                            .s3()
                            .putObject(
                                    put -> put.bucket(bucket)
                                            .key(root.relativize(file)
                                                    .toString()
                                                    .replace('\\', '/')),
                                    file));
        }
    }

    private static String md5(Path file) throws IOException {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("MD5").digest(Files.readAllBytes(file)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }
}
