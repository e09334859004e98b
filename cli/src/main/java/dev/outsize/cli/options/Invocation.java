package dev.outsize.cli.options;

import dev.outsize.Job;
import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import dev.outsize.cli.output.Terminal;
import dev.outsize.cli.serve.Signals;
import dev.outsize.config.Deployment;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** One run of the program: its terminal, its environment, and the options that every command takes. */
public abstract class Invocation {
    public final Terminal terminal;
    public final Map<String, String> environment;

    @Mixin
    public AwsOptions aws = new AwsOptions();

    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            order = 9,
            description = "The deployment's stores and rules, in YAML. Flags override it. Default: OUTSIZE_CONFIG.")
    @Nullable
    String config;

    @Option(names = "--json", scope = ScopeType.INHERIT, order = 95, description = "Print one JSON document.")
    public boolean json;

    @Option(names = "--debug", scope = ScopeType.INHERIT, order = 96, description = "Add a failure's stack trace.")
    public boolean debug;

    /** Whether this is the JVM's own program, which may take over Ctrl-C. */
    protected boolean ownsSignals;

    private volatile boolean interrupted;

    protected Invocation(Terminal terminal, Map<String, String> environment) {
        this.terminal = terminal;
        this.environment = environment;
    }

    /** What the configuration file says, which is nothing if there is none. */
    public Deployment deployment() {
        return AwsOptions.first(config, environment, "OUTSIZE_CONFIG")
                .map(Deployment::load)
                .orElseGet(() -> Deployment.of(List.of()));
    }

    /** Makes Ctrl-C stop the job after its current step. A second one ends the program at once. */
    void stopOnInterrupt(Job<?, ?> job) {
        if (ownsSignals) {
            Signals.handle(List.of("INT", "TERM"), signal -> {
                if (interrupted) {
                    System.exit(ExitCode.INTERRUPTED.code);
                }
                interrupted = true;
                job.stop();
            });
        }
    }

    public boolean wasInterrupted() {
        return interrupted;
    }

    public String whyUnfinished() {
        return interrupted ? "It was interrupted" : "The time budget ran out";
    }

    /** Prints a command's result, as the document or as the text. */
    public void report(Object document, List<String> text) {
        (json ? Json.lines(document) : text).forEach(terminal::print);
    }

    /** Prints why a command failed, with the stack trace under {@code --debug}. */
    public void explain(Throwable cause, Failure failure) {
        terminal.warn("outsize: " + failure.getMessage());
        if (debug) {
            terminal.trace(cause);
        }
    }
}
