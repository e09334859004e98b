package dev.outsize.internal.dialect;

import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.read.TransactGetItems;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.write.TransactWriteItems;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ExecuteTransactionRequest;
import software.amazon.awssdk.services.dynamodb.model.ExecuteTransactionResponse;
import software.amazon.awssdk.services.dynamodb.model.ItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ParameterizedStatement;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/** {@code ExecuteTransaction}, as a transaction of gets or of writes. */
public final class StatementTransaction {
    private static final int MAX_STATEMENTS = 100;

    private StatementTransaction() {}

    public static Task<ExecuteTransactionResponse> run(Exchange exchange, ExecuteTransactionRequest request) {
        Statements.requireCount("transactStatements", request.transactStatements(), MAX_STATEMENTS);
        if (request.transactStatements().stream()
                .anyMatch(each -> Statements.needsTranslation(exchange, each.statement(), each.parameters()))) {
            return translated(exchange, request);
        }
        // Only reads and cancelled writes return items, so either can be run again.
        return exchange.dynamo
                .send(request, DynamoDbClient::executeTransaction, DynamoDbAsyncClient::executeTransaction)
                .map(Optional::of)
                .recover(TransactionCanceledException.class, cancelled -> {
                    if (cancelled.cancellationReasons().stream()
                            .map(CancellationReason::item)
                            .noneMatch(Statements::isRaw)) {
                        throw cancelled;
                    }
                    return Task.of(Optional.empty());
                })
                .then(reply -> reply.filter(plain -> plain.responses().stream()
                                .filter(Objects::nonNull)
                                .map(ItemResponse::item)
                                .noneMatch(Statements::isRaw))
                        .map(Task::of)
                        .orElseGet(() -> translated(exchange, request)));
    }

    private static Task<ExecuteTransactionResponse> translated(Exchange exchange, ExecuteTransactionRequest request) {
        List<ParameterizedStatement> given = request.transactStatements();
        List<Statement> statements = given.stream()
                .map(each -> StatementParser.parse(each.statement(), each.parameters()))
                .toList();
        boolean reads = Statements.areReads(statements);
        return Task.each(
                        IntStream.range(0, given.size()).boxed().toList(),
                        1,
                        i -> ItemStatement.of(
                                exchange,
                                statements.get(i),
                                given.get(i).returnValuesOnConditionCheckFailureAsString()))
                .then(ready -> reads ? read(exchange, request, ready) : write(exchange, request, ready));
    }

    private static Task<ExecuteTransactionResponse> read(
            Exchange exchange, ExecuteTransactionRequest request, List<ItemStatement> selects) {
        return TransactGetItems.run(
                        exchange,
                        TransactGetItemsRequest.builder()
                                .transactItems(selects.stream()
                                        .map(ItemStatement::asGet)
                                        .toList())
                                .returnConsumedCapacity(request.returnConsumedCapacity())
                                .build())
                .map(reply -> {
                    List<ItemResponse> items = new ArrayList<>();
                    for (int i = 0; i < selects.size(); i++) {
                        ItemResponse found = reply.responses().get(i);
                        items.add(ItemResponse.builder()
                                .item(
                                        found == null || !found.hasItem()
                                                ? null
                                                : selects.get(i)
                                                        .selected(found.item())
                                                        .orElse(null))
                                .build());
                    }
                    return ExecuteTransactionResponse.builder()
                            .responses(items)
                            .consumedCapacity(reply.consumedCapacity())
                            .build();
                });
    }

    private static Task<ExecuteTransactionResponse> write(
            Exchange exchange, ExecuteTransactionRequest request, List<ItemStatement> writes) {
        return TransactWriteItems.run(
                        exchange,
                        TransactWriteItemsRequest.builder()
                                .transactItems(writes.stream()
                                        .map(ItemStatement::asAction)
                                        .toList())
                                .clientRequestToken(request.clientRequestToken())
                                .returnConsumedCapacity(request.returnConsumedCapacity())
                                .build())
                .map(reply -> ExecuteTransactionResponse.builder()
                        .responses(List.of())
                        .consumedCapacity(reply.consumedCapacity())
                        .build())
                .recover(TransactionCanceledException.class, cancelled -> {
                    throw withDuplicates(cancelled, writes);
                });
    }

    /** An insert's only condition is that its item is new. */
    private static DynamoDbException withDuplicates(
            TransactionCanceledException cancelled, List<ItemStatement> writes) {
        List<CancellationReason> reasons = new ArrayList<>(cancelled.cancellationReasons());
        for (int i = 0; i < Math.min(reasons.size(), writes.size()); i++) {
            if (writes.get(i).statement.verb() == Statement.Verb.INSERT
                    && "ConditionalCheckFailed".equals(reasons.get(i).code())) {
                reasons.set(
                        i,
                        reasons.get(i)
                                .copy(reason -> reason.code("DuplicateItem").message(ItemStatement.DUPLICATE)));
            }
        }
        return reasons.equals(cancelled.cancellationReasons())
                ? cancelled
                : Invalid.error(
                        TransactionCanceledException.builder().cancellationReasons(reasons),
                        "TransactionCanceledException",
                        "Transaction cancelled, please refer cancellation reasons for specific reasons "
                                + reasons.stream().map(CancellationReason::code).toList());
    }
}
