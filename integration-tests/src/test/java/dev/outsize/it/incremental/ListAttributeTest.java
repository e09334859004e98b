package dev.outsize.it.incremental;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.AsyncListAttribute;
import dev.outsize.ConfigurationException;
import dev.outsize.ListAttribute;
import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeClient;
import dev.outsize.OutsizeException;
import dev.outsize.RequestRefusedException;
import dev.outsize.Rule;
import dev.outsize.it.Product;
import dev.outsize.it.Rig;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.RequestRecorder;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbTable;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;

class ListAttributeTest {
    private static final Key KEY =
            Key.builder().partitionValue("a").sortValue("1").build();
    private static final List<String> TEXTS =
            IntStream.range(0, 40).mapToObj(n -> n + prose(400 + n).s()).toList();

    private final Rig rig = new Rig();

    static Stream<Rule> rules() {
        return Stream.of(
                Rule.split(200).incremental(),
                Rule.offloaded(200).incremental(),
                Rule.large().incremental(),
                Rule.split(200),
                Rule.compressed());
    }

    @ParameterizedTest
    @MethodSource("rules")
    void worksOnAListHoweverItIsStored(Rule rule) {
        ListAttribute<String> reviews = reviews(client(rule));
        assertThat(reviews.size(KEY)).isZero();
        assertThat(reviews.last(KEY, 3)).isEmpty();

        for (int n = 0; n < TEXTS.size(); n += 4) {
            reviews.append(KEY, TEXTS.subList(n, n + 4));
        }

        assertThat(reviews.size(KEY)).isEqualTo(40);
        assertThat(reviews.last(KEY, 0)).isEmpty();
        assertThat(reviews.last(KEY, 7)).isEqualTo(TEXTS.subList(33, 40));
        assertThat(reviews.last(KEY, Integer.MAX_VALUE)).isEqualTo(TEXTS);
        assertThat(reviews.range(KEY, 5, 22)).isEqualTo(TEXTS.subList(5, 22));
        assertThat(reviews.range(KEY, 39, Integer.MAX_VALUE)).containsExactly(TEXTS.get(39));
        assertThat(reviews.range(KEY, 50, 60)).isEmpty();
        assertThat(rig.products().getItem(KEY).getReviews()).isEqualTo(TEXTS);
    }

    @Test
    void anAppendIsOneRequestAndSizeReadsOnlyTheRow() {
        ListAttribute<String> reviews = reviews(client(Rule.split(1_000).incremental()));
        reviews.append(KEY, TEXTS);
        RequestRecorder sent = rig.record();

        reviews.append(KEY, List.of("Short."));
        assertThat(reviews.size(KEY)).isEqualTo(41);
        assertThat(reviews.last(KEY, 1)).containsExactly("Short.");

        assertThat(sent.operations()).containsExactly("UpdateItem", "GetItem", "GetItem");
    }

    @Test
    void aPutOfAnOlderCopyCannotUndoAnAppend() {
        OutsizeClient client = client(Rule.split(200).incremental());
        DynamoDbTable<Product> products = client.table(rig.table, Product.SCHEMA);
        reviews(client).append(KEY, TEXTS);
        Product stale = products.getItem(KEY);

        reviews(client).append(KEY, List.of("New."));

        assertThatThrownBy(() -> products.putItem(stale)).isInstanceOf(ConditionalCheckFailedException.class);
        Product fresh = products.getItem(KEY);
        assertThat(fresh.getVersion()).isEqualTo(2);
        products.putItem(fresh);
        assertThat(reviews(client).last(KEY, 1)).containsExactly("New.");
    }

    @Test
    void anAppendToSomethingElseFailsAsListAppendDoes() {
        rig.put(Rig.RAW, item("reviews", fromS("No list.")));
        ListAttribute<String> reviews = reviews(client(Rule.split(200).incremental()));

        assertThatThrownBy(() -> reviews.append(KEY, TEXTS))
                .isInstanceOf(DynamoDbException.class)
                .hasMessageContaining("incorrect data type");
        assertThatThrownBy(() -> reviews.size(KEY))
                .isInstanceOf(OutsizeException.class)
                .hasMessageContaining("is not a list");
        assertThat(rig.get(Rig.RAW)).isEqualTo(item("reviews", fromS("No list.")));
    }

    @Test
    void theAsyncTwinDoesTheSame() {
        OutsizeAsyncClient client = OutsizeAsyncClient.builder()
                .dynamoDbClient(rig.servers.dynamoDbAsync())
                .objectStore(S3ObjectStore.create(rig.servers.s3Async(), rig.bucket))
                .table(rig.table, table -> table.rule("reviews", Rule.split(200).incremental()))
                .build();
        AsyncListAttribute<String> reviews =
                client.listAttribute(client.table(rig.table, Product.SCHEMA), "reviews", String.class);

        reviews.append(KEY, TEXTS.subList(0, 30)).join();
        reviews.append(KEY, TEXTS.subList(30, 40)).join();

        assertThat(reviews.size(KEY).join()).isEqualTo(40);
        assertThat(reviews.last(KEY, 2).join()).isEqualTo(TEXTS.subList(38, 40));
        assertThat(reviews.range(KEY, 1, 3).join()).isEqualTo(TEXTS.subList(1, 3));
        assertThat(reviews.last(KEY, -1)).failsWithin(Duration.ofMinutes(1));
    }

    @Test
    void refusesWhatIsNoSuchListAndImpossibleRanges() {
        OutsizeClient client = client(Rule.split().incremental());
        DynamoDbTable<Product> products = client.table(rig.table, Product.SCHEMA);

        for (String attribute : List.of("missing", "title", "specs")) {
            assertThatThrownBy(() -> client.listAttribute(products, attribute, String.class))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining(attribute);
        }
        assertThatThrownBy(() -> client.listAttribute(products, "reviews", Long.class))
                .isInstanceOf(ConfigurationException.class);
        assertThatThrownBy(() -> reviews(client).range(KEY, 3, 2)).isInstanceOf(RequestRefusedException.class);
        assertThatThrownBy(() -> reviews(client).last(KEY, -1)).isInstanceOf(RequestRefusedException.class);
        assertThatThrownBy(() -> Rule.compressed().incremental()).isInstanceOf(ConfigurationException.class);
    }

    private OutsizeClient client(Rule rule) {
        return rig.builder()
                .table(rig.table, table -> table.rule("reviews", rule))
                .build();
    }

    private ListAttribute<String> reviews(OutsizeClient client) {
        return client.listAttribute(client.table(rig.table, Product.SCHEMA), "reviews", String.class);
    }
}
