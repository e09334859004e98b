package dev.outsize.internal.cleanup;

import static java.util.Objects.requireNonNull;

import dev.outsize.ConfigurationException;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.task.Unit;
import dev.outsize.internal.transport.Dynamo;
import dev.outsize.internal.transport.TableNames;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.model.DescribeTableRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;

/** The claim that a table in this account and Region is gone. */
record DroppedTable(String account, String region) {
    private static final Pattern ACCOUNT = Pattern.compile("[0-9]{12}");
    private static final Pattern REGION = Pattern.compile("[a-z][a-z0-9-]{0,63}");

    DroppedTable {
        if (!ACCOUNT.matcher(requireNonNull(account, "account")).matches()) {
            throw new ConfigurationException(
                    "The dropped table's account is " + Printable.quote(account) + ". Give its twelve digits.");
        } else if (!REGION.matcher(requireNonNull(region, "region")).matches()) {
            throw new ConfigurationException(
                    "The dropped table's Region is " + Printable.quote(region) + ". Give a name such as eu-west-1.");
        }
    }

    /** Fails unless the claim is true. Any table is missing to a client that looks in another account or Region. */
    Task<Unit> verify(Dynamo dynamo, String tableId) {
        String name = TableNames.nameOf(tableId);
        String arn = Backups.arn(account, region, name);
        return regionOf(dynamo)
                .then(asked -> {
                    if (!asked.equals(region)) {
                        throw new RequestRefusedException("The client is for Region " + Printable.quote(asked)
                                + ", so it cannot tell" + " whether table " + Printable.quote(name) + " is gone from "
                                + region + ". Use a client for that Region.");
                    }
                    return requireMissing(dynamo, tableId);
                })
                .then(missing -> requireMissing(dynamo, arn).recover(DynamoDbException.class, failure -> {
                    String message = String.valueOf(failure.getMessage());
                    if (message.contains("must satisfy regular expression pattern")) {
                        // A server that takes no ARN for a name has only one account.
                        return Task.unit();
                    }
                    throw new RequestRefusedException("DynamoDB does not confirm that " + Printable.quote(arn)
                            + " is gone. Check the account, and use credentials of it. The cause: "
                            + Tally.oneLine(message));
                }));
    }

    static Task<Unit> requireMissing(Dynamo dynamo, String tableId) {
        return dynamo.describeTable(tableId)
                .<Unit>map(table -> {
                    throw new RequestRefusedException(
                            "Table " + Printable.quote(tableId) + " exists, and is " + table.tableStatusAsString()
                                    + ". Run the clean-up without tableDropped, or once the table is gone.");
                })
                .recover(ResourceNotFoundException.class, missing -> Task.unit());
    }

    /** Asks the client itself, and sends nothing. */
    private static Task<String> regionOf(Dynamo dynamo) {
        return dynamo.send(
                        DescribeTableRequest.builder().build(),
                        (client, unsent) -> client.serviceClientConfiguration().region(),
                        (client, unsent) -> CompletableFuture.completedFuture(
                                client.serviceClientConfiguration().region()))
                .map(Region::id);
    }
}
