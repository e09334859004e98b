package dev.outsize.cli.output;

/** The exit codes, on which scripts depend. */
public enum ExitCode {
    SUCCESS(0),
    PROBLEMS(1),
    USAGE(2),
    FAILURE(3),
    UNFINISHED(4),
    INTERRUPTED(130);

    public final int code;

    ExitCode(int code) {
        this.code = code;
    }
}
