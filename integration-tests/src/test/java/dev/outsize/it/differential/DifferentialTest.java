package dev.outsize.it.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.outsize.it.Data;
import dev.outsize.it.differential.Twins.Verdict;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchWriteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** The decorated low-level clients answer as the stock client does. */
@ExtendWith(LocalServersExtension.class)
class DifferentialTest {
    private static final List<Layout> LAYOUTS = List.of(Layout.values());
    private static final List<Layout> INDEXES = LAYOUTS.subList(1, LAYOUTS.size());

    static List<Arguments> everySetup() {
        return Stream.concat(
                        Seeds.over((Object[]) Setup.values()).stream(),
                        Seeds.in(List.of(Mode.GATEWAY), Setup.RULES, Setup.INCREMENTAL_IN_ROWS, Setup.NO_RULES)
                                .stream())
                .toList();
    }

    static List<Arguments> rulesAndGuards() {
        return Stream.concat(
                        Seeds.over(Setup.RULES, Setup.INCREMENTAL_IN_ROWS, Setup.LARGE_CLASS, Setup.NO_RULES).stream(),
                        Seeds.in(List.of(Mode.GATEWAY), Setup.RULES).stream())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("everySetup")
    void randomOperationsGiveTheStockClientsAnswers(Setup setup, Mode mode, long seed) {
        Dice dice = Seeds.dice(setup, mode, seed, false);
        try (Twins twins = new Twins(LocalServers.shared(), setup, mode)) {
            Reads reads = new Reads(dice, twins);
            Writes writes = new Writes(dice, twins);
            play(
                    twins,
                    seed,
                    writes,
                    2,
                    List.of(
                            writes::put,
                            writes::put,
                            writes::update,
                            writes::update,
                            writes::update,
                            writes::update,
                            writes::update,
                            writes::update,
                            writes::delete,
                            writes::batchWrite,
                            reads::get,
                            reads::get,
                            reads::batchGet,
                            () -> reads.query(Layout.TABLE),
                            () -> reads.query(Layout.TABLE),
                            () -> reads.query(dice.pick(INDEXES)),
                            () -> reads.query(dice.pick(INDEXES)),
                            () -> reads.scan(Layout.TABLE),
                            () -> reads.scan(dice.pick(INDEXES)),
                            () -> reads.parallelScan(dice.pick(LAYOUTS)),
                            () -> dice.pick(new InvalidRequests(dice).all())));
        }
    }

    @ParameterizedTest
    @MethodSource("rulesAndGuards")
    void randomTransactionsAndFailedConditionsGiveTheStockClientsAnswers(Setup setup, Mode mode, long seed) {
        Dice dice = Seeds.dice(setup, mode, seed, true);
        try (Twins twins = new Twins(LocalServers.sharedFull(), setup, mode)) {
            Reads reads = new Reads(dice, twins);
            Writes writes = new Writes(dice, twins);
            play(
                    twins,
                    seed,
                    writes,
                    2,
                    List.of(
                            writes::transactWrite,
                            writes::transactWrite,
                            writes::transactWrite,
                            reads::transactGet,
                            writes::put,
                            writes::update,
                            writes::delete));
        }
    }

    @ParameterizedTest
    @MethodSource("rulesAndGuards")
    void randomLegacyRequestsAndStatementsGiveTheStockClientsAnswers(Setup setup, Mode mode, long seed) {
        Dice dice = Seeds.dice(setup, mode, seed, false);
        try (Twins twins = new Twins(LocalServers.shared(), setup, mode)) {
            LegacyRequests legacy = new LegacyRequests(dice, twins);
            List<Supplier<Operation<?>>> deck = new ArrayList<>(List.of(
                    legacy::put,
                    legacy::update,
                    legacy::update,
                    legacy::update,
                    legacy::delete,
                    legacy::get,
                    legacy::query,
                    legacy::scan));
            if (setup != Setup.NO_RULES) {
                Statements statements = new Statements(dice, twins);
                deck.addAll(Collections.nCopies(6, statements::select));
                deck.addAll(List.of(statements::update, statements::update));
            }
            play(twins, seed, new Writes(dice, twins), 2, deck);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RULES", "LARGE_CLASS", "NO_RULES"})
    void everyInvalidRequestFailsAsOnTheStockClient(Setup setup) {
        try (Twins twins = new Twins(LocalServers.shared(), setup, Mode.SYNC)) {
            AttributeValue list = AttributeValue.fromL(List.of(Data.noise(2000)));
            List<WriteRequest> puts = Dice.allKeys().stream()
                    .map(key -> WriteRequest.builder()
                            .putRequest(put -> put.item(Data.item(key, "split", list)))
                            .build())
                    .toList();
            twins.compare(Operation.of(
                    table -> BatchWriteItemRequest.builder()
                            .requestItems(Map.of(table, puts))
                            .build(),
                    (client, sent) -> client.batchWriteItem(sent).unprocessedItems()));

            assertAll(new InvalidRequests(new Dice(0, false))
                    .all().stream()
                            .map(operation -> () -> Seeds.step(
                                    0,
                                    0,
                                    operation.request().apply("t"),
                                    () -> assertThat(twins.compare(operation)).isEqualTo(Verdict.FAILED))));
        }
    }

    /** Fills the table, then goes through the deck several times, shuffled. */
    private static void play(Twins twins, long seed, Writes writes, int passes, List<Supplier<Operation<?>>> deck) {
        List<Supplier<Operation<?>>> operations = new ArrayList<>();
        operations.add(() -> writes.batchWrite(Dice.allKeys()));
        for (int pass = 0; pass < passes; pass++) {
            operations.addAll(writes.dice().shuffled(deck));
        }
        List<Verdict> verdicts = new ArrayList<>();
        for (Supplier<Operation<?>> card : operations) {
            Operation<?> operation = card.get();
            Seeds.step(
                    seed,
                    verdicts.size(),
                    operation.request().apply("t"),
                    () -> verdicts.add(twins.compare(operation)));
        }
        Seeds.step(seed, verdicts.size(), "the final scan", twins::assertSameItemsAndReallyPacked);
        assertThat(verdicts).filteredOn(Verdict.ANSWERED::equals).hasSizeGreaterThan(operations.size() / 4);
    }
}
