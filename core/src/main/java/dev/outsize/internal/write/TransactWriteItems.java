package dev.outsize.internal.write;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Meter;
import dev.outsize.internal.transport.TableNames;
import dev.outsize.internal.value.ValueWriter;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsResponse;

/**
 * {@code TransactWriteItems}. The parts are stored first, outside the transaction and its 4 MB. A transaction that the client has
 * found to fail is sent all the same, since only DynamoDB knows the other actions' reasons, and whether the token has been used.
 */
public final class TransactWriteItems {
    private static final int MAX_ACTIONS = 100;

    private TransactWriteItems() {}

    public static Task<TransactWriteItemsResponse> run(Exchange exchange, TransactWriteItemsRequest request) {
        ClientToken token = new ClientToken(exchange, request);
        if (request.transactItems().size() > MAX_ACTIONS) {
            // DynamoDB will refuse it, so its parts would only be orphans.
            return send(exchange, request);
        } else if (token.hasCommitted()) {
            return Task.of(TransactWriteItemsResponse.builder().build());
        }
        List<Write> writes =
                request.transactItems().stream().map(TransactActions::toWrite).toList();
        ValueWriter afresh = exchange.writer(WriteValues.blobBytes(writes));
        ValueWriter writer =
                request.clientRequestToken() == null ? afresh : afresh.underToken(request.clientRequestToken());
        BiFunction<Stored, @Nullable String, Task<TransactWriteItemsResponse>> send = (stored, under) -> stored.send(
                request.toBuilder()
                        .transactItems(IntStream.range(0, writes.size())
                                .mapToObj(i -> TransactActions.with(
                                        request.transactItems().get(i), stored.request(i)))
                                .toList())
                        .clientRequestToken(under)
                        .returnConsumedCapacity(ReturnConsumedCapacity.INDEXES)
                        .build(),
                commit -> send(exchange, commit));
        return Preparer.of(exchange, writer, writes)
                .then(changes -> new Commit<>(
                                exchange, writer, changes, stored -> token.send(stored, send), Commit.MAX_ATTEMPTS)
                        .run(Basis.FIRST))
                .map(done -> {
                    TransactWriteItemsResponse reply = Objects.requireNonNullElseGet(
                            done.reply(),
                            () -> TransactWriteItemsResponse.builder().build());
                    exchange.meter.addAll(reply.consumedCapacity());
                    token.committed(done.writes());
                    done.writes()
                            .forEach(write ->
                                    new WrittenSize(write).report(exchange, writeUnits(write, done.writes(), reply)));
                    return reply.toBuilder()
                            .consumedCapacity(exchange.meter.perTable(request.returnConsumedCapacity()))
                            .build();
                });
    }

    private static Task<TransactWriteItemsResponse> send(Exchange exchange, TransactWriteItemsRequest request) {
        return exchange.dynamo.send(
                request, DynamoDbClient::transactWriteItems, DynamoDbAsyncClient::transactWriteItems);
    }

    /** Capacity comes by table, and doubled. It tells a row's size only where that row is its table's one action. */
    private static double writeUnits(Prepared write, List<Prepared> all, TransactWriteItemsResponse reply) {
        String table = write.table().name();
        if (all.stream().filter(other -> other.table().name().equals(table)).count() > 1) {
            return 0;
        }
        return reply.consumedCapacity().stream()
                .filter(consumed ->
                        TableNames.nameOf(String.valueOf(consumed.tableName())).equals(table))
                .mapToDouble(consumed -> Meter.tableShare(consumed) / 2)
                .sum();
    }
}
