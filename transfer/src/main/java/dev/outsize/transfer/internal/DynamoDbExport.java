package dev.outsize.transfer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeException;
import dev.outsize.internal.format.Printable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** One of DynamoDB's exports to S3. It gives the lines of the data files, once their checksums have held. */
public final class DynamoDbExport {
    private static final String FILES = "manifest-files.json";
    private static final int MAX_SUMMARY_BYTES = 1 << 20;
    /** Two images of 400 KB, in the most wasteful JSON, are well below this. */
    private static final int MAX_LINE = 16 << 20;

    private static final Pattern TABLE_ARN = Pattern.compile("arn:.*:table/([A-Za-z0-9_.-]{1,255})");
    /** Only a file's own name is taken from its key, so that a manifest cannot lead outside the export. */
    private static final Pattern DATA_KEY = Pattern.compile("(?s)(?:.*/)?([^/]+)/data/([A-Za-z0-9_-][A-Za-z0-9_.-]*)");

    interface Lines {
        /** Takes one line. {@code where} names its file and its number. */
        void accept(String line, Supplier<String> where) throws IOException;
    }

    private record DataFile(String name, String md5, long records) {}

    public final String table;
    final boolean incremental;
    private final ExportFolder folder;
    private final List<DataFile> files = new ArrayList<>();

    public DynamoDbExport(ExportFolder folder) throws IOException {
        this.folder = folder;
        String where = folder.describe(ExportFolder.SUMMARY);
        String summaryMd5 = recordedMd5("manifest-summary.md5");
        Path file = folder.fetch(ExportFolder.SUMMARY)
                .orElseThrow(
                        () -> new ConfigurationException(
                                "There is no " + where
                                        + ". Give the folder of a finished export, such as s3://bucket/prefix/AWSDynamoDB/01234567890123-a1b2c3d4."));
        requireMd5(file, summaryMd5, where);
        if (Files.size(file) > MAX_SUMMARY_BYTES) {
            throw damaged(where, "is over 1 MB");
        }
        JsonObject summary = object(new String(Files.readAllBytes(file), UTF_8), where);
        String format = text(summary, "outputFormat", where);
        if (!format.equals("DYNAMODB_JSON")) {
            throw new ConfigurationException(
                    "The export in " + folder.location() + " is in the format " + Printable.quote(format)
                            + ", and only DynamoDB's JSON can be read. Export the table again with --export-format DYNAMODB_JSON.");
        }
        table = match(TABLE_ARN, summary, "tableArn", where).group(1);
        incremental =
                summary.has("exportType") && text(summary, "exportType", where).equals("INCREMENTAL_EXPORT");
        listFiles(count(summary, where));
    }

    /** Differs for any other export. */
    String identity() {
        return files.stream().map(DataFile::md5).collect(Collectors.joining());
    }

    void forEachLine(Lines lines) throws IOException {
        for (DataFile data : files) {
            String where = folder.describe(data.name());
            Path file = fetch(data.name(), data.md5());
            // An empty partition may give a file of no bytes, which is not gzip.
            long found = read(file, Files.size(file) > 0, where, lines);
            if (found != data.records()) {
                throw damaged(where, "has " + records(found) + ", and the manifest says " + data.records());
            }
        }
    }

    private void listFiles(long records) throws IOException {
        Set<String> names = new HashSet<>();
        read(fetch(FILES, recordedMd5("manifest-files.md5")), false, folder.describe(FILES), (line, where) -> {
            JsonObject entry = object(line, where.get());
            Matcher key = match(DATA_KEY, entry, "dataFileS3Key", where.get());
            // Incremental exports share one data folder, beside their own.
            String name = (key.group(1).equals("AWSDynamoDB") ? "../data/" : "data/") + key.group(2);
            if (!names.add(name)) {
                throw damaged(where.get(), "lists a file a second time");
            }
            files.add(new DataFile(name, text(entry, "md5Checksum", where.get()), count(entry, where.get())));
        });
        long listed = files.stream().mapToLong(DataFile::records).sum();
        if (listed != records) {
            throw damaged(folder.describe(FILES), "lists " + records(listed) + ", and the summary says " + records);
        }
    }

    private Path fetch(String name, @Nullable String md5) throws IOException {
        Path file = folder.fetch(name).orElseThrow(() -> damaged(folder.describe(name), "is missing"));
        requireMd5(file, md5, folder.describe(name));
        return file;
    }

    /** Null if the checksum's file was not copied with the export. */
    private @Nullable String recordedMd5(String name) throws IOException {
        Optional<Path> file = folder.fetch(name);
        if (file.isEmpty()) {
            return null;
        }
        try (InputStream in = Files.newInputStream(file.get())) {
            return new String(in.readNBytes(100), UTF_8).strip();
        }
    }

    private static void requireMd5(Path file, @Nullable String expected, String where) throws IOException {
        if (expected == null) {
            return;
        }
        try (DigestInputStream in =
                new DigestInputStream(Files.newInputStream(file), MessageDigest.getInstance("MD5"))) {
            in.transferTo(OutputStream.nullOutputStream());
            if (!Base64.getEncoder()
                    .encodeToString(in.getMessageDigest().digest())
                    .equals(expected)) {
                throw damaged(where, "fails its MD5 checksum");
            }
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This Java has no MD5, which an export's checksums need.", e);
        }
    }

    /** Hands over the lines that are not blank, and counts them. */
    private static long read(Path file, boolean gzip, String where, Lines lines) throws IOException {
        try (InputStream raw = Files.newInputStream(file);
                LineReader reader = new LineReader(raw, gzip, MAX_LINE)) {
            long count = 0;
            for (LineReader.Line line = reader.next(); line != null; line = reader.next()) {
                long at = line.number();
                if (line.fault() != null) {
                    throw damaged(where, "has a line that " + line.fault());
                }
                count++;
                lines.accept(line.text(), () -> where + ", line " + at + ",");
            }
            return count;
        } catch (ZipException | EOFException e) {
            throw damaged(where, "is not a whole gzip file");
        }
    }

    private static String records(long count) {
        return String.format(Locale.ROOT, "%,d record%s", count, count == 1 ? "" : "s");
    }

    private static JsonObject object(String text, String where) {
        try {
            return JsonParser.parseString(text).getAsJsonObject();
        } catch (JsonParseException | IllegalStateException e) {
            throw damaged(where, "is not a JSON object in UTF-8");
        }
    }

    private static String text(JsonObject object, String field, String where) {
        if (object.get(field) instanceof JsonPrimitive value) {
            return value.getAsString();
        }
        throw damaged(where, "has no " + field);
    }

    private static long count(JsonObject object, String where) {
        return Long.parseLong(match(Pattern.compile("[0-9]{1,15}"), object, "itemCount", where)
                .group());
    }

    private static Matcher match(Pattern pattern, JsonObject object, String field, String where) {
        Matcher match = pattern.matcher(text(object, field, where));
        if (!match.matches()) {
            throw damaged(where, "has an impossible " + field);
        }
        return match;
    }

    private static OutsizeException damaged(String where, String problem) {
        return new OutsizeException(
                where + " " + problem + ". Copy the whole export again, unchanged, or make a new one.");
    }
}
