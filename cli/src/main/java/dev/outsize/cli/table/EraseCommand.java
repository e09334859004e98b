package dev.outsize.cli.table;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.options.Consent;
import dev.outsize.cli.options.KeyFile;
import dev.outsize.cli.options.KeyOptions;
import dev.outsize.cli.options.StoreOptions;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.TextReport;
import dev.outsize.maintenance.Maintenance;
import dev.outsize.maintenance.Receipt;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ComparisonOperator;
import software.amazon.awssdk.services.dynamodb.model.Condition;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.Select;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

@Command(
        name = "erase",
        description = {
            "Delete an item or a partition now, with all its parts, and print a receipt.",
            "With --replaced, keep the items and delete only what they no longer hold.",
            "No retention or hold applies. If it fails, run it again."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  outsize erase --table products --partition-key p1 --sort-key 2026 --bucket my-bucket",
            "  outsize erase --table products --partition-key p1 --whole-partition --bucket b --yes --json",
            "  outsize erase --table products --partition-key p1 --sort-key 2026 --bucket b --replaced"
        })
public final class EraseCommand extends TableCommand {
    @Mixin
    KeyOptions keys = new KeyOptions();

    @Mixin
    StoreOptions stores = new StoreOptions();

    @Mixin
    Consent consent = new Consent();

    @Option(
            names = "--whole-partition",
            order = 4,
            description = "In place of --sort-key: every item of the partition.")
    boolean wholePartition;

    @Option(
            names = "--replaced",
            order = 5,
            description = "Keep the items. Delete their replaced values and dropped list elements.")
    boolean replaced;

    @Option(
            names = "--writers-stopped",
            order = 6,
            description = "With --replaced: delete recent parts too. A write under way can lose its value.")
    boolean writersStopped;

    @Option(
            names = "--keys",
            paramLabel = "FILE",
            order = 7,
            description = "In place of the key flags: CSV with a key on each line.")
    @Nullable
    Path keyFile;

    @Option(names = "--dry-run", order = 8, description = "Count the items that have each key, and erase nothing.")
    boolean dryRun;

    @Override
    ExitCode run() {
        if (writersStopped && !replaced) {
            throw Failure.usage("--writers-stopped needs --replaced.");
        }
        TableDescription description = describe();
        if (keyFile != null && (keys.partition != null || keys.sort != null)) {
            throw Failure.usage("Give either --keys or the key flags.");
        } else if (keyFile == null
                && (wholePartition
                        ? keys.sort != null
                        : keys.sort == null && description.keySchema().size() > 1)) {
            throw Failure.usage("Give either --sort-key or --whole-partition.");
        }
        List<String> names = description.keySchema().stream()
                .sorted(Comparator.comparing(KeySchemaElement::keyType))
                .limit(wholePartition ? 1 : 2)
                .map(KeySchemaElement::attributeName)
                .toList();
        List<Map<String, AttributeValue>> all = (keyFile == null ? List.of(keys) : KeyFile.read(keyFile, names))
                .stream()
                        .map(each -> wholePartition ? each.ofPartition(description) : each.ofItem(description))
                        .distinct()
                        .toList();
        OutsizeClient client = client(stores).build();
        if (dryRun) {
            return count(client.dynamoDbClient(), all);
        }
        consent.require(dangers(all, description).toLines(), invocation().terminal);
        return keyFile == null
                ? eraseOne(client.maintenance(table), all.get(0))
                : eraseEach(client.maintenance(table), all);
    }

    private ExitCode eraseOne(Maintenance maintenance, Map<String, AttributeValue> key) {
        Receipt receipt = erase(maintenance, key);
        if (!receipt.matched()) {
            throw new Failure(
                    ExitCode.PROBLEMS,
                    "Nothing was erased: no item or part in table " + Json.quote(table) + " has the key "
                            + TextReport.key(key) + ". "
                            + keys.likelyMistake().orElse("Check the key, unless it was erased before.")
                            + stores.notSearchedLines().stream()
                                    .map(line -> " " + line)
                                    .collect(Collectors.joining()));
        }
        invocation().report(json(receipt), text(receipt).toLines());
        return receipt.repeatAfter().isPresent() ? ExitCode.UNFINISHED : ExitCode.SUCCESS;
    }

    /** A failure loses no receipt. */
    private ExitCode eraseEach(Maintenance maintenance, List<Map<String, AttributeValue>> all) {
        List<Json> receipts = new ArrayList<>();
        List<Map<String, AttributeValue>> unmatched = new ArrayList<>();
        boolean unfinished = false;
        for (Map<String, AttributeValue> key : all) {
            Receipt receipt;
            try {
                receipt = erase(maintenance, key);
            } catch (RuntimeException failure) {
                invocation().explain(failure, Failure.of(failure));
                invocation()
                        .report(
                                document()
                                        .with("complete", false)
                                        .with("receipts", receipts)
                                        .with("unmatched", unmatched),
                                List.of("It stopped at the key " + TextReport.key(key) + ". Run it again."));
                return ExitCode.FAILURE;
            }
            unfinished |= receipt.repeatAfter().isPresent();
            if (!receipt.matched()) {
                unmatched.add(key);
                invocation().terminal.warn("Nothing has the key " + TextReport.key(key) + ".");
            } else if (invocation().json) {
                receipts.add(json(receipt));
            } else {
                text(receipt).toLines().forEach(invocation().terminal::print);
            }
        }
        invocation()
                .report(
                        document()
                                .with("complete", true)
                                .with("receipts", receipts)
                                .with("unmatched", unmatched),
                        List.of(TextReport.count(all.size(), "key") + ", of which " + unmatched.size()
                                + " matched nothing."));
        return !unmatched.isEmpty() ? ExitCode.PROBLEMS : unfinished ? ExitCode.UNFINISHED : ExitCode.SUCCESS;
    }

    private ExitCode count(DynamoDbClient client, List<Map<String, AttributeValue>> all) {
        List<Json> found = new ArrayList<>();
        TextReport text = new TextReport();
        boolean unmatched = false;
        for (Map<String, AttributeValue> key : all) {
            Map<String, Condition> equal = new HashMap<>();
            key.forEach((name, value) -> equal.put(
                    name,
                    Condition.builder()
                            .comparisonOperator(ComparisonOperator.EQ)
                            .attributeValueList(value)
                            .build()));
            long items = client
                    .queryPaginator(query -> query.tableName(table)
                            .keyConditions(equal)
                            .select(Select.COUNT)
                            .consistentRead(true))
                    .stream()
                    .mapToLong(QueryResponse::count)
                    .sum();
            unmatched |= items == 0;
            found.add(Json.object().with("key", key).with("items", items));
            text.line(TextReport.key(key) + ": " + TextReport.count(items, "item"));
        }
        invocation()
                .report(
                        document().with("dryRun", true).with("keys", found),
                        text.line("Nothing was erased.").toLines());
        return unmatched ? ExitCode.PROBLEMS : ExitCode.SUCCESS;
    }

    private TextReport dangers(List<Map<String, AttributeValue>> all, TableDescription description) {
        String items = (wholePartition ? "every item with " : "the item ")
                + TextReport.key(all.get(0))
                + (all.size() > 1 ? " and those of " + TextReport.count(all.size() - 1, "more key") : "");
        TextReport text = new TextReport()
                .line(
                        replaced
                                ? "This erases the earlier values of " + items + " in " + description.tableArn()
                                        + ", for good. Backups that need them can no longer be read."
                                : "This erases " + items + " from " + description.tableArn()
                                        + ", and all its parts, for good.");
        if (writersStopped) {
            text.line("With --writers-stopped, a write that is under way can lose its value, and still succeed.");
        }
        return text.lines(stores.notSearchedLines());
    }

    private Receipt erase(Maintenance maintenance, Map<String, AttributeValue> key) {
        if (replaced) {
            return writersStopped ? maintenance.eraseReplacedWithWritersStopped(key) : maintenance.eraseReplaced(key);
        }
        return wholePartition
                ? maintenance.erasePartition(key.values().iterator().next())
                : maintenance.eraseItem(key);
    }

    private Json json(Receipt receipt) {
        return document()
                .with("key", receipt.key())
                .with("time", receipt.time())
                .with("items", receipt.items())
                .with("keptItems", receipt.keptItems())
                .with("rows", receipt.rows())
                .with("objects", receipt.objects())
                .with("repeatAfter", receipt.repeatAfter())
                .with("searched", receipt.searched())
                .with("notSearched", stores.notSearched())
                .with("outOfReach", receipt.outOfReach());
    }

    private TextReport text(Receipt receipt) {
        return new TextReport()
                .line("Erased " + (replaced ? "the earlier values of " : "") + TextReport.key(receipt.key())
                        + " from table " + Json.quote(table) + " at " + receipt.time() + ".")
                .line("Deleted: " + TextReport.count(receipt.items(), "item") + ", "
                        + TextReport.count(receipt.rows(), "other row")
                        + ", " + TextReport.count(receipt.objects(), "object") + "."
                        + (replaced ? " Kept: " + TextReport.count(receipt.keptItems(), "item") + "." : ""))
                .lines(receipt.repeatAfter().stream()
                        .map(time ->
                                "Unfinished: some unused parts are so recent that a write may be about to commit them."
                                        + " Run this again after " + time
                                        + ", or stop the item's writers and add --writers-stopped.")
                        .toList())
                .lines(receipt.searched().stream()
                        .map(place -> "Searched: " + place)
                        .toList())
                .lines(stores.notSearchedLines())
                .lines(receipt.outOfReach().stream()
                        .map(place -> "Out of reach: " + place)
                        .toList());
    }
}
