package dev.outsize.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromL;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromSs;

import dev.outsize.WriteOutcomeUnknownException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/**
 * Draws appends to packed lists, each in an item of its own, and checks reads against their histories. Every append also adds
 * its elements to a packed set and counts them in a plain number, so the three must always agree.
 */
final class Appends {
    static final String TO_PARTS = "append to a list in parts";
    static final String IN_ROW = "append to a list in the row";

    static final String TRANSACTION = "transaction of two appends";

    private static final String BOTH = ".both";
    private static final String PADDING = "-".repeat(2_000);

    private record Ledger(String attribute, Map<String, AttributeValue> key, AppendHistory history) {}

    private final Deployment deployment;
    private final Random random;
    private final LongSupplier step;
    private final Tally tally;
    private final List<Ledger> ledgers = new ArrayList<>();
    private final Map<String, Integer> lastSize = new HashMap<>();

    Appends(Deployment deployment, Random random, LongSupplier step, Tally tally) {
        this.deployment = Editor.RULE.of(deployment);
        this.random = random;
        this.step = step;
        this.tally = tally;
        for (String list : List.of(Editor.IN_PARTS, Editor.IN_ROW)) {
            Ledger ledger = new Ledger(list, Map.of("id", fromS(list), "sort", fromS("s")), new AppendHistory());
            Map<String, AttributeValue> item = new HashMap<>(ledger.key);
            item.putAll(Map.of(
                    list, fromL(List.of(Editor.firstOf(list))), Editor.SET, fromSs(List.of(PADDING)), "n", fromN("0")));
            this.deployment.direct.put(item);
            ledgers.add(ledger);
        }
    }

    Operation append(Map<Editor, Application> clients) {
        List<Editor> editors = List.of(Editor.values());
        Editor editor = editors.get(random.nextInt(editors.size()));
        // A class-level client would choose a place of its own for the list in the row.
        Ledger ledger = editor == Editor.CLASS_LEVEL ? ledgers.get(0) : anyLedger();
        List<String> elements = IntStream.rangeClosed(0, random.nextInt(3))
                .mapToObj(i -> step.getAsLong() + "." + i)
                .toList();
        Integer size = random.nextInt(4) == 0 ? lastSize.getOrDefault(ledger.attribute, 1) : null;
        UpdateItemRequest request = request(ledger, elements, size);
        AppendHistory.Append append = ledger.history.begin(elements, step.getAsLong());
        return new Operation(ledger.attribute.equals(Editor.IN_ROW) ? IN_ROW : TO_PARTS, () -> {
            try {
                clients.get(editor).dynamoDb().updateItem(request);
            } catch (ConditionalCheckFailedException refused) {
                append.fail();
                // The list only grows, so a size that it still has was its size all along.
                return () -> {
                    assertThat(size)
                            .as("the size in a false condition")
                            .isNotNull()
                            .isLessThan(list(ledger).size());
                    tally.count("appends whose condition was false");
                };
            } catch (WriteOutcomeUnknownException unknown) {
                tally.count("appends whose outcome was unknown");
                throw unknown;
            } catch (SdkException failure) {
                append.fail();
                throw failure;
            }
            return () -> {
                append.confirm(step.getAsLong());
                tally.count("appends that succeeded: " + editor);
                if (size != null) {
                    assertThat(list(ledger).indexOf(fromS(elements.get(0))))
                            .as("the place of a conditional append")
                            .isEqualTo(size);
                }
            };
        });
    }

    /** Appends the same elements to both lists, or to neither. */
    Operation transact(Application writer) {
        List<String> elements = List.of(step.getAsLong() + BOTH);
        List<AppendHistory.Append> both = ledgers.stream()
                .map(ledger -> ledger.history.begin(elements, step.getAsLong()))
                .toList();
        List<TransactWriteItem> actions = ledgers.stream()
                .map(ledger -> request(ledger, elements, null))
                .map(request -> TransactWriteItem.builder()
                        .update(update -> update.tableName(request.tableName())
                                .key(request.key())
                                .updateExpression(request.updateExpression())
                                .expressionAttributeNames(request.expressionAttributeNames())
                                .expressionAttributeValues(request.expressionAttributeValues()))
                        .build())
                .toList();
        String token = Long.toHexString(random.nextLong());
        return new Operation(TRANSACTION, () -> {
            try {
                writer.dynamoDb()
                        .transactWriteItems(
                                write -> write.transactItems(actions).clientRequestToken(token));
            } catch (WriteOutcomeUnknownException unknown) {
                throw unknown;
            } catch (SdkException failure) {
                both.forEach(AppendHistory.Append::fail);
                throw failure;
            }
            return () -> {
                both.forEach(append -> append.confirm(step.getAsLong()));
                tally.count("succeeded: " + TRANSACTION);
            };
        });
    }

    Operation read(Application reader) {
        return read(reader, anyLedger());
    }

    void checkEveryList() {
        ledgers.forEach(ledger -> read(deployment.direct, ledger).call().get().run());
        assertThat(ledgers.stream()
                        .map(ledger -> list(ledger).stream()
                                .skip(1)
                                .map(AttributeValue::s)
                                .filter(element -> element.endsWith(BOTH))
                                .toList())
                        .distinct())
                .as("what transactions have added to each list")
                .hasSize(1);
    }

    private UpdateItemRequest request(Ledger ledger, List<String> elements, Integer size) {
        Map<String, AttributeValue> values = new HashMap<>(Map.of(
                ":more", fromL(elements.stream().map(AttributeValue::fromS).toList()),
                ":tags", fromSs(elements),
                ":count", fromN(String.valueOf(elements.size()))));
        if (size != null) {
            values.put(":size", fromN(size.toString()));
        }
        return UpdateItemRequest.builder()
                .tableName(deployment.table)
                .key(ledger.key)
                .updateExpression("SET #list = list_append(#list, :more) ADD #set :tags, n :count")
                .conditionExpression(size == null ? null : "size(#list) = :size")
                .expressionAttributeNames(Map.of("#list", ledger.attribute, "#set", Editor.SET))
                .expressionAttributeValues(values)
                .build();
    }

    private Operation read(Application reader, Ledger ledger) {
        long start = step.getAsLong();
        return new Operation("get of a list", () -> {
            Map<String, AttributeValue> item = reader.get(ledger.key);
            return () -> {
                List<AttributeValue> list = item.get(ledger.attribute).l();
                List<String> appended =
                        list.stream().skip(1).map(AttributeValue::s).toList();
                assertThat(list.get(0)).isEqualTo(Editor.firstOf(ledger.attribute));
                ledger.history.check(appended, start, step.getAsLong());
                assertThat(item.get(Editor.SET).ss())
                        .containsExactlyInAnyOrderElementsOf(Stream.concat(Stream.of(PADDING), appended.stream())
                                .toList());
                assertThat(item.get("n").n()).as("the counter").isEqualTo(String.valueOf(appended.size()));
                lastSize.put(ledger.attribute, list.size());
            };
        });
    }

    private List<AttributeValue> list(Ledger ledger) {
        return deployment.direct.get(ledger.key).get(ledger.attribute).l();
    }

    private Ledger anyLedger() {
        return ledgers.get(random.nextInt(ledgers.size()));
    }
}
