package dev.outsize.it.differential;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;

import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeClient;
import dev.outsize.TableSettings;
import dev.outsize.it.Rig;
import dev.outsize.it.Rig.Place;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedAsyncClient;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedClient;
import software.amazon.awssdk.enhanced.dynamodb.Expression;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.enhanced.dynamodb.model.IgnoreNullsMode;
import software.amazon.awssdk.enhanced.dynamodb.model.Page;
import software.amazon.awssdk.enhanced.dynamodb.model.QueryConditional;
import software.amazon.awssdk.enhanced.dynamodb.model.QueryEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.ScanEnhancedRequest;
import software.amazon.awssdk.enhanced.dynamodb.model.UpdateItemEnhancedRequest;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;

/** A versioned bean behaves the same through Outsize and the stock Enhanced Client. Nothing here may be refused. */
@ExtendWith(LocalServersExtension.class)
class EnhancedDifferentialTest {
    private static final int STEPS = 40;

    private final LocalServers servers = LocalServers.shared();
    private final String stockTable = servers.createTable(Layout::define);
    private final Rig rig = new Rig(servers.createTable(Layout::define));

    private record Step(String description, Function<Articles, Object> run) {}

    static List<Arguments> runs() {
        return Seeds.over(Setup.RULES);
    }

    @ParameterizedTest
    @MethodSource("runs")
    void randomOperationsOnAVersionedBeanGiveTheStockClientsAnswers(Setup setup, Mode mode, long seed) {
        Dice dice = Seeds.dice(setup, mode, seed, false);
        Articles stock = stock(mode);
        Articles outsize = outsize(mode);
        List<Object> outcomes = new ArrayList<>();
        Set<Place> places = EnumSet.noneOf(Place.class);

        for (int i = 0; i < STEPS; i++) {
            Step step = i < 8 || dice.oneIn(2) ? write(dice, stock) : readOrDelete(dice);
            Object expected = Outcomes.attempt(() -> step.run().apply(stock));
            Object actual = Outcomes.attempt(() -> step.run().apply(outsize));
            Seeds.step(
                    seed,
                    i,
                    step.description(),
                    () -> assertThat(Outcomes.comparable(actual))
                            .as("%s", actual)
                            .isEqualTo(Outcomes.comparable(expected)));
            outcomes.add(actual);
            if (i % 2 == 1) {
                rig.rows().forEach(row -> row.values().forEach(value -> places.add(Rig.placeOf(value))));
            }
        }

        ScanEnhancedRequest everything = ScanEnhancedRequest.builder().build();
        assertThat(pages(outsize.scan().apply(everything)))
                .isEqualTo(pages(stock.scan().apply(everything)));
        assertThat(places).containsAll(setup.places);
        assertThat(outcomes)
                .filteredOn(Exception.class::isInstance)
                .isNotEmpty()
                .hasOnlyElementsOfType(ConditionalCheckFailedException.class);
    }

    private Articles stock(Mode mode) {
        return switch (mode) {
            case SYNC, GATEWAY ->
                Articles.of(
                        DynamoDbEnhancedClient.builder()
                                .dynamoDbClient(servers.dynamoDb())
                                .build(),
                        stockTable);
            case ASYNC ->
                Articles.of(
                        DynamoDbEnhancedAsyncClient.builder()
                                .dynamoDbClient(servers.dynamoDbAsync())
                                .build(),
                        stockTable);
        };
    }

    private Articles outsize(Mode mode) {
        return switch (mode) {
            case SYNC, GATEWAY ->
                Articles.of(
                        OutsizeClient.builder()
                                .dynamoDbClient(servers.dynamoDb())
                                .objectStore(S3ObjectStore.create(servers.s3(), rig.bucket))
                                .tableDefaults(EnhancedDifferentialTest::tighten)
                                .build(),
                        rig.table);
            case ASYNC ->
                Articles.of(
                        OutsizeAsyncClient.builder()
                                .dynamoDbClient(servers.dynamoDbAsync())
                                .objectStore(S3ObjectStore.create(servers.s3Async(), rig.bucket))
                                .tableDefaults(EnhancedDifferentialTest::tighten)
                                .build(),
                        rig.table);
        };
    }

    private static void tighten(TableSettings table) {
        table.rowTarget(0).partSize(1024).acceptIndexCost();
    }

    /** Changes some of the current item's values, and now and then holds a stale version. */
    private static Step write(Dice dice, Articles stock) {
        Article key = Articles.SCHEMA.mapToItem(dice.key());
        Article item = Objects.requireNonNullElse(stock.get().apply(key), key);
        boolean hadMap = item.getLarge() != null;
        List<Runnable> changes = List.of(
                () -> item.setTally(dice.below(5)),
                () -> item.setSplit(dice.oneIn(5) ? null : List.of(dice.text(), dice.text())),
                () -> item.setOffloaded(dice.oneIn(5) ? null : dice.bytes()),
                () -> item.setCompressed(dice.oneIn(5) ? null : dice.text().repeat(10)),
                () -> item.setLarge(
                        dice.oneIn(5) ? null : Map.of("x", dice.text(), dice.pick(List.of("y", "z")), dice.text())));
        changes.stream().filter(unused -> !dice.oneIn(3)).forEach(Runnable::run);
        if (dice.oneIn(4)) {
            item.setVersion(item.getVersion() == null ? 7 : item.getVersion() - 1);
        }
        if (dice.oneIn(2)) {
            return new Step("put " + map(item), table -> map(table.put().apply(item)));
        }
        // SCALAR_ONLY sets a map's members one by one, which takes a map that is already there.
        IgnoreNullsMode mode = dice.pick(
                hadMap
                        ? List.of(IgnoreNullsMode.SCALAR_ONLY, IgnoreNullsMode.SCALAR_ONLY, IgnoreNullsMode.DEFAULT)
                        : List.of(IgnoreNullsMode.MAPS_ONLY, IgnoreNullsMode.DEFAULT));
        UpdateItemEnhancedRequest<Article> request = UpdateItemEnhancedRequest.builder(Article.class)
                .item(item)
                .ignoreNullsMode(mode)
                .build();
        return new Step(
                "update " + mode + " " + map(item), table -> map(table.update().apply(request)));
    }

    private static Step readOrDelete(Dice dice) {
        List<Map<String, AttributeValue>> keys = dice.some(Dice.allKeys(), 3);
        List<Article> items = keys.stream().map(Articles.SCHEMA::mapToItem).toList();
        Article first = items.get(0);
        Expression filter = dice.oneIn(2)
                ? null
                : Expression.builder()
                        .expression(
                                "tally < :n AND size(#l.x) > :n OR contains(compressed, :word) OR attribute_not_exists(offloaded)")
                        .putExpressionName("#l", "large")
                        .putExpressionValue(":word", AttributeValue.fromS("limit"))
                        .putExpressionValue(":n", fromN("3"))
                        .build();
        List<String> projected = dice.oneIn(2) ? null : dice.some(List.of("id", "version", "split", "large"), 3);
        int limit = 1 + dice.below(6);
        boolean forward = dice.oneIn(2);
        QueryEnhancedRequest.Builder query = QueryEnhancedRequest.builder()
                .filterExpression(filter)
                .attributesToProject(projected)
                .limit(limit)
                .scanIndexForward(forward);
        QueryEnhancedRequest ofTable = query.queryConditional(range(dice, first.getId(), first.getEdition()))
                .build();
        QueryEnhancedRequest ofIndex = query.queryConditional(range(dice, first.getEdition(), first.getId()))
                .build();
        ScanEnhancedRequest scan = ScanEnhancedRequest.builder()
                .filterExpression(filter)
                .attributesToProject(projected)
                .limit(limit)
                .build();
        String detail = " " + Arrays.asList(keys, filter != null, projected, limit, forward);
        return dice.pick(List.of(
                new Step("get" + detail, table -> map(table.get().apply(first))),
                new Step("delete" + detail, table -> map(table.delete().apply(first))),
                new Step("query" + detail, table -> pages(table.query().apply(ofTable))),
                new Step(
                        "index query" + detail,
                        table -> pages(table.indexQuery().apply(ofIndex))),
                new Step("scan" + detail, table -> pages(table.scan().apply(scan))),
                new Step(
                        "batch get" + detail,
                        table -> table.batchGet().apply(items).stream()
                                .map(EnhancedDifferentialTest::map)
                                .collect(toSet())),
                new Step("batch delete" + detail, table -> table.batchDelete().apply(List.of(first)))));
    }

    private static QueryConditional range(Dice dice, String partition, String sort) {
        Key key = Key.builder().partitionValue(partition).sortValue(sort).build();
        return dice.pick(List.of(
                QueryConditional.keyEqualTo(whole -> whole.partitionValue(partition)),
                QueryConditional.sortGreaterThan(key),
                QueryConditional.sortLessThanOrEqualTo(key),
                QueryConditional.sortBeginsWith(key)));
    }

    private static Object pages(List<Page<Article>> pages) {
        return pages.stream()
                .map(page -> Arrays.asList(
                        page.items().stream().map(EnhancedDifferentialTest::map).toList(),
                        page.count(),
                        page.scannedCount(),
                        page.lastEvaluatedKey()))
                .toList();
    }

    private static Object map(@Nullable Article item) {
        return item == null ? "no item" : Articles.SCHEMA.itemToMap(item, true);
    }
}
