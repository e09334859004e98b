package dev.outsize.compression;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A codec's library, which gives its compressor only after one {@link Trial}. */
final class OptionalLibrary {
    private final @Nullable Compressor compressor;
    private final String problem;
    private final @Nullable Throwable cause;

    /** @param artifact is the version that Outsize is built with */
    OptionalLibrary(Algorithm algorithm, String className, String artifact, Supplier<Compressor> factory) {
        Compressor working = null;
        Throwable failure = null;
        try {
            Class.forName(className, false, OptionalLibrary.class.getClassLoader());
            Compressor untried = factory.get();
            Trial.run(untried);
            working = untried;
        } catch (ClassNotFoundException | LinkageError | RuntimeException | CorruptDataException e) {
            failure = e instanceof ExceptionInInitializerError && e.getCause() != null ? e.getCause() : e;
        }
        this.compressor = working;
        this.cause = failure;
        this.problem = "The " + algorithm
                + (failure instanceof ClassNotFoundException
                        ? " codec is not on the class path. Add the Maven dependency " + artifact + "."
                        : " codec's library is on the class path, but does not work ("
                                + String.valueOf(failure).replaceAll("\\s+", " ") + "). Use " + artifact
                                + ". If it has native code, check that it supports this platform, and that programs may"
                                + " run from java.io.tmpdir.");
    }

    Compressor compressor() {
        if (compressor == null) {
            throw new MissingCodecException(problem, cause);
        }
        return compressor;
    }
}
