package dev.outsize.cli.options;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.FailedRequest;
import dev.outsize.cli.output.Failure;
import dev.outsize.cli.output.Json;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.utils.AttributeMap;

/** Where AWS is and who calls it, in the AWS CLI's order: flags, then variables, then the profile. */
public final class AwsOptions {
    @Option(
            names = "--region",
            paramLabel = "REGION",
            scope = INHERIT,
            order = 90,
            description = "Default: AWS_REGION, AWS_DEFAULT_REGION, then the profile's.")
    @Nullable
    String region;

    @Option(
            names = "--profile",
            paramLabel = "NAME",
            scope = INHERIT,
            order = 91,
            description = "Default: AWS_PROFILE.")
    @Nullable
    String profile;

    @Option(
            names = "--endpoint-url",
            paramLabel = "URL",
            scope = INHERIT,
            order = 92,
            description = "For both services. Default: AWS_ENDPOINT_URL_DYNAMODB or _S3, then AWS_ENDPOINT_URL.")
    @Nullable
    String endpoint;

    @Option(names = "--s3-endpoint-url", paramLabel = "URL", scope = INHERIT, order = 93, description = "For S3 alone.")
    @Nullable
    String s3Endpoint;

    @Option(
            names = "--s3-region",
            paramLabel = "REGION",
            scope = INHERIT,
            order = 94,
            description = "The bucket's Region, if it is not the table's.")
    @Nullable
    String s3Region;

    private @Nullable AwsCredentialsProvider credentials;

    /** The same settings, except for those that are given. */
    public AwsOptions with(
            @Nullable String otherRegion,
            @Nullable String otherProfile,
            @Nullable String otherEndpoint,
            @Nullable String otherS3Endpoint) {
        AwsOptions other = new AwsOptions();
        other.region = otherRegion != null ? otherRegion : region;
        other.s3Region = otherRegion != null ? null : s3Region;
        other.profile = otherProfile != null ? otherProfile : profile;
        other.endpoint = otherEndpoint != null ? otherEndpoint : endpoint;
        other.s3Endpoint = otherS3Endpoint != null || otherEndpoint != null ? otherS3Endpoint : s3Endpoint;
        return other;
    }

    public DynamoDbClient dynamoDb(Map<String, String> environment) {
        return configure(DynamoDbClient.builder(), region, endpoint(endpoint, environment, "DYNAMODB"), environment)
                .build();
    }

    /** A client for a busy service. */
    public DynamoDbClient dynamoDb(Map<String, String> environment, int connections) {
        SdkHttpClient http = ServiceLoader.load(SdkHttpService.class)
                .findFirst()
                .orElseThrow()
                .createHttpClientBuilder()
                .buildWithDefaults(AttributeMap.builder()
                        .put(SdkHttpConfigurationOption.MAX_CONNECTIONS, connections)
                        .build());
        return configure(
                        DynamoDbClient.builder().httpClient(http),
                        region,
                        endpoint(endpoint, environment, "DYNAMODB"),
                        environment)
                .build();
    }

    public S3Client s3(Map<String, String> environment) {
        Optional<URI> url = endpoint(s3Endpoint != null ? s3Endpoint : endpoint, environment, "S3");
        return configure(S3Client.builder(), s3Region != null ? s3Region : region, url, environment)
                .forcePathStyle(url.isPresent())
                .build();
    }

    private <B extends AwsClientBuilder<B, ?>> B configure(
            B builder, @Nullable String regionFlag, Optional<URI> url, Map<String, String> environment) {
        String profileName = first(profile, environment, "AWS_PROFILE").orElse(null);
        if (profileName != null
                && ProfileFile.defaultProfileFile().profile(profileName).isEmpty()) {
            throw Failure.usage("There is no profile " + Json.quote(profileName)
                    + " in the AWS config and credentials files. Check --profile and AWS_PROFILE.");
        }
        url.ifPresent(builder::endpointOverride);
        return builder.region(first(regionFlag, environment, "AWS_REGION", "AWS_DEFAULT_REGION")
                        .map(AwsOptions::region)
                        .orElseGet(() -> regionOfProfile(profileName)))
                .credentialsProvider(credentials(profileName))
                .overrideConfiguration(c ->
                        c.defaultProfileName(profileName).addExecutionInterceptor(new FailedRequest.Interceptor()));
    }

    private AwsCredentialsProvider credentials(@Nullable String profileName) {
        if (credentials == null) {
            // As in the AWS CLI, --profile outranks keys in the environment, and AWS_PROFILE does not.
            AwsCredentialsProvider provider = profile != null
                    ? ProfileCredentialsProvider.create(profile)
                    : DefaultCredentialsProvider.builder()
                            .profileName(profileName)
                            .build();
            try {
                provider.resolveCredentials();
            } catch (RuntimeException e) {
                Failure failure = new Failure(
                        ExitCode.FAILURE,
                        profile != null
                                ? "Profile " + Json.quote(profile) + " gave no credentials: " + Failure.messageOf(e)
                                : "No AWS credentials were found. Give --profile, sign in again, or set"
                                        + " AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. --debug shows what was tried.");
                failure.initCause(e);
                throw failure;
            }
            credentials = provider;
        }
        return credentials;
    }

    private static Region region(String name) {
        if (!name.matches("[a-z0-9][a-z0-9-]*")) {
            throw Failure.usage(Json.quote(name) + " is not a Region. Give one such as us-east-1.");
        }
        return Region.of(name);
    }

    private static Region regionOfProfile(@Nullable String profileName) {
        try {
            return DefaultAwsRegionProviderChain.builder()
                    .profileName(profileName)
                    .build()
                    .getRegion();
        } catch (SdkException e) {
            throw Failure.usage("No Region is set. Give --region, or set AWS_REGION.");
        }
    }

    private static Optional<URI> endpoint(@Nullable String flag, Map<String, String> environment, String service) {
        return first(flag, environment, "AWS_ENDPOINT_URL_" + service, "AWS_ENDPOINT_URL")
                .map(AwsOptions::url);
    }

    private static URI url(String text) {
        String refusal = "The endpoint " + Json.quote(text) + " is not a URL such as http://127.0.0.1:8000.";
        try {
            URI url = new URI(text);
            if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("https?")) {
                throw Failure.usage(refusal);
            }
            return url;
        } catch (URISyntaxException e) {
            throw Failure.usage(refusal);
        }
    }

    /** The flag, or else the first of the variables that is set and not empty. */
    static Optional<String> first(@Nullable String flag, Map<String, String> environment, String... variables) {
        return Optional.ofNullable(flag)
                .or(() -> Stream.of(variables)
                        .map(name -> environment.getOrDefault(name, ""))
                        .filter(value -> !value.isEmpty())
                        .findFirst());
    }
}
