package dev.outsize.cli.table;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.output.ExitCode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "index",
        description = {
            "Add the parts index, so that the clean-up need not scan the table.",
            "DynamoDB builds it in the background. On a provisioned table it gets as much capacity as the table has."
        },
        footerHeading = "%nExample:%n",
        footer = "  outsize index --table products --parts-table products-parts")
public final class IndexCommand extends TableCommand {
    @Option(
            names = "--parts-table",
            paramLabel = "NAME",
            order = 12,
            description = "The writers' parts table, to index too.")
    @Nullable
    String partsTable;

    @Override
    ExitCode run() {
        OutsizeClient.Builder client = client();
        String parts = partsTable != null
                ? partsTable
                : invocation().deployment().valueOfTable(table, "parts-table").orElse(null);
        if (parts != null) {
            client.table(table, settings -> settings.partsTable(parts));
        }
        client.build().createPartsIndex(table);
        invocation()
                .report(
                        document(),
                        List.of(
                                "The parts index exists. The clean-up uses it once DynamoDB has finished building it."));
        return ExitCode.SUCCESS;
    }
}
