package dev.outsize.cli.options;

import dev.outsize.cli.output.Terminal;
import java.util.List;
import picocli.CommandLine.Option;

/** The operator's agreement to what can lose data. */
public final class Consent {
    @Option(
            names = {"-y", "--yes"},
            order = 40,
            description = "Don't ask for confirmation. Needed where there is no terminal.")
    public boolean yes;

    public void require(List<String> dangers, Terminal terminal) {
        if (!yes && !dangers.isEmpty()) {
            terminal.confirm(dangers);
        }
    }
}
