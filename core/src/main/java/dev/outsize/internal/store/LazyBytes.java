package dev.outsize.internal.store;

import org.jspecify.annotations.Nullable;

/** An array that is allocated when it is first needed. The requests that fill it may share it between threads. */
public final class LazyBytes {
    private final int length;
    private byte @Nullable [] bytes;

    public LazyBytes(int length) {
        this.length = length;
    }

    public synchronized byte[] get() {
        if (bytes == null) {
            bytes = new byte[length];
        }
        return bytes;
    }
}
