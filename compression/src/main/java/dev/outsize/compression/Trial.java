package dev.outsize.compression;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/**
 * Shows that a library can read what it writes, before it is trusted with a value. The application chooses its version, and
 * the JVM finds a missing method or native library only when it is called.
 */
final class Trial {
    private Trial() {}

    /** Fails in whatever way the library does, which is usually with a {@link LinkageError}. */
    static void run(Compressor compressor) throws CorruptDataException {
        byte[] sample = "What is written must be read. ".repeat(8).getBytes(US_ASCII);
        byte[] block = compressor.compress(sample, 0, sample.length);
        byte[] restored = new byte[sample.length];
        compressor.decompress(block, 0, block.length, restored, 0, restored.length);
        if (!Arrays.equals(restored, sample)) {
            throw new IllegalStateException("It restored other bytes than it was given");
        }
        try {
            compressor.decompress(block, 0, block.length, restored, 0, restored.length - 1);
            throw new IllegalStateException("It overlooked a block that is too long");
        } catch (CorruptDataException expected) {
            // Reporting damage takes other methods of the library.
        }
    }
}
