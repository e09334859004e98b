package dev.outsize.internal.client;

import dev.outsize.PackedAttributeException;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.exchange.Exchange;
import dev.outsize.internal.expression.ConditionExpression;
import dev.outsize.internal.expression.Placeholders;
import dev.outsize.internal.expression.Projection;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.table.Packing;
import dev.outsize.internal.task.Task;
import dev.outsize.internal.transport.SdkFeatures;
import java.util.Set;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.ExportTableToPointInTimeRequest;
import software.amazon.awssdk.services.dynamodb.model.ExportTableToPointInTimeResponse;
import software.amazon.awssdk.services.dynamodb.model.FilterSpecification;

/** {@code ExportTableToPointInTime}. */
final class ExportTable {
    private ExportTable() {}

    /** An export holds rows as they are stored. Its filter cannot be guarded, as nobody would check the result. */
    static Task<ExportTableToPointInTimeResponse> run(Exchange exchange, ExportTableToPointInTimeRequest request) {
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
}
