package dev.outsize.transfer.internal;

import dev.outsize.ConfigurationException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A temporary folder that only this user can read. It goes when the command ends, also by Ctrl-C. */
public final class TemporaryFolder implements Closeable {
    private final Path folder;
    private final List<Path> files = new ArrayList<>();

    /** The parent is the system's if it is null. */
    public TemporaryFolder(@Nullable Path given) throws IOException {
        Path parent = given != null ? given : Path.of(System.getProperty("java.io.tmpdir"));
        if (!Files.isDirectory(parent)) {
            throw new ConfigurationException(
                    "The folder " + parent + " does not exist. Create it, or give another --temp-dir.");
        }
        folder = Files.createTempDirectory(parent, "outsize-export-");
        folder.toFile().deleteOnExit();
    }

    public Path file(String name) {
        Path file = folder.resolve(name);
        if (!files.contains(file)) {
            files.add(file);
            file.toFile().deleteOnExit();
        }
        return file;
    }

    @Override
    public void close() throws IOException {
        for (Path file : files) {
            Files.deleteIfExists(file);
        }
        Files.delete(folder);
    }
}
