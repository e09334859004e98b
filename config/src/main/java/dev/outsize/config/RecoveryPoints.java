package dev.outsize.config;

import static java.util.Objects.requireNonNull;

import dev.outsize.Cleanup;
import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbServiceClientConfiguration;
import software.amazon.awssdk.utils.CompletableFutureUtils;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Lists the times of a table's recovery points in AWS Backup, for {@link Cleanup#recoveryPoints}.
 *
 * <pre>{@code
 * client.cleanup("products").recoveryPoints(RecoveryPoints.create(dynamoDb, System.getenv())).run();
 * }</pre>
 *
 * <p>It asks in the table's Region, with the DynamoDB client's credentials. A DynamoDB endpoint outside AWS is taken for
 * a local server, whose tables have no recovery points. Nothing is then asked, unless the variable {@code
 * AWS_ENDPOINT_URL_BACKUP} says where.
 */
public final class RecoveryPoints implements Function<String, List<Instant>> {
    private static final String ENDPOINT = "AWS_ENDPOINT_URL_BACKUP";
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final String AWS_HOST =
            "(?i).+\\.(amazonaws\\.(com|com\\.cn|eu)|amazonwebservices\\.com\\.cn|aws)\\.?";

    private final DynamoDbClient dynamoDb;
    private final Optional<URI> endpoint;

    private RecoveryPoints(DynamoDbClient dynamoDb, Optional<URI> endpoint) {
        this.dynamoDb = dynamoDb;
        this.endpoint = endpoint;
    }

    /**
     * Sends nothing until the clean-up asks.
     *
     * @param environment the variables to read, usually {@code System.getenv()}
     * @throws ConfigurationException if {@code AWS_ENDPOINT_URL_BACKUP} is not a URL
     */
    public static RecoveryPoints create(DynamoDbClient dynamoDb, Map<String, String> environment) {
        String url = environment.getOrDefault(ENDPOINT, "").strip();
        if (!url.isEmpty() && !url.matches("https?://([\\w.-]+|\\[[0-9a-fA-F:]+])(:[0-9]{1,5})?(/[\\w./-]*)?")) {
            throw new ConfigurationException(
                    ENDPOINT + " is " + Printable.quote(url) + ". Give a URL such as http://127.0.0.1:8000.");
        }
        return new RecoveryPoints(
                requireNonNull(dynamoDb, "dynamoDb"), url.isEmpty() ? Optional.empty() : Optional.of(URI.create(url)));
    }

    @Override
    public List<Instant> apply(String tableArn) {
        DynamoDbServiceClientConfiguration table = dynamoDb.serviceClientConfiguration();
        if (endpoint.isEmpty()
                && !table.endpointOverride().map(RecoveryPoints::isOnAws).orElse(true)) {
            return List.of();
        }
        Region region = Region.of(tableArn.split(":", 6)[3]);
        URI service = endpoint.orElseGet(() -> URI.create("https://backup." + region.id() + "."
                + PartitionMetadata.of(region).dnsSuffix()));
        AwsCredentialsIdentity caller =
                CompletableFutureUtils.joinLikeSync(table.credentialsProvider().resolveIdentity());
        SdkHttpRequest.Builder list = SdkHttpRequest.builder()
                .method(SdkHttpMethod.GET)
                .uri(service)
                .encodedPath(SdkHttpUtils.appendUri(
                        service.getRawPath(), "resources/" + SdkHttpUtils.urlEncode(tableArn) + "/recovery-points/"));
        List<Instant> times = new ArrayList<>();
        while (true) {
            JsonNode page = send(AwsV4HttpSigner.create()
                    .sign(sign -> sign.identity(caller)
                            .request(list.build())
                            .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "backup")
                            .putProperty(AwsV4HttpSigner.REGION_NAME, region.id()))
                    .request());
            for (JsonNode point : page.field("RecoveryPoints")
                    .filter(JsonNode::isArray)
                    .map(JsonNode::asArray)
                    .orElse(List.of())) {
                String seconds = point.field("CreationDate").orElseThrow().asNumber();
                times.add(Instant.ofEpochSecond(new BigDecimal(seconds).longValue()));
            }
            String next = text(page, "NextToken");
            if (next.isEmpty()) {
                return times;
            }
            list.putRawQueryParameter("nextToken", next);
        }
    }

    /** One signed GET, so that no program which uses this module needs the whole of AWS Backup's SDK. */
    private static JsonNode send(SdkHttpRequest request) {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) request.getUri().toURL().openConnection();
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            request.forEachHeader((name, values) -> connection.setRequestProperty(name, String.join(",", values)));
            int status = connection.getResponseCode();
            try (InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                JsonNode reply = parse(body, status);
                String code = Objects.requireNonNullElse(
                                connection.getHeaderField("x-amzn-ErrorType"), text(reply, "__type"))
                        .replaceAll("^[^:]*#|:.*", "");
                // A table that was never backed up may be unknown there.
                if (status == 200 || code.equals("ResourceNotFoundException")) {
                    return reply;
                }
                throw AwsServiceException.builder()
                        .statusCode(status)
                        .awsErrorDetails(AwsErrorDetails.builder()
                                .serviceName("Backup")
                                .errorCode(code)
                                .errorMessage(code + " " + text(reply, "Message") + text(reply, "message"))
                                .build())
                        .build();
            }
        } catch (IOException e) {
            throw SdkClientException.create("AWS Backup at " + request.host() + " gave no usable answer: " + e, e);
        }
    }

    private static JsonNode parse(@Nullable InputStream body, int status) throws IOException {
        try {
            JsonNode reply = body == null ? null : JsonNode.parser().parse(body);
            if (reply == null && status != 200) {
                return JsonNode.emptyObjectNode();
            } else if (reply == null || !reply.isObject()) {
                throw new IOException("HTTP " + status + " without a JSON object");
            }
            return reply;
        } catch (UncheckedIOException notJson) {
            throw new IOException("HTTP " + status + " without a JSON object", notJson);
        }
    }

    private static String text(JsonNode object, String field) {
        return object.field(field)
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .orElse("");
    }

    static boolean isOnAws(URI endpoint) {
        return String.valueOf(endpoint.getHost()).matches(AWS_HOST);
    }
}
