package dev.outsize.config;

import static java.util.Objects.requireNonNull;

import dev.outsize.Codec;
import dev.outsize.OutsizeBuilder;
import dev.outsize.Rule;
import dev.outsize.TableSettings;
import dev.outsize.s3.S3ObjectStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;
import software.amazon.awssdk.services.s3.model.StorageClass;

/** Every key of the configuration, and the builder's method of that name. */
final class Keys {
    static final String BUCKET = "bucket";
    static final String TABLES = "tables";
    static final String DEFAULTS = "table-defaults";
    static final String ATTRIBUTES = "attributes";
    static final String RULE = "rule";
    static final String CLEANUP = "cleanup";

    private static final List<Codec> CODECS =
            Stream.of(Codec.values()).filter(codec -> codec != Codec.DEFAULT).toList();

    static final Map<String, BiConsumer<S3ObjectStore.Builder, Setting>> STORE = Map.of(
            BUCKET,
            (store, given) -> store.bucket(given.text().replaceFirst("(?i)^s3://([^/]+)/?$", "$1")),
            "key-prefix",
            (store, given) -> store.keyPrefix(given.value().equals("/") ? "" : given.text()),
            "expected-bucket-owner",
            (store, given) -> store.expectedBucketOwner(given.text()),
            "kms-key-id",
            (store, given) -> store.kmsKeyId(given.text()),
            "bucket-key-enabled",
            (store, given) -> store.bucketKeyEnabled(given.flag()),
            "storage-class",
            (store, given) -> store.storageClass(given.among(List.copyOf(StorageClass.knownValues()))));

    static final Map<String, BiConsumer<OutsizeBuilder<?>, Setting>> CLIENT = Map.ofEntries(
            client("codec", (client, given) -> client.codec(given.among(CODECS))),
            client("max-item-size", (client, given) -> client.maxItemSize(given.size())),
            client("lease", (client, given) -> client.lease(given.as(Amounts::time))),
            client("reuse-window", (client, given) -> client.reuseWindow(given.as(Amounts::time))),
            client("read-only", (client, given) -> client.readOnly(given.flag())),
            client("part-cache", (client, given) -> client.partCache(given.size())),
            client("row-alarm-at", (client, given) -> client.rowAlarmAt(given.as(Amounts::number))),
            client("item-alarm-at", (client, given) -> client.itemAlarmAt(given.as(Amounts::number))),
            client("max-concurrency", (client, given) -> client.maxConcurrency(given.small(Amounts::count))),
            client(
                    "max-requests-in-flight",
                    (client, given) -> client.maxRequestsInFlight(given.small(Amounts::count))),
            client("max-bytes-in-flight", (client, given) -> client.maxBytesInFlight(given.size())));

    static final Map<String, BiConsumer<TableSettings, Setting>> TABLE = Map.of(
            "parts-table",
            (table, given) -> table.partsTable(given.text()),
            "read-parts-of",
            (table, given) -> given.names().forEach(table::readPartsOf),
            "row-target",
            (table, given) -> table.rowTarget(given.small(Amounts::size)),
            "part-size",
            (table, given) -> table.partSize(given.small(Amounts::size)),
            "large-by-default",
            ifOn(TableSettings::largeByDefault),
            "pack-on-overflow",
            (table, given) -> {
                if (!given.flag()) {
                    throw given.refused("can only be true, since the gateway always has it. Leave it out");
                }
                table.packOnOverflow();
            },
            "accept-index-cost",
            ifOn(TableSettings::acceptIndexCost),
            "strict-expressions",
            ifOn(TableSettings::strictExpressions));

    static final Set<String> OF_ATTRIBUTE = Set.of(
            RULE, "threshold", "codec", "incremental", "keep-last", "keep-bytes", "read-gzipped", "read-s3-links");
    static final Set<String> OF_CLEANUP = Set.of("every", "retention", "max-units-per-second");

    private Keys() {}

    private static Map.Entry<String, BiConsumer<OutsizeBuilder<?>, Setting>> client(
            String key, BiConsumer<OutsizeBuilder<?>, Setting> use) {
        return Map.entry(key, use);
    }

    private static BiConsumer<TableSettings, Setting> ifOn(Consumer<TableSettings> turnOn) {
        return (table, given) -> {
            if (given.flag()) {
                turnOn.accept(table);
            }
        };
    }

    /** The setting's path with each key in its usual spelling. It ends early for a section that is empty. */
    static List<String> pathOf(Setting given) {
        List<String> path = new ArrayList<>();
        String top = step(
                given,
                path,
                Stream.of(STORE.keySet(), CLIENT.keySet(), Set.of(TABLES, DEFAULTS, CLEANUP))
                        .flatMap(Set::stream)
                        .toList());
        if (top.equals(CLEANUP) && goesOn(given, path)) {
            step(given, path, OF_CLEANUP);
        } else if (top.equals(DEFAULTS) || (top.equals(TABLES) && name(given, path))) {
            if (goesOn(given, path)
                    && step(
                                    given,
                                    path,
                                    Stream.concat(TABLE.keySet().stream(), Stream.of(ATTRIBUTES))
                                            .toList())
                            .equals(ATTRIBUTES)
                    && name(given, path)) {
                if (path.size() == given.path().size()) {
                    return Stream.concat(path.stream(), Stream.of(RULE)).toList();
                }
                step(given, path, OF_ATTRIBUTE);
            }
        }
        if (path.size() < given.path().size()) {
            throw given.refused("is not a setting, since " + path.get(path.size() - 1) + " takes a value and no keys");
        }
        return path;
    }

    private static boolean goesOn(Setting given, List<String> path) {
        return path.size() < given.path().size() || !given.value().isEmpty();
    }

    private static String step(Setting given, List<String> path, Collection<String> known) {
        path.add(given.keyAt(path.size(), known));
        return path.get(path.size() - 1);
    }

    private static boolean name(Setting given, List<String> path) {
        if (path.size() == given.path().size() && !given.value().isEmpty()) {
            throw given.refused("needs names as keys under it, each followed by a colon");
        }
        return path.size() < given.path().size() && path.add(given.path().get(path.size()));
    }

    /** Gives an attribute the rule that its keys describe. */
    static void attribute(TableSettings table, String name, Map<String, Setting> keys, boolean hasBucket) {
        Setting kind = keys.get(RULE);
        if (kind == null) {
            throw keys.values().iterator().next().refused("needs a rule beside it, such as 'rule: split'");
        }
        String choice = kind.among(List.of("compressed", "split", "offloaded", "large", "blob"));
        if (!hasBucket && (choice.equals("offloaded") || choice.equals("blob"))) {
            throw kind.refused("is " + choice + ", which needs a bucket. Give one, or use split");
        }
        AtomicReference<Rule> rule = new AtomicReference<>(
                switch (choice) {
                    case "compressed" -> Rule.compressed();
                    case "split" -> Rule.split();
                    case "offloaded" -> Rule.offloaded();
                    case "large" -> Rule.large();
                    default -> Rule.blob();
                });
        BiConsumer<String, BiFunction<Rule, Setting, Rule>> refine = (key, change) -> Optional.ofNullable(keys.get(key))
                .ifPresent(given -> given.blamedFor(() -> rule.updateAndGet(so -> change.apply(so, given))));
        refine.accept("threshold", (so, given) -> switch (choice) {
            case "split" -> Rule.split(given.small(Amounts::size));
            case "offloaded" -> Rule.offloaded(given.small(Amounts::size));
            default -> throw given.refused("goes only with the rules split and offloaded");
        });
        refine.accept("codec", (so, given) -> so.withCodec(given.among(CODECS)));
        refine.accept("incremental", (so, given) -> given.flag() ? so.incremental() : so);
        refine.accept("keep-last", (so, given) -> so.keepLast(given.small(Amounts::count)));
        refine.accept("keep-bytes", (so, given) -> so.keepBytes(given.size()));
        kind.blamedFor(() -> table.rule(name, requireNonNull(rule.get())));
        Optional.ofNullable(keys.get("read-gzipped"))
                .ifPresent(given -> table.readGzipped(
                        name,
                        given.among(List.of("text", "binary")).equals("text")
                                ? AttributeValueType.S
                                : AttributeValueType.B));
        Optional.ofNullable(keys.get("read-s3-links"))
                .ifPresent(given -> given.blamedFor(
                        () -> table.readS3Links(name, given.names().toArray(String[]::new))));
    }
}
