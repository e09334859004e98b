package dev.outsize.it.differential;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;

/** Which way into Outsize is compared. */
enum Mode {
    SYNC,
    ASYNC,
    GATEWAY;

    /** Lets the same operations drive an async client. An error that it throws, rather than returns, fails the test. */
    static DynamoDbClient blocking(DynamoDbAsyncClient async) {
        return (DynamoDbClient) Proxy.newProxyInstance(
                Mode.class.getClassLoader(), new Class<?>[] {DynamoDbClient.class}, (proxy, method, arguments) -> {
                    if (!(arguments[0] instanceof DynamoDbRequest)) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    return await((CompletableFuture<?>) DynamoDbAsyncClient.class
                            .getMethod(method.getName(), method.getParameterTypes())
                            .invoke(async, arguments));
                });
    }

    static <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
