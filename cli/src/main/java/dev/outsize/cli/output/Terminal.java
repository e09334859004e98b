package dev.outsize.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.Job;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** All that the command prints passes through here a line at a time, so that no stored text can drive the terminal. */
public final class Terminal {
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");
    private static final String CLEAR_LINE = "\r\033[K";

    private final PrintWriter out;
    private final PrintWriter err;
    private final OutputStream data;
    private final @Nullable Supplier<@Nullable String> keyboard;
    private boolean progressShown;

    /** {@code keyboard} reads a line from the operator. It is null when the program has no terminal. */
    public Terminal(
            PrintWriter out, PrintWriter err, OutputStream data, @Nullable Supplier<@Nullable String> keyboard) {
        this.out = out;
        this.err = err;
        this.data = data;
        this.keyboard = keyboard;
    }

    @SuppressWarnings("SystemConsoleNull")
    public static Terminal system() {
        // Java 22 to 24 otherwise give a console even when the streams are redirected.
        System.setProperty("jdk.console", "java.base");
        Console console = System.console();
        return new Terminal(
                new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true),
                new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
                // Unlike System.out, this reports a full disk or a closed pipe.
                new FileOutputStream(FileDescriptor.out),
                console == null ? null : console::readLine);
    }

    public PrintWriter out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    /** Standard output for an export, whose bytes are for a program and so are not escaped here. */
    public OutputStream data() {
        return data;
    }

    public void print(String line) {
        clearProgress();
        out.println(visible(line));
    }

    public void warn(String line) {
        clearProgress();
        err.println(visible(line));
    }

    public void trace(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        trace.toString().replace("\t", "    ").lines().forEach(this::warn);
    }

    public void progress(Job.Progress progress) {
        if (keyboard != null) {
            err.printf(
                    Locale.ROOT,
                    "%s%,d examined%s, %,.0f units",
                    CLEAR_LINE,
                    progress.examined(),
                    progress.share().isPresent()
                            ? " (" + (int) (100 * progress.share().getAsDouble()) + "%)"
                            : "",
                    progress.units());
            progressShown = true;
        }
    }

    /** Returns only if the operator accepts the dangers. */
    public void confirm(List<String> dangers) {
        if (keyboard == null) {
            throw Failure.usage(String.join(" ", dangers) + " There is no terminal to confirm on: add --yes.");
        }
        dangers.forEach(this::warn);
        err.printf("Type yes to go on: ");
        String answer = keyboard.get();
        if (answer == null || !answer.strip().equalsIgnoreCase("yes")) {
            throw Failure.usage("Not confirmed. Nothing was changed.");
        }
    }

    /** Escapes as JSON does, so that a line of JSON keeps its meaning. */
    static String visible(String text) {
        return INVISIBLE.matcher(text).replaceAll(match -> {
            StringBuilder escaped = new StringBuilder();
            match.group()
                    .chars()
                    .forEach(c -> escaped.append("\\u").append(HexFormat.of().toHexDigits((char) c)));
            return Matcher.quoteReplacement(escaped.toString());
        });
    }

    private void clearProgress() {
        if (progressShown) {
            err.printf(CLEAR_LINE);
            progressShown = false;
        }
    }
}
