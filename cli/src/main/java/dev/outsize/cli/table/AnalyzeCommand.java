package dev.outsize.cli.table;

import dev.outsize.ItemSize;
import dev.outsize.Rule;
import dev.outsize.cli.options.JobOptions;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.TextReport;
import dev.outsize.maintenance.Analysis;
import dev.outsize.maintenance.AnalysisJob;
import dev.outsize.maintenance.Prices;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "analyze",
        description = {
            "Measure any table's items, and say which annotations would pay.",
            "It only reads. Prices default to US dollars on demand in us-east-1."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  outsize analyze --table products",
            "  outsize analyze --table products --max-items 10000 --price-writes 0.7625"
        })
public final class AnalyzeCommand extends TableCommand {
    private static final int BAR = 30;

    @Mixin
    JobOptions limits = new JobOptions();

    @Option(names = "--max-items", paramLabel = "N", order = 2, description = "Stop after this many items.")
    @Nullable
    Long maxItems;

    @Option(
            names = "--price-writes",
            paramLabel = "P",
            order = 20,
            description = "A million write units: ${DEFAULT-VALUE}.")
    double writes = Prices.US_EAST_1.writeUnits();

    @Option(
            names = "--price-reads",
            paramLabel = "P",
            order = 21,
            description = "A million read units: ${DEFAULT-VALUE}.")
    double reads = Prices.US_EAST_1.readUnits();

    @Option(
            names = "--price-storage",
            paramLabel = "P",
            order = 22,
            description = "A GB-month in a table: ${DEFAULT-VALUE}.")
    double storage = Prices.US_EAST_1.tableStorage();

    @Option(names = "--price-s3-puts", paramLabel = "P", order = 23, description = "A thousand PUTs: ${DEFAULT-VALUE}.")
    double puts = Prices.US_EAST_1.objectPuts();

    @Option(names = "--price-s3-gets", paramLabel = "P", order = 24, description = "A thousand GETs: 0.0004.")
    double gets = Prices.US_EAST_1.objectGets();

    @Option(
            names = "--price-s3-storage",
            paramLabel = "P",
            order = 25,
            description = "A GB-month in S3: ${DEFAULT-VALUE}.")
    double objectStorage = Prices.US_EAST_1.objectStorage();

    @Override
    ExitCode run() {
        AnalysisJob job = limits.applyTo(client().build().maintenance(table).analyze(), invocation())
                .prices(new Prices(writes, reads, storage, puts, gets, objectStorage));
        if (maxItems != null) {
            job.maxItems(maxItems);
        }
        Analysis analysis = job.run();
        invocation().report(json(analysis), text(analysis).toLines());
        return ExitCode.SUCCESS;
    }

    private Json json(Analysis analysis) {
        return document()
                .with("complete", analysis.complete())
                .with("items", analysis.items())
                .with("bytes", analysis.bytes())
                .with("units", analysis.units())
                .with(
                        "histogram",
                        analysis.histogram().stream()
                                .map(bin ->
                                        Json.object().with("upTo", bin.upTo()).with("items", bin.items()))
                                .toList())
                .with(
                        "largestItems",
                        analysis.largestItems().stream()
                                .map(item ->
                                        Json.object().with("key", item.key()).with("bytes", item.bytes()))
                                .toList())
                .with(
                        "attributes",
                        analysis.attributes().stream().map(AnalyzeCommand::json).toList());
    }

    private static Json json(Analysis.Attribute attribute) {
        return Json.object()
                .with("name", attribute.name())
                .with("items", attribute.items())
                .with("bytes", attribute.bytes())
                .with("largest", attribute.largest())
                .with("compressedBytes", attribute.compressedBytes())
                .with("gzippedItems", attribute.gzippedItems())
                .with("advice", attribute.advice().map(Rule::toString))
                .with("reason", attribute.reason())
                .with("before", json(attribute.before()))
                .with("after", json(attribute.after()))
                .with("ifCompressed", json(attribute.ifCompressed()));
    }

    private static Json json(Analysis.Cost cost) {
        return Json.object()
                .with("write", cost.write())
                .with("read", cost.read())
                .with("storage", cost.storage());
    }

    private TextReport text(Analysis analysis) {
        TextReport text = new TextReport()
                .line("Table " + Json.quote(table) + ": " + TextReport.count(analysis.items(), "item") + ", "
                        + TextReport.size(analysis.bytes()) + ". The scan used "
                        + TextReport.count(Math.round(analysis.units()), "read unit") + ".");
        if (!analysis.complete()) {
            text.line("This is a sample: the scan did not cover the whole table.");
        }
        if (analysis.items() == 0) {
            return text;
        }
        long fullest = analysis.histogram().stream()
                .mapToLong(Analysis.Bin::items)
                .max()
                .orElse(1);
        text.line("")
                .line("Item sizes")
                .table(
                        "rrl",
                        analysis.histogram().stream()
                                .map(bin -> List.of(
                                        "up to " + TextReport.size(bin.upTo()),
                                        TextReport.number(bin.items()),
                                        "#".repeat((int) Math.ceil((double) BAR * bin.items() / fullest))))
                                .toList());
        text.line("")
                .line("Nearest the 400 KB limit")
                .table(
                        "rrl",
                        analysis.largestItems().stream()
                                .map(item -> List.of(
                                        TextReport.size(item.bytes()),
                                        100 * item.bytes() / ItemSize.LIMIT + "%",
                                        TextReport.key(item.key())))
                                .toList());
        text.line("")
                .line("Heaviest attributes")
                .table(
                        "lrrrrl",
                        TextReport.rows(
                                List.of("name", "items", "total", "largest", "with gzip", "advice"),
                                analysis.attributes().stream()
                                        .map(attribute -> List.of(
                                                attribute.name(),
                                                TextReport.number(attribute.items()),
                                                TextReport.size(attribute.bytes()),
                                                TextReport.size(attribute.largest()),
                                                TextReport.size(attribute.compressedBytes()),
                                                attribute
                                                        .advice()
                                                        .map(Rule::toString)
                                                        .orElse("none")))));
        analysis.attributes().stream()
                .filter(attribute -> attribute.gzippedItems() > 0)
                .forEach(attribute -> text.line("")
                        .line(Json.quote(attribute.name()) + " holds gzip in "
                                + TextReport.count(attribute.gzippedItems(), "item")
                                + ". If a converter made it, give clients readGzipped, and 'migrate pack'"
                                + " --gzipped-text or --gzipped-binary."));
        analysis.attributes()
                .forEach(attribute -> attribute
                        .advice()
                        .ifPresent(rule -> text.line("")
                                .line(rule + " on " + Json.quote(attribute.name()) + ". " + attribute.reason())
                                .table(
                                        "lrrrr",
                                        List.of(
                                                List.of("", "before", "after", "change", "only @Compressed"),
                                                cost("a million writes", attribute, Analysis.Cost::write),
                                                cost("a million reads", attribute, Analysis.Cost::read),
                                                cost(
                                                        "a million items for a month",
                                                        attribute,
                                                        Analysis.Cost::storage)))));
        return text;
    }

    private static List<String> cost(String label, Analysis.Attribute attribute, ToDoubleFunction<Analysis.Cost> kind) {
        double before = kind.applyAsDouble(attribute.before()) * 1e6 / attribute.items();
        double after = kind.applyAsDouble(attribute.after()) * 1e6 / attribute.items();
        long change = before == 0 ? 0 : Math.round(100 * (after - before) / before);
        return List.of(
                label,
                money(before),
                money(after),
                (change > 0 ? "+" : "") + change + "%",
                money(kind.applyAsDouble(attribute.ifCompressed()) * 1e6 / attribute.items()));
    }

    private static String money(double amount) {
        return BigDecimal.valueOf(amount).round(new MathContext(3)).toPlainString();
    }
}
