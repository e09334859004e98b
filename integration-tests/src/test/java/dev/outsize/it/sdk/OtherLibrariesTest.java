package dev.outsize.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.Codec;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.UnreadableValueException;
import dev.outsize.testkit.LocalServers;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** An application's other dependencies decide which versions of its libraries Outsize gets. The build fetches the jars. */
class OtherLibrariesTest {
    private static final AttributeValue TEXT =
            fromS(new Random(1).ints(100_000, 0, 500).mapToObj(n -> "word" + n).collect(Collectors.joining(" ")));

    private final DynamoDbClient stock = LocalServers.shared().dynamoDb();
    private final String table = LocalServers.shared().createTable("id", S, "sort", S);

    @ParameterizedTest
    @CsvSource({
        "commons-io, 2.6, GZIP",
        "commons-io, 2.16.1, GZIP",
        "commons-io, , GZIP",
        "commons-lang3, , GZIP",
        "commons-compress, 1.4.1, GZIP",
        "commons-compress, 1.21, GZIP",
        "commons-compress, 1.26.2, GZIP",
        "commons-compress, , GZIP",
        "zstd-jni, 1.5.0-4, ZSTD",
        "zstd-jni, 1.5.6-3, ZSTD",
        "aircompressor, 0.27, LZO",
        "caffeine, 2.9.3, GZIP"
    })
    void clientsWithEitherVersionReadEachOthersValues(String artifact, String version, Codec codec) throws Exception {
        try (Application application = Application.with(artifact, version)) {
            List<DynamoDbClient> clients =
                    List.of(application.client(stock, table, codec), new Client(stock, table, codec.name()).get());
            for (DynamoDbClient writer : clients) {
                put(writer);
                for (DynamoDbClient reader : clients) {
                    assertThat(get(reader)).isEqualTo(TEXT);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"zstd-jni, 1.3.8-1, ZSTD, NoClassDefFoundError", "aircompressor, 0.10, LZO, InaccessibleObjectException"
    })
    void aVersionThatCannotWorkIsRefusedBeforeAnythingIsStored(
            String artifact, String version, Codec codec, String cause) throws Exception {
        try (Application application = Application.with(artifact, version)) {
            assertRefused(application, codec, ":" + artifact + ":", cause);
        }
    }

    @Test
    void aNativeLibraryThatCannotLoadIsRefusedBeforeAnythingIsStored() throws Exception {
        try (Application application = new Application(classPath(jar -> true), "libzstd-jni")) {
            assertRefused(application, Codec.ZSTD, ":zstd-jni:", "java.io.tmpdir", "UnsatisfiedLinkError");
        }
    }

    private void assertRefused(Application application, Codec codec, String... message) throws Exception {
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> put(application.client(stock, table, codec)))
                    .isInstanceOf(application.loadClass(ConfigurationException.class.getName()))
                    .hasMessageContainingAll(message);
        }
        assertThat(stock.scan(scan -> scan.tableName(table)).items()).isEmpty();

        put(new Client(stock, table, codec.name()).get());
        assertThatThrownBy(() -> get(application.client(stock, table, Codec.GZIP)))
                .isInstanceOf(application.loadClass(UnreadableValueException.class.getName()))
                .hasMessageContainingAll(message);
    }

    private void put(DynamoDbClient client) {
        client.putItem(put -> put.tableName(table).item(Map.of("id", fromS("a"), "sort", fromS("1"), "text", TEXT)));
    }

    private AttributeValue get(DynamoDbClient client) {
        return client.getItem(get -> get.tableName(table)
                        .key(Map.of("id", fromS("a"), "sort", fromS("1")))
                        .consistentRead(true))
                .item()
                .get("text");
    }

    private static List<URL> classPath(Predicate<String> fileName) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (fileName.test(new File(entry).getName())) {
                urls.add(Path.of(entry).toUri().toURL());
            }
        }
        return urls;
    }

    public record Client(DynamoDbClient stock, String table, String codec) implements Supplier<DynamoDbClient> {
        @Override
        public DynamoDbClient get() {
            return OutsizeClient.builder()
                    .dynamoDbClient(stock)
                    .codec(Codec.valueOf(codec))
                    .partCache(1 << 20)
                    .table(table, settings -> settings.rule("text", Rule.split(100)))
                    .build()
                    .dynamoDbClient();
        }
    }

    /** Loads Outsize and its libraries afresh, and shares the SDK with the test. */
    private static final class Application extends URLClassLoader {
        private final String hiddenResource;

        Application(List<URL> classPath, String hiddenResource) {
            super(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            this.hiddenResource = hiddenResource;
        }

        /** Without a version, the library is left out. */
        static Application with(String artifact, String version) throws IOException {
            List<URL> urls = classPath(jar -> !jar.startsWith(artifact + "-"));
            if (version != null) {
                Path jar = Path.of("target", "other-libraries", artifact + "-" + version + ".jar");
                assertThat(jar).exists();
                urls.add(jar.toUri().toURL());
            }
            return new Application(urls, null);
        }

        DynamoDbClient client(DynamoDbClient stock, String table, Codec codec) throws ReflectiveOperationException {
            Object client =
                    loadClass(Client.class.getName()).getConstructors()[0].newInstance(stock, table, codec.name());
            return (DynamoDbClient) ((Supplier<?>) client).get();
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.matches("(software\\.amazon|org\\.reactivestreams|org\\.slf4j)\\..*")
                    ? OtherLibrariesTest.class.getClassLoader().loadClass(name)
                    : super.loadClass(name, resolve);
        }

        @Override
        public InputStream getResourceAsStream(String name) {
            return hiddenResource != null && name.contains(hiddenResource) ? null : super.getResourceAsStream(name);
        }
    }
}
