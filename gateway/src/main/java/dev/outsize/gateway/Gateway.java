package dev.outsize.gateway;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.SizeAlarm;
import dev.outsize.TableSettings;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * Serves Outsize in DynamoDB's wire protocol, on loopback, so that programs in any language pass 400 KB unchanged. Every table has {@link
 * dev.outsize.TableSettings#packOnOverflow}, beside the rules that the client is given.
 *
 * <p>It signs with its own client's credentials, so whoever knows the {@link #endpoint} holds that role.
 */
public final class Gateway implements AutoCloseable {
    /** The most calls that are carried out at once. Give the DynamoDB client this many connections, and 50 for parts. */
    public static final int MAX_CALLS = 200;

    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
    private static final String HOST = "127.0.0.1";
    private static final int MAX_CONNECTIONS = 4096;
    private static final Duration IDLE = Duration.ofSeconds(65);
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(60);

    private final Server server;
    private final OutsizeClient client;
    private final URI endpoint;

    private Gateway(Server server, OutsizeClient client, URI endpoint) {
        this.server = server;
        this.client = client;
        this.endpoint = endpoint;
    }

    /**
     * Starts to listen.
     *
     * @param dynamoDb the SDK's own client, which the gateway never closes
     * @param settings Outsize's other settings. The gateway adds its own to this builder
     * @param port zero for any that is free
     * @param token the secret in the endpoint's path, or null for a random one
     * @throws ConfigurationException if the port is taken, the token is weak, or the client's endpoint is the gateway itself
     */
    public static Gateway start(
            DynamoDbClient dynamoDb, OutsizeClient.Builder settings, int port, @Nullable String token) {
        String secret = token == null ? UUID.randomUUID().toString() : token;
        if (!secret.matches("[A-Za-z0-9_-]{16,200}")) {
            throw new ConfigurationException(
                    "The gateway's token must be 16 to 200 letters, digits, hyphens and underscores. 'openssl rand -hex 16' makes one.");
        }
        Settings.inRange("The port", port, 0, 65_535);
        if (dynamoDb.serviceClientConfiguration()
                .endpointOverride()
                .filter(url -> url.getPort() == port && isLocal(url.getHost()))
                .isPresent()) {
            throw new ConfigurationException("The gateway's DynamoDB endpoint is its own port, " + port
                    + ". Set AWS_ENDPOINT_URL_DYNAMODB only for the programs that call it.");
        }
        Prometheus metrics = new Prometheus();
        OutsizeClient client = settings.dynamoDbClient(dynamoDb)
                .tableDefaults(TableSettings::packOnOverflow)
                .addMetricPublisher(metrics)
                .onSizeAlarm(Gateway::log)
                .build();

        QueuedThreadPool threads = new QueuedThreadPool(MAX_CALLS + 2, 4);
        threads.setName("outsize-gateway");
        Server server = new Server(threads);
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        // A signature's session token can be long.
        http.setRequestHeaderSize(32 << 10);
        ServerConnector connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
        connector.setHost(HOST);
        connector.setPort(port);
        connector.setIdleTimeout(IDLE.toMillis());
        connector.setAcceptQueueSize(MAX_CONNECTIONS);
        server.addConnector(connector);
        server.addBean(new NetworkConnectionLimit(MAX_CONNECTIONS, server));
        server.setHandler(new GracefulHandler(new Calls(
                new Door(secret, dynamoDb.serviceClientConfiguration().region().id()),
                client.dynamoDbClient(),
                metrics)));
        server.setErrorHandler(Calls::refuse);
        server.setStopTimeout(TIME_TO_FINISH.toMillis());
        try {
            server.start();
        } catch (Exception e) {
            throw new ConfigurationException("The gateway cannot listen on " + HOST + ":" + port + " ("
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage() + "). Give it another port.");
        }
        return new Gateway(
                server, client, URI.create("http://" + HOST + ":" + connector.getLocalPort() + "/" + secret));
    }

    private static boolean isLocal(String host) {
        return host.matches("(?i)localhost\\.?|127\\..*|0\\.0\\.0\\.0|\\[::1?]");
    }

    /** A full row is no trouble here, since it is packed when it overflows. Keys stay out of the log. */
    private static void log(SizeAlarm alarm) {
        if (alarm.kind() == SizeAlarm.Kind.ITEM) {
            LOG.warn(
                    "An item of table {} has {} of the {} bytes that max-item-size allows.",
                    Printable.quote(alarm.tableName()),
                    alarm.size(),
                    alarm.limit());
        }
    }

    /** What callers give their SDK as DynamoDB's endpoint. It holds the token, so keep it out of logs. */
    public URI endpoint() {
        return endpoint;
    }

    /** The client behind the gateway, for jobs that run beside it. */
    public OutsizeClient client() {
        return client;
    }

    /** Takes no further calls, and waits up to a minute for those under way. */
    @Override
    public void close() {
        try {
            server.stop();
        } catch (Exception e) {
            LOG.warn("The gateway stopped before all its calls had ended.");
        }
    }
}
