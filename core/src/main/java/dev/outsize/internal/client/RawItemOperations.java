package dev.outsize.internal.client;

import dev.outsize.OutsizeException;
import dev.outsize.PackedAttributeException;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.Projection;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.read.StoredRow;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.SdkFeatures;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchExecuteStatementResponse;
import software.amazon.awssdk.services.dynamodb.model.CancellationReason;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementResponse;
import software.amazon.awssdk.services.dynamodb.model.ExecuteTransactionRequest;
import software.amazon.awssdk.services.dynamodb.model.ExecuteTransactionResponse;
import software.amazon.awssdk.services.dynamodb.model.ExportTableToPointInTimeRequest;
import software.amazon.awssdk.services.dynamodb.model.ExportTableToPointInTimeResponse;
import software.amazon.awssdk.services.dynamodb.model.FilterSpecification;
import software.amazon.awssdk.services.dynamodb.model.ItemResponse;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/**
 * PartiQL and exports, whose items Outsize cannot pack or unpack. They are refused where they could meet a
 * packed value. Otherwise they are sent, and refused afterwards if they bring back something of Outsize's.
 */
public final class RawItemOperations {
    private RawItemOperations() {}

    public static Task<ExecuteStatementResponse> executeStatement(Exchange exchange, ExecuteStatementRequest request) {
        check(exchange, request.statement(), request.parameters());
        return checked(
                exchange.dynamo.send(request, DynamoDbClient::executeStatement, DynamoDbAsyncClient::executeStatement),
                reply -> reply.items().stream());
    }

    public static Task<BatchExecuteStatementResponse> batchExecuteStatement(
            Exchange exchange, BatchExecuteStatementRequest request) {
        request.statements().forEach(each -> check(exchange, each.statement(), each.parameters()));
        return checked(
                exchange.dynamo.send(
                        request, DynamoDbClient::batchExecuteStatement, DynamoDbAsyncClient::batchExecuteStatement),
                reply -> reply.responses().stream()
                        .map(each -> each.error() == null
                                ? each.item()
                                : each.error().item()));
    }

    public static Task<ExecuteTransactionResponse> executeTransaction(
            Exchange exchange, ExecuteTransactionRequest request) {
        request.transactStatements().forEach(each -> check(exchange, each.statement(), each.parameters()));
        return checked(
                exchange.dynamo.send(
                        request, DynamoDbClient::executeTransaction, DynamoDbAsyncClient::executeTransaction),
                reply -> reply.responses().stream().filter(Objects::nonNull).map(ItemResponse::item));
    }

    /** An export holds rows as they are stored. Its filter cannot be guarded, as nobody would check the result. */
    public static Task<ExportTableToPointInTimeResponse> exportTable(
            Exchange exchange, ExportTableToPointInTimeRequest request) {
        Task<ExportTableToPointInTimeResponse> export = exchange.dynamo.send(
                request, DynamoDbClient::exportTableToPointInTime, DynamoDbAsyncClient::exportTableToPointInTime);
        FilterSpecification filter = SdkFeatures.EXPORT_FILTERS ? request.filterSpecification() : null;
        if (filter == null
                || request.tableArn() == null
                || exchange.catalog.rules(request.tableArn()).isEmpty()) {
            return export;
        }
        return exchange.table(request.tableArn()).then(table -> {
            Placeholders placeholders =
                    new Placeholders(filter.expressionAttributeNames(), filter.expressionAttributeValues());
            Set<String> inspected = filter.filterExpression() == null
                    ? Set.of()
                    : ConditionExpression.parse(filter.filterExpression()).inspected(placeholders);
            for (String attribute : inspected) {
                Packing rule = table.rules().byAttribute().get(attribute);
                if (rule != null) {
                    throw new PackedAttributeException(
                            attribute,
                            "Attribute " + Printable.quote(attribute) + " of table " + Printable.quote(table.name())
                                    + " is " + rule
                                    + ", so an export's filter cannot look inside it. Export it, and filter the result.");
                }
            }
            if ((table.rules().otherwise() != null && inspected.stream().anyMatch(table::mayBePacked))
                    || Projection.looksInside(filter.projectionExpression())) {
                throw new RequestRefusedException(
                        "The export's filter or projection could look inside a packed value of table "
                                + Printable.quote(table.name()) + ". Export whole attributes, and filter the result.");
            }
            return export;
        });
    }

    /** Any mention of the table's name counts, since a statement misjudged the other way would answer wrongly. */
    private static void check(Exchange exchange, @Nullable String statement, List<AttributeValue> parameters) {
        boolean mentionsRuled = exchange.catalog.anyWithRules(
                table -> Pattern.compile("(?<![\\w-])" + Pattern.quote(table) + "(?![\\w-])", Pattern.CASE_INSENSITIVE)
                        .matcher(String.valueOf(statement))
                        .find());
        if (mentionsRuled || parameters.stream().anyMatch(Envelope::resembles)) {
            throw new RequestRefusedException(
                    "PartiQL cannot be used on a table that has packed attributes, or with a value"
                            + " that starts like one of Outsize's envelopes. Use the item operations and expressions instead.");
        }
    }

    private static <R> Task<R> checked(Task<R> call, Function<R, Stream<Map<String, AttributeValue>>> rows) {
        return call.map(reply -> {
                    requirePlain(rows.apply(reply));
                    return reply;
                })
                .recover(DynamoDbException.class, failure -> {
                    if (failure instanceof ConditionalCheckFailedException failed) {
                        requirePlain(Stream.of(failed.item()));
                    } else if (failure instanceof TransactionCanceledException cancelled) {
                        requirePlain(cancelled.cancellationReasons().stream().map(CancellationReason::item));
                    }
                    throw failure;
                });
    }

    private static void requirePlain(Stream<Map<String, AttributeValue>> rows) {
        if (rows.anyMatch(row -> row.containsKey(PartRow.KIND) || StoredRow.hasEnvelopes(row))) {
            throw new OutsizeException(
                    "The PartiQL statement was sent, but its reply holds packed values or part rows, which"
                            + " PartiQL cannot unpack. Use the item operations and expressions on this table instead.");
        }
    }
}
