package dev.outsize.internal.job;

import dev.outsize.ConfigurationException;
import dev.outsize.Place;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.parts.Stores;
import dev.outsize.internal.store.PackedValue;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.Shard;
import dev.outsize.internal.store.StoredPart;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.table.TableFacts;
import dev.outsize.internal.table.TableOptions;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.transport.TableNames;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;

/**
 * Finds out whether a job has the stores that the table's items point into. A pointer names no bucket, key prefix or
 * parts table, so a wrong store looks like an unused one. Only following the items' pointers shows the difference.
 *
 * <p>One part that is found proves its store right. A store is wrong if parts were looked for and none was found.
 */
public final class StoreCheck {
    /** Starts the tokens from which the check itself resumes. */
    public static final String TOKEN = "check-";

    /** This many items are looked at, however little time the job has. */
    private static final int SAMPLE = 100;

    /** The items whose parts are looked for in one store, so that a few lost parts do not condemn it. */
    private static final int TRIES = 20;

    /** More than one, since a value may have lost a segment. */
    private static final int PARTS_OF_A_VALUE = 3;

    private final Table table;
    private final Stores stores;
    private final Pace pace;
    private final ItemScan scan;
    private final Predicate<StoredPart> relevant;
    private final Set<Place> proven = EnumSet.noneOf(Place.class);
    private final Map<Place, List<StoredPart>> notFound = new EnumMap<>(Place.class);

    /** @param relevant picks the parts that the job may read */
    public StoreCheck(String job, Engine engine, Table table, Pace pace, Shard shard, Predicate<StoredPart> relevant) {
        this.table = table;
        this.stores = new Stores(engine, pace.meter());
        this.pace = pace;
        this.scan = new ItemScan(TOKEN + job, engine, table, pace.quietlyIn(shard), false);
        this.relevant = relevant;
    }

    /** Fails if a store does not exist, and says what a sample shows to be wrong with those that seem unused. */
    public static List<String> ofGivenStores(Engine engine, String tableId) {
        Pace pace =
                new Pace(engine.settings(), Shard.WHOLE, Double.POSITIVE_INFINITY, null, () -> false, progress -> {});
        TableOptions options = engine.catalog().options(tableId);
        List<Place> doubtful = new Stores(engine, pace.meter())
                .of(tableId, null, options).stream()
                        .filter(store -> !engine.settings().runner().run(store.showsParts()))
                        .map(PartStore::place)
                        .toList();
        if (doubtful.isEmpty()) {
            return List.of();
        }
        try {
            TableFacts facts =
                    TableFacts.of(engine.settings().runner().run(engine.dynamo().describeTable(tableId)));
            Table table = new DescribedTable(tableId, TableNames.nameOf(tableId), options.rules(), options, facts);
            StoreCheck check = new StoreCheck(
                    "",
                    engine,
                    table,
                    pace,
                    Shard.WHOLE,
                    part -> !part.isBorrowed() && doubtful.contains(part.place()));
            check.search(Set.of(), 0);
            return List.copyOf(check.wrong(store -> false).values());
        } catch (ConfigurationException cannotDescribe) {
            return List.of();
        } catch (AwsServiceException failure) {
            if (failure instanceof ResourceNotFoundException || Refusals.isNotPermitted(failure)) {
                return List.of();
            }
            throw failure;
        }
    }

    public void resumeFrom(String token) {
        scan.resumeFrom(token);
    }

    /**
     * Follows the pointers in a sample of the items. It then goes on until it has settled the given stores, or has used
     * this many units, or the time is up.
     *
     * @return where to resume, if the time ran out first
     */
    public Optional<String> search(Set<Place> settle, double units) {
        double allowed = pace.meter().units() + units;
        Predicate<Long> goOn = seen -> seen < SAMPLE
                || (pace.meter().units() < allowed && !settle.stream().allMatch(this::isSettled));
        while (true) {
            Optional<String> rest = scan.run(rows -> {
                rows.forEach(this::follow);
                return goOn.test(scan.visited() + rows.size());
            });
            if (rest.isEmpty() || !goOn.test(scan.visited())) {
                return Optional.empty();
            } else if (scan.visited() >= SAMPLE) {
                return rest;
            }
        }
    }

    /**
     * The stores that the job lacks or has wrong, each with a message.
     *
     * @param excusesOne whether a store may be right although the only item that points into it has lost its part
     */
    public Map<Place, String> wrong(Predicate<Place> excusesOne) {
        Map<Place, String> wrong = new EnumMap<>(Place.class);
        notFound.forEach((kind, parts) -> {
            StoredPart first = parts.get(0);
            Optional<PartStore<?>> store = stores.holding(first);
            if (store.isEmpty()) {
                wrong.put(kind, lacking(kind));
            } else if (parts.size() > 1 || !excusesOne.test(kind)) {
                wrong.put(
                        kind,
                        "Items point at parts that are not in " + store.get().location() + ", as attribute "
                                + Printable.quote(first.value().attribute()) + " of "
                                + table.describe(first.value().key()) + " does. Check "
                                + (kind == Place.OBJECTS
                                        ? "the table's name, the bucket and the key prefix"
                                        : "the partsTable")
                                + ". If that is where the writers keep parts, run verify, and write again or delete the"
                                + " items that it lists.");
            }
        });
        return wrong;
    }

    /** Says that items point into a shared store of a kind that the job was not given. */
    public static String lacking(Place kind) {
        return kind == Place.OBJECTS
                ? "Items point into an object store, and the job has none. Give it the writers' objectStore."
                : "Items point into a parts table, and the job has none. Give it the writers' partsTable.";
    }

    private boolean isSettled(Place kind) {
        return proven.contains(kind) || notFound.getOrDefault(kind, List.of()).size() == TRIES;
    }

    private void follow(Map<String, AttributeValue> row) {
        Map<Place, List<StoredPart>> parts = row.entrySet().stream()
                .filter(attribute -> !table.keys().includes(attribute.getKey()))
                .flatMap(attribute -> Envelope.ifSound(attribute.getValue()).stream()
                        .map(envelope ->
                                new PackedValue(table, table.keys().select(row), attribute.getKey(), envelope)))
                .flatMap(packed -> packed.parts().stream().limit(PARTS_OF_A_VALUE))
                .filter(part -> part.isShared() && !isSettled(part.place()) && relevant.test(part))
                .collect(Collectors.groupingBy(StoredPart::place));
        parts.forEach((kind, some) -> {
            if (some.stream()
                    .anyMatch(part -> stores.holding(part).isPresent()
                            && stores.settings().runner().run(stores.exists(part)))) {
                proven.add(kind);
                notFound.remove(kind);
            } else {
                notFound.computeIfAbsent(kind, none -> new ArrayList<>()).add(some.get(0));
            }
        });
    }
}
