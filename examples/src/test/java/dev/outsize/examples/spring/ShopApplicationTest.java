package dev.outsize.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.examples.Product;
import dev.outsize.examples.Products;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import io.awspring.cloud.dynamodb.DynamoDbTableNameResolver;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.services.s3.S3ServiceClientConfiguration;

@ExtendWith(LocalServersExtension.class)
class ShopApplicationTest {
    @Test
    void theTemplateStoresAndQueriesProductsLargerThanARow(LocalServers servers) {
        String table = servers.createTable("id", S, "edition", S);
        String bucket = servers.createBucket();
        Product first = Products.large("kettle", "2025");
        Product second = Products.large("kettle", "2026");

        try (ConfigurableApplicationContext shop = start(servers, table, bucket)) {
            ProductService service = shop.getBean(ProductService.class);
            service.save(first);
            service.save(second);

            assertThat(service.find("kettle", "2026").orElseThrow())
                    .usingRecursiveComparison(Products.byValue())
                    .isEqualTo(second);
            assertThat(service.find("kettle", "2027")).isEmpty();
            assertThat(service.editions("kettle"))
                    .usingRecursiveComparison(Products.byValue())
                    .isEqualTo(List.of(first, second));
        }
        assertThat(servers.s3().listObjectsV2(list -> list.bucket(bucket)).contents())
                .hasSize(2);
    }

    /** Arguments outrank the environment, so that no setting of this machine can lead Spring to AWS. */
    private static ConfigurableApplicationContext start(LocalServers servers, String table, String bucket) {
        S3ServiceClientConfiguration local = servers.s3().serviceClientConfiguration();
        AwsCredentialsIdentity credentials =
                local.credentialsProvider().resolveIdentity().join();
        DynamoDbTableNameResolver names = new DynamoDbTableNameResolver() {
            @Override
            public <T> String resolve(Class<T> type) {
                return table;
            }
        };
        return new SpringApplicationBuilder(ShopApplication.class)
                .initializers(context -> context.getBeanFactory().registerSingleton("tableNames", names))
                .run(
                        "--spring.main.banner-mode=off",
                        "--spring.cloud.aws.imds.enabled=false",
                        "--spring.cloud.aws.credentials.access-key=" + credentials.accessKeyId(),
                        "--spring.cloud.aws.credentials.secret-key=" + credentials.secretAccessKey(),
                        "--spring.cloud.aws.region.static=" + local.region().id(),
                        "--spring.cloud.aws.dynamodb.endpoint=" + servers.dynamoDbEndpoint(),
                        "--spring.cloud.aws.s3.endpoint=" + servers.s3Endpoint(),
                        "--spring.cloud.aws.s3.path-style-access-enabled=true",
                        "--outsize.bucket=" + bucket);
    }
}
