package dev.outsize.cli.options;

import dev.outsize.cli.output.Failure;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A file with a key on each line, in columns. A line that names the key attributes says which columns those are, and what
 * separates them. Without one, each line must have exactly the keys, in order.
 */
public final class KeyFile {
    private static final int MAX_BYTES = 64 << 20;
    private static final int LINES_BEFORE_HEADER = 5;
    private static final List<Character> SEPARATORS = List.of('\t', ',', ';', '|');

    private final Path file;
    private final List<String> names;

    private KeyFile(Path file, List<String> names) {
        this.file = file;
        this.names = names;
    }

    /** Nothing is returned unless every line is sound. */
    public static List<KeyOptions> read(Path file, List<String> names) {
        StringWriter text = new StringWriter();
        try (Reader in = new UnicodeReader(Files.newInputStream(file))) {
            if (Files.size(file) > MAX_BYTES) {
                throw Failure.usage(file + " is over 64 MB. Split it.");
            }
            in.transferTo(text);
        } catch (IOException e) {
            throw Failure.usage(file
                    + (e instanceof CharacterCodingException
                            ? " is not in UTF-8. Save it as that."
                            : " cannot be read. Check its path and its permissions."));
        }
        return new KeyFile(file, names).keys(text.toString());
    }

    private List<KeyOptions> keys(String text) {
        List<String> lines = text.lines().toList();
        for (int at = 0; at < Math.min(lines.size(), LINES_BEFORE_HEADER); at++) {
            for (char separator : SEPARATORS) {
                List<String> header = cells(lines.get(at), separator);
                List<Integer> columns =
                        names.stream().map(name -> column(header, name)).toList();
                if (!columns.contains(-1)) {
                    return rows(text, at + 1, header.size() == 1 ? '\t' : separator, columns, header.size());
                }
            }
        }
        // A lone key may hold any separator, so it is not split.
        List<Character> found = SEPARATORS.stream()
                .filter(each ->
                        names.size() > 1 && lines.stream().allMatch(line -> line.isBlank() || line.indexOf(each) >= 0))
                .toList();
        if (names.size() > 1 && found.size() != 1) {
            throw Failure.usage("The columns of " + file + " cannot be told apart. Start it with the line "
                    + String.join(",", names) + ".");
        }
        return rows(
                text,
                0,
                found.isEmpty() ? '\t' : found.get(0),
                IntStream.range(0, names.size()).boxed().toList(),
                names.size());
    }

    private static CSVFormat format(char separator) {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }

    private static List<String> cells(String line, char separator) {
        try (CSVParser parser = CSVParser.parse(line, format(separator))) {
            return parser.stream().flatMap(CSVRecord::stream).toList();
        } catch (IOException | UncheckedIOException otherSeparator) {
            return List.of();
        }
    }

    private int column(List<String> header, String name) {
        Predicate<String> names = header.contains(name) ? name::equals : name::equalsIgnoreCase;
        int[] found = IntStream.range(0, header.size())
                .filter(at -> names.test(header.get(at)))
                .toArray();
        if (found.length > 1) {
            throw Failure.usage(file + " has several columns called " + name + ". Keep one.");
        }
        return found.length == 0 ? -1 : found[0];
    }

    private List<KeyOptions> rows(String text, int skipped, char separator, List<Integer> columns, int width) {
        List<KeyOptions> keys = new ArrayList<>();
        String rest = text.replaceFirst("(?:.*\\R?){" + skipped + "}", "");
        try (CSVParser parser = CSVParser.parse(rest, format(separator))) {
            for (CSVRecord row : parser) {
                if (row.stream().allMatch(String::isEmpty)) {
                    continue;
                } else if ((width > names.size() && row.size() != width)
                        || row.stream().skip(width).anyMatch(cell -> !cell.isEmpty())
                        || columns.stream()
                                .anyMatch(column ->
                                        column >= row.size() || row.get(column).isEmpty())) {
                    throw Failure.usage("Line " + (skipped + row.getRecordNumber()) + " of " + file
                            + " does not have just the columns for " + String.join(" and ", names)
                            + ". Put quotes around a key that holds the separator.");
                }
                keys.add(KeyOptions.of(row.get(columns.get(0)), columns.size() > 1 ? row.get(columns.get(1)) : null));
            }
        } catch (IOException | UncheckedIOException e) {
            throw Failure.usage(
                    file + " has a quote that is misplaced or not closed. Inside quotes, write two for one.");
        }
        if (keys.isEmpty()) {
            throw Failure.usage(file + " has no keys. Put one on each line.");
        }
        return keys;
    }
}
