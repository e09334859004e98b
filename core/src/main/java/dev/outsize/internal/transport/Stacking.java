package dev.outsize.internal.transport;

import dev.outsize.ConfigurationException;
import software.amazon.awssdk.awscore.AwsClient;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbResponse;

/**
 * Finds out that the client which Outsize was given leads to another Outsize client, whatever is wrapped around that.
 * The two would wrap each other's envelopes, and a clean-up would see unpacked items and take their parts for orphans.
 *
 * <p>A wrapper can hide its target's class, but not what the target answers. So a decorator signs its service name, which
 * gives it away when a client is built, and its replies to reads, which give it away where the wrapper answers for the
 * name itself. Every job, and every write of parts, begins with such a read.
 */
public final class Stacking {
    /** Equal to the SDK's own name, and told from it by identity. */
    private static final String SIGNED_NAME = String.valueOf(DynamoDbClient.SERVICE_NAME.toCharArray());

    public static final String HEADER = "x-outsize-unpacked";

    private Stacking() {}

    public static String signedName(String serviceName) {
        return SIGNED_NAME.equals(serviceName) ? SIGNED_NAME : serviceName;
    }

    /** Marks a reply as a decorator's. */
    public static <B extends DynamoDbResponse.Builder> B signed(B reply) {
        SdkHttpResponse given = reply.sdkHttpResponse();
        reply.sdkHttpResponse((given == null ? SdkHttpResponse.builder().statusCode(200) : given.toBuilder())
                .putHeader(HEADER, "true")
                .build());
        return reply;
    }

    @SuppressWarnings("ReferenceEquality") // The identity is the signature.
    public static <C extends AwsClient> C requirePlain(C client) {
        try {
            if (client.serviceName() == SIGNED_NAME) {
                throw refusal();
            }
        } catch (UnsupportedOperationException nameless) {
            // Its replies will tell.
        }
        return client;
    }

    static void requirePlain(DynamoDbResponse reply) {
        SdkHttpResponse http = reply.sdkHttpResponse();
        if (http != null && http.firstMatchingHeader(HEADER).isPresent()) {
            throw refusal();
        }
    }

    private static ConfigurationException refusal() {
        return new ConfigurationException(
                "The DynamoDB client leads to an Outsize gateway, or is one that Outsize has already decorated."
                        + " Give Outsize the SDK's own client, and check that AWS_ENDPOINT_URL_DYNAMODB does not name a gateway.");
    }
}
