package dev.outsize.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.ConfigurationException;
import dev.outsize.Large;
import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeClient;
import dev.outsize.SizeAlarm;
import dev.outsize.Split;
import io.awspring.cloud.dynamodb.DynamoDbTableNameResolver;
import io.awspring.cloud.dynamodb.DynamoDbTemplate;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedAsyncClient;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedClient;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbBean;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbPartitionKey;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbSortKey;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

class StarterTest {
    private static final String LARGE = new Random(1)
            .ints(700_000, '!', '~')
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();
    private static final Key KEY =
            Key.builder().partitionValue("a").sortValue("1").build();
    private static final Map<String, AttributeValue> ROW = Map.of("id", fromS("a"), "edition", fromS("1"));

    private final String bucket = Apps.SERVERS.createBucket();
    private final String table = Apps.table();

    @DynamoDbBean
    public static class Note {
        private String id = "a";
        private String edition = "1";
        private String body = LARGE;
        private List<String> remarks;

        @DynamoDbPartitionKey
        public String getId() {
            return id;
        }

        public void setId(String id) {
            this.id = id;
        }

        @DynamoDbSortKey
        public String getEdition() {
            return edition;
        }

        public void setEdition(String edition) {
            this.edition = edition;
        }

        @Large
        public String getBody() {
            return body;
        }

        public void setBody(String body) {
            this.body = body;
        }

        @Split(incremental = true)
        public List<String> getRemarks() {
            return remarks;
        }

        public void setRemarks(List<String> remarks) {
            this.remarks = remarks;
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Shop {
        final List<SizeAlarm> alarms = new ArrayList<>();

        @Bean
        DynamoDbTableNameResolver names(Environment environment) {
            return new DynamoDbTableNameResolver() {
                @Override
                public <T> String resolve(Class<T> type) {
                    return environment.getProperty("table");
                }
            };
        }

        @Bean
        MeterRegistry meters() {
            return new SimpleMeterRegistry();
        }

        @EventListener
        void on(SizeAlarm alarm) {
            alarms.add(alarm);
        }
    }

    private ConfigurableApplicationContext shop(String... more) {
        return Apps.start(
                Shop.class,
                Stream.concat(Stream.of("table=" + table, "outsize.bucket=" + bucket), Stream.of(more))
                        .toArray(String[]::new));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onePropertyPutsOutsizeBehindEveryClient(boolean hasS3Client) {
        try (ConfigurableApplicationContext app =
                shop("spring.cloud.aws.s3.enabled=" + hasS3Client, "outsize.itemAlarmAt=0.001")) {
            app.getBean(DynamoDbTemplate.class).save(new Note());
            app.getBean(OutsizeLists.class)
                    .of(Note.class, "remarks", String.class)
                    .append(KEY, List.of("first"));

            assertThat(app.getBean(DynamoDbTemplate.class).load(KEY, Note.class))
                    .extracting(Note::getBody, Note::getRemarks)
                    .containsExactly(LARGE, List.of("first"));
            assertThat(app.getBean(DynamoDbEnhancedClient.class)).isInstanceOf(OutsizeClient.class);
            assertThat(app.getBean("dynamoDbClient", DynamoDbClient.class)
                            .getItem(get -> get.tableName(table).key(ROW))
                            .item()
                            .get("body")
                            .s())
                    .isEqualTo(LARGE);
            assertThat(app.getBean(PlainDynamoDb.class)
                            .client()
                            .getItem(get -> get.tableName(table).key(ROW))
                            .item()
                            .get("body")
                            .b())
                    .isNotNull();
            assertThat(app.getBean(OutsizeClient.class)
                            .maintenance(table)
                            .verify()
                            .run()
                            .affected())
                    .isOne();
            assertThat(Apps.SERVERS
                            .s3()
                            .listObjectsV2(list -> list.bucket(bucket))
                            .contents())
                    .hasSize(1);
            assertThat(app.getBean(Shop.class).alarms).isNotEmpty();
        }
    }

    @Test
    void metersShowFailuresAndTheCleanUp() throws InterruptedException {
        try (ConfigurableApplicationContext app =
                shop("outsize.tables." + table + ".part-size=128 KB", "outsize.cleanup.every=1s")) {
            MeterRegistry meters = app.getBean(MeterRegistry.class);
            DynamoDbClient client = app.getBean(DynamoDbClient.class);
            app.getBean(DynamoDbTemplate.class).save(new Note());
            assertThatThrownBy(() -> client.getItem(get -> get.tableName(table).key(Map.of("id", fromS("secret")))))
                    .isInstanceOf(DynamoDbException.class);
            for (int i = 0;
                    i < 600 && meters.find("outsize.cleanup.last.success").gauge() == null;
                    i++) {
                Thread.sleep(50);
            }

            assertThat(meters.get("outsize.duration")
                            .tags("operation", "PutItem", "table", table, "outcome", "Success")
                            .timer()
                            .count())
                    .isOne();
            assertThat(meters.get("outsize.duration")
                            .tags("operation", "GetItem", "outcome", "Invalid")
                            .timer()
                            .count())
                    .isOne();
            assertThat(meters.get("outsize.item.size").summary().max()).isGreaterThan(LARGE.length());
            assertThat(meters.get("outsize.cleanup.last.success").gauge().value())
                    .isPositive();
            assertThat(meters.getMeters().toString()
                            + meters.getMeters().stream()
                                    .map(meter -> meter.getId().toString())
                                    .toList())
                    .doesNotContain("secret");
        }
    }

    @Test
    void healthFollowsTheStores() throws ReflectiveOperationException {
        try (ConfigurableApplicationContext app = shop("outsize.tables." + table + "=")) {
            Object indicator = app.getBean("outsizeHealthIndicator");
            Method health = indicator.getClass().getInterfaces()[0].getMethod("health");

            assertThat(health.invoke(indicator).toString()).startsWith("UP").contains(table);
            Apps.SERVERS.s3().deleteBucket(delete -> delete.bucket(bucket));
            assertThat(health.invoke(indicator).toString()).startsWith("DOWN").contains("NoSuchBucket");
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class HandWired {
        @Bean
        OutsizeClient outsizeClient(DynamoDbClient dynamoDb) {
            return OutsizeClient.builder().dynamoDbClient(dynamoDb).build();
        }
    }

    @Test
    void itBacksOffFromTheApplicationsOwnClient() {
        try (ConfigurableApplicationContext app = Apps.start(HandWired.class)) {
            assertThat(app.getBeansOfType(DynamoDbEnhancedClient.class)).containsOnlyKeys("outsizeClient");
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class OwnClients {
        @Bean
        DynamoDbClient dynamoDb() {
            return Apps.SERVERS.configure(DynamoDbClient.builder()).build();
        }

        @Bean
        DynamoDbAsyncClient asyncDynamoDb() {
            return Apps.SERVERS.configure(DynamoDbAsyncClient.builder()).build();
        }
    }

    @Test
    void itWorksWithoutSpringCloudAws() {
        try (ConfigurableApplicationContext app = Apps.start(
                OwnClients.class, "spring.cloud.aws.dynamodb.enabled=false", "spring.cloud.aws.s3.enabled=false")) {
            app.getBean(DynamoDbEnhancedClient.class)
                    .table(table, TableSchema.fromBean(Note.class))
                    .putItem(new Note());

            assertThat(app.getBean(DynamoDbEnhancedAsyncClient.class)).isInstanceOf(OutsizeAsyncClient.class);
            assertThat(app.getBean(DynamoDbAsyncClient.class)
                            .getItem(get -> get.tableName(table).key(ROW))
                            .join()
                            .item()
                            .get("body")
                            .s())
                    .isEqualTo(LARGE);
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class OnlyAsync {
        @Bean
        DynamoDbAsyncClient asyncDynamoDb() {
            return Apps.SERVERS.configure(DynamoDbAsyncClient.builder()).build();
        }
    }

    @Test
    void anAsyncApplicationNeedsNoOtherClient() {
        try (ConfigurableApplicationContext app = Apps.start(
                OnlyAsync.class,
                "spring.cloud.aws.dynamodb.enabled=false",
                "spring.cloud.aws.s3.enabled=false",
                "outsize.bucket=" + bucket)) {
            app.getBean(DynamoDbEnhancedAsyncClient.class)
                    .table(table, TableSchema.fromBean(Note.class))
                    .putItem(new Note())
                    .join();

            assertThat(app.getBean(OutsizeClient.class)
                            .maintenance(table)
                            .verify()
                            .run()
                            .affected())
                    .isOne();
        }
    }

    @Test
    void variablesAreReadInEitherSpellingAndOtherProgramsAreLeftOut() {
        org.springframework.core.env.StandardEnvironment environment =
                new org.springframework.core.env.StandardEnvironment();
        environment
                .getPropertySources()
                .replace(
                        "systemEnvironment",
                        new SystemEnvironmentPropertySource(
                                "systemEnvironment",
                                Map.of("OUTSIZE_KEY_PREFIX", "mine", "OUTSIZE_BUCKET", bucket, "OUTSIZE_TOKEN", "x")));
        try (ConfigurableApplicationContext app = Apps.start(
                new SpringApplicationBuilder(Apps.Empty.class, Shop.class).environment(environment),
                "table=" + table)) {
            app.getBean(DynamoDbTemplate.class).save(new Note());

            assertThat(Apps.SERVERS
                            .s3()
                            .listObjectsV2(list -> list.bucket(bucket).prefix("mine/"))
                            .contents())
                    .hasSize(1);
        }
    }

    @Test
    void aBadPropertyStopsTheStartAndTheMetadataHasEveryKeyThatItsMessageOffers() throws IOException {
        StringBuilder metadata = new StringBuilder();
        for (URL file : Collections.list(
                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            try (InputStream in = file.openStream()) {
                metadata.append(new String(in.readAllBytes(), UTF_8));
            }
        }
        for (String section : List.of("outsize.", "outsize.cleanup.", "outsize.table-defaults.")) {
            Throwable failure = catchThrowable(() -> shop(section + "bukcet=1"));
            String message = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                    .filter(ConfigurationException.class::isInstance)
                    .findFirst()
                    .orElseThrow()
                    .getMessage();

            assertThat(message).contains("\"bukcet\" is not a setting");
            assertThat(message.replaceAll(".*Use one of |\\.$", "").split(", "))
                    .allSatisfy(key -> assertThat(metadata).contains('"' + section + key));
        }
    }
}
