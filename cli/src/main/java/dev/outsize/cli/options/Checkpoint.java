package dev.outsize.cli.options;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A file that records how far a job has got, so that a killed run can go on.
 *
 * @param job names the command. Resuming from another command's checkpoint would skip items
 */
public record Checkpoint(Path file, String job) {

    public Optional<String> load() {
        try {
            if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
                throw Failure.usage(
                        "The folder of checkpoint " + file + " does not exist. Create it, or give another.");
            } else if (!Files.exists(file) || Files.size(file) == 0) {
                return Optional.empty();
            }
            String content = Files.readString(file)
                    .replace("\uFEFF", "")
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .collect(Collectors.joining("\n"));
            if (!content.startsWith(heading())) {
                throw Failure.usage("The file " + file + " is not a checkpoint of '" + job + "'. Give another.");
            }
            return Optional.of(content.substring(heading().length()).strip());
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public void save(String token) {
        try {
            Path next = file.resolveSibling(file.getFileName() + ".next");
            Files.move(Files.writeString(next, heading() + token + "\n"), file, ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public void delete() {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private String heading() {
        return job + "\n";
    }

    private Failure failure(IOException cause) {
        return new Failure(ExitCode.FAILURE, "The checkpoint " + file + " can't be used: " + cause);
    }
}
