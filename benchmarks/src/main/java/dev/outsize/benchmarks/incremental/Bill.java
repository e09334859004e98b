package dev.outsize.benchmarks.incremental;

import dev.outsize.maintenance.Prices;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** Adds up the units that the server reports, and the requests to S3, whoever asked for them. */
final class Bill implements ExecutionInterceptor {
    private static final Set<String> READS = Set.of("GetItem", "BatchGetItem", "Query", "Scan");
    private static final Prices PRICES = Prices.US_EAST_1;

    private Total total = new Total(0, 0, 0, 0);

    /**
     * What some work took.
     *
     * @param objects the dollars paid to S3
     * @param steps the runs of requests of one kind. Those within a run go side by side.
     */
    record Total(double writes, double reads, double objects, int steps) {
        Total plus(Total other) {
            return new Total(writes + other.writes, reads + other.reads, objects + other.objects, steps + other.steps);
        }

        /** Everything, as the write units that cost as much. */
        double inWriteUnits() {
            return writes + (reads * PRICES.readUnits() + objects * 1e6) / PRICES.writeUnits();
        }
    }

    private String last = "";
    private double lastUpdate = 1;

    Total of(Runnable work) {
        synchronized (this) {
            total = new Total(0, 0, 0, 0);
            last = "";
        }
        work.run();
        synchronized (this) {
            return total;
        }
    }

    @Override
    public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes attributes) {
        SdkRequest request = context.request();
        if (request instanceof PutItemRequest put) {
            return put.copy(copy -> copy.returnConsumedCapacity(ReturnConsumedCapacity.INDEXES));
        } else if (request instanceof UpdateItemRequest update) {
            return update.copy(copy -> copy.returnConsumedCapacity(ReturnConsumedCapacity.INDEXES));
        }
        return request instanceof GetItemRequest get
                ? get.copy(copy -> copy.returnConsumedCapacity(ReturnConsumedCapacity.INDEXES))
                : request;
    }

    /** DynamoDB charges for a failed condition, and does not say how much. It is counted as the last update that succeeded. */
    @Override
    public synchronized void onExecutionFailure(Context.FailedExecution context, ExecutionAttributes attributes) {
        if (context.exception() instanceof ConditionalCheckFailedException) {
            total = total.plus(new Total(lastUpdate, 0, 0, 0));
        }
    }

    @Override
    public synchronized void afterExecution(Context.AfterExecution context, ExecutionAttributes attributes) {
        String operation = attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME);
        Object consumed = context.response()
                .getValueForField("ConsumedCapacity", Object.class)
                .orElse(List.of());
        double units = (consumed instanceof List<?> list ? list : List.of(consumed))
                .stream()
                        .mapToDouble(each -> ((ConsumedCapacity) each).capacityUnits())
                        .sum();
        double objects = switch (operation) {
            case "PutObject", "ListObjectVersions", "ListMultipartUploads" -> PRICES.objectPuts() / 1e3;
            case "GetObject", "HeadObject" -> PRICES.objectGets() / 1e3;
            default -> 0;
        };
        boolean read = READS.contains(operation);
        total = total.plus(new Total(read ? 0 : units, read ? units : 0, objects, operation.equals(last) ? 0 : 1));
        last = operation;
        lastUpdate = operation.equals("UpdateItem") ? units : lastUpdate;
    }
}
