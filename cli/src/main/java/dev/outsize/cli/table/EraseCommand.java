package dev.outsize.cli.table;

import dev.outsize.cli.options.Consent;
import dev.outsize.cli.options.KeyOptions;
import dev.outsize.cli.options.StoreOptions;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.TextReport;
import dev.outsize.maintenance.Maintenance;
import dev.outsize.maintenance.Receipt;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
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

    @Override
    ExitCode run() {
        if (writersStopped && !replaced) {
            throw Failure.usage("--writers-stopped needs --replaced.");
        }
        TableDescription description = describe();
        if (wholePartition
                ? keys.sort != null
                : keys.sort == null && description.keySchema().size() > 1) {
            throw Failure.usage("Give either --sort-key or --whole-partition.");
        }
        Map<String, AttributeValue> key = wholePartition ? keys.ofPartition(description) : keys.ofItem(description);
        Maintenance maintenance = client(stores).build().maintenance(table);

        consent.require(dangers(key, description).toLines(), invocation().terminal);
        Receipt receipt = erase(maintenance, key);
        if (!receipt.matched()) {
            throw new Failure(
                    ExitCode.PROBLEMS,
                    "Nothing was erased: no item or part in table " + Json.quote(table) + " has the key "
                            + TextReport.key(key)
                            + ". " + keys.likelyMistake().orElse("Check the key, unless it was erased before.")
                            + stores.notSearchedLines().stream()
                                    .map(line -> " " + line)
                                    .collect(Collectors.joining()));
        }
        invocation().report(json(receipt), text(receipt).toLines());
        return receipt.repeatAfter().isPresent() ? ExitCode.UNFINISHED : ExitCode.SUCCESS;
    }

    private TextReport dangers(Map<String, AttributeValue> key, TableDescription description) {
        String items = (wholePartition ? "every item with " : "the item ") + TextReport.key(key);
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
