package dev.outsize.spring.internal;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeBuilder;
import dev.outsize.OutsizeClient;
import dev.outsize.SizeAlarm;
import dev.outsize.internal.task.Lazy;
import dev.outsize.spring.OutsizeCustomizer;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedAsyncClient;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClientBuilder;
import software.amazon.awssdk.services.dynamodb.DynamoDbServiceClientConfiguration;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * Puts Outsize in the place of the application's DynamoDB clients as they are made, so that no way of injecting one bypasses
 * it. Of several clients of a kind, that is the primary one. If the application builds its own {@code OutsizeClient}, that is
 * used, and the other beans are left alone.
 */
final class Clients implements BeanPostProcessor, AutoCloseable {
    static final String BEAN = "autoConfiguredOutsizeClient";

    static final String ASYNC_BEAN = "autoConfiguredOutsizeAsyncClient";

    private static final Logger LOG = LoggerFactory.getLogger(Clients.class);
    private static final Logger ALARMS = LoggerFactory.getLogger(SizeAlarm.class);

    private final ConfigurableApplicationContext context;
    private final Supplier<OutsizeProperties> properties;
    private @Nullable OutsizeClient client;
    private @Nullable DynamoDbClient plain;
    private @Nullable OutsizeAsyncClient async;
    private @Nullable S3Client ownS3;
    private @Nullable DynamoDbServiceClientConfiguration likeAsync;

    Clients(ConfigurableApplicationContext context) {
        this.context = context;
        this.properties = new Lazy<>(() -> OutsizeProperties.of(context.getEnvironment()));
    }

    OutsizeProperties properties() {
        return properties.get();
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DynamoDbClient sync && name.equals(chosen(DynamoDbClient.class)) && theirs() == null) {
            plain = sync;
            client = configured(OutsizeClient.builder().dynamoDbClient(sync)).build();
            return client.dynamoDbClient();
        } else if (bean instanceof DynamoDbAsyncClient given
                && name.equals(chosen(DynamoDbAsyncClient.class))
                && theirs() == null
                && namesOf(OutsizeAsyncClient.class).stream().allMatch(ASYNC_BEAN::equals)) {
            likeAsync = given.serviceClientConfiguration();
            async = configured(OutsizeAsyncClient.builder().dynamoDbClient(given))
                    .build();
            return async.dynamoDbAsyncClient();
        } else if (bean instanceof DynamoDbClient || bean instanceof DynamoDbAsyncClient) {
            LOG.warn(
                    "Bean {} stays a plain client, which sees rows as they are stored. Use it on Outsize's tables only to build an Outsize client.",
                    name);
        } else if ((bean instanceof DynamoDbEnhancedClient && !(bean instanceof OutsizeClient))
                || (bean instanceof DynamoDbEnhancedAsyncClient && !(bean instanceof OutsizeAsyncClient))) {
            LOG.warn(
                    "Bean {} is the SDK's own Enhanced Client, which ignores Outsize's annotations. Remove it, and give any extensions to an OutsizeCustomizer.",
                    name);
        }
        return bean;
    }

    OutsizeClient client() {
        String theirs = theirs();
        if (theirs != null) {
            return context.getBean(theirs, OutsizeClient.class);
        }
        DynamoDbClient given = plain();
        if (client == null) {
            // It was registered ready-made, so it never passed through here.
            client = configured(OutsizeClient.builder().dynamoDbClient(given)).build();
        }
        return client;
    }

    OutsizeAsyncClient asyncClient() {
        DynamoDbAsyncClient given = context.getBean(DynamoDbAsyncClient.class);
        return async != null
                ? async
                : configured(OutsizeAsyncClient.builder().dynamoDbClient(given)).build();
    }

    /** For an application that has none. It takes after the async client, if there is one. */
    DynamoDbClient defaultClient() {
        DynamoDbClientBuilder builder = DynamoDbClient.builder();
        if (likeAsync == null) {
            context.getBeanProvider(DynamoDbAsyncClient.class).getIfUnique();
        }
        DynamoDbServiceClientConfiguration like = likeAsync;
        if (like != null) {
            like.endpointOverride().ifPresent(builder::endpointOverride);
            builder.region(like.region()).credentialsProvider(like.credentialsProvider());
        }
        return builder.build();
    }

    DynamoDbClient plain() {
        String name = chosen(DynamoDbClient.class);
        if (name == null) {
            throw new ConfigurationException(
                    "The application has several DynamoDbClient beans. Mark the one for Outsize @Primary.");
        }
        DynamoDbClient bean = context.getBean(name, DynamoDbClient.class);
        return Objects.requireNonNullElse(plain, bean);
    }

    S3Client s3() {
        if (!namesOf(S3Client.class).isEmpty()) {
            return context.getBean(S3Client.class);
        }
        if (ownS3 == null) {
            // Spring Cloud AWS makes no S3 client without its S3 starter, but has settled the Region and the
            // credentials.
            DynamoDbServiceClientConfiguration like = plain == null && likeAsync != null
                    ? likeAsync
                    : (plain != null ? plain : plain()).serviceClientConfiguration();
            String endpoint = context.getEnvironment()
                    .getProperty(
                            "spring.cloud.aws.s3.endpoint",
                            context.getEnvironment().getProperty("spring.cloud.aws.endpoint", ""));
            S3ClientBuilder builder =
                    S3Client.builder().region(like.region()).credentialsProvider(like.credentialsProvider());
            ownS3 = (endpoint.isEmpty()
                            ? builder
                            : builder.endpointOverride(URI.create(endpoint)).forcePathStyle(true))
                    .build();
        }
        return ownS3;
    }

    private <B extends OutsizeBuilder<B>> B configured(B builder) {
        builder.onSizeAlarm(alarm -> {
            ALARMS.warn("{}", alarm);
            context.publishEvent(alarm);
        });
        properties().deployment().applyTo(builder, store -> store.s3Client(s3()));
        context.getBeanProvider(OutsizeCustomizer.class)
                .orderedStream()
                .forEach(customizer -> customizer.customize(builder));
        return builder;
    }

    private @Nullable String theirs() {
        return namesOf(OutsizeClient.class).stream()
                .filter(name -> !name.equals(BEAN))
                .findFirst()
                .orElse(null);
    }

    private @Nullable String chosen(Class<?> type) {
        List<String> names = namesOf(type);
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        return names.stream()
                .filter(name -> names.size() == 1
                        || (beans.containsBeanDefinition(name)
                                && beans.getBeanDefinition(name).isPrimary()))
                .findFirst()
                .orElse(null);
    }

    private List<String> namesOf(Class<?> type) {
        return List.of(context.getBeanNamesForType(type, false, false));
    }

    @Override
    public void close() {
        if (ownS3 != null) {
            ownS3.close();
        }
    }
}
