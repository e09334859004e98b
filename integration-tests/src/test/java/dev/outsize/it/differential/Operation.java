package dev.outsize.it.differential;

import java.util.function.BiFunction;
import java.util.function.Function;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * One step, which can be run on either table.
 *
 * @param request the request, given a table's name
 * @param send gives what is compared of the replies
 * @param sendOnStock the same, unless the server needs another way to the right answer
 *
 */
record Operation<R>(
        Function<String, R> request,
        BiFunction<DynamoDbClient, R, Object> send,
        BiFunction<DynamoDbClient, R, Object> sendOnStock) {

    static <R> Operation<R> of(Function<String, R> request, BiFunction<DynamoDbClient, R, Object> send) {
        return new Operation<>(request, send, send);
    }

    Operation<R> expecting(BiFunction<DynamoDbClient, R, Object> reference) {
        return new Operation<>(request, send, reference);
    }

    Object runOnStock(DynamoDbClient client, String table) {
        return sendOnStock.apply(client, request.apply(table));
    }

    Object run(DynamoDbClient client, String table) {
        return send.apply(client, request.apply(table));
    }
}
