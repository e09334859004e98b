package dev.outsize.cli.table;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.options.KeyOptions;
import dev.outsize.cli.options.StoreOptions;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.TextReport;
import dev.outsize.maintenance.Inspection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;

@Command(
        name = "inspect",
        description = "Show where an item's attributes are stored, or its unpacked value.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  outsize inspect --table products --partition-key p1 --sort-key 2026",
            "  outsize inspect --table products --partition-key p1 --sort-key 2026 --bucket b --value",
            "  outsize inspect --table products --bucket b --object outsize/..."
        })
public final class InspectCommand extends TableCommand {
    @Mixin
    KeyOptions keys = new KeyOptions();

    @Mixin
    StoreOptions stores = new StoreOptions();

    @Option(
            names = "--object",
            paramLabel = "KEY",
            order = 4,
            description = "In place of the keys: the item that this S3 object was written for.")
    @Nullable
    String object;

    @Option(names = "--value", order = 5, description = "Print the unpacked item, as DynamoDB JSON.")
    boolean value;

    @Override
    ExitCode run() {
        if (object != null && (keys.partition != null || keys.sort != null)) {
            throw Failure.usage("Give --object or the item's keys, not both.");
        }
        OutsizeClient client = client(stores).build();
        if (object != null && stores.bucket == null) {
            throw Failure.usage("--object needs --bucket.");
        }
        Map<String, AttributeValue> key =
                object != null ? client.maintenance(table).parentOf(object) : keys.ofItem(describe());
        return value
                ? printValue(client, key)
                : printPlacement(client.maintenance(table).inspect(key), key);
    }

    private ExitCode printValue(OutsizeClient client, Map<String, AttributeValue> key) {
        GetItemResponse found = client.dynamoDbClient()
                .getItem(get -> get.tableName(table).key(key).consistentRead(true));
        if (!found.hasItem()) {
            return absent(key);
        }
        Json.lines(new TreeMap<>(found.item())).forEach(invocation().terminal::print);
        return ExitCode.SUCCESS;
    }

    private ExitCode printPlacement(Optional<Inspection> found, Map<String, AttributeValue> key) {
        if (found.isEmpty()) {
            return absent(key);
        }
        Inspection item = found.get();
        Json json = document()
                .with("key", key)
                .with("found", true)
                .with("rowSize", item.rowSize())
                .with(
                        "attributes",
                        item.attributes().stream().map(InspectCommand::json).toList());
        TextReport text = new TextReport()
                .line((object == null ? "Item " : "The object was written for item ") + TextReport.key(key)
                        + ". Its row is " + TextReport.size(item.rowSize()) + ".")
                .table(
                        "llllrrrl",
                        TextReport.rows(
                                List.of("attribute", "type", "stored as", "codec", "size", "stored", "parts"),
                                item.attributes().stream().flatMap(InspectCommand::rows)));
        invocation().report(json, text.toLines());
        return item.attributes().stream().anyMatch(each -> each.placement() == Inspection.Placement.UNKNOWN)
                ? ExitCode.PROBLEMS
                : ExitCode.SUCCESS;
    }

    private ExitCode absent(Map<String, AttributeValue> key) {
        String line = object == null
                ? "Table " + Json.quote(table) + " has no item " + TextReport.key(key) + "."
                : "The object was written for item " + TextReport.key(key) + ", which no longer exists.";
        if (value && !invocation().json) {
            throw new Failure(ExitCode.PROBLEMS, line);
        }
        invocation().report(document().with("key", key).with("found", false), List.of(line));
        return ExitCode.PROBLEMS;
    }

    private static Json json(Inspection.Attribute attribute) {
        return Json.object()
                .with("name", attribute.name())
                .with("type", attribute.type())
                .with("placement", attribute.placement())
                .with("codec", attribute.codec())
                .with("size", attribute.size())
                .with("storedSize", attribute.storedSize())
                .with("parts", attribute.parts())
                .with("detail", attribute.detail());
    }

    /** An incremental value has many parts, and each gets a line of its own. */
    private static Stream<List<String>> rows(Inspection.Attribute attribute) {
        List<String> details =
                attribute.parts() > 0 ? List.of(attribute.detail().split("; ", -1)) : List.of(attribute.detail());
        return Stream.concat(
                Stream.of(row(attribute, details.get(0))),
                details.stream().skip(1).map(part -> List.of("", "", "", "", "", "", "", part)));
    }

    private static List<String> row(Inspection.Attribute attribute, String detail) {
        return List.of(
                attribute.name(),
                attribute.type(),
                TextReport.words(attribute.placement()),
                TextReport.words(attribute.codec()),
                TextReport.size(attribute.size()),
                TextReport.size(attribute.storedSize()),
                TextReport.number(attribute.parts()),
                detail);
    }
}
