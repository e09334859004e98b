package dev.outsize.testkit;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;

/**
 * An HTTP proxy on the loopback interface that injects {@linkplain Fault faults} between clients and one of the {@link
 * LocalServers}. Thread-safe.
 *
 * <pre>{@code
 * try (FaultProxy proxy = FaultProxy.forDynamoDb(servers);
 *         DynamoDbClient client = proxy.configure(DynamoDbClient.builder()).build()) {
 *     proxy.once("PutItem", Fault.dropReply());
 *     client.putItem(request); // lands twice, as the SDK retries
 * }
 * }</pre>
 *
 * <p>One choice of faults is in force at a time: {@link #inject}, {@link #always}, {@link #once} and {@link #at} each
 * replace the one before.
 */
public final class FaultProxy implements AutoCloseable {
    private final LocalServers servers;
    private final URI server;
    // A channel's sockets close when their thread is interrupted, which is how close() ends every connection.
    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "fault-proxy");
        thread.setDaemon(true);
        return thread;
    });
    private final List<ProxiedRequest> requests = new ArrayList<>();
    private Function<ProxiedRequest, Fault> choice = request -> Fault.none();
    private int inFlight;
    private int mostInFlight;
    private int resets;
    private @Nullable Throwable failure;

    private FaultProxy(LocalServers servers, URI server) {
        this.servers = servers;
        this.server = server;
        try {
            listener = ServerSocketChannel.open()
                    .bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 1024)
                    .socket();
        } catch (IOException e) {
            throw new UncheckedIOException("The proxy found no free port.", e);
        }
        threads.execute(this::accept);
    }

    /** Starts a proxy for the DynamoDB server, with no faults. */
    public static FaultProxy forDynamoDb(LocalServers servers) {
        return new FaultProxy(servers, servers.dynamoDbEndpoint());
    }

    /** Starts a proxy for the S3 server, with no faults. */
    public static FaultProxy forS3(LocalServers servers) {
        return new FaultProxy(servers, servers.s3Endpoint());
    }

    /** Starts a proxy for another local server, such as a gateway. It passes on each request's own path. */
    public static FaultProxy inFrontOf(URI localServer, LocalServers servers) {
        return new FaultProxy(servers, localServer);
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort());
    }

    /** As {@link LocalServers#configure(AwsClientBuilder)}, through this proxy. */
    public <B extends AwsClientBuilder<B, ?>> B configure(B builder) {
        return servers.configure(builder, endpoint());
    }

    /**
     * Lets a function choose the fault for each request. It is called for one request at a time, in the order of their
     * numbers, so it may keep state. No request passes while it runs.
     */
    public synchronized void inject(Function<ProxiedRequest, Fault> choice) {
        this.choice = choice;
    }

    /** Injects the fault into every request of an operation, such as {@code PutItem}. */
    public void always(String operation, Fault fault) {
        inject(request -> request.is(operation) ? fault : Fault.none());
    }

    /** Injects the fault into the next request of an operation. */
    public void once(String operation, Fault fault) {
        AtomicBoolean spent = new AtomicBoolean();
        inject(request -> request.is(operation) && !spent.getAndSet(true) ? fault : Fault.none());
    }

    /** Injects the fault into the request with this {@linkplain ProxiedRequest#number() number}. */
    public void at(int number, Fault fault) {
        inject(request -> request.number() == number ? fault : Fault.none());
    }

    /** Stops injecting faults and forgets the record, so that the next request is number 1. Held requests stay held. */
    public synchronized void reset() {
        choice = request -> Fault.none();
        requests.clear();
        inFlight = 0;
        mostInFlight = 0;
        resets++;
    }

    /** The requests since the start or {@link #reset()}, in order. They are kept in memory until then. */
    public synchronized List<ProxiedRequest> requests() {
        return List.copyOf(requests);
    }

    public List<ProxiedRequest> requests(String operation) {
        return requests().stream().filter(request -> request.is(operation)).toList();
    }

    public List<String> operations() {
        return requests().stream().map(ProxiedRequest::operation).toList();
    }

    /** The most of the {@link #requests()} that were received and not yet answered at one time. */
    public synchronized int mostInFlight() {
        return mostInFlight;
    }

    /**
     * Closes every connection. Requests that are still held never land.
     *
     * @throws AssertionError if a function of the test threw in the proxy, which its client saw as a lost connection
     */
    @Override
    public synchronized void close() {
        threads.shutdownNow();
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Throwable thrown = failure;
        failure = null;
        if (thrown != null) {
            throw new AssertionError("The proxy could not handle a request.", thrown);
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                try {
                    threads.execute(() -> serve(client));
                } catch (RejectedExecutionException closed) {
                    client.close();
                }
            }
        } catch (IOException e) {
            if (!threads.isShutdown()) {
                fail(e);
            }
        }
    }

    private void serve(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(client.getInputStream());
            OutputStream out = new BufferedOutputStream(client.getOutputStream());
            for (HttpMessage reply = answer(HttpMessage.readRequest(in, out), client);
                    reply != null;
                    reply = answer(HttpMessage.readRequest(in, out), client)) {
                reply.writeTo(out);
            }
        } catch (IOException | InterruptedException ended) {
            // The client, the server or close() ended the connection. The other side sees just that.
        }
    }

    private @Nullable HttpMessage answer(HttpMessage message, Socket client) throws IOException, InterruptedException {
        ProxiedRequest request;
        Fault fault;
        int round;
        synchronized (this) {
            request = ProxiedRequest.of(requests.size() + 1, message);
            requests.add(request);
            fault = choose(request);
            mostInFlight = Math.max(mostInFlight, ++inFlight);
            round = resets;
        }
        try {
            return fault.apply(new Passage(message, request.operation(), client, server));
        } catch (RuntimeException | AssertionError e) {
            fail(e);
            return null;
        } finally {
            synchronized (this) {
                if (round == resets) {
                    inFlight--;
                }
            }
        }
    }

    private Fault choose(ProxiedRequest request) {
        try {
            return choice.apply(request);
        } catch (RuntimeException | AssertionError e) {
            fail(e);
            return Fault.dropRequest();
        }
    }

    private synchronized void fail(Throwable thrown) {
        if (failure == null) {
            failure = thrown;
        }
    }
}
