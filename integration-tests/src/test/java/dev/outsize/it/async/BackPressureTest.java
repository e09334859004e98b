package dev.outsize.it.async;

import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.it.Product;
import dev.outsize.it.Rig;
import dev.outsize.testkit.LocalServersExtension;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbAsyncTable;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbTable;
import software.amazon.awssdk.enhanced.dynamodb.model.Page;
import software.amazon.awssdk.enhanced.dynamodb.model.QueryConditional;

@Timeout(60)
@ExtendWith(LocalServersExtension.class)
class BackPressureTest {
    @AutoClose
    private final Loop loop = new Loop(Rig.SERVERS);

    private final Rig rig = new Rig();
    private final DynamoDbAsyncTable<Product> products =
            loop.watched(rig.bucket).build().table(rig.table, Product.SCHEMA);

    private static final class Reader<T> implements Subscriber<T> {
        final List<T> received = new CopyOnWriteArrayList<>();
        final CompletableFuture<Void> end = new CompletableFuture<>();
        volatile Subscription subscription;

        Reader(Publisher<T> publisher) {
            publisher.subscribe(this);
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            this.subscription = subscription;
        }

        @Override
        public void onNext(T next) {
            received.add(next);
        }

        @Override
        public void onError(Throwable failure) {
            end.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            end.complete(null);
        }
    }

    @BeforeEach
    void storeSixItemsWithAnObjectEach() {
        DynamoDbTable<Product> writer = rig.products();
        for (int i = 0; i < 6; i++) {
            Product product = Product.small("a");
            product.setEdition("e" + i);
            product.setImage(noise(5_000 + i).b().asByteArray());
            writer.putItem(product);
        }
    }

    @Test
    void aPageAndItsPartsAreFetchedOnlyOnDemand() {
        Reader<Page<Product>> pages = new Reader<>(pagesOfTwo());
        loop.settle();
        assertThat(loop.gate.asked()).isEmpty();

        assertThat(askedFor(pages, 1)).containsExactly("Query", "GET", "GET");
        assertThat(askedFor(pages, 1)).containsExactly("Query", "GET", "GET");
        assertThat(pages.received).hasSize(2);

        askedFor(pages, Long.MAX_VALUE);
        assertThat(pages.end).isCompleted();
        assertThat(pages.received.stream()
                        .flatMap(page -> page.items().stream())
                        .map(product -> product.getImage().length))
                .containsExactly(5_000, 5_001, 5_002, 5_003, 5_004, 5_005);
    }

    @Test
    void aSubscriberToItemsGetsTheNextPageOnlyOnceItHasUsedTheLast() {
        Reader<Product> items =
                new Reader<>(products.scan(scan -> scan.limit(2)).items());

        assertThat(askedFor(items, 1)).containsExactly("Scan", "GET", "GET");
        assertThat(askedFor(items, 1)).isEmpty();
        assertThat(askedFor(items, 1)).containsExactly("Scan", "GET", "GET");
        assertThat(items.received).extracting(Product::getEdition).containsExactly("e0", "e1", "e2");
    }

    @Test
    void aCancelledSubscriptionFetchesNoFurtherPage() {
        Reader<Page<Product>> pages = new Reader<>(pagesOfTwo());
        loop.gate.hold("GET");
        assertThat(askedFor(pages, Long.MAX_VALUE)).containsExactly("Query", "GET", "GET");
        loop.gate.forget();

        pages.subscription.cancel();
        loop.gate.release();
        loop.settle();

        assertThat(asked()).isEmpty();
    }

    @Test
    void aSubscriptionCancelledBeforeItsPageArrivesFetchesAtMostThatPagesParts() {
        Reader<Page<Product>> pages = new Reader<>(pagesOfTwo());
        loop.gate.hold("Query");
        assertThat(askedFor(pages, Long.MAX_VALUE)).containsExactly("Query");
        loop.gate.forget();

        pages.subscription.cancel();
        loop.gate.release();
        loop.settle();

        assertThat(asked()).doesNotContain("Query").hasSizeLessThanOrEqualTo(2);
    }

    private Publisher<Page<Product>> pagesOfTwo() {
        return products.query(query -> query.queryConditional(QueryConditional.keyEqualTo(k -> k.partitionValue("a")))
                .limit(2));
    }

    private List<String> askedFor(Reader<?> reader, long demand) {
        loop.gate.forget();
        reader.subscription.request(demand);
        loop.settle();
        return asked();
    }

    /** Leaves out the one look at the table that a client's first read of an object causes. */
    private List<String> asked() {
        return loop.gate.asked().stream()
                .filter(each -> !each.equals("DescribeTable"))
                .toList();
    }
}
