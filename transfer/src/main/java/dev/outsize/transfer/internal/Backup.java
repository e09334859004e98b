package dev.outsize.transfer.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import dev.outsize.OutsizeException;
import dev.outsize.internal.format.Sha256;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The manifests of a backup. {@code docs/export.md} describes its folder. */
final class Backup {
    static final String SUMMARY = "outsize-backup.json";
    static final String BLOBS = "Blobs";
    static final int VERSION = 1;

    private static final int MAX_MANIFEST_BYTES = 64 << 20;
    private static final Gson GSON = new GsonBuilder().setPrettyPrinting().create();

    /** What all the shards have in common. The source tells the table from any other of its name. */
    record Summary(
            int version,
            String table,
            String source,
            String partitionKey,
            @Nullable String sortKey,
            int shards) {}

    /**
     * One shard's part.
     *
     * @param resume where an unfinished one goes on
     * @param leftOut the problems for which items are missing
     */
    record Manifest(
            String started,
            boolean complete,
            @Nullable String resume,
            long items,
            long leftOut,
            List<DataFile> files) {}

    record DataFile(long items, long bytes, String sha256) {}

    private Backup() {}

    static String manifest(int shard) {
        return "shard-" + shard + "/manifest.json";
    }

    static String dataFile(int shard, int number) {
        return String.format(Locale.ROOT, "shard-%d/items-%06d.jsonl.gz", shard, number);
    }

    static String blob(Sha256 hash) {
        return "blobs/" + hash.hex();
    }

    static <T> Optional<T> read(Folder folder, String name, Class<T> type) throws IOException {
        Optional<InputStream> file = folder.open(name, 0, MAX_MANIFEST_BYTES);
        if (file.isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = file.get()) {
            T read = GSON.fromJson(new String(in.readNBytes(MAX_MANIFEST_BYTES), UTF_8), type);
            if (read == null || (read instanceof Manifest manifest && !isSound(manifest))) {
                throw damaged(folder, name, "does not add up");
            }
            return Optional.of(read);
        } catch (JsonParseException notJson) {
            throw damaged(folder, name, "is not a manifest");
        }
    }

    private static boolean isSound(Manifest manifest) {
        return Objects.nonNull(manifest.files)
                && !manifest.files.contains(null)
                && manifest.files.stream().mapToLong(DataFile::items).sum() == manifest.items;
    }

    static void write(Folder folder, String name, Object manifest) throws IOException {
        byte[] json = (GSON.toJson(manifest) + "\n").getBytes(UTF_8);
        folder.write(name, new ByteArrayInputStream(json), json.length);
    }

    static DataFile describe(Path file, long items) throws IOException {
        try (DigestInputStream in = new DigestInputStream(Files.newInputStream(file), Sha256.newDigest())) {
            long bytes = in.transferTo(OutputStream.nullOutputStream());
            return new DataFile(
                    items,
                    bytes,
                    Sha256.fromBytes(in.getMessageDigest().digest()).hex());
        }
    }

    static OutsizeException damaged(Folder folder, String name, String problem) {
        return new OutsizeException(
                folder.describe(name) + " " + problem + ". Copy the whole backup again, unchanged, or make a new one.");
    }

    /** For a failure of the disk. */
    static OutsizeException failed(IOException cause) {
        return new OutsizeException(
                "A file could not be read or written: " + cause
                        + ". Check the permissions and the free space, also of the temporary folder.",
                cause);
    }
}
