package dev.outsize.benchmarks.load;

import dev.outsize.benchmarks.Figure;
import dev.outsize.benchmarks.Targets;
import dev.outsize.testkit.LocalServers;
import java.util.List;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;

/** One caller scans 100 items of 4 MB, in a heap of 256 MB. */
final class ShortPages implements Load, ClientJvm.Work {
    private static final int ITEMS = 100;
    private static final int BYTES = 4 << 20;

    @Override
    public void run(LocalServers servers, Targets targets) throws Exception {
        OffloadedItems items = OffloadedItems.store(servers, ITEMS, BYTES);
        ClientJvm.run(this, 256, servers, servers.s3Endpoint(), items.table(), items.bucket(), targets);
    }

    @Override
    public void run(ClientJvm jvm, Targets targets) {
        DynamoDbClient client = jvm.sync().build().dynamoDbClient();
        ScanRequest scan = ScanRequest.builder()
                .tableName(jvm.table())
                .returnConsumedCapacity(ReturnConsumedCapacity.TOTAL)
                .build();
        for (boolean consistent : List.of(false, true)) {
            ScanRequest whole = scan.copy(copy -> copy.consistentRead(consistent));
            double onePass = client.scanPaginator(whole.copy(copy -> copy.projectionExpression("id"))).stream()
                    .mapToDouble(page -> page.consumedCapacity().capacityUnits())
                    .sum();
            double units = 0;
            long bytes = 0;
            for (ScanResponse page : client.scanPaginator(whole)) {
                units += page.consumedCapacity().capacityUnits();
                bytes += page.items().stream()
                        .mapToLong(OffloadedItems::bodyBytes)
                        .sum();
            }
            targets.atMost("Bytes missing", Math.abs((long) ITEMS * BYTES - bytes), 0);
            targets.atMost(
                    (consistent ? "Consistent" : "Eventually consistent") + ": read units beside one pass",
                    new Figure(units / onePass, units + " beside " + onePass),
                    1.2);
        }
    }
}
