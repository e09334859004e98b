package dev.outsize.spring;

import dev.outsize.testkit.LocalServers;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** Starts applications on the local servers. Arguments outrank the environment, so nothing on this machine can lead to AWS. */
final class Apps {
    static final LocalServers SERVERS = LocalServers.shared();

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Empty {}

    private Apps() {}

    static String table() {
        return SERVERS.createTable("id", ScalarAttributeType.S, "edition", ScalarAttributeType.S);
    }

    static ConfigurableApplicationContext start(Class<?> configuration, String... properties) {
        return start(new SpringApplicationBuilder(Empty.class, configuration), properties);
    }

    static ConfigurableApplicationContext start(SpringApplicationBuilder application, String... properties) {
        AwsCredentialsIdentity keys = SERVERS.s3()
                .serviceClientConfiguration()
                .credentialsProvider()
                .resolveIdentity()
                .join();
        Stream<String> local = Stream.of(
                        "imds.enabled=false",
                        "credentials.access-key=" + keys.accessKeyId(),
                        "credentials.secret-key=" + keys.secretAccessKey(),
                        "region.static=us-east-1",
                        "dynamodb.endpoint=" + SERVERS.dynamoDbEndpoint(),
                        "s3.endpoint=" + SERVERS.s3Endpoint(),
                        "s3.path-style-access-enabled=true")
                .map(each -> "spring.cloud.aws." + each);
        return application
                .web(WebApplicationType.NONE)
                .run(Stream.concat(
                                Stream.concat(local, Stream.of("spring.main.banner-mode=off")), Stream.of(properties))
                        .map(each -> "--" + each)
                        .toArray(String[]::new));
    }
}
