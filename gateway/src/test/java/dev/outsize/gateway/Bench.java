package dev.outsize.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowable;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.OutsizeClient;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClientBuilder;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/** A gateway with a proxy on either side, and a stock client for it. */
final class Bench implements AutoCloseable {
    static final Map<String, AttributeValue> KEY = Map.of("id", fromS("a"));

    final LocalServers servers;
    final String table;
    final String bucket;
    final FaultProxy behind;
    final Gateway gateway;
    final FaultProxy before;
    final DynamoDbClient client;
    private final DynamoDbClient upstream;

    Bench() {
        this(LocalServers.shared(), builder -> {});
    }

    Bench(LocalServers servers, Consumer<OutsizeClient.Builder> settings) {
        this.servers = servers;
        table = servers.createTable("id", ScalarAttributeType.S);
        bucket = servers.createBucket();
        behind = FaultProxy.forDynamoDb(servers);
        upstream = behind.configure(DynamoDbClient.builder())
                .overrideConfiguration(own -> own.retryStrategy(retries -> retries.maxAttempts(1)))
                .build();
        OutsizeClient.Builder builder = java();
        settings.accept(builder);
        gateway = Gateway.start(upstream, builder, 0, null);
        before = FaultProxy.inFrontOf(gateway.endpoint(), servers);
        client = stock(before.endpoint().resolve(gateway.endpoint().getPath())).build();
    }

    DynamoDbClientBuilder stock(URI endpoint) {
        return servers.configureUnchecked(DynamoDbClient.builder()).endpointOverride(endpoint);
    }

    OutsizeClient.Builder java() {
        return OutsizeClient.builder()
                .dynamoDbClient(servers.dynamoDb())
                .objectStore(S3ObjectStore.create(servers.s3(), bucket));
    }

    static AttributeValue noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return AttributeValue.fromB(SdkBytes.fromByteArray(bytes));
    }

    static Map<String, AttributeValue> item(AttributeValue value) {
        return Map.of("id", fromS("a"), "v", value);
    }

    void put(AttributeValue value) {
        client.putItem(put -> put.tableName(table).item(item(value)));
    }

    Map<String, AttributeValue> get(DynamoDbClient through) {
        return through.getItem(get -> get.tableName(table).key(KEY).consistentRead(true))
                .item();
    }

    /** Sends bytes as they are, hangs up its own side, and gives the whole reply. */
    String raw(String head, byte[] body) throws IOException {
        try (java.net.Socket socket = new java.net.Socket(
                gateway.endpoint().getHost(), gateway.endpoint().getPort())) {
            socket.getOutputStream()
                    .write((head.replace("TOKEN", gateway.endpoint().getPath().substring(1))
                                    + "\nHost: localhost\nConnection: close\n\n")
                            .replace("\n", "\r\n")
                            .getBytes(UTF_8));
            socket.getOutputStream().write(body);
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    String post(String operation, String headers, byte[] body) throws IOException {
        return raw(
                "POST /TOKEN HTTP/1.1\nX-Amz-Target: DynamoDB_20120810." + operation + "\nContent-Length: "
                        + body.length + headers,
                body);
    }

    static String codeOf(Runnable call) {
        return ((DynamoDbException) catchThrowable(call::run)).awsErrorDetails().errorCode();
    }

    @Override
    public void close() {
        client.close();
        before.close();
        gateway.close();
        upstream.close();
        behind.close();
    }
}
