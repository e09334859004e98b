package dev.outsize.internal.client;

import static java.util.Objects.requireNonNull;

import dev.outsize.internal.table.Engine;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Stacking;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableResponse;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.utils.CompletableFutureUtils;

/**
 * A low-level client that packs and unpacks.
 *
 * <p>Paginators and {@code Consumer} overloads run the interface's own code on the decorator, so every page comes back
 * through it. Forwarded to the user's client, they would hand the caller raw rows.
 */
public final class Decorator implements InvocationHandler {
    private final AwsClient client;
    private final AwsClient tableClient;
    private final Engine engine;

    private final Function<Task<?>, Object> runner;

    private Decorator(AwsClient client, AwsClient tableClient, Engine engine, Function<Task<?>, Object> runner) {
        this.tableClient = tableClient;
        this.client = client;
        this.engine = engine;
        this.runner = runner;
    }

    public static DynamoDbClient of(DynamoDbClient client, DynamoDbClient tableClient, Engine engine) {
        return proxy(
                DynamoDbClient.class,
                new Decorator(client, tableClient, engine, engine.settings().runner()::run));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The proxy returns it.
    public static DynamoDbAsyncClient of(DynamoDbAsyncClient client, DynamoDbAsyncClient tableClient, Engine engine) {
        return proxy(
                DynamoDbAsyncClient.class,
                new Decorator(client, tableClient, engine, engine.settings().runner()::start));
    }

    /** For Outsize's other modules. */
    public static Engine engineOf(DynamoDbClient decorated) {
        return ((Decorator) Proxy.getInvocationHandler(decorated)).engine;
    }

    private static <C> C proxy(Class<C> type, Decorator decorator) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, decorator));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        String name = method.getName();
        if (method.getDeclaringClass() == Object.class) {
            return switch (name) {
                case "equals" -> proxy == requireNonNull(arguments)[0];
                case "hashCode" -> System.identityHashCode(proxy);
                default -> "Outsize(" + client + ")";
            };
        } else if (Routes.OF_THE_CLIENT.contains(name)) {
            return ofTheClient(method);
        } else if (Routes.FORWARDED.contains(name)) {
            return signed(forward(tableClient, method, arguments));
        } else if (arguments == null
                || !(arguments[0] instanceof DynamoDbRequest request)
                || name.endsWith("Paginator")) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        } else if (Routes.CHANGING_TABLE.contains(name)) {
            return changeTable(method, request);
        } else {
            return runner.apply(Routes.call(engine, request));
        }
    }

    private @Nullable Object ofTheClient(Method method) throws Throwable {
        return switch (method.getName()) {
            case "serviceName" -> Stacking.signedName(client.serviceName());
            case "waiter" -> forward(tableClient, method, null);
            case "close" -> {
                try {
                    client.close();
                } finally {
                    if (!tableClient.equals(client)) {
                        tableClient.close();
                    }
                }
                yield null;
            }
            default -> forward(client, method, null);
        };
    }

    private static @Nullable Object signed(@Nullable Object reply) {
        if (reply instanceof CompletableFuture<?> future) {
            return CompletableFutureUtils.forwardExceptionTo(future.thenApply(Decorator::signed), future);
        }
        return reply instanceof DescribeTableResponse description
                ? Stacking.signed(description.toBuilder()).build()
                : reply;
    }

    /**
     * Forgets the table's facts once the change has been answered, since another call may describe the table while the change
     * is on its way. A change that failed may have been made all the same.
     */
    private @Nullable Object changeTable(Method method, DynamoDbRequest request) throws Throwable {
        Runnable forget =
                () -> request.getValueForField("TableName", String.class).ifPresent(engine.catalog()::forget);
        try {
            Object reply = forward(tableClient, method, new Object[] {request});
            return reply instanceof CompletableFuture<?> future
                    ? CompletableFutureUtils.forwardExceptionTo(
                            future.whenComplete((changed, failure) -> forget.run()), future)
                    : reply;
        } finally {
            forget.run();
        }
    }

    static @Nullable Object forward(Object target, Method method, Object @Nullable [] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw Objects.requireNonNullElse(thrown.getCause(), thrown);
        }
    }
}
