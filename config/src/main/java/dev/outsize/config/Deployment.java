package dev.outsize.config;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeBuilder;
import dev.outsize.TableSettings;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.transport.TableNames;
import dev.outsize.s3.S3ObjectStore;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Where a deployment keeps its parts, and by which rules. Items don't record their bucket, so every program that uses the tables must be told,
 * and one file can tell them all. Each key is the builder's setting of that name. Immutable.
 *
 * <pre>{@code
 * OutsizeClient client = Deployment.load("outsize.yaml")
 *         .applyTo(OutsizeClient.builder(), store -> store.s3Client(s3))
 *         .build();
 * }</pre>
 */
public final class Deployment {
    private final Map<List<String>, Setting> settings;

    private Deployment(Map<List<String>, Setting> settings) {
        this.settings = settings;
    }

    /**
     * Reads a YAML file. Where no file can be placed, as in an environment variable, give the YAML itself.
     *
     * @throws ConfigurationException if it cannot be read, or has an unknown key. The message gives the line
     */
    public static Deployment load(String fileOrYaml) {
        if (fileOrYaml.contains(": ") || fileOrYaml.strip().contains("\n") || fileOrYaml.startsWith("{")) {
            return of(YamlSettings.read(new StringReader(fileOrYaml), "The configuration"));
        }
        try (Reader text = new org.yaml.snakeyaml.reader.UnicodeReader(Files.newInputStream(Path.of(fileOrYaml)))) {
            return of(YamlSettings.read(text, fileOrYaml));
        } catch (IOException | InvalidPathException e) {
            throw new ConfigurationException("The configuration file " + Printable.quote(fileOrYaml)
                    + " cannot be opened (" + e.getClass().getSimpleName() + "). Check its path and its permissions.");
        }
    }

    /**
     * A deployment with these settings, which may be none.
     *
     * @throws ConfigurationException if a key is unknown or repeated
     */
    public static Deployment of(List<Setting> settings) {
        Map<List<String>, Setting> byPath = new LinkedHashMap<>();
        for (Setting each : settings) {
            Setting earlier = byPath.put(Keys.pathOf(each), each);
            if (earlier != null) {
                throw each.refused("is given twice, also in " + earlier.origin() + ". Keep one");
            }
        }
        return new Deployment(byPath);
    }

    /** The same deployment, with these settings in place of its own. */
    public Deployment overriddenBy(List<Setting> others) {
        Map<List<String>, Setting> newer = of(others).settings;
        Map<List<String>, Setting> all = new LinkedHashMap<>(settings);
        all.putAll(newer);
        return new Deployment(all);
    }

    /** The same stores and limits without the rules, for a job that takes values as they are stored. */
    public Deployment withoutRules() {
        return without(path -> isRule(path) || path.equals(List.of("read-only")));
    }

    /** The same deployment, without the rules of these attributes of one table. */
    public Deployment withoutRulesFor(String table, Collection<String> attributes) {
        return without(path -> path.size() == 5 && path.get(1).equals(table) && attributes.contains(path.get(3)));
    }

    /** Whether it gives the table any rule. */
    public boolean hasRules(String table) {
        return settings.keySet().stream()
                .anyMatch(path -> isRule(path)
                        && (path.get(0).equals(Keys.DEFAULTS) || path.get(1).equals(TableNames.nameOf(table))));
    }

    private Deployment without(Predicate<List<String>> unwanted) {
        Map<List<String>, Setting> rest = new LinkedHashMap<>(settings);
        rest.keySet().removeIf(unwanted);
        tables().forEach(table ->
                rest.putIfAbsent(List.of(Keys.TABLES, table), new Setting(List.of(Keys.TABLES, table), "", table)));
        return new Deployment(rest);
    }

    /** The text of one setting, given its keys in their usual spelling. */
    public Optional<String> value(String... path) {
        return setting(path).map(Setting::value);
    }

    /** The text of a table's setting, or else of the default for all tables. */
    public Optional<String> valueOfTable(String table, String key) {
        return value(Keys.TABLES, TableNames.nameOf(table), key).or(() -> value(Keys.DEFAULTS, key));
    }

    /** The tables that it names. */
    public List<String> tables() {
        return settings.keySet().stream()
                .filter(path -> path.size() > 1 && path.get(0).equals(Keys.TABLES))
                .map(path -> path.get(1))
                .distinct()
                .toList();
    }

    /** The time between scheduled clean-ups. Empty if there are none. */
    public Optional<Duration> cleanupEvery() {
        return setting(Keys.CLEANUP, "every").map(given -> {
            Duration every = given.as(Amounts::time);
            given.blamedFor(() ->
                    Settings.inRange("The time between clean-ups", every, Duration.ofSeconds(1), Duration.ofDays(365)));
            if (tables().isEmpty()) {
                throw given.refused("is set, but no table is named. List the tables to clean up under 'tables'");
            }
            return every;
        });
    }

    /** How long the clean-up keeps a marked part. Empty for the default. */
    public Optional<Duration> retention() {
        return setting(Keys.CLEANUP, "retention").map(given -> given.as(Amounts::time));
    }

    /** The clean-up's rate in capacity units a second. Empty for no limit. */
    public Optional<Double> cleanupRate() {
        return setting(Keys.CLEANUP, "max-units-per-second").map(given -> {
            double rate = given.as(Amounts::number);
            given.blamedFor(() -> Settings.inRange("maxUnitsPerSecond", rate, 0.1, 1e9));
            return rate;
        });
    }

    /**
     * Gives a builder all the settings. A bad value is refused, with its line, here or when the client is built.
     *
     * @param s3 gives the object store its client. It is called only if there is a bucket
     */
    public <B extends OutsizeBuilder<B>> B applyTo(B client, Consumer<S3ObjectStore.Builder> s3) {
        cleanupEvery();
        retention();
        cleanupRate();
        boolean hasBucket = setting(Keys.BUCKET).isPresent();
        S3ObjectStore.Builder store = S3ObjectStore.builder();
        Keys.STORE.forEach((key, use) -> setting(key).ifPresent(given -> {
            if (!hasBucket) {
                throw given.refused("needs a bucket. Give the writers' bucket too");
            }
            given.blamedFor(() -> use.accept(store, given));
        }));
        Keys.CLIENT.forEach((key, use) ->
                setting(key).ifPresent(given -> given.blamedFor(() -> use.accept(client, given))));
        if (hasBucket) {
            s3.accept(store);
            client.objectStore(store.build());
        }
        Map<List<String>, Map<String, Setting>> sections = new LinkedHashMap<>();
        settings.forEach((path, given) -> sections.computeIfAbsent(parentOf(path), first -> new LinkedHashMap<>())
                .put(path.get(path.size() - 1), given));
        sections.forEach((path, keys) -> {
            int depth = !path.isEmpty() && path.get(0).equals(Keys.DEFAULTS) ? 1 : path.size() > 1 ? 2 : 0;
            if (depth > 0) {
                Consumer<TableSettings> configure = path.size() > depth
                        ? table -> Keys.attribute(table, path.get(depth + 1), keys, hasBucket)
                        : table -> Keys.TABLE.forEach((key, use) -> Optional.ofNullable(keys.get(key))
                                .ifPresent(given -> given.blamedFor(() -> use.accept(table, given))));
                if (depth == 1) {
                    client.tableDefaults(configure);
                } else {
                    client.table(path.get(1), configure);
                }
            }
        });
        return client;
    }

    private Optional<Setting> setting(String... path) {
        return Optional.ofNullable(settings.get(List.of(path)));
    }

    private static List<String> parentOf(List<String> path) {
        return path.subList(0, path.size() - 1);
    }

    private static boolean isRule(List<String> path) {
        return path.size() > 3
                || (path.size() == (path.get(0).equals(Keys.DEFAULTS) ? 2 : 3)
                        && Set.of("large-by-default", "pack-on-overflow").contains(path.get(path.size() - 1)));
    }
}
