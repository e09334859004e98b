package dev.outsize.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the last release's documented Java. It is kept as text, so that no refactoring rewrites it. */
class ReleasedProgramsTest {
    private static final Path FIXTURES = Path.of("src/test/resources/last-release");

    @Test
    void theFixturesAreUnchanged() throws Exception {
        String text =
                Files.readString(FIXTURES.resolve("programs.txt")) + Files.readString(FIXTURES.resolve("commands.txt"));
        byte[] digest = MessageDigest.getInstance("SHA-256")
                .digest(text.replace("\r", "").getBytes(StandardCharsets.UTF_8));
        assertThat(HexFormat.of().formatHex(digest))
                .as("The fixtures change only at a release, or with an upgrade step. See CONTRIBUTING.md")
                .isEqualTo("81f459029234d34aee3fec3957d9e5c37cf798579250c29dc480021e634aa9ac");
    }

    @TestFactory
    Stream<DynamicTest> programs(@TempDir Path folder) throws Exception {
        Path source = Files.copy(FIXTURES.resolve("programs.txt"), folder.resolve("Programs.java"));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int exit = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "-proc:none",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-d",
                        folder.toString(),
                        source.toString());
        assertThat(exit).as(errors.toString(StandardCharsets.UTF_8)).isZero();
        // The SDK's bean mapper needs the classes in its own loader. Sorting defines the nested ones first.
        try (Stream<Path> files = Files.list(folder.resolve("dev/outsize/released"))) {
            for (Path file : files.sorted().toList()) {
                MethodHandles.lookup().defineClass(Files.readAllBytes(file));
            }
        }
        Class<?> programs = Class.forName("dev.outsize.released.Programs");
        return Stream.of(programs.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(method -> dynamicTest(method.getName(), () -> {
                    MethodHandles.lookup()
                            .unreflect(method)
                            .invoke(programs.getConstructor().newInstance());
                }));
    }
}
