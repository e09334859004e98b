package dev.outsize.cli.table;

import dev.outsize.OutsizeClient;
import dev.outsize.cli.output.TextReport;
import dev.outsize.maintenance.ItemJob;
import picocli.CommandLine.Command;

@Command(
        name = "verify",
        description = {"Read every part, and list the items that are damaged.", "It only reads."},
        footerHeading = "%nExamples:%n",
        footer = {
            "  outsize verify --table products --bucket my-bucket",
            "  outsize verify --table products --bucket my-bucket --time-budget 1h --checkpoint verify.txt"
        })
public final class VerifyCommand extends ItemJobCommand {
    @Override
    ItemJob job(OutsizeClient.Builder client) {
        return client.build().maintenance(table).verify();
    }

    @Override
    String outcome() {
        return "packed and sound";
    }

    @Override
    TextReport text(ItemJob.Report report, boolean resumed) {
        return super.text(report, resumed).lines(stores.notSearchedLines());
    }
}
