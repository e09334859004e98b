package dev.outsize.lambda;

import dev.outsize.Cleanup;
import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What an invocation asks for. A key that was ignored could turn an intended dry run into a real one, so none is. */
record CleanupEvent(@Nullable String shard, boolean dryRun) {
    private static final Pattern SHARD = Pattern.compile("([0-9]{1,9})/([0-9]{1,9})");

    /** What EventBridge sends for a schedule that has no input of its own, besides an empty {@code detail}. */
    private static final Set<String> SCHEDULE =
            Set.of("version", "id", "detail-type", "source", "account", "time", "region", "resources");

    static CleanupEvent of(@Nullable Map<String, Object> event) {
        Map<String, Object> keys = event == null ? Map.of() : event;
        keys.forEach((key, value) -> {
            boolean known = switch (key) {
                case "shard", "dryRun" -> true;
                case "detail" -> String.valueOf(value).equals("{}");
                default -> SCHEDULE.contains(key);
            };
            if (!known) {
                throw new ConfigurationException("The event has the key " + Printable.quote(key)
                        + ", so nothing was done. An event takes only \"shard\" and \"dryRun\", at its top level. The"
                        + " other settings are the function's OUTSIZE_ variables.");
            }
        });
        String dryRun = String.valueOf(keys.getOrDefault("dryRun", false));
        if (!dryRun.matches("true|false")) {
            throw new ConfigurationException(
                    "The event's dryRun is " + Printable.quote(dryRun) + ". Give true or false.");
        }
        Object shard = keys.get("shard");
        return new CleanupEvent(shard == null ? null : shard.toString(), Boolean.parseBoolean(dryRun));
    }

    /** An event can ask for a dry run, but cannot call off the one that the function is set to. */
    Cleanup applyTo(Cleanup job) {
        if (dryRun) {
            job.dryRun();
        }
        if (shard == null) {
            return job;
        }
        Matcher match = SHARD.matcher(shard);
        if (!match.matches()) {
            throw new ConfigurationException("The event's shard is " + Printable.quote(shard)
                    + ". Give an index from zero and a count, such as {\"shard\": \"0/4\"}.");
        }
        return job.shard(Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2)));
    }
}
