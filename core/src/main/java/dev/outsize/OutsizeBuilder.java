package dev.outsize;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.alarm.Alarms;
import dev.outsize.internal.format.Codecs;
import dev.outsize.internal.memory.Memory;
import dev.outsize.internal.memory.MergedAppends;
import dev.outsize.internal.memory.PartCache;
import dev.outsize.internal.memory.Turns;
import dev.outsize.internal.table.Catalog;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.HeapBudget;
import dev.outsize.internal.table.Settings;
import dev.outsize.internal.table.TableOptions;
import dev.outsize.internal.task.Permits;
import dev.outsize.internal.task.Runner;
import dev.outsize.internal.transport.BucketStore;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.LimitedBucket;
import dev.outsize.internal.transport.TableNames;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedClientExtension;
import software.amazon.awssdk.metrics.MetricPublisher;

/**
 * The settings that Outsize's clients share. Each method refuses a bad value at once.
 *
 * @param <B> the builder's own type
 */
public abstract class OutsizeBuilder<B extends OutsizeBuilder<B>> {
    private static final long LARGEST_MAXIMUM = 1 << 30;

    /** Below the 50 connections of the SDK's HTTP clients, which the callers' own requests need too. */
    private static final int DEFAULT_REQUESTS_IN_FLIGHT = 48;

    private final Map<String, Consumer<TableSettings>> tables = new HashMap<>();
    private Consumer<TableSettings> tableDefaults = table -> {};
    private @Nullable List<DynamoDbEnhancedClientExtension> extensions;
    private @Nullable BucketStore bucketStore;
    private final List<MetricPublisher> metricPublishers = new ArrayList<>();
    private boolean readOnly;
    private long cacheBytes;
    private Codec codec = Codec.GZIP;
    private int maxItemSize = 64 << 20;
    private Duration lease = Duration.ofHours(1);
    private Duration reuseWindow = Duration.ofMinutes(5);
    private @Nullable Consumer<UnreadableValueException> unreadableItemHandler;
    private Consumer<SizeAlarm> alarmListener = Alarms::log;
    private double rowAlarmAt = 0.8;
    private double itemAlarmAt = 0.8;
    private int maxConcurrency = 32;
    private @Nullable Integer maxRequestsInFlight;
    private long maxBytesInFlight = Runtime.getRuntime().maxMemory() / 8;
    private @Nullable Runner runner;
    private Clock clock = Clock.systemUTC();
    private RandomGenerator idSource = new SecureRandom();

    OutsizeBuilder() {}

    /** As on the stock builder: these replace the default extensions. They see values unpacked. */
    public B extensions(DynamoDbEnhancedClientExtension... extensions) {
        return extensions(List.of(extensions));
    }

    /** As on the stock builder: these replace the default extensions. They see values unpacked. */
    public B extensions(List<DynamoDbEnhancedClientExtension> extensions) {
        this.extensions = List.copyOf(extensions);
        return self();
    }

    /** Where {@link Offloaded} and {@link Large} values go. By default there is none. */
    public B objectStore(ObjectStore objectStore) {
        if (!(requireNonNull(objectStore, "objectStore") instanceof BucketStore store)) {
            throw new ConfigurationException("The object store is not one of Outsize's. Use S3ObjectStore.");
        }
        this.bucketStore = store;
        return self();
    }

    /** Configures one table, given by name or ARN. Calls for the same table add up. */
    public B table(String tableName, Consumer<TableSettings> settings) {
        tables.merge(TableNames.nameOf(tableName), settings, Consumer::andThen);
        return self();
    }

    /** Configures every table, before its own settings are applied. */
    public B tableDefaults(Consumer<TableSettings> settings) {
        tableDefaults = tableDefaults.andThen(settings);
        return self();
    }

    /** The codec of rules that name none. The default is gzip. */
    public B codec(Codec codec) {
        this.codec = codec == Codec.DEFAULT ? Codec.GZIP : Codecs.requireAvailable(requireNonNull(codec, "codec"));
        return self();
    }

    /**
     * The largest item, in bytes before packing, that this client writes; the default is 64 MB and the most is 1 GB.
     * It also bounds the memory that a read takes: no larger value is unpacked, and a page holds no more than this
     * much. As Java objects, a list of tiny elements takes up to 30 times its size. Give readers a maximum no lower
     * than any writer's.
     */
    public B maxItemSize(long bytes) {
        maxItemSize = Math.toIntExact(Settings.inRange("maxItemSize", bytes, 1L, LARGEST_MAXIMUM));
        return self();
    }

    /**
     * How long a write may take, from its first part to its commit; the default is an hour. The clean-up leaves parts
     * alone until their lease has run out.
     */
    public B lease(Duration lease) {
        this.lease = Settings.inRange("lease", lease, Duration.ofMillis(1), Duration.ofDays(7));
        return self();
    }

    /**
     * How long after this client stored or fetched a value's parts it takes them to be still there. Within that time, a
     * write of the unchanged value keeps them. The default is five minutes. With zero, every write stores its values
     * afresh, which is what a client that repairs lost parts needs. A blob that is put back has no bytes to store, so
     * outside this time its object is looked for, and the write fails if it is gone.
     */
    public B reuseWindow(Duration window) {
        reuseWindow = Settings.inRange("reuseWindow", window, Duration.ZERO, Duration.ofDays(1));
        return self();
    }

    /**
     * Lets a page of a query, scan or batch get go on without an item that cannot be read. The handler is told of each
     * such item before the page is returned, and fails the page if it throws. A page's count leaves the item out.
     *
     * <p>By default the whole page fails. A get, a transactional get or a write that returns the item always does.
     */
    public B onUnreadableItem(Consumer<UnreadableValueException> handler) {
        unreadableItemHandler = requireNonNull(handler, "handler");
        return self();
    }

    /**
     * Unpacks what it reads, but writes as the stock client does. Deploy this everywhere before any client packs, since
     * a stock client reads a packed value as Base64 or null, and may write that back. Expressions work as usual, and
     * a packed value that one changes is stored plain. The default is false.
     */
    public B readOnly(boolean readOnly) {
        this.readOnly = readOnly;
        return self();
    }

    /** Publishes the {@link OutsizeMetric}s of each successful call. Outsize never closes the publisher. */
    public B addMetricPublisher(MetricPublisher publisher) {
        metricPublishers.add(requireNonNull(publisher, "publisher"));
        return self();
    }

    /** Receives size alarms, in place of the log. It should be quick. If it throws, the write still succeeds. */
    public B onSizeAlarm(Consumer<SizeAlarm> listener) {
        alarmListener = requireNonNull(listener, "listener");
        return self();
    }

    /** The share of DynamoDB's row limit above which an alarm fires. The default is 0.8. */
    public B rowAlarmAt(double share) {
        rowAlarmAt = Settings.inRange("rowAlarmAt", share, 0.0, 1.0);
        return self();
    }

    /** The share of {@link #maxItemSize} above which an alarm fires. The default is 0.8. */
    public B itemAlarmAt(double share) {
        itemAlarmAt = Settings.inRange("itemAlarmAt", share, 0.0, 1.0);
        return self();
    }

    /**
     * Keeps up to this many bytes of lately read parts in memory, as they are stored. Rows are still read, and parts never
     * change, so nothing stale is ever returned. Blobs are not kept. It needs {@code com.github.ben-manes.caffeine:caffeine}.
     * The default is zero, for no cache.
     */
    public B partCache(long maxBytes) {
        cacheBytes = Settings.inRange("partCache", maxBytes, 0L, Long.MAX_VALUE);
        return self();
    }

    /**
     * The most requests for parts that one call has in flight. The default is 32. To save memory, a write of over 6 MB of
     * part rows sends at most six batches of them at a time.
     */
    public B maxConcurrency(int requests) {
        maxConcurrency = Settings.inRange("maxConcurrency", requests, 1, 1024);
        return self();
    }

    /**
     * The most requests for parts that all of this client's calls together have in flight to DynamoDB, and again to the
     * object store. Calls take turns beyond that. Keep it below the HTTP client's number of connections, which is 50
     * unless you changed it. The default is 48, or {@link #maxConcurrency} if that is higher.
     */
    public B maxRequestsInFlight(int requests) {
        maxRequestsInFlight = Settings.inRange("maxRequestsInFlight", requests, 1, 4096);
        return self();
    }

    /**
     * The most bytes of values, before packing, that all of this client's calls together read at once, and again write at once.
     * A list, map or set that is read counts for 20 times its size, as its elements become objects. The default is an eighth of
     * the largest heap. Further calls wait. Calls of up to 400 KB and the contents of blobs are not counted. The pages of queries,
     * scans and batch gets share half this many bytes, so they get shorter as more run at once.
     *
     * <p>It is not a hard limit: a larger call still runs, and when no counted call has ended for 20 seconds or more, further ones
     * are let in.
     */
    public B maxBytesInFlight(long bytes) {
        maxBytesInFlight = Settings.inRange("maxBytesInFlight", bytes, 1L, Long.MAX_VALUE);
        return self();
    }

    /**
     * Runs compression, and requests that go side by side. It must not be an event loop. By default, clients share
     * a bounded number of daemon threads that end when idle.
     *
     * <p>An async call fails with a {@code RejectedExecutionException} only if the executor refuses it before anything has
     * been sent. A later step that it refuses runs on the shared threads.
     */
    public B executor(Executor executor) {
        runner = Runner.on(requireNonNull(executor, "executor"));
        return self();
    }

    /** The clock for leases and marks. Only for tests: a wrong clock can make the clean-up delete data in use. */
    public B clock(Clock clock) {
        this.clock = requireNonNull(clock, "clock");
        return self();
    }

    /** Lets the simulation repeat a run. It is not public, because two parts with one id would overwrite each other. */
    B idSource(RandomGenerator idSource) {
        this.idSource = idSource;
        return self();
    }

    abstract B self();

    Optional<List<DynamoDbEnhancedClientExtension>> givenExtensions() {
        return Optional.ofNullable(extensions);
    }

    Engine engine(Dynamo dynamo) {
        int requests =
                Objects.requireNonNullElse(maxRequestsInFlight, Math.max(DEFAULT_REQUESTS_IN_FLIGHT, maxConcurrency));
        Settings settings = new Settings(
                bucketStore == null ? null : LimitedBucket.of(bucketStore, new Permits(requests)),
                codec,
                maxItemSize,
                lease,
                reuseWindow,
                readOnly,
                unreadableItemHandler,
                List.copyOf(metricPublishers),
                HeapBudget.lendingTo(alarmListener),
                (long) (rowAlarmAt * ItemSize.LIMIT),
                (long) (itemAlarmAt * maxItemSize),
                maxConcurrency,
                runner == null ? Runner.forRequests(requests) : runner,
                clock,
                idSource,
                new ConcurrentHashMap<>());
        Map<String, TableOptions> options = new HashMap<>();
        tables.forEach((name, own) -> options.put(name, options(tableDefaults.andThen(own))));
        Turns turns = new Turns(System::nanoTime);
        return new Engine(
                dynamo.withBatchLimit(new Permits(requests)),
                settings,
                new Catalog(settings, options(tableDefaults), options),
                cacheBytes == 0 ? PartCache.NONE : PartCache.ofAtMost(cacheBytes),
                new Memory(),
                turns,
                new MergedAppends(turns),
                new HeapBudget(maxBytesInFlight));
    }

    private static TableOptions options(Consumer<TableSettings> configure) {
        TableSettings settings = new TableSettings();
        configure.accept(settings);
        return settings.toOptions();
    }
}
