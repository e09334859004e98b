package dev.outsize.internal.dialect;

import dev.outsize.internal.dialect.Statement.Verb;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.expression.Condition;
import dev.outsize.internal.expression.Operand;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.read.GetItem;
import dev.outsize.internal.table.DescribedTable;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.write.DeleteItem;
import dev.outsize.internal.write.PutItem;
import dev.outsize.internal.write.UpdateItem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.DuplicateItemException;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.TransactGetItem;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** A statement about one item, as an ordinary operation or as an action of a transaction. */
final class ItemStatement {
    static final String DUPLICATE = "Duplicate primary key exists in table";

    final Statement statement;
    final DescribedTable table;
    final Statement.Target target;
    private final @Nullable String oldItemOnFailure;
    private final @Nullable String condition;
    private final @Nullable String projection;
    private final @Nullable Map<String, String> names;
    private final @Nullable Map<String, AttributeValue> values;

    ItemStatement(Statement statement, DescribedTable table, @Nullable String oldItemOnFailure) {
        this.statement = statement;
        this.table = table;
        this.target = statement.target(table.keys());
        this.oldItemOnFailure = oldItemOnFailure;
        this.condition = Spelling.text(conditions());
        this.projection = statement.verb() == Verb.SELECT ? statement.projection(target.rest()) : null;
        this.names = statement.spelling().names(condition, projection, statement.update());
        this.values = statement.spelling().values(condition, statement.update());
    }

    static Task<ItemStatement> of(Exchange exchange, Statement statement, @Nullable String oldItemOnFailure) {
        return Statements.table(exchange, statement)
                .map(table -> new ItemStatement(statement, table, oldItemOnFailure));
    }

    /** An insert replaces no item, an update creates none, and it is no error to delete one that is missing. */
    private List<Condition> conditions() {
        Operand key = statement.spelling().path(table.keys().partition());
        Condition missing = Spelling.term(Condition.Operator.NOT_EXISTS, key);
        List<Condition> rest = target.rest();
        if (statement.verb() == Verb.EXISTS && rest.isEmpty()) {
            throw Invalid.request("EXISTS() must contain a single item read with additional condition");
        }
        return switch (statement.verb()) {
            case SELECT -> List.of();
            case INSERT -> List.of(missing);
            case UPDATE, EXISTS ->
                Stream.concat(Stream.of(Spelling.term(Condition.Operator.EXISTS, key)), rest.stream())
                        .toList();
            case DELETE ->
                rest.isEmpty() ? rest : List.of(Spelling.join(false, List.of(missing, Spelling.join(true, rest))));
        };
    }

    /** Gives the item that the statement returns, if any, and adds the capacity to the exchange's. */
    Task<Optional<Map<String, AttributeValue>>> run(
            Exchange exchange, @Nullable Boolean consistent, @Nullable ReturnConsumedCapacity capacity) {
        BiFunction<Map<String, AttributeValue>, @Nullable ConsumedCapacity, Optional<Map<String, AttributeValue>>>
                returned = (item, consumed) -> {
                    exchange.meter.add(consumed);
                    return Optional.of(item).filter(attributes -> !attributes.isEmpty());
                };
        return switch (statement.verb()) {
            case SELECT ->
                GetItem.run(
                                exchange.step(),
                                GetItemRequest.builder()
                                        .tableName(table.id())
                                        .key(target.key())
                                        .projectionExpression(projection)
                                        .expressionAttributeNames(names)
                                        .consistentRead(consistent)
                                        .returnConsumedCapacity(capacity)
                                        .build())
                        .map(reply -> {
                            exchange.meter.add(reply.consumedCapacity());
                            return reply.hasItem() ? selected(reply.item()) : Optional.empty();
                        });
            case INSERT ->
                PutItem.run(
                                exchange.step(),
                                PutItemRequest.builder()
                                        .tableName(table.id())
                                        .item(statement.item())
                                        .conditionExpression(condition)
                                        .expressionAttributeNames(names)
                                        .returnConsumedCapacity(capacity)
                                        .build())
                        .map(reply -> returned.apply(Map.of(), reply.consumedCapacity()))
                        .recover(ConditionalCheckFailedException.class, exists -> {
                            throw Invalid.error(DuplicateItemException.builder(), "DuplicateItemException", DUPLICATE);
                        });
            case UPDATE ->
                UpdateItem.run(
                                exchange.step(),
                                UpdateItemRequest.builder()
                                        .tableName(table.id())
                                        .key(target.key())
                                        .updateExpression(statement.update())
                                        .conditionExpression(condition)
                                        .expressionAttributeNames(names)
                                        .expressionAttributeValues(values)
                                        .returnValues(statement.returning())
                                        .returnValuesOnConditionCheckFailure(oldItemOnFailure)
                                        .returnConsumedCapacity(capacity)
                                        .build())
                        .map(reply -> returned.apply(reply.attributes(), reply.consumedCapacity()));
            case DELETE ->
                DeleteItem.run(
                                exchange.step(),
                                DeleteItemRequest.builder()
                                        .tableName(table.id())
                                        .key(target.key())
                                        .conditionExpression(condition)
                                        .expressionAttributeNames(names)
                                        .expressionAttributeValues(values)
                                        .returnValues(statement.returning())
                                        .returnValuesOnConditionCheckFailure(oldItemOnFailure)
                                        .returnConsumedCapacity(capacity)
                                        .build())
                        .map(reply -> returned.apply(reply.attributes(), reply.consumedCapacity()));
            case EXISTS -> throw Invalid.request("EXISTS can only be used in ExecuteTransaction write requests.");
        };
    }

    Optional<Map<String, AttributeValue>> selected(Map<String, AttributeValue> fetched) {
        return statement.result(fetched, target.rest());
    }

    TransactGetItem asGet() {
        return TransactGetItem.builder()
                .get(get -> get.tableName(table.id())
                        .key(target.key())
                        .projectionExpression(projection)
                        .expressionAttributeNames(names))
                .build();
    }

    TransactWriteItem asAction() {
        if (statement.returning() != ReturnValue.NONE) {
            throw Invalid.request("RETURNING clause is not supported in ExecuteTransaction.");
        }
        TransactWriteItem.Builder action = TransactWriteItem.builder();
        switch (statement.verb()) {
            case INSERT ->
                action.put(put -> put.tableName(table.id())
                        .item(statement.item())
                        .conditionExpression(condition)
                        .expressionAttributeNames(names)
                        .returnValuesOnConditionCheckFailure(oldItemOnFailure));
            case UPDATE ->
                action.update(update -> update.tableName(table.id())
                        .key(target.key())
                        .updateExpression(statement.update())
                        .conditionExpression(condition)
                        .expressionAttributeNames(names)
                        .expressionAttributeValues(values)
                        .returnValuesOnConditionCheckFailure(oldItemOnFailure));
            case DELETE ->
                action.delete(delete -> delete.tableName(table.id())
                        .key(target.key())
                        .conditionExpression(condition)
                        .expressionAttributeNames(names)
                        .expressionAttributeValues(values)
                        .returnValuesOnConditionCheckFailure(oldItemOnFailure));
            default ->
                action.conditionCheck(check -> check.tableName(table.id())
                        .key(target.key())
                        .conditionExpression(condition)
                        .expressionAttributeNames(names)
                        .expressionAttributeValues(values)
                        .returnValuesOnConditionCheckFailure(oldItemOnFailure));
        }
        return action.build();
    }
}
