package dev.outsize.it.async;

import static dev.outsize.it.Data.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.outsize.ItemTooLargeException;
import dev.outsize.OutsizeAsyncClient;
import dev.outsize.PackedAttributeException;
import dev.outsize.UnreadableValueException;
import dev.outsize.it.Product;
import dev.outsize.it.Rig;
import dev.outsize.it.SharedEventLoops;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServersExtension;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbAsyncTable;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedAsyncClient;
import software.amazon.awssdk.enhanced.dynamodb.Expression;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;

@Timeout(60)
@ExtendWith(LocalServersExtension.class)
class FailureTest {
    @AutoClose
    private final Loop loop = new Loop(Rig.SERVERS);

    private final Rig rig = new Rig();
    private final OutsizeAsyncClient client = loop.builder(rig.bucket).build();
    private final DynamoDbAsyncTable<Product> products = client.table(rig.table, Product.SCHEMA);

    @Test
    void aStaleVersionFailsAsOnTheStockClient() {
        rig.products().putItem(Product.small("a"));

        assertFailsAsStock(
                ConditionalCheckFailedException.class,
                (enhanced, product) -> enhanced.table(rig.table, Product.SCHEMA).putItem(product));
        assertFailsAsStock(
                ConditionalCheckFailedException.class,
                (enhanced, product) -> enhanced.table(rig.table, Product.SCHEMA).updateItem(product));
    }

    @Test
    void aMissingTableFailsAsOnTheStockClient() {
        assertFailsAsStock(
                ResourceNotFoundException.class,
                (enhanced, product) -> enhanced.table("missing", Product.SCHEMA).putItem(product));
        assertFailsAsStock(
                ResourceNotFoundException.class,
                (enhanced, product) -> enhanced.table("missing", Product.SCHEMA).getItem(product));
        assertFailsAsStock(
                ResourceNotFoundException.class,
                (enhanced, product) ->
                        enhanced.table("missing", Product.SCHEMA).scan().subscribe(page -> {}));
    }

    @Test
    void aMalformedExpressionFailsAsOnTheStockClient() {
        Expression malformed =
                Expression.builder().expression("title = = title").build();

        assertFailsAsStock(
                DynamoDbException.class,
                (enhanced, product) -> enhanced.table(rig.table, Product.SCHEMA)
                        .putItem(put -> put.item(product).conditionExpression(malformed)));
    }

    @Test
    void aCallbackOnTheLowLevelClientGetsTheSameWrappingAsOnTheStockOne() {
        Function<DynamoDbAsyncClient, List<Class<?>>> seenByCallback = dynamoDb ->
                types(dynamoDb.getItem(get -> get.tableName("missing").key(key("a", "1")))
                        .handle((reply, failure) -> failure)
                        .join());

        assertThat(seenByCallback.apply(client.dynamoDbAsyncClient())).isEqualTo(seenByCallback.apply(loop.dynamoDb));
    }

    @Test
    void aRefusalIsAFailedFutureAndIsNeverThrown() {
        DynamoDbAsyncClient lowLevel = client.dynamoDbAsyncClient();
        Product large = Product.large("a");

        assertFails(
                PackedAttributeException.class,
                loop.builder(rig.bucket)
                        .table(rig.table, table -> table.schema(Product.SCHEMA).strictExpressions())
                        .build()
                        .dynamoDbAsyncClient()
                        .scan(scan -> scan.tableName(rig.table).filterExpression("size(image) > size(title)")));
        assertFails(
                DynamoDbException.class,
                lowLevel.executeStatement(run -> run.statement("SELECT FROM \"" + rig.table + "\"")));
        assertFails(
                ItemTooLargeException.class,
                loop.builder(rig.bucket)
                        .maxItemSize(1_000)
                        .build()
                        .table(rig.table, Product.SCHEMA)
                        .putItem(large));
        assertThat(loop.gate.asked()).isEmpty();
    }

    @Test
    void aMissingPartFailsTheFutureAndTheSubscription() {
        Product large = Product.large("a");
        rig.products().putItem(large);
        Rig.SERVERS
                .s3()
                .deleteObject(
                        delete -> delete.bucket(rig.bucket).key(rig.objects().get(0)));

        assertFails(UnreadableValueException.class, products.getItem(large));
        assertFails(UnreadableValueException.class, products.scan().items().subscribe(item -> {}));
    }

    @Test
    void aFailureOfS3ArrivesAsItsOwnTypeAndNothingIsCommitted() {
        Product large = Product.large("a");

        // The server itself may close the connection before it has read the body. The proxy reads it first.
        try (FaultProxy proxy = FaultProxy.forS3(Rig.SERVERS);
                S3AsyncClient s3 = proxy.configure(S3AsyncClient.builder())
                        .httpClientBuilder(SharedEventLoops.netty())
                        .build()) {
            proxy.always("PutObject", Fault.error(404, "NoSuchBucket"));
            assertFails(
                    NoSuchBucketException.class,
                    loop.builder(rig.bucket)
                            .objectStore(S3ObjectStore.create(s3, rig.bucket))
                            .build()
                            .table(rig.table, Product.SCHEMA)
                            .putItem(large));
        }
        assertThat(rig.get(Rig.RAW)).isEmpty();
    }

    @Test
    void anExecutorThatRefusesWorkFailsTheFuture() {
        ExecutorService stopped = Executors.newSingleThreadExecutor();
        stopped.shutdown();

        assertFails(
                RejectedExecutionException.class,
                loop.builder(rig.bucket)
                        .executor(stopped)
                        .build()
                        .table(rig.table, Product.SCHEMA)
                        .putItem(Product.large("a")));
        rig.assertNothingWritten();
    }

    @Test
    void aPutThatAFullExecutorTurnsAwayHasStoredNothingAndAnyOtherSucceeds() {
        for (int room = 0; room < 6; room++) {
            for (Product product : List.of(Product.small("small" + room), Product.large("large" + room))) {
                AtomicInteger left = new AtomicInteger(room);
                Executor bounded = step -> {
                    if (left.getAndDecrement() <= 0) {
                        throw new RejectedExecutionException();
                    }
                    ForkJoinPool.commonPool().execute(step);
                };
                DynamoDbAsyncTable<Product> table =
                        loop.builder(rig.bucket).executor(bounded).build().table(rig.table, Product.SCHEMA);

                Throwable failure = catchThrowable(table.putItem(product)::join);

                assertThat(rig.products().getItem(product) != null).isEqualTo(failure == null);
                if (failure != null) {
                    assertThat(room).isZero();
                    assertThat(failure).cause().hasMessageContaining("nothing was sent");
                }
            }
        }
    }

    private void assertFailsAsStock(
            Class<?> type, BiFunction<DynamoDbEnhancedAsyncClient, Product, CompletableFuture<?>> call) {
        DynamoDbEnhancedAsyncClient stock = DynamoDbEnhancedAsyncClient.builder()
                .dynamoDbClient(loop.dynamoDb)
                .build();

        assertFails(type, call.apply(stock, Product.small("a")));
        assertFails(type, call.apply(client, Product.small("a")));
        assertFails(type, call.apply(client, Product.large("a")));
    }

    private static void assertFails(Class<?> type, CompletableFuture<?> future) {
        assertThatThrownBy(future::join)
                .isInstanceOf(CompletionException.class)
                .cause()
                .isExactlyInstanceOf(type);
    }

    private static List<Class<?>> types(Throwable failure) {
        return Stream.iterate(failure, each -> each != null, Throwable::getCause)
                .<Class<?>>map(Object::getClass)
                .toList();
    }
}
