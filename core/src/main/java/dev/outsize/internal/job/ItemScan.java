package dev.outsize.internal.job;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.table.Table;
import dev.outsize.internal.task.Task;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;

/** Walks a table's items as they are stored, a few at a time, at a run's pace. */
public final class ItemScan implements Walk<Map<String, AttributeValue>> {
    /** Items that are worked on together. Each may be as large as the client's maximum. */
    public static final int STEP = 4;

    /** A page of rows can cost 256 units, which a slow job must not use in one burst. */
    private static final int FIRST_PAGE = 8;

    private static final int FIRST_PAGE_AHEAD = 256;
    private static final int LARGEST_PAGE = 4096;

    private final String job;
    private final Engine engine;
    private final Table table;
    private final Pace pace;
    private final boolean consistent;
    private @Nullable ItemKey position;
    private long visited;
    private long problems;
    private long stepLimit = STEP;
    private ToLongFunction<Map<String, AttributeValue>> weight = row -> 1;
    private long scanned;
    private boolean readsAhead;

    /** The shard's rows by DynamoDB's estimate, or zero if the share that is done cannot be told. */
    private long expected;

    /** {@code job} names the work, so that no other can resume from its tokens and skip what it has not done. */
    public ItemScan(String job, Engine engine, Table table, Pace pace, boolean consistent) {
        this.job = job;
        this.engine = engine;
        this.table = table;
        this.pace = pace;
        this.consistent = consistent;
        this.expected = table instanceof DescribedTable described
                ? described.facts().rows() / pace.shard().count()
                : 0;
    }

    /** Makes each step as many rows as weigh no more than the limit together. By default it is {@link #STEP} rows. */
    public ItemScan inStepsOf(long limit, ToLongFunction<Map<String, AttributeValue>> weight) {
        this.stepLimit = limit;
        this.weight = weight;
        return this;
    }

    /** Asks for each page while the one before is worked on, unless the run has a rate or a time to keep to. */
    public ItemScan readingAhead(boolean wanted) {
        readsAhead = wanted && pace.isUnlimited();
        return this;
    }

    @Override
    public void resumeFrom(String token) {
        expected = 0;
        try {
            if (token.startsWith(tokenPrefix())) {
                String rest = token.substring(tokenPrefix().length());
                int colon = rest.indexOf(':');
                problems = Long.parseUnsignedLong(rest.substring(0, Math.max(0, colon)));
                position = ItemKey.decode(Base64.getUrlDecoder().decode(rest.substring(colon + 1)));
            }
        } catch (IllegalArgumentException | FormatException garbled) {
            position = null;
        }
        if (position == null || !table.keys().accepts(position)) {
            throw new ConfigurationException(
                    "The resume token is not from a run of this job with this table, shard and settings. Give the token"
                            + " that such a run reported, whole, or none to start from the beginning.");
        }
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
    public long visited() {
        return visited;
    }

    @Override
    public Optional<String> run(Predicate<List<Map<String, AttributeValue>>> visitor) {
        int limit = readsAhead ? FIRST_PAGE_AHEAD : FIRST_PAGE;
        CompletableFuture<ScanResponse> ahead = null;
        while (true) {
            long started = System.nanoTime();
            CompletableFuture<ScanResponse> asked = ahead;
            ScanResponse page =
                    await(asked == null ? engine.dynamo().scan(request(position, limit)) : Task.call(() -> asked));
            pace.meter().add(page.consumedCapacity());
            List<Map<String, AttributeValue>> items = page.items();
            boolean last = page.lastEvaluatedKey().isEmpty();
            ahead = readsAhead && !last
                    ? engine.settings()
                            .runner()
                            .start(engine.dynamo().scan(request(beyondParts(page.lastEvaluatedKey()), limit)))
                    : null;
            for (int from = 0; from < items.size(); ) {
                List<Map<String, AttributeValue>> step = firstStep(items.subList(from, items.size()));
                from += step.size();
                boolean goOn = visitor.test(step);
                visited += step.size();
                position = table.keys().keyOf(step.get(step.size() - 1));
                if (!(last && from == items.size()) && !(goOn && mayGoOn())) {
                    return token();
                }
            }
            if (last) {
                pace.report(visited, Optional.empty());
                return Optional.empty();
            }
            position = beyondParts(page.lastEvaluatedKey());
            scanned += page.scannedCount();
            if (!mayGoOn()) {
                return token();
            }
            boolean quick = System.nanoTime() - started < Duration.ofSeconds(1).toNanos();
            limit = quick ? Math.min(LARGEST_PAGE, 2 * limit) : Math.max(1, limit / 2);
        }
    }

    private List<Map<String, AttributeValue>> firstStep(List<Map<String, AttributeValue>> rows) {
        long total = 0;
        int count = 0;
        for (Map<String, AttributeValue> row : rows) {
            total += weight.applyAsLong(row);
            if (count > 0 && total > stepLimit) {
                break;
            }
            count++;
        }
        return rows.subList(0, count);
    }

    private boolean mayGoOn() {
        pace.report(visited, token(), scanned, expected);
        await(pace.keepToRate());
        return !pace.isOutOfTime();
    }

    private ScanRequest request(@Nullable ItemKey after, int limit) {
        return pace.shard()
                .of(ScanRequest.builder())
                .tableName(table.id())
                .filterExpression("attribute_not_exists(#kind)")
                .expressionAttributeNames(Map.of("#kind", PartRow.KIND))
                .exclusiveStartKey(after == null ? null : table.keys().toMap(after))
                .limit(limit)
                .consistentRead(consistent)
                .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)
                .build();
    }

    private ItemKey beyondParts(Map<String, AttributeValue> lastKey) {
        ItemKey key = table.keys().keyOf(lastKey);
        return table.keys().isReserved(lastKey)
                ? new ItemKey(
                        key.partition(),
                        table.keys().reservedRange().orElseThrow().end())
                : key;
    }

    @Override
    public Optional<String> token() {
        return Optional.ofNullable(position)
                .map(key -> tokenPrefix() + problems + ":"
                        + Base64.getUrlEncoder().withoutPadding().encodeToString(key.encode()));
    }

    private String tokenPrefix() {
        return job + ":" + table.name() + ":" + pace.shard().index() + ":"
                + pace.shard().count() + ":";
    }

    private <T> T await(Task<T> task) {
        return engine.settings().runner().run(task);
    }
}
