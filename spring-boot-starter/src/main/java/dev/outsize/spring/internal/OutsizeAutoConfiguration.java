package dev.outsize.spring.internal;

import static java.util.Objects.requireNonNull;

import dev.outsize.ListAttribute;
import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeClient;
import dev.outsize.internal.task.Lazy;
import dev.outsize.spring.OutsizeChatMemoryRepository;
import dev.outsize.spring.OutsizeCustomizer;
import dev.outsize.spring.OutsizeLists;
import dev.outsize.spring.PlainDynamoDb;
import io.awspring.cloud.dynamodb.DynamoDbTableNameResolver;
import io.awspring.cloud.dynamodb.DynamoDbTableSchemaResolver;
import io.awspring.cloud.dynamodb.DynamoDbTemplate;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.ai.chat.memory.ChatMemoryRepository;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedAsyncClient;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** Comes before Spring Cloud AWS's and Spring AI's own, which then use these beans. */
@AutoConfiguration(
        beforeName = {
            "io.awspring.cloud.autoconfigure.dynamodb.DynamoDbAutoConfiguration",
            "org.springframework.ai.model.chat.memory.autoconfigure.ChatMemoryAutoConfiguration"
        })
public final class OutsizeAutoConfiguration {
    OutsizeAutoConfiguration() {}

    @Bean
    static Clients outsizeClients(ConfigurableApplicationContext context) {
        return new Clients(context);
    }

    /** Only once every configuration has been read is it known that nothing else makes a DynamoDB client. */
    @Bean
    static BeanDefinitionRegistryPostProcessor outsizeDefaultDynamoDbClient(ConfigurableApplicationContext context) {
        return registry -> {
            if (context.getBeanFactory().getBeanNamesForType(DynamoDbClient.class, true, false).length == 0) {
                RootBeanDefinition client = new RootBeanDefinition(
                        DynamoDbClient.class,
                        () -> context.getBean(Clients.class).defaultClient());
                client.setLazyInit(true);
                registry.registerBeanDefinition("dynamoDbClient", client);
            }
        };
    }

    @Bean(Clients.BEAN)
    @ConditionalOnMissingBean(DynamoDbEnhancedClient.class)
    OutsizeClient outsizeClient(Clients clients) {
        return clients.client();
    }

    @Bean(Clients.ASYNC_BEAN)
    @ConditionalOnSingleCandidate(DynamoDbAsyncClient.class)
    @ConditionalOnMissingBean(DynamoDbEnhancedAsyncClient.class)
    OutsizeAsyncClient outsizeAsyncClient(Clients clients) {
        return clients.asyncClient();
    }

    @Bean
    @org.springframework.context.annotation.Lazy
    PlainDynamoDb outsizePlainDynamoDb(Clients clients) {
        return new PlainDynamoDb(clients.plain());
    }

    @Bean
    CleanupSchedule outsizeCleanupSchedule(Clients clients) {
        return new CleanupSchedule(clients);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(DynamoDbTemplate.class)
    static class Lists {
        @Bean
        @ConditionalOnMissingBean
        OutsizeLists outsizeLists(
                Clients clients,
                ObjectProvider<DynamoDbTableNameResolver> names,
                ObjectProvider<DynamoDbTableSchemaResolver> schemas) {
            return new OutsizeLists() {
                @Override
                public <E> ListAttribute<E> of(Class<?> entity, String attribute, Class<E> elementType) {
                    OutsizeClient client = clients.client();
                    return client.listAttribute(
                            client.table(
                                    names.getObject().resolve(entity),
                                    schemas.getObject().resolve(entity)),
                            attribute,
                            elementType);
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ChatMemoryRepository.class)
    @ConditionalOnProperty("outsize.chat-memory.table")
    static class Chat {
        @Bean
        @ConditionalOnMissingBean(ChatMemoryRepository.class)
        OutsizeChatMemoryRepository outsizeChatMemoryRepository(Clients clients) {
            return new OutsizeChatMemoryRepository(
                    clients.client(),
                    requireNonNull(clients.properties().chatTable()),
                    clients.properties().chatTtl());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static class Meters {
        @Bean
        OutsizeCustomizer outsizeMeters(ApplicationContext context) {
            // The registry is asked for late, since its own meters may depend on the DynamoDB client.
            MicrometerPublisher publisher =
                    new MicrometerPublisher(new Lazy<>(() -> context.getBean(MeterRegistry.class)));
            return builder -> {
                if (context.getBeanNamesForType(MeterRegistry.class, false, false).length > 0) {
                    builder.addMetricPublisher(publisher);
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
    @ConditionalOnProperty(name = "management.health.outsize.enabled", matchIfMissing = true)
    static class HealthOnBoot3 {
        @Bean
        @ConditionalOnMissingBean(name = "outsizeHealthIndicator")
        org.springframework.boot.actuate.health.HealthIndicator outsizeHealthIndicator(Clients clients) {
            return () -> {
                StoreHealth health = StoreHealth.of(clients);
                return org.springframework.boot.actuate.health.Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
    @ConditionalOnProperty(name = "management.health.outsize.enabled", matchIfMissing = true)
    static class HealthOnBoot4 {
        @Bean
        @ConditionalOnMissingBean(name = "outsizeHealthIndicator")
        org.springframework.boot.health.contributor.HealthIndicator outsizeHealthIndicator(Clients clients) {
            return () -> {
                StoreHealth health = StoreHealth.of(clients);
                return org.springframework.boot.health.contributor.Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }
}
