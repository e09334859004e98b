package dev.outsize.transfer.internal;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.job.Pace;
import dev.outsize.internal.job.Walk;
import dev.outsize.internal.maintenance.WholeItem;
import dev.outsize.internal.store.Shard;
import dev.outsize.internal.task.Runner;
import dev.outsize.transfer.internal.LineReader.Line;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Walks the lines of a source's files. Shards take whole files if there are enough of those, and otherwise single lines. */
final class LineWalk implements Walk<WholeItem> {
    private static final int FIRST_STEP = 8;
    private static final int LARGEST_STEP = 1024;

    /** What one kind of source has in its files. */
    interface Contents extends Closeable {
        /** Changes if the files do, so that a place in some is not used in others. */
        String identity();

        int files();

        /** Zero if the number of all the lines is not known. */
        long lines();

        /** The lines in the files before this one, if that is known. */
        default long linesBefore(int file) {
            return 0;
        }

        /** Problems of the source as a whole. */
        default List<WholeItem> faults() {
            return List.of();
        }

        LineReader open(int file) throws IOException;

        /** About how many bytes the line's item takes. */
        default long weight(Line line) {
            return line.text().length();
        }

        List<WholeItem> read(int file, List<Line> lines);
    }

    private final String job;
    private final Pace pace;
    private final Runner runner;
    private final Contents contents;
    private int file;
    private long line;
    private long visited;
    private long problems;
    private int stepLines = FIRST_STEP;

    LineWalk(String job, Pace pace, Runner runner, Contents contents) {
        this.job = job + ":" + Integer.toHexString(contents.identity().hashCode()) + ":"
                + pace.shard().index() + ":" + pace.shard().count() + ":";
        this.pace = pace;
        this.runner = runner;
        this.contents = contents;
    }

    @Override
    public void resumeFrom(String token) {
        Matcher place = Pattern.compile(Pattern.quote(job) + "(\\d{1,18}):(\\d{1,9}):(\\d{1,18})")
                .matcher(token);
        if (!place.matches()) {
            throw new ConfigurationException(
                    "The resume token is not from a run of this import with these files, table, shard and settings. Give the token that such a run reported, whole, or none to start from the beginning.");
        }
        problems = Long.parseLong(place.group(1));
        file = Integer.parseInt(place.group(2));
        line = Long.parseLong(place.group(3));
    }

    @Override
    public Optional<String> run(Predicate<List<WholeItem>> visitor) {
        Shard shard = pace.shard();
        boolean byFile = contents.files() >= shard.count();
        if (file == 0
                && line == 0
                && shard.index() == 0
                && !contents.faults().isEmpty()
                && !visitor.test(contents.faults())) {
            return token();
        }
        try {
            for (; file < contents.files(); file++, line = 0) {
                if ((!byFile || file % shard.count() == shard.index())
                        && !read(byFile ? Shard.WHOLE : shard, visitor)) {
                    return token();
                }
            }
        } catch (IOException e) {
            throw Backup.failed(e);
        }
        pace.report(visited, Optional.empty(), 1, 1);
        return Optional.empty();
    }

    private boolean read(Shard share, Predicate<List<WholeItem>> visitor) throws IOException {
        try (LineReader reader = contents.open(file)) {
            List<Line> step = new ArrayList<>();
            long bytes = 0;
            for (Line next = reader.next(); next != null; next = reader.next()) {
                if (next.number() <= line || next.number() % share.count() != share.index()) {
                    continue;
                }
                long weight = contents.weight(next);
                if (!step.isEmpty() && (step.size() >= stepLines || bytes + weight > WholeItem.STEP_BYTES)) {
                    if (!take(step, visitor) || pace.isOutOfTime()) {
                        return false;
                    }
                    step.clear();
                    bytes = 0;
                }
                step.add(next);
                bytes += weight;
            }
            return step.isEmpty() || (take(step, visitor) && (file + 1 == contents.files() || !pace.isOutOfTime()));
        }
    }

    /** A step grows while it is quick, so that a slow job does not use its units in bursts. */
    private boolean take(List<Line> step, Predicate<List<WholeItem>> visitor) {
        long started = System.nanoTime();
        boolean goOn = visitor.test(contents.read(file, step));
        visited += step.size();
        line = step.get(step.size() - 1).number();
        pace.report(visited, token(), contents.linesBefore(file) + line, contents.lines());
        runner.run(pace.keepToRate());
        stepLines = System.nanoTime() - started < Duration.ofSeconds(1).toNanos()
                ? Math.min(LARGEST_STEP, 2 * stepLines)
                : Math.max(1, stepLines / 2);
        return goOn;
    }

    @Override
    public Optional<String> token() {
        return Optional.of(job + problems + ":" + file + ":" + line);
    }

    @Override
    public long visited() {
        return visited;
    }

    @Override
    public long problems() {
        return problems;
    }

    @Override
    public void countProblems(int found) {
        problems += found;
    }

    @Override
    public void close() {
        try {
            contents.close();
        } catch (IOException e) {
            throw Backup.failed(e);
        }
    }
}
