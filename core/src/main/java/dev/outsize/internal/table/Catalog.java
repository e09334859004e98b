package dev.outsize.internal.table;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Codecs;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.Refusals;
import dev.outsize.internal.transport.TableNames;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

/** Gathers what the builder, the schemas and {@code DescribeTable} say about each table. */
public final class Catalog {
    private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);

    /** For how long a table is taken to have no other indexes than DynamoDB last told. */
    private static final Duration INDEXES_TRUSTED = Duration.ofMinutes(2);

    private final Settings settings;
    private final Refreshes refreshes;
    private final TableOptions defaults;
    private final boolean everyTableHasRules;
    private final Map<String, TableOptions> options;
    private final ConcurrentMap<String, Rules> rulesByName = new ConcurrentHashMap<>();
    private final ConcurrentMap<String, Described> describedById = new ConcurrentHashMap<>();

    /** Tables that need no {@code DescribeTable}. An entry is out of date once its rules change or the table is described. */
    private final ConcurrentMap<String, DeclaredTable> declaredById = new ConcurrentHashMap<>();

    private final Set<String> undescribable = ConcurrentHashMap.newKeySet();

    /** How often facts have been dropped. Changed only under the lock of {@link #describedById}. */
    private final AtomicLong changes = new AtomicLong();

    /** A table's facts, when they were asked for, and its rules with the facts' index keys added. */
    private record Described(TableFacts facts, Instant asked, Rules declared, Rules complete) {}

    public Catalog(Settings settings, TableOptions defaults, Map<String, TableOptions> options) {
        this.settings = settings;
        this.refreshes = new Refreshes(settings);
        this.defaults = defaults;
        this.options = Map.copyOf(options);
        this.everyTableHasRules = !configured("*", defaults).isEmpty();
        options.keySet().forEach(this::rules);
    }

    public void register(String id, TableSchema<?> schema) {
        String name = TableNames.nameOf(id);
        Rules added = SchemaRules.of(schema);
        rules(name);
        rulesByName.computeIfPresent(name, (same, known) -> {
            Rules all = known.andClass(added, options(name).rules());
            // A table's first class brings its keys. Not comparing then spares a cold start the linking of a record's
            // equals.
            return !known.keys().isEmpty() && all.equals(known) ? known : checked(name, all);
        });
    }

    /** A catalog that knows what this one does of the table, and has other rules for it. */
    Catalog withRules(String id, Rules rules) {
        Catalog other = new Catalog(settings, options(id), Map.of());
        other.rulesByName.put(TableNames.nameOf(id), checked(TableNames.nameOf(id), rules));
        Optional.ofNullable(describedById.get(id)).ifPresent(known -> other.describedById.put(id, known));
        return other;
    }

    public Rules rules(String id) {
        return rulesByName.computeIfAbsent(TableNames.nameOf(id), name -> configured(name, options(name)));
    }

    /** Whether a table that has rules may be among those whose names pass the test. */
    public boolean anyWithRules(Predicate<String> name) {
        return everyTableHasRules
                || rulesByName.entrySet().stream()
                        .anyMatch(table -> !table.getValue().isEmpty() && name.test(table.getKey()));
    }

    /** The tables that the builder names, and gives this parts table. */
    public List<String> usersOfPartsTable(String id) {
        return options.keySet().stream()
                .filter(name -> {
                    String partsTable = options(name).partsTable();
                    return partsTable != null && TableNames.nameOf(partsTable).equals(TableNames.nameOf(id));
                })
                .sorted()
                .toList();
    }

    public TableOptions options(String id) {
        return options.getOrDefault(TableNames.nameOf(id), defaults);
    }

    /**
     * The table. It is described only if no schema has given its keys, or if the schema's keys leave no room for the part
     * rows that the rules need: only the table itself can tell whether it has a sort key that the class does not declare.
     */
    public Task<Table> table(String id, Dynamo dynamo) {
        DeclaredTable last = declaredById.get(id);
        return last != null && isCurrent(last) ? Task.of(last) : lookUp(id, dynamo);
    }

    @SuppressWarnings("ReferenceEquality") // Rules are replaced whenever they change.
    private boolean isCurrent(DeclaredTable table) {
        return table.rules() == rulesByName.get(table.name()) && !describedById.containsKey(table.id());
    }

    private Task<Table> lookUp(String id, Dynamo dynamo) {
        String name = TableNames.nameOf(id);
        Rules rules = rules(id);
        options(id).requireRulesForForeign(name, rules);
        if (rules.keys().size() != 1) {
            return described(id, dynamo).map(table -> table);
        }
        TableKeys declared = rules.keys().iterator().next();
        if (declared.reservedRange().isEmpty()
                && options(id).partsTable() == null
                && rules.needsRows(settings.bucket() != null)) {
            return described(id, dynamo).map(table -> {
                Table.requireRoomForRows(name, table.keys());
                return table;
            });
        }
        if (describedById.containsKey(id)) {
            return described(id, dynamo).map(table -> table);
        }
        DeclaredTable table = new DeclaredTable(id, name, declared, rules, options(id));
        declaredById.put(id, table);
        return Task.of(table);
    }

    /** The table with its facts, which are fetched only if there are none yet. */
    public Task<DescribedTable> described(String id, Dynamo dynamo) {
        long before = changes.get();
        Described known = describedById.get(id);
        if (known == null) {
            return describe(id, dynamo);
        }
        return Task.of(tableOf(
                id, known.declared().equals(rules(id)) ? known : remember(id, known.facts(), known.asked(), before)));
    }

    private Task<DescribedTable> describe(String id, Dynamo dynamo) {
        return Task.defer(() -> {
            long before = changes.get();
            Instant asked = settings.clock().instant();
            return dynamo.describeTable(id)
                    .map(description -> tableOf(id, remember(id, TableFacts.of(description), asked, before)));
        });
    }

    /** Renews the table's facts in the background if they are old, since anyone may have added an index. */
    @SuppressWarnings("FutureReturnValueIgnored") // It never fails.
    public void keepCurrent(String id, Dynamo dynamo) {
        Described known = describedById.get(id);
        if (known != null && !isNewerThan(Refreshes.INTERVAL, known)) {
            refreshes.start(id, describe(id, dynamo));
        }
    }

    /** Whether DynamoDB has lately told the table's indexes. */
    public boolean knowsIndexes(String id) {
        Described known = describedById.get(id);
        return known != null && isNewerThan(INDEXES_TRUSTED, known);
    }

    /** Waits briefly for new facts. If DynamoDB does not give them in time, or at all, the old ones stay. */
    public Task<Unit> refresh(String id, Dynamo dynamo) {
        return Task.withDeadline(deadline -> Task.call(() -> {
            CompletableFuture<Unit> settled = refreshes.start(id, describe(id, dynamo));
            // The call's own requests need some of its time-out too.
            return deadline.left()
                    .map(left -> settled.completeOnTimeout(Unit.UNIT, left.toNanos() / 4, TimeUnit.NANOSECONDS))
                    .orElse(settled);
        }));
    }

    private boolean isNewerThan(Duration age, Described described) {
        return Refreshes.isWithin(age, described.asked(), settings.clock().instant());
    }

    /**
     * The table with its facts, or else with its schema's keys, for work that a client which cannot describe the table must
     * still be able to do. A client that is not allowed or not able to ask does so only once.
     */
    public Task<Table> describedIfPossible(String id, Dynamo dynamo) {
        if (undescribable.contains(id)) {
            return table(id, dynamo);
        }
        return Task.unit()
                .then(start -> described(id, dynamo))
                .<Table>map(table -> table)
                .recover(SdkException.class, failure -> {
                    if (failure instanceof AbortedException) {
                        throw failure;
                    } else if (failure instanceof ConfigurationException
                            || (failure instanceof DynamoDbException refused
                                    && Refusals.hasCode(refused, "AccessDeniedException"))) {
                        undescribable.add(id);
                    }
                    return table(id, dynamo);
                });
    }

    /** Drops the facts of a table that has changed, including those that are still on their way. */
    public void forget(String id) {
        Predicate<String> same = known -> TableNames.nameOf(known).equals(TableNames.nameOf(id));
        synchronized (describedById) {
            changes.incrementAndGet();
            describedById.keySet().removeIf(same);
        }
        refreshes.forget(same);
    }

    private Described remember(String id, TableFacts facts, Instant asked, long changesBefore) {
        String name = TableNames.nameOf(id);
        Rules declared = rules(id);
        // Indexes come and go while programs run, so only a rule for the primary key is a mistake to refuse.
        checked(name, declared.withKeys(facts.keys().names()));
        Described described = new Described(facts, asked, declared, declared.withKeys(facts.indexed()));
        Described earlier;
        synchronized (describedById) {
            earlier = changes.get() == changesBefore ? describedById.put(id, described) : null;
        }
        for (String attribute : facts.indexed()) {
            if (declared.byAttribute().containsKey(attribute)
                    && (earlier == null || !earlier.facts().indexed().contains(attribute))) {
                LOG.warn(
                        "Attribute {} of table {} has a rule, but an index needs to see it, so it is no longer packed."
                                + " The index misses the values that were packed before, until you run migrate pack.",
                        Printable.quote(attribute),
                        Printable.quote(name));
            }
        }
        return described;
    }

    private DescribedTable tableOf(String id, Described described) {
        return new DescribedTable(id, TableNames.nameOf(id), described.complete(), options(id), described.facts());
    }

    private Rules configured(String name, TableOptions given) {
        Rules all = given.rules();
        for (TableSchema<?> schema : given.schemas()) {
            all = all.andClass(SchemaRules.of(schema), given.rules());
        }
        return checked(name, all);
    }

    private Rules checked(String name, Rules rules) {
        rules.byAttribute().forEach((attribute, packing) -> {
            Supplier<String> subject =
                    () -> "Attribute " + Printable.quote(attribute) + " of table " + Printable.quote(name);
            String role = rules.neverPacked().get(attribute);
            if (role != null) {
                throw new ConfigurationException(
                        subject.get() + " is " + role + ", which DynamoDB must see. Remove its " + packing + " rule.");
            }
            check(subject, packing);
        });
        if (rules.otherwise() != null) {
            check(() -> "Table " + Printable.quote(name), rules.otherwise());
        }
        return rules;
    }

    private void check(Supplier<String> subject, Packing packing) {
        Codecs.requireAvailable(packing.codec());
        if ((packing.kind() == Packing.Kind.OFFLOADED || packing.kind() == Packing.Kind.BLOB)
                && settings.bucket() == null) {
            throw new ConfigurationException(
                    subject.get() + " is " + packing + ", but the client has no object store. Give the"
                            + " builder .objectStore(S3ObjectStore.create(s3, bucket)), or use @Split.");
        }
    }
}
