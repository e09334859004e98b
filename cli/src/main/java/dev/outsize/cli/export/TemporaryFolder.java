package dev.outsize.cli.export;

import dev.outsize.cli.output.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A temporary folder that only this user can read. It goes when the command ends, also by Ctrl-C. */
final class TemporaryFolder implements Closeable {
    private final Path folder;
    private final List<Path> files = new ArrayList<>();

    TemporaryFolder(Path parent) throws IOException {
        if (!Files.isDirectory(parent)) {
            throw Failure.usage("The folder " + parent + " does not exist. Create it, or give another --temp-dir.");
        }
        folder = Files.createTempDirectory(parent, "outsize-export-");
        folder.toFile().deleteOnExit();
    }

    Path file(String name) {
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
