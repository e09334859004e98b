package dev.outsize.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.OutsizeClient;
import dev.outsize.compression.Compressor;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * The same compiled Outsize and tests, loaded again beside an older SDK. Everything else stays with the build's own
 * class loader, and so on the build's SDK: S3Proxy uses the SDK's classes itself, and does not run on the oldest.
 *
 * <p>The loader is never closed, since the servers that its tests share stop only when the JVM does.
 */
final class OlderSdk extends URLClassLoader {
    private static final Path REPOSITORY =
            Path.of(System.getProperty("maven.localRepository", System.getProperty("user.home") + "/.m2/repository"));
    private static final Pattern LOADED_AGAIN = Pattern.compile("software.amazon.awssdk|^dev\\.outsize\\.");

    /** Other projects may have left more HTTP clients in the repository, and the SDK might choose one. */
    private static final Pattern OTHER_HTTP_CLIENT = Pattern.compile("(?!apache-|netty-nio-).*-client");

    OlderSdk(String version) throws IOException {
        super("sdk-" + version, new URL[0], new WithoutSdk());
        Stream.of(Compressor.class, OutsizeClient.class, S3ObjectStore.class, LocalServers.class, OlderSdk.class)
                .forEach(module ->
                        addURL(module.getProtectionDomain().getCodeSource().getLocation()));
        try (Stream<Path> modules = Files.list(REPOSITORY.resolve("software/amazon/awssdk"))) {
            for (Path module : modules.sorted().toList()) {
                String name = module.getFileName().toString();
                Path jar = module.resolve(version).resolve(name + "-" + version + ".jar");
                if (Files.exists(jar) && !OTHER_HTTP_CLIENT.matcher(name).matches()) {
                    addURL(jar.toUri().toURL());
                }
            }
        }
        assertThat(findResource("software/amazon/awssdk/enhanced/dynamodb/TableSchema.class"))
                .as("SDK %s in %s, where this module's pom.xml has Maven put it", version, REPOSITORY)
                .isNotNull();
    }

    /** Runs a test class on this SDK, without the methods of these names. */
    TestExecutionSummary run(String testClass, Set<String> without) throws ClassNotFoundException {
        PostDiscoveryFilter filter =
                test -> FilterResult.includedIf(!(test.getSource().orElse(null) instanceof MethodSource method
                        && without.contains(method.getMethodName())));
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(this);
        try {
            LauncherFactory.create(LauncherConfig.builder()
                            .enableTestEngineAutoRegistration(false)
                            .enableTestExecutionListenerAutoRegistration(false)
                            .addTestEngines(new JupiterTestEngine())
                            .build())
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(loadClass(testClass)))
                                    .filters(filter)
                                    .build(),
                            listener);
        } finally {
            thread.setContextClassLoader(before);
        }
        return listener.getSummary();
    }

    private static final class WithoutSdk extends ClassLoader {
        WithoutSdk() {
            super(OlderSdk.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (LOADED_AGAIN.matcher(name).find()) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
        }

        @Override
        public URL getResource(String name) {
            return LOADED_AGAIN.matcher(name).find() ? null : super.getResource(name);
        }

        @Override
        public Enumeration<URL> getResources(String name) throws IOException {
            return LOADED_AGAIN.matcher(name).find() ? Collections.emptyEnumeration() : super.getResources(name);
        }
    }
}
