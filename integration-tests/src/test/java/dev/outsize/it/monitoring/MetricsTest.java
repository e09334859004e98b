package dev.outsize.it.monitoring;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.ItemSize;
import dev.outsize.OutsizeMetric;
import dev.outsize.Rule;
import dev.outsize.it.Data;
import dev.outsize.it.Rig;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import dev.outsize.testkit.RequestRecorder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.core.metrics.CoreMetric;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricPublisher;
import software.amazon.awssdk.metrics.publishers.cloudwatch.CloudWatchMetricPublisher;
import software.amazon.awssdk.services.cloudwatch.CloudWatchAsyncClient;
import software.amazon.awssdk.services.cloudwatch.model.PutMetricDataRequest;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;

@ExtendWith(LocalServersExtension.class)
class MetricsTest {
    private final Rig rig = new Rig();
    private final List<MetricCollection> published = new ArrayList<>();

    @Test
    void eachCallPublishesItsSizesTiersCapacityAndAlarms() {
        DynamoDbClient client = rig.builder()
                .addMetricPublisher(publisher(collection -> {
                    throw new IllegalStateException("This publisher fails on purpose");
                }))
                .addMetricPublisher(publisher(published::add))
                .rowAlarmAt(0.001)
                .table(
                        rig.table,
                        t -> t.rule("v", Rule.split())
                                .rule("w", Rule.offloaded())
                                .rule("x", Rule.compressed()))
                .build()
                .dynamoDbClient();
        Map<String, AttributeValue> item = item(item(item("v", noise(9_500)), "w", noise(20_000)), "x", prose(30_000));

        rig.put(client, item);
        rig.get(client);

        MetricCollection put = published.get(0);
        long row = ItemSize.of(rig.get(Rig.RAW));
        assertThat(put.metricValues(CoreMetric.OPERATION_NAME)).containsExactly("PutItem");
        assertThat(put.metricValues(OutsizeMetric.TABLE_NAME)).containsExactly(rig.table);
        assertThat(put.metricValues(OutsizeMetric.ITEM_SIZE)).containsExactly(ItemSize.of(item));
        assertThat(put.metricValues(OutsizeMetric.ROW_SIZE).get(0)).isBetween(row, row + 32);
        assertThat(put.metricValues(OutsizeMetric.SPLIT_SIZE)).containsExactly(9_512L);
        assertThat(put.metricValues(OutsizeMetric.OFFLOADED_SIZE)).containsExactly(20_012L);
        assertThat(put.metricValues(OutsizeMetric.COMPRESSED_SIZE).get(0)).isBetween(row - 500, row);
        assertThat(put.metricValues(OutsizeMetric.CONSUMED_CAPACITY))
                .containsExactly(rig.rows().stream()
                        .mapToDouble(stored -> Math.ceil(ItemSize.of(stored) / 1024.0))
                        .sum());
        assertThat(put.metricValues(OutsizeMetric.SIZE_ALARMS)).containsExactly(1);
        assertThat(published.get(1).metricValues(OutsizeMetric.UNPACKED_SIZE))
                .containsExactlyInAnyOrder(9_500L, 20_000L, 30_000L);
        assertThat(published.get(1).metricValues(OutsizeMetric.CONSUMED_CAPACITY))
                .isEmpty();
    }

    @Test
    void aCallThatWaitsOrFailsIsPublishedToo() throws Exception {
        List<MetricCollection> calls = new CopyOnWriteArrayList<>();
        Rig slow = new Rig();
        try (FaultProxy proxy = FaultProxy.forDynamoDb(Rig.SERVERS);
                DynamoDbClient sdk = proxy.configure(DynamoDbClient.builder()).build()) {
            AtomicBoolean first = new AtomicBoolean(true);
            proxy.inject(request ->
                    request.is("BatchWriteItem") && first.getAndSet(false) ? Fault.throttle() : Fault.none());
            DynamoDbClient client = slow.builder()
                    .dynamoDbClient(sdk)
                    .table(slow.table, table -> table.rule("v", Rule.split()))
                    .addMetricPublisher(new MetricPublisher() {
                        @Override
                        public void publish(MetricCollection call) {
                            calls.add(call);
                        }

                        @Override
                        public void close() {}
                    })
                    .build()
                    .dynamoDbClient();

            slow.put(client, Data.item("v", Data.noise(9_000)));
            assertThatThrownBy(() -> client.deleteItem(delete -> delete.tableName(slow.table)
                            .key(Data.key("a", "1"))
                            .conditionExpression("attribute_exists(gone)")))
                    .isInstanceOf(ConditionalCheckFailedException.class);
            assertThatThrownBy(() -> client.scan(scan -> scan.tableName("absent")))
                    .isInstanceOf(ResourceNotFoundException.class);
        }

        assertThat(calls)
                .flatMap(call -> call.metricValues(OutsizeMetric.OUTCOME))
                .containsExactly("Success", "ConditionFailed", "Error");
        assertThat(calls)
                .flatMap(call -> call.metricValues(OutsizeMetric.FAILURES))
                .containsExactly(0, 0, 1);
        assertThat(calls.get(0).metricValues(OutsizeMetric.WAIT).get(0))
                .isPositive()
                .isLessThan(calls.get(0).metricValues(OutsizeMetric.DURATION).get(0));
        assertThat(calls.get(1).metricValues(OutsizeMetric.WAIT)).containsExactly(Duration.ZERO);
    }

    @Test
    void theSdksCloudWatchPublisherUploadsThem() {
        RequestRecorder uploads = new RequestRecorder();
        LocalServers full = LocalServers.sharedFull();
        try (CloudWatchAsyncClient cloudWatch = full.configure(CloudWatchAsyncClient.builder(), full.dynamoDbEndpoint())
                        .addPlugin(uploads)
                        .build();
                CloudWatchMetricPublisher publisher = CloudWatchMetricPublisher.builder()
                        .cloudWatchClient(cloudWatch)
                        .dimensions(CoreMetric.OPERATION_NAME, OutsizeMetric.TABLE_NAME)
                        .build()) {
            rig.put(rig.builder().addMetricPublisher(publisher).build().dynamoDbClient(), item("v", noise(988)));
        }

        assertThat(uploads.requests(PutMetricDataRequest.class).get(0).metricData())
                .filteredOn(datum -> datum.metricName().equals("OutsizeItemSize"))
                .singleElement()
                .satisfies(datum -> {
                    assertThat(datum.statisticValues().sum()).isEqualTo(1_000);
                    assertThat(datum.dimensions())
                            .extracting(dimension -> dimension.value())
                            .containsExactlyInAnyOrder("PutItem", rig.table);
                });
    }

    private static MetricPublisher publisher(Consumer<MetricCollection> action) {
        return new MetricPublisher() {
            @Override
            public void publish(MetricCollection collection) {
                action.accept(collection);
            }

            @Override
            public void close() {}
        };
    }
}
