package dev.outsize.compression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionalCodecsTest {

    @Test
    void gzipWorksWithNoOptionalDependency() throws Exception {
        try (var loader = withoutOptionalDependencies()) {
            assertThat(roundTrip(loader, "GZIP")).isEqualTo(Blocks.text(1_000));
        }
    }

    @Test
    void gzipWorksWhereTheAcceleratorDoesNotLoad() throws Exception {
        URL jar =
                LibdeflateException.class.getProtectionDomain().getCodeSource().getLocation();
        try (var loader = withoutOptionalDependencies(jar)) {
            assertThat(roundTrip(loader, "GZIP")).isEqualTo(Blocks.text(1_000));
            assertThat(loader.loadClass(Libdeflate.class.getName())
                            .getMethod("isInUse")
                            .invoke(null))
                    .isEqualTo(false);
        }
    }

    @Test
    void gzipWorksWhereTheAcceleratorCanReadButNotWrite() throws Exception {
        URL jar =
                LibdeflateException.class.getProtectionDomain().getCodeSource().getLocation();
        try (var others = withoutOptionalDependencies(jar);
                var loader = new URLClassLoader(others.getURLs(), others.getParent()) {
                    @Override
                    protected Class<?> findClass(String name) throws ClassNotFoundException {
                        if (name.endsWith(".LibdeflateCompressor")) {
                            throw new ClassNotFoundException(name);
                        }
                        return super.findClass(name);
                    }
                }) {
            assertThat(roundTrip(loader, "GZIP")).isEqualTo(Blocks.text(1_000));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ZSTD, com.github.luben:zstd-jni, com.github.luben.zstd.Zstd",
        "LZO, io.airlift:aircompressor, io.airlift.compress.Compressor"
    })
    void aMissingCodecNamesTheArtifactAndTheVersionTestedHere(String algorithm, String artifact, Class<?> member)
            throws Exception {
        Path jar = Path.of(
                member.getProtectionDomain().getCodeSource().getLocation().toURI());
        Path version = jar.getParent().getFileName();

        try (var loader = withoutOptionalDependencies()) {
            assertThatThrownBy(() -> roundTrip(loader, algorithm))
                    .matches(e -> e.getClass().getName().equals(MissingCodecException.class.getName()))
                    .hasMessageContaining(artifact + ":" + version);
        }
    }

    private static Object roundTrip(ClassLoader loader, String algorithm) throws Exception {
        var constructor = loader.loadClass(RoundTrip.class.getName()).getConstructor(String.class);
        return ((Callable<?>) constructor.newInstance(algorithm)).call();
    }

    private static URLClassLoader withoutOptionalDependencies(URL... but) throws IOException {
        var kept = new ArrayList<>(List.of(but));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.matches(".*(zstd-jni|aircompressor|jlibdeflate).*\\.jar")) {
                kept.add(Path.of(entry).toUri().toURL());
            }
        }
        return new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
            @Override
            public InputStream getResourceAsStream(String name) {
                // As on a platform that a jar has no native library for.
                return name.startsWith("native/") ? null : super.getResourceAsStream(name);
            }
        };
    }

    public record RoundTrip(String name) implements Callable<byte[]> {
        @Override
        public byte[] call() throws CorruptDataException {
            Algorithm algorithm = Algorithm.valueOf(name);
            return Blocks.restore(algorithm, Blocks.compress(algorithm, Blocks.text(1_000)), 1_000);
        }
    }
}
