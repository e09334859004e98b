package dev.outsize.cli.options;

import dev.outsize.Job;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that goes through a whole table. */
public final class JobOptions {
    private static final Pattern SHARD = Pattern.compile("(?:([0-9]{1,9})/|/)?([0-9]{1,9})");

    @Option(
            names = "--max-units-per-second",
            paramLabel = "N",
            order = 50,
            description = "Keep read and write units, together, to this average. Default: no limit.")
    @Nullable
    Double unitsPerSecond;

    @Option(
            names = "--time-budget",
            paramLabel = "TIME",
            order = 51,
            converter = Quantities.Time.class,
            description = "Stop after about this long, such as 14m.")
    @Nullable
    public Duration budget;

    @Option(
            names = "--shard",
            paramLabel = "[I/]N",
            order = 52,
            description = "Do share I of N, counting from 0. I defaults to AWS_BATCH_JOB_ARRAY_INDEX or"
                    + " JOB_COMPLETION_INDEX.")
    @Nullable
    String shard;

    public <J extends Job<J, ?>> J applyTo(J job, Invocation invocation) {
        if (unitsPerSecond != null) {
            job.maxUnitsPerSecond(unitsPerSecond);
        }
        if (budget != null) {
            job.timeBudget(budget);
        }
        if (shard != null) {
            Matcher match = SHARD.matcher(shard);
            if (!match.matches()) {
                throw Failure.usage("--shard is " + Json.quote(shard) + ". Give I/N, such as 0/4, or N alone.");
            }
            job.shard(index(match.group(1), invocation.environment), Integer.parseInt(match.group(2)));
        }
        invocation.stopOnInterrupt(job);
        return job.onProgress(invocation.terminal::progress);
    }

    private static int index(@Nullable String given, Map<String, String> environment) {
        return AwsOptions.first(given, environment, "AWS_BATCH_JOB_ARRAY_INDEX", "JOB_COMPLETION_INDEX")
                .filter(index -> index.matches("[0-9]{1,9}"))
                .map(Integer::parseInt)
                .orElseThrow(() -> Failure.usage("--shard has no index. Give I/N, or set AWS_BATCH_JOB_ARRAY_INDEX or"
                        + " JOB_COMPLETION_INDEX to a number."));
    }
}
