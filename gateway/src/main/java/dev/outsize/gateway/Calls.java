package dev.outsize.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.internal.client.Decorator;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.table.Engine;
import dev.outsize.internal.transport.Stacking;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.Iterator;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbResponse;

/** Answers each HTTP request: admits it, reads it, has Outsize's client carry it out, and writes the reply. */
final class Calls extends Handler.Abstract {
    private final Door door;
    private final DynamoDbClient client;
    private final Engine engine;
    private final Prometheus metrics;
    private final RequestMemory memory;
    private final Repeats repeats = new Repeats();

    Calls(Door door, DynamoDbClient client, Prometheus metrics) {
        this.door = door;
        this.client = client;
        this.engine = Decorator.engineOf(client);
        this.metrics = metrics;
        long heap = Runtime.getRuntime().maxMemory();
        // JSON's escapes can triple a text.
        this.memory = new RequestMemory(
                heap / 4, Math.min(heap / 8, 3L * engine.settings().maxItemSize() + (16 << 20)));
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws InterruptedException {
        long started = System.nanoTime();
        // A throttled call may take longer than a connection is allowed to be idle.
        request.addIdleTimeoutListener(timeout -> false);
        String name = "none";
        Reply reply;
        try {
            String page = door.admit(request.getHttpURI().getPath(), request.getHeaders());
            if (page.equals("health") || page.equals("metrics")) {
                response.getHeaders().put("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
                Content.Sink.write(response, true, page.equals("health") ? "ok\n" : metrics.text(), callback);
                return true;
            } else if (!page.isEmpty() || !request.getMethod().equals("POST")) {
                throw new Refusal(
                        404,
                        "UnknownOperationException",
                        "The gateway takes POST at its endpoint, and GET at /health and /metrics under it.");
            }
            Operation operation = Operation.named(request.getHeaders().get("X-Amz-Target"));
            name = operation.name();
            reply = answer(operation, request);
        } catch (Refusal refusal) {
            reply = Errors.of(refusal);
        }
        metrics.request(name, reply.code(), System.nanoTime() - started);
        Reply sent = reply;
        // Until a slow caller has taken its reply, that counts against the memory for further reads.
        engine.countingAsRead(sent.length(), () -> send(sent, response, callback));
        return true;
    }

    private Reply answer(Operation operation, Request request) throws InterruptedException {
        HttpFields headers = request.getHeaders();
        String invocation = operation.writes() ? headers.get("amz-sdk-invocation-id") : null;
        try (RequestMemory.Share share = memory.admit(request.getLength())) {
            InputStream body = share.counting(bodyOf(request));
            if (invocation == null) {
                return call(operation, read(body, operation, share));
            }
            // The body counts too, since a wrapper may give different requests one id.
            MessageDigest digest = Sha256.newDigest();
            digest.update((operation.name() + " " + invocation + " ").getBytes(UTF_8));
            Object parsed = read(new DigestInputStream(body, digest), operation, share);
            ByteBuffer hash = ByteBuffer.wrap(digest.digest());
            return repeats.once(new UUID(hash.getLong(), hash.getLong()), () -> call(operation, parsed));
        }
    }

    private static Object read(InputStream body, Operation operation, RequestMemory.Share share) {
        Object request = WireReader.read(body, operation.newRequest(), share::allocate);
        share.parsed();
        return request;
    }

    private static InputStream bodyOf(Request request) {
        String encoding = Objects.requireNonNullElse(request.getHeaders().get("Content-Encoding"), "identity")
                .toLowerCase(Locale.ROOT);
        InputStream raw = Content.Source.asInputStream(request);
        if (!encoding.equals("identity") && !encoding.equals("gzip")) {
            throw Refusal.malformed("The body's Content-Encoding is not gzip, the only one that the gateway takes.");
        }
        try {
            return encoding.equals("gzip") ? new GZIPInputStream(raw, 8192) : raw;
        } catch (IOException e) {
            throw Refusal.malformed("The body is not gzip, as its Content-Encoding says.");
        }
    }

    private Reply call(Operation operation, Object request) {
        try {
            DynamoDbResponse reply = operation.send(client, request);
            return Reply.of(
                    200,
                    Reply.OK,
                    reply.responseMetadata() == null
                            ? null
                            : reply.responseMetadata().requestId(),
                    reply);
        } catch (RuntimeException failure) {
            return Errors.of(failure, operation);
        }
    }

    /** For what Jetty refuses itself, such as a request that is not HTTP or that comes during the shutdown. */
    static boolean refuse(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        Reply reply = status == 503
                ? Errors.reply(status, "ServiceUnavailable", "The gateway is shutting down.")
                : status < 500
                        ? Errors.reply(
                                status,
                                "SerializationException",
                                "The request is not valid HTTP, or its URL or headers are too long.")
                        : Errors.reply(status, "InternalServerError", "The gateway failed.");
        describe(reply, response);
        response.write(true, ByteBuffer.wrap(reply.body().get(0)), callback);
        return true;
    }

    private static void send(Reply reply, Response response, Callback callback) {
        describe(reply, response);
        try {
            for (Iterator<byte[]> pieces = reply.body().iterator(); pieces.hasNext(); ) {
                ByteBuffer piece = ByteBuffer.wrap(pieces.next());
                Content.Sink.write(response, !pieces.hasNext(), piece);
            }
            callback.succeeded();
        } catch (IOException gone) {
            callback.failed(gone);
        }
    }

    private static void describe(Reply reply, Response response) {
        response.setStatus(reply.status());
        response.getHeaders()
                .put("Content-Type", "application/x-amz-json-1.0")
                .put("Content-Length", reply.length())
                .put("x-amz-crc32", reply.checksum())
                .put(
                        "x-amzn-RequestId",
                        Objects.requireNonNullElseGet(
                                reply.requestId(), () -> UUID.randomUUID().toString()))
                .put(Stacking.HEADER, "true");
    }
}
