package dev.outsize.internal.dialect;

import dev.outsize.ConfigurationException;
import dev.outsize.WriteCommittedException;
import dev.outsize.internal.blob.BlobTokens;
import dev.outsize.internal.dialect.Statement.Verb;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.exchange.Reading;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.read.StoredRow;
import dev.outsize.internal.read.Unpacker;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.task.Task;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.ExecuteStatementResponse;

/**
 * {@code ExecuteStatement}, and what the three PartiQL operations share.
 *
 * <p>A statement about a table with no rules goes to DynamoDB as it is, so it needs only the IAM actions of PartiQL. If
 * its reply shows that the table has packed values after all, those are still unpacked.
 */
public final class Statements {
    private Statements() {}

    public static Task<ExecuteStatementResponse> execute(Exchange exchange, ExecuteStatementRequest request) {
        if (NextToken.isOurs(request.nextToken())
                || needsTranslation(exchange, request.statement(), request.parameters())) {
            return translated(exchange, request);
        }
        return exchange.dynamo
                .send(request, DynamoDbClient::executeStatement, DynamoDbAsyncClient::executeStatement)
                .then(reply -> {
                    if (reply.items().stream().noneMatch(Statements::isRaw)) {
                        return Task.of(reply);
                    }
                    return isSelect(request.statement()) && request.nextToken() == null
                            ? translated(exchange, request)
                            : unpacked(exchange, request.statement(), request.parameters(), reply.items())
                                    .map(items -> reply.copy(copy -> copy.items(items)));
                })
                .recover(ConditionalCheckFailedException.class, failed -> {
                    if (!isRaw(failed.item())) {
                        throw failed;
                    }
                    return translated(exchange, request);
                });
    }

    private static Task<ExecuteStatementResponse> translated(Exchange exchange, ExecuteStatementRequest request) {
        Statement statement = StatementParser.parse(request.statement(), request.parameters());
        if (request.limit() != null && request.limit() < 1) {
            throw Invalid.member("limit", "Member must have value greater than or equal to 1");
        }
        return table(exchange, statement).then(table -> {
            Task<ExecuteStatementResponse.Builder> reply = statement.verb() == Verb.SELECT
                    ? SelectPage.read(exchange, request, statement, table)
                    : new ItemStatement(statement, table, request.returnValuesOnConditionCheckFailureAsString())
                            .run(exchange, null, request.returnConsumedCapacity())
                            .map(item -> ExecuteStatementResponse.builder()
                                    .items(item.stream().toList()));
            return reply.map(built -> built.consumedCapacity(
                            exchange.meter.total(table.name(), request.returnConsumedCapacity()))
                    .build());
        });
    }

    /** Any mention of a table that has rules counts, since a statement misjudged the other way would answer wrongly. */
    static boolean needsTranslation(Exchange exchange, @Nullable String statement, List<AttributeValue> parameters) {
        return parameters.stream().anyMatch(parameter -> Envelope.resembles(parameter) || BlobTokens.isToken(parameter))
                || exchange.catalog.anyWithRules(table -> Pattern.compile(
                                "(?<![\\w-])" + Pattern.quote(table) + "(?![\\w-])", Pattern.CASE_INSENSITIVE)
                        .matcher(String.valueOf(statement))
                        .find());
    }

    static boolean isSelect(String statement) {
        return statement.stripLeading().regionMatches(true, 0, "SELECT", 0, "SELECT".length());
    }

    static boolean isRaw(Map<String, AttributeValue> row) {
        return row.containsKey(PartRow.KIND) || StoredRow.hasEnvelopes(row);
    }

    /** Unpacks what DynamoDB returned for a statement that cannot be run again. */
    static Task<List<Map<String, AttributeValue>>> unpacked(
            Exchange exchange, String text, List<AttributeValue> parameters, List<Map<String, AttributeValue>> rows) {
        boolean select = isSelect(text);
        return Task.defer(() -> Task.of(StatementParser.parse(text, parameters)))
                .then(statement -> table(exchange, statement).then(table -> {
                    if (select && !statement.columns().isEmpty()) {
                        throw new ConfigurationException(
                                "Table " + Printable.quote(table.name())
                                        + " holds packed values, but this client has no rule for it, so a page of the select cannot be unpacked. Give the table its rules, or packOnOverflow().");
                    }
                    List<StoredRow> stored = rows.stream()
                            .filter(row -> !row.containsKey(PartRow.KIND)
                                    && !table.keys().isReserved(row))
                            .map(row -> StoredRow.whole(
                                    table,
                                    select
                                            ? row
                                            : statement.target(table.keys()).key(),
                                    row))
                            .toList();
                    return Unpacker.unpack(exchange, stored, select ? Reading.EVENTUAL : Reading.REPLACED);
                }))
                .recover(SdkException.class, unreadable -> {
                    throw select ? unreadable : new WriteCommittedException(unreadable);
                });
    }

    /** A statement's meaning depends on the table's real keys, which a schema need not declare. */
    static Task<DescribedTable> table(Exchange exchange, Statement statement) {
        return exchange.table(statement.table()).then(exchange::described).map(DescribedTable.class::cast);
    }

    static void requireCount(String member, List<?> statements, int most) {
        if (statements.isEmpty()
                || statements.size() > most
                || statements.stream().anyMatch(Objects::isNull)) {
            throw Invalid.member(
                    member,
                    statements.isEmpty()
                            ? "Member must have length greater than or equal to 1"
                            : "Member must have length less than or equal to " + most);
        }
    }

    /** Whether the statements all read. If not, they all write. */
    static boolean areReads(List<Statement> statements) {
        long reads = statements.stream()
                .filter(statement -> statement.verb() == Verb.SELECT)
                .count();
        if (reads > 0 && reads < statements.size()) {
            throw Invalid.request(
                    "Read and write requests together in the same batch or transaction are not supported.");
        }
        return reads > 0;
    }
}
