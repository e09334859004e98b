package dev.outsize.compression;

/** The optional accelerator for gzip. It is looked for once, when gzip is first used. */
public final class Libdeflate {
    private static final boolean IN_USE = load();

    private Libdeflate() {}

    /** Whether {@code com.fulcrumgenomics:jlibdeflate} is on the class path, and runs on this platform. */
    public static boolean isInUse() {
        return IN_USE;
    }

    private static boolean load() {
        try {
            Class.forName(
                    "com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor", false, Libdeflate.class.getClassLoader());
            Trial.run(new LibdeflateGzip(1));
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        } catch (LinkageError | RuntimeException | CorruptDataException unusable) {
            System.getLogger("dev.outsize.Libdeflate")
                    .log(
                            System.Logger.Level.WARNING,
                            "jlibdeflate is on the class path, but does not work, so gzip runs at its usual speed. Check that"
                                    + " it is version 0.1.0, that it supports this platform, and that programs may run from"
                                    + " java.io.tmpdir.",
                            unusable);
            return false;
        }
    }
}
