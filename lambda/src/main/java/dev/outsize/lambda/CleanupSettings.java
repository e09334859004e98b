package dev.outsize.lambda;

import dev.outsize.Cleanup;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.Place;
import dev.outsize.config.Amounts;
import dev.outsize.config.Deployment;
import dev.outsize.config.Setting;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.transport.TableNames;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.S3Client;

/** The clean-up function's environment variables, over the configuration that one of them names. One that is empty counts as not set. */
final class CleanupSettings {
    private static final String PREFIX = "OUTSIZE_";

    /** Each variable's name after the prefix. */
    private enum Variable {
        CONFIG,
        TABLE,
        PARTS_TABLE,
        BUCKET,
        KEY_PREFIX,
        EXPECTED_BUCKET_OWNER,
        KMS_KEY_ID,
        RETENTION_DAYS,
        MAX_UNITS_PER_SECOND,
        SKIP_PART_ROWS,
        DRY_RUN;

        @Override
        public String toString() {
            return PREFIX + name();
        }
    }

    private final Map<Variable, String> values = new EnumMap<>(Variable.class);
    private final String table;
    private final Deployment deployment;
    private final boolean skipPartRows;
    private final boolean dryRun;

    CleanupSettings(Map<String, String> environment) {
        environment.forEach((name, value) -> {
            // Also in another case, or with a stray character: such a name was meant as a setting too.
            if (name.matches("(?is)[^a-z0-9]*outsize.*")) {
                read(name, value.strip());
            }
        });
        Deployment file = get(Variable.CONFIG).map(Deployment::load).orElse(Deployment.of(List.of()));
        table = get(Variable.TABLE)
                .or(() -> file.tables().size() == 1 ? Optional.of(file.tables().get(0)) : Optional.empty())
                .orElseThrow(() -> new ConfigurationException(
                        Variable.TABLE + " is not set. Set it to the name of the table to clean up."));
        List<Setting> overrides = new ArrayList<>();
        values.forEach((variable, value) -> {
            String key = variable.name().toLowerCase(Locale.ROOT);
            switch (variable) {
                case BUCKET, KEY_PREFIX, EXPECTED_BUCKET_OWNER, KMS_KEY_ID ->
                    overrides.add(new Setting(List.of(key), value, variable.toString()));
                case PARTS_TABLE ->
                    overrides.add(
                            new Setting(List.of("tables", TableNames.nameOf(table), key), value, variable.toString()));
                case MAX_UNITS_PER_SECOND ->
                    overrides.add(new Setting(List.of("cleanup", key), value, variable.toString()));
                case RETENTION_DAYS ->
                    overrides.add(new Setting(List.of("cleanup", "retention"), days(value) + "d", variable.toString()));
                default -> {}
            }
        });
        deployment = file.withoutRules().overriddenBy(overrides);
        skipPartRows = isOn(Variable.SKIP_PART_ROWS);
        dryRun = isOn(Variable.DRY_RUN);
    }

    private void read(String name, String value) {
        // A misspelt retention, if it were ignored, would delete parts early.
        Variable variable = Stream.of(Variable.values())
                .filter(known -> known.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException("The environment variable " + Printable.quote(name)
                        + " is not a setting of the clean-up. Use one of " + List.of(Variable.values()) + "."));
        if (!value.isEmpty()) {
            values.put(variable, value);
        }
    }

    /** Gives the client the writers' stores. Without a bucket, no S3 client is asked for. */
    OutsizeClient client(OutsizeClient.Builder client, Supplier<S3Client> s3) {
        return deployment.applyTo(client, store -> store.s3Client(s3.get())).build();
    }

    /** The job with every setting but the retention, which the handler checks first. */
    Cleanup job(OutsizeClient client) {
        Cleanup job = client.cleanup(table);
        deployment.cleanupRate().ifPresent(job::maxUnitsPerSecond);
        if (skipPartRows) {
            job.skipPartRows();
        }
        if (dryRun) {
            job.dryRun();
        }
        return job;
    }

    Optional<Duration> retention() {
        return deployment.retention();
    }

    String nameOfRetention() {
        return values.containsKey(Variable.RETENTION_DAYS) ? Variable.RETENTION_DAYS.toString() : "cleanup.retention";
    }

    /** Whether the settings name a store of this kind. */
    boolean names(Place store) {
        return switch (store) {
            case OBJECTS -> deployment.value("bucket").isPresent();
            case PARTS_TABLE -> deployment.valueOfTable(table, "parts-table").isPresent();
            case PART_ROWS -> false;
        };
    }

    private static String days(String value) {
        if (!value.matches("[1-9][0-9]{0,4}")) {
            throw new ConfigurationException(Variable.RETENTION_DAYS + " is " + Printable.quote(value)
                    + ". Give a whole number of days, such as 90.");
        }
        return value;
    }

    private boolean isOn(Variable variable) {
        String value = get(variable).orElse("false");
        try {
            return Amounts.flag(value);
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(variable + " is " + Printable.quote(value) + ". Give true or false.");
        }
    }

    private Optional<String> get(Variable variable) {
        return Optional.ofNullable(values.get(variable));
    }
}
