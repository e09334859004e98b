package dev.outsize.lambda;

import dev.outsize.Cleanup;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.Place;
import dev.outsize.internal.format.Printable;
import dev.outsize.s3.S3ObjectStore;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.S3Client;

/** The clean-up function's environment variables. One that is empty counts as not set. */
final class CleanupSettings {
    private static final String PREFIX = "OUTSIZE_";

    /** Each variable's name after the prefix, with the form of its value. Core checks the names of stores. */
    private enum Variable {
        TABLE,
        PARTS_TABLE,
        BUCKET,
        KEY_PREFIX,
        EXPECTED_BUCKET_OWNER,
        KMS_KEY_ID,
        RETENTION_DAYS("[1-9][0-9]{0,4}", "a whole number of days, such as 90"),
        MAX_UNITS_PER_SECOND("[1-9][0-9]{0,8}", "a whole number above zero, such as 200"),
        SKIP_PART_ROWS("true|false", "true or false"),
        DRY_RUN("true|false", "true or false");

        private final String pattern;
        private final String expected;

        Variable() {
            this("\\S(.*\\S)?", "one line, with no space at either end");
        }

        Variable(String pattern, String expected) {
            this.pattern = pattern;
            this.expected = expected;
        }

        @Override
        public String toString() {
            return PREFIX + name();
        }
    }

    private final Map<Variable, String> values = new EnumMap<>(Variable.class);

    CleanupSettings(Map<String, String> environment) {
        environment.forEach((name, value) -> {
            // Also in another case, or with a stray character: such a name was meant as a setting too.
            if (name.matches("(?is)[^a-z0-9]*outsize.*")) {
                read(name, value);
            }
        });
        for (Variable each : List.of(Variable.KEY_PREFIX, Variable.EXPECTED_BUCKET_OWNER, Variable.KMS_KEY_ID)) {
            if (values.containsKey(each) && !values.containsKey(Variable.BUCKET)) {
                throw new ConfigurationException(
                        each + " is set, but " + Variable.BUCKET + " is not. Set it to the writers' bucket.");
            }
        }
    }

    private void read(String name, String value) {
        // A misspelt retention, if it were ignored, would delete parts early.
        Variable variable = Stream.of(Variable.values())
                .filter(known -> known.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException("The environment variable " + Printable.quote(name)
                        + " is not a setting of the clean-up. Use one of " + List.of(Variable.values()) + "."));
        if (value.isEmpty()) {
            return;
        }
        if (!value.matches(variable.pattern)) {
            throw new ConfigurationException(
                    variable + " is " + Printable.quote(value) + ". Give " + variable.expected + ".");
        }
        values.put(variable, value);
    }

    /** Gives the client the writers' stores. Without a bucket, no S3 client is asked for. */
    OutsizeClient client(OutsizeClient.Builder client, Supplier<S3Client> s3) {
        client.table(table(), table -> get(Variable.PARTS_TABLE).ifPresent(table::partsTable));
        get(Variable.BUCKET).ifPresent(bucket -> {
            S3ObjectStore.Builder store = S3ObjectStore.builder().bucket(bucket);
            // An empty variable is not set, so a slash stands for the bucket's root.
            get(Variable.KEY_PREFIX)
                    .map(prefix -> prefix.equals("/") ? "" : prefix)
                    .ifPresent(store::keyPrefix);
            get(Variable.EXPECTED_BUCKET_OWNER).ifPresent(store::expectedBucketOwner);
            get(Variable.KMS_KEY_ID).ifPresent(store::kmsKeyId);
            client.objectStore(store.s3Client(s3.get()).build());
        });
        return client.build();
    }

    /** The job with every setting but the retention, which the handler checks first. */
    Cleanup job(OutsizeClient client) {
        Cleanup job = client.cleanup(table());
        get(Variable.MAX_UNITS_PER_SECOND).map(Double::valueOf).ifPresent(job::maxUnitsPerSecond);
        if (isOn(Variable.SKIP_PART_ROWS)) {
            job.skipPartRows();
        }
        if (isOn(Variable.DRY_RUN)) {
            job.dryRun();
        }
        return job;
    }

    Optional<Duration> retention() {
        return get(Variable.RETENTION_DAYS).map(days -> Duration.ofDays(Integer.parseInt(days)));
    }

    /** Whether a variable names a store of this kind. */
    boolean names(Place store) {
        return switch (store) {
            case OBJECTS -> values.containsKey(Variable.BUCKET);
            case PARTS_TABLE -> values.containsKey(Variable.PARTS_TABLE);
            case PART_ROWS -> false;
        };
    }

    private String table() {
        return get(Variable.TABLE)
                .orElseThrow(() -> new ConfigurationException(
                        Variable.TABLE + " is not set. Set it to the name of the table to clean up."));
    }

    private boolean isOn(Variable variable) {
        return Boolean.parseBoolean(values.get(variable));
    }

    private Optional<String> get(Variable variable) {
        return Optional.ofNullable(values.get(variable));
    }
}
