package dev.outsize.it.dialect;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import com.amazonaws.auth.AWSStaticCredentialsProvider;
import com.amazonaws.auth.BasicAWSCredentials;
import com.amazonaws.client.builder.AwsClientBuilder.EndpointConfiguration;
import com.amazonaws.services.dynamodbv2.AmazonDynamoDB;
import com.amazonaws.services.dynamodbv2.AmazonDynamoDBClientBuilder;
import com.amazonaws.services.dynamodbv2.datamodeling.DynamoDBHashKey;
import com.amazonaws.services.dynamodbv2.datamodeling.DynamoDBMapper;
import com.amazonaws.services.dynamodbv2.datamodeling.DynamoDBMapperConfig;
import com.amazonaws.services.dynamodbv2.datamodeling.DynamoDBQueryExpression;
import com.amazonaws.services.dynamodbv2.datamodeling.DynamoDBRangeKey;
import com.amazonaws.services.dynamodbv2.datamodeling.DynamoDBScanExpression;
import com.amazonaws.services.dynamodbv2.datamodeling.DynamoDBTable;
import com.amazonaws.services.dynamodbv2.datamodeling.DynamoDBVersionAttribute;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.TableSettings;
import dev.outsize.gateway.Gateway;
import dev.outsize.it.Rig;
import java.util.Base64;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeAction;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.AttributeValueUpdate;
import software.amazon.awssdk.services.dynamodb.model.Condition;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ExpectedAttributeValue;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;

/** What dynalite answers otherwise than AWS, so that the differential test cannot have it. */
class LegacyTest {
    private final Rig rig = new Rig();
    private final DynamoDbClient client = rig.client(Rule.split(0));

    private static Condition condition(String operator, String... values) {
        return Condition.builder()
                .comparisonOperator(operator)
                .attributeValueList(Stream.of(values).map(AttributeValue::fromS).toList())
                .build();
    }

    private int matches(Map<String, Condition> filter, String joiner) {
        return client.scan(scan -> scan.tableName(rig.table).scanFilter(filter).conditionalOperator(joiner))
                .count();
    }

    @Test
    void conditionsHaveTheirOwnMeaning() {
        rig.put(client, item("v", fromS("text")));

        assertThat(matches(Map.of("v", condition("NOT_CONTAINS", "q")), null)).isOne();
        assertThat(matches(Map.of("gone", condition("NOT_CONTAINS", "q")), null))
                .isZero();
        assertThat(matches(Map.of("v", condition("EQ", "text"), "gone", condition("NOT_NULL")), "OR"))
                .isOne();
        assertThat(matches(Map.of("v", condition("EQ", "text"), "gone", condition("NOT_NULL")), "AND"))
                .isZero();
        assertThat(matches(
                        Map.of(
                                "v",
                                condition(
                                        "IN",
                                        IntStream.range(0, 250)
                                                .mapToObj(i -> i == 249 ? "text" : "t" + i)
                                                .toArray(String[]::new))),
                        null))
                .isOne();
        assertThat(client.query(query -> query.tableName(rig.table)
                                .keyConditions(Map.of("id", condition("EQ", "a")))
                                .filterExpression("#0 = :0")
                                .expressionAttributeNames(Map.of("#0", "v"))
                                .expressionAttributeValues(Map.of(":0", fromS("text"))))
                        .count())
                .isOne();
    }

    @Test
    void deletingAttributesCreatesNoItem() {
        UpdateItemRequest delete = UpdateItemRequest.builder()
                .tableName(rig.table)
                .key(key("a", "1"))
                .attributeUpdates(Map.of(
                        "v",
                        AttributeValueUpdate.builder()
                                .action(AttributeAction.DELETE)
                                .build()))
                .build();
        UpdateItemRequest ifAbsent = delete.copy(copy -> copy.expected(
                Map.of("v", ExpectedAttributeValue.builder().exists(false).build())));

        client.updateItem(delete);
        client.updateItem(ifAbsent);
        rig.assertNothingWritten();

        rig.put(client, item("v", fromS("text")));
        assertThatThrownBy(() -> client.updateItem(ifAbsent)).isInstanceOf(ConditionalCheckFailedException.class);
        client.updateItem(delete);
        assertThat(rig.get(client)).isEqualTo(key("a", "1"));
    }

    @DynamoDBTable(tableName = "unused")
    public static class Note {
        private String id = "a";
        private String edition = "1";
        private String text;
        private Long version;

        @DynamoDBHashKey
        public String getId() {
            return id;
        }

        public void setId(String id) {
            this.id = id;
        }

        @DynamoDBRangeKey
        public String getEdition() {
            return edition;
        }

        public void setEdition(String edition) {
            this.edition = edition;
        }

        public String getText() {
            return text;
        }

        public void setText(String text) {
            this.text = text;
        }

        @DynamoDBVersionAttribute
        public Long getVersion() {
            return version;
        }

        public void setVersion(Long version) {
            this.version = version;
        }
    }

    @Test
    void theFirstSdksMapperWorksThroughTheGateway() {
        try (Gateway gateway =
                Gateway.start(Rig.RAW, OutsizeClient.builder().tableDefaults(TableSettings::packOnOverflow), 0, null)) {
            AmazonDynamoDB old = AmazonDynamoDBClientBuilder.standard()
                    .withEndpointConfiguration(
                            new EndpointConfiguration(gateway.endpoint().toString(), "us-east-1"))
                    .withCredentials(new AWSStaticCredentialsProvider(new BasicAWSCredentials("test", "test")))
                    .build();
            DynamoDBMapper mapper = new DynamoDBMapper(
                    old,
                    DynamoDBMapperConfig.TableNameOverride.withTableNameReplacement(rig.table)
                            .config());
            Note note = new Note();
            note.setText(Base64.getEncoder().encodeToString(noise(600_000).b().asByteArray()));
            mapper.save(note);
            Note stale = mapper.load(note);
            note.setText(note.getText() + "!");
            mapper.save(note);

            assertThat(rig.partRows()).isNotEmpty();
            assertThatThrownBy(() -> mapper.save(stale)).hasMessageContaining("ConditionalCheckFailedException");
            assertThat(mapper.query(Note.class, new DynamoDBQueryExpression<Note>().withHashKeyValues(note)))
                    .extracting(Note::getText)
                    .containsExactly(note.getText());
            assertThat(mapper.count(
                            Note.class,
                            new DynamoDBScanExpression()
                                    .withFilterConditionEntry(
                                            "text",
                                            new com.amazonaws.services.dynamodbv2.model.Condition()
                                                    .withComparisonOperator("CONTAINS")
                                                    .withAttributeValueList(
                                                            new com.amazonaws.services.dynamodbv2.model.AttributeValue(
                                                                    "!")))))
                    .isOne();
            mapper.delete(note);
            assertThat(mapper.load(note)).isNull();
            old.shutdown();
        }
    }
}
