package dev.outsize.cli;

import static java.util.Objects.requireNonNull;

import dev.outsize.cli.export.ExportCommand;
import dev.outsize.cli.local.LocalCommand;
import dev.outsize.cli.options.Invocation;
import dev.outsize.cli.options.Quantities;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.Terminal;
import dev.outsize.cli.serve.RunCommand;
import dev.outsize.cli.serve.ServeCommand;
import dev.outsize.cli.table.AnalyzeCommand;
import dev.outsize.cli.table.CleanupCommand;
import dev.outsize.cli.table.CopyCommand;
import dev.outsize.cli.table.EraseCommand;
import dev.outsize.cli.table.HoldCommand;
import dev.outsize.cli.table.ImportCommand;
import dev.outsize.cli.table.IndexCommand;
import dev.outsize.cli.table.InspectCommand;
import dev.outsize.cli.table.MigrateCommand;
import dev.outsize.cli.table.VerifyCommand;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code outsize} command. */
@Command(
        name = "outsize",
        description = "Looks after DynamoDB tables whose items outgrow 400 KB.",
        versionProvider = Outsize.Version.class,
        subcommands = {
            RunCommand.class,
            ServeCommand.class,
            AnalyzeCommand.class,
            CleanupCommand.class,
            IndexCommand.class,
            HoldCommand.class,
            InspectCommand.class,
            VerifyCommand.class,
            ExportCommand.class,
            ImportCommand.class,
            CopyCommand.class,
            MigrateCommand.class,
            EraseCommand.class,
            LocalCommand.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Success",
            "1:Problems were found, or there is no such item",
            "2:Wrong usage, or not confirmed; nothing was changed",
            "3:Failure",
            "4:Unfinished: the time budget ran out",
            "130:Interrupted"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  outsize local",
            "  outsize run --bucket my-bucket -- python app.py",
            "  outsize analyze --table products",
            "  outsize cleanup --table products --bucket my-bucket --dry-run",
            "  outsize cleanup --help"
        })
public final class Outsize extends Invocation {

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 97,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, order = 98, description = "Show the version.")
    boolean version;

    Outsize(Terminal terminal, Map<String, String> environment) {
        super(terminal, environment);
    }

    /** Runs the command, and exits with its code. */
    public static void main(String[] args) {
        Outsize outsize = new Outsize(Terminal.system(), System.getenv());
        outsize.ownsSignals = true;
        int exit = outsize.run(args);
        // A script that repeats an unfinished command must not undo a Ctrl-C.
        System.exit(outsize.wasInterrupted() && exit != ExitCode.SUCCESS.code ? ExitCode.INTERRUPTED.code : exit);
    }

    int run(String... given) {
        String[] args = given.length > 0 && given[0].equals("help")
                ? Stream.concat(Stream.of(given).skip(1), Stream.of("--help")).toArray(String[]::new)
                : given;
        CommandLine command = new CommandLine(this)
                .setOut(terminal.out())
                .setErr(terminal.err())
                // A key may well start with "@".
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setParameterExceptionHandler(this::wrongUsage)
                .setExecutionExceptionHandler((e, line, parsed) -> fail(e, Failure.of(e)));
        // The program's own flags need no "--" before them.
        requireNonNull(command.getSubcommands().get("run")).setStopAtPositional(true);
        Quantities.readNumbersFor(command);
        layOutHelp(command);
        try {
            return args.length == 0 ? showHelp(command) : command.execute(args);
        } catch (OutOfMemoryError e) {
            // The JVM's own exit code would read as "problems found".
            return fail(e, new Failure(ExitCode.FAILURE, "Out of memory. Raise java's -Xmx, or lower --concurrency."));
        }
    }

    private int showHelp(CommandLine command) {
        command.usage(terminal.err());
        return ExitCode.USAGE.code;
    }

    private static void layOutHelp(CommandLine command) {
        command.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false);
        command.getSubcommands().values().forEach(Outsize::layOutHelp);
    }

    private int wrongUsage(ParameterException e, String[] args) {
        json |= List.of(args).contains("--json");
        String message =
                String.valueOf(e.getMessage()).replaceFirst("^Error: ", "").replaceFirst("\\.?$", ".");
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            message += " Did you mean " + unmatched.getSuggestions().get(0) + "?";
        }
        String name = e.getCommandLine().getCommandSpec().qualifiedName();
        return fail(e, Failure.usage(message + " See '" + name + " --help'."));
    }

    private int fail(Throwable cause, Failure failure) {
        explain(cause, failure);
        if (json) {
            report(Json.object().with("error", failure.getMessage()).with("exitCode", failure.exit.code), List.of());
        }
        return failure.exit.code;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Outsize.class.getPackage().getImplementationVersion();
            return new String[] {"outsize " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
