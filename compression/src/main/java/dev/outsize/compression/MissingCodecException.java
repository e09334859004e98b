package dev.outsize.compression;

import org.jspecify.annotations.Nullable;

/** An algorithm's optional dependency is not on the class path, or does not work. The message names the artifact to use. */
public final class MissingCodecException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MissingCodecException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
