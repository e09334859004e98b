package dev.outsize.it.foreign;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static dev.outsize.it.Rig.RAW;
import static dev.outsize.it.foreign.GzipConverter.gunzip;
import static dev.outsize.it.foreign.GzipConverter.gzip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.enhanced.dynamodb.AttributeValueType.B;
import static software.amazon.awssdk.enhanced.dynamodb.AttributeValueType.S;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromB;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Compressed;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.UnreadableValueException;
import dev.outsize.it.Rig;
import dev.outsize.maintenance.ItemJob;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import lombok.Getter;
import lombok.Setter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbEnhancedClient;
import software.amazon.awssdk.enhanced.dynamodb.DynamoDbTable;
import software.amazon.awssdk.enhanced.dynamodb.Key;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbBean;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbConvertedBy;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbPartitionKey;
import software.amazon.awssdk.enhanced.dynamodb.mapper.annotations.DynamoDbSortKey;
import software.amazon.awssdk.enhanced.dynamodb.model.QueryConditional;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;

class GzippedTest {
    private static final String TEXT = "日本語 🫖 " + prose(100_000).s();
    private static final Key A =
            Key.builder().partitionValue("a").sortValue("1").build();
    private static final TableSchema<Post> SCHEMA = TableSchema.fromBean(Post.class);

    @Getter
    @Setter
    @DynamoDbBean
    public static class OldPost {
        @Getter(onMethod_ = @DynamoDbPartitionKey)
        private String id = "a";

        @Getter(onMethod_ = @DynamoDbSortKey)
        private String edition = "1";

        @Getter(onMethod_ = @DynamoDbConvertedBy(GzipConverter.class))
        private String v;
    }

    @Getter
    @Setter
    @DynamoDbBean
    public static class Post {
        @Getter(onMethod_ = @DynamoDbPartitionKey)
        private String id;

        @Getter(onMethod_ = @DynamoDbSortKey)
        private String edition;

        @Getter(onMethod_ = @Compressed)
        private String v;
    }

    private final Rig rig = new Rig();
    private final DynamoDbTable<OldPost> old = DynamoDbEnhancedClient.builder()
            .dynamoDbClient(RAW)
            .build()
            .table(rig.table, TableSchema.fromBean(OldPost.class));

    @Test
    void aConvertersTextReadsInEveryKindOfReply() {
        DynamoDbTable<Post> posts = reading(S).build().table(rig.table, SCHEMA);
        for (String text : List.of(TEXT, "short", "")) {
            saveOld(text);

            assertThat(posts.getItem(A).getV()).isEqualTo(text);
            assertThat(posts.query(QueryConditional.keyEqualTo(A)).items())
                    .extracting(Post::getV)
                    .containsExactly(text);
            assertThat(posts.scan().items()).extracting(Post::getV).containsExactly(text);
            assertThat(posts.deleteItem(A).getV()).isEqualTo(text);
        }
    }

    @Test
    void aBatchReadsOldNewAndPlainValuesTogether() {
        DynamoDbClient client = reading(S).build().dynamoDbClient();
        saveOld(TEXT);
        rig.put(client, item(key("b", "1"), "v", fromS(TEXT)));
        rig.put(RAW, item(key("c", "1"), "v", fromS(TEXT)));

        assertThat(client.batchGetItem(get -> get.requestItems(Map.of(
                                rig.table,
                                KeysAndAttributes.builder()
                                        .keys(List.of(key("a", "1"), key("b", "1"), key("c", "1")))
                                        .build())))
                        .responses()
                        .get(rig.table))
                .extracting(item -> item.get("v").s())
                .containsExactly(TEXT, TEXT, TEXT);
    }

    @Test
    void anyDamageIsAnErrorAndAMigrationLeavesTheRow() {
        byte[] first = gzip("first;".getBytes(UTF_8)).b().asByteArray();
        byte[] both =
                ByteBuffer.allocate(2 * first.length).put(first).put(first).array();
        List<byte[]> damaged = new ArrayList<>();
        IntStream.range(1, both.length)
                .filter(length -> length != first.length)
                .forEach(length -> damaged.add(Arrays.copyOf(both, length)));
        damaged.add(Arrays.copyOf(both, both.length + 1));
        for (int at : new int[] {0, 1, first.length - 5, first.length, both.length - 1}) {
            byte[] altered = both.clone();
            altered[at] ^= 1;
            damaged.add(altered);
        }
        OutsizeClient client = reading(S).build();
        for (int i = 0; i < damaged.size(); i++) {
            Map<String, AttributeValue> key = key("a", "e" + i);
            rig.put(RAW, item(key, "v", bytes(damaged.get(i))));
            assertThatThrownBy(() -> rig.get(client.dynamoDbClient(), key))
                    .isInstanceOf(UnreadableValueException.class);
        }
        List<Map<String, AttributeValue>> before = rig.rows();

        assertThat(client.maintenance(rig.table).pack().run().problemCount()).isEqualTo(damaged.size());
        assertThat(rig.rows()).isEqualTo(before);
    }

    @Test
    void gzippedBytesReadThroughEveryMember() {
        byte[] first = gzip(new byte[] {1, 2}).b().asByteArray();
        byte[] second = gzip(new byte[] {3}).b().asByteArray();
        rig.put(
                RAW,
                item(
                        "v",
                        bytes(ByteBuffer.allocate(first.length + second.length)
                                .put(first)
                                .put(second)
                                .array())));

        assertThat(read(reading(B))).isEqualTo(bytes(new byte[] {1, 2, 3}));
    }

    @Test
    void textWhoseGzipAWriterWithoutTheSettingPackedReadsAsText() {
        saveOld(TEXT);
        rig.put(rig.client(Rule.split()), rig.get(RAW));

        assertThat(reading(S).build().table(rig.table, SCHEMA).getItem(A).getV())
                .isEqualTo(TEXT);
    }

    @Test
    void nothingIsInflatedUnlessAskedFor() {
        saveOld(TEXT);

        assertThat(rig.get(rig.client(Rule.compressed()))).isEqualTo(rig.get(RAW));
    }

    @ParameterizedTest
    @ValueSource(strings = {"put", "update", "pack"})
    void theNextWriteOrAMigrationConvertsAValue(String way) {
        OutsizeClient client = reading(S).build();
        DynamoDbTable<Post> posts = client.table(rig.table, SCHEMA);
        for (String text : List.of(TEXT, "too short to compress")) {
            saveOld(text);

            switch (way) {
                case "put" -> posts.putItem(posts.getItem(A));
                case "update" -> posts.updateItem(posts.getItem(A));
                default ->
                    assertThat(client.maintenance(rig.table).pack().run().affected())
                            .isOne();
            }

            assertThat(read(rig.builder())).isEqualTo(fromS(text));
            assertThat(client.maintenance(rig.table).pack().run().affected()).isZero();
        }
    }

    @Test
    void aReadOnlyClientWritesWhatTheOldConverterReads() {
        saveOld(TEXT);
        DynamoDbTable<Post> posts = reading(S).readOnly(true).build().table(rig.table, SCHEMA);
        Post post = posts.getItem(A);

        posts.putItem(post);
        assertThat(old.getItem(A).getV()).isEqualTo(TEXT);

        post.setV("changed");
        posts.updateItem(post);
        assertThat(old.getItem(A).getV()).isEqualTo("changed");
    }

    @Test
    void aBombIsRefusedAtTheMaximum() {
        assertUnreadable(gzip(new byte[20 << 20]), reading(B).maxItemSize(1 << 20), "maxItemSize");
    }

    @Test
    void truncatedOrAlteredGzipIsAnError() {
        byte[] whole = gzip(TEXT.getBytes(UTF_8)).b().asByteArray();
        byte[] altered = whole.clone();
        altered[whole.length - 6] ^= 1;

        for (byte[] damaged : List.of(
                Arrays.copyOf(whole, 5),
                Arrays.copyOf(whole, whole.length / 2),
                Arrays.copyOf(whole, whole.length - 1),
                altered)) {
            assertUnreadable(bytes(damaged), reading(S), "gzip");
            assertUnreadable(bytes(damaged), reading(B), "gzip");
        }
    }

    @Test
    void textThatIsNotUtf8IsAnErrorAndIsNotMended() {
        assertUnreadable(gzip(new byte[] {'c', 'a', 'f', (byte) 0xe9}), reading(S), "UTF-8");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aUsersOwnBytesThatStartLikeGzipSurvive(boolean readOnly) {
        DynamoDbClient client = reading(B).readOnly(readOnly).build().dynamoDbClient();
        for (AttributeValue own : List.of(
                bytes(new byte[] {0x1f, (byte) 0x8b}),
                bytes(new byte[] {0x1f, (byte) 0x8b, 8, 0, 0}),
                gzip(new byte[10]),
                gzip(noise(20_000).b().asByteArray()))) {
            rig.put(client, item("v", own));
            assertThat(rig.get(client).get("v")).isEqualTo(own);

            client.updateItem(update -> update.tableName(rig.table)
                    .key(key("a", "1"))
                    .updateExpression("SET v = :v")
                    .expressionAttributeValues(Map.of(":v", own)));
            assertThat(rig.get(client).get("v")).isEqualTo(own);
        }
    }

    @Test
    void aGzipFileThatTheConverterGzippedAgainIsInflatedOnlyOnce() {
        AttributeValue file = gzip(TEXT.getBytes(UTF_8));
        rig.put(RAW, item("v", gzip(file.b().asByteArray())));

        assertThat(read(reading(B))).isEqualTo(file);
        reading(B).build().maintenance(rig.table).pack().run();
        reading(B).build().maintenance(rig.table).pack().run();

        assertThat(read(reading(B))).isEqualTo(file);
        assertThat(gunzip(read(rig.builder()))).asString(UTF_8).isEqualTo(TEXT);
    }

    @Test
    void theAttributeNeedsARuleSinceExpressionsCannotSeeInsideIt() {
        saveOld(TEXT);

        assertThatThrownBy(() -> rig.get(rig.client(table -> table.readGzipped("v", S))))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("readGzipped", "@Compressed");
    }

    private void assertUnreadable(AttributeValue stored, OutsizeClient.Builder client, String cause) {
        rig.put(RAW, item("v", stored));

        assertThatThrownBy(() -> read(client))
                .isInstanceOf(UnreadableValueException.class)
                .hasMessageContainingAll(rig.table, cause);
        ItemJob.Report report = client.build().maintenance(rig.table).pack().run();
        assertThat(report.problems()).hasSize(1);
        assertThat(rig.get(RAW).get("v")).isEqualTo(stored);
    }

    private void saveOld(String text) {
        OldPost post = new OldPost();
        post.setV(text);
        old.putItem(post);
    }

    private OutsizeClient.Builder reading(AttributeValueType type) {
        return rig.builder()
                .table(rig.table, table -> table.rule("v", Rule.compressed()).readGzipped("v", type));
    }

    private AttributeValue read(OutsizeClient.Builder client) {
        return rig.get(client.build().dynamoDbClient()).get("v");
    }

    private static AttributeValue bytes(byte[] bytes) {
        return fromB(SdkBytes.fromByteArray(bytes));
    }
}
