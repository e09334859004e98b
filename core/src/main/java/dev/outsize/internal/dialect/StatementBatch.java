package dev.outsize.internal.dialect;

import static java.util.Objects.requireNonNull;

import dev.outsize.LeaseExpiredException;
import dev.outsize.OutsizeException;
import dev.outsize.UnreadableValueException;
import dev.outsize.WriteCommittedException;
import dev.outsize.WriteConflictException;
import dev.outsize.WriteOutcomeUnknownException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.Refusals;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.BatchExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchExecuteStatementResponse;
import software.amazon.awssdk.services.dynamodb.model.BatchStatementError;
import software.amazon.awssdk.services.dynamodb.model.BatchStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchStatementResponse;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;

/** {@code BatchExecuteStatement}. Each statement succeeds or fails by itself. */
public final class StatementBatch {
    private static final int MAX_STATEMENTS = 25;
    private static final int CONCURRENCY = 8;

    /** A statement that is ready to run, or else its error. */
    private record Entry(
            BatchStatementRequest given,
            @Nullable ItemStatement ready,
            @Nullable BatchStatementResponse failed) {}

    private StatementBatch() {}

    public static Task<BatchExecuteStatementResponse> run(Exchange exchange, BatchExecuteStatementRequest request) {
        Statements.requireCount("statements", request.statements(), MAX_STATEMENTS);
        if (request.statements().stream()
                .noneMatch(each -> Statements.needsTranslation(exchange, each.statement(), each.parameters()))) {
            return exchange.dynamo
                    .send(request, DynamoDbClient::batchExecuteStatement, DynamoDbAsyncClient::batchExecuteStatement)
                    .then(reply -> Task.each(
                                    IntStream.range(0, reply.responses().size())
                                            .boxed()
                                            .toList(),
                                    1,
                                    i -> unpacked(
                                            exchange,
                                            request.statements().get(i),
                                            reply.responses().get(i)))
                            .map(responses -> reply.copy(copy -> copy.responses(responses))));
        }
        return Task.each(request.statements(), 1, given -> prepare(exchange, given))
                .then(entries -> {
                    List<ItemStatement> ready = entries.stream()
                            .map(Entry::ready)
                            .filter(Objects::nonNull)
                            .toList();
                    Statements.areReads(
                            ready.stream().map(each -> each.statement).toList());
                    List<List<Object>> keys = ready.stream()
                            .filter(each -> each.table.keys().isWellFormed(each.target.key()))
                            .map(each -> List.<Object>of(
                                    each.table.name(), each.table.keys().keyOf(each.target.key())))
                            .toList();
                    if (Set.copyOf(keys).size() < keys.size()) {
                        throw Invalid.request("Provided list of item keys contains duplicates");
                    }
                    return Task.each(
                            entries, CONCURRENCY, entry -> run(exchange, entry, request.returnConsumedCapacity()));
                })
                .map(responses -> BatchExecuteStatementResponse.builder()
                        .responses(responses)
                        .consumedCapacity(exchange.meter.perTable(request.returnConsumedCapacity()))
                        .build());
    }

    private static Task<BatchStatementResponse> unpacked(
            Exchange exchange, BatchStatementRequest given, BatchStatementResponse response) {
        if (!Statements.isRaw(
                response.error() == null ? response.item() : response.error().item())) {
            return Task.of(response);
        }
        if (response.error() != null || Statements.isSelect(given.statement())) {
            return prepare(exchange, given).then(entry -> run(exchange, entry, null));
        }
        return Statements.unpacked(exchange, given.statement(), given.parameters(), List.of(response.item()))
                .map(items -> response.copy(copy -> copy.item(items.get(0))))
                .recover(WriteCommittedException.class, unreadable -> Task.of(response.copy(copy -> copy.item(null))));
    }

    private static Task<Entry> prepare(Exchange exchange, BatchStatementRequest given) {
        return Task.defer(() -> ItemStatement.of(
                        exchange,
                        StatementParser.parse(given.statement(), given.parameters()),
                        given.returnValuesOnConditionCheckFailureAsString()))
                .map(ready -> new Entry(given, ready, null))
                .recover(
                        SdkException.class,
                        failure -> Task.of(new Entry(
                                given,
                                null,
                                BatchStatementResponse.builder()
                                        .error(errorOf(failure))
                                        .build())));
    }

    private static Task<BatchStatementResponse> run(
            Exchange exchange, Entry entry, @Nullable ReturnConsumedCapacity capacity) {
        ItemStatement ready = entry.ready;
        if (ready == null) {
            return Task.of(requireNonNull(entry.failed));
        }
        BatchStatementResponse.Builder response =
                BatchStatementResponse.builder().tableName(ready.table.name());
        return Task.defer(() -> ready.run(exchange, entry.given.consistentRead(), capacity))
                .map(item -> response.item(item.orElse(null)).build())
                .recover(
                        SdkException.class,
                        failure -> Task.of((failure instanceof WriteCommittedException
                                        ? response
                                        : response.error(errorOf(failure)))
                                .build()));
    }

    /** The other statements' outcomes must not be lost, so nothing but a cancellation ends the call. */
    private static BatchStatementError errorOf(SdkException failure) {
        if (failure instanceof AbortedException) {
            throw failure;
        }
        if (failure instanceof WriteOutcomeUnknownException || Refusals.mayHaveLanded(failure)) {
            return BatchStatementError.builder()
                    .code("InternalServerError")
                    .message("If the statement writes, it may have been applied. " + failure.getMessage())
                    .build();
        }
        BatchStatementError.Builder error = BatchStatementError.builder();
        if (failure instanceof DynamoDbException refusal && refusal.awsErrorDetails() != null) {
            String code = String.valueOf(refusal.awsErrorDetails().errorCode()).replace("Exception", "");
            return error.code(code.equals("Validation") || code.equals("Throttling") ? code + "Error" : code)
                    .message(refusal.awsErrorDetails().errorMessage())
                    .item(
                            failure instanceof ConditionalCheckFailedException failed && failed.hasItem()
                                    ? failed.item()
                                    : null)
                    .build();
        }
        boolean busy = failure instanceof WriteConflictException || failure instanceof LeaseExpiredException;
        boolean invalid = failure instanceof OutsizeException && !(failure instanceof UnreadableValueException);
        return error.code(busy ? "ThrottlingError" : invalid ? "ValidationError" : "InternalServerError")
                .message(failure.getMessage())
                .build();
    }
}
