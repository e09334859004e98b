package dev.outsize.lambda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.RequestRecorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;
import software.amazon.awssdk.services.eventbridge.model.Target;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;
import software.amazon.awssdk.services.s3.model.ServerSideEncryptionByDefault;

class TemplateTest {
    private final Stack stack = new Stack();

    @AfterEach
    void close() {
        stack.close();
        stack.servers.assertNoLimitBroken();
    }

    /** {@code PolicyTest} holds the published policies to the requests that each role sends, and to no more. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thePoliciesGrantExactlyWhatThePublishedOnesDo(boolean partsTable) throws IOException {
        Map<String, String> outputs = stack.create(Map.of("CreatePartsTable", String.valueOf(partsTable)));

        assertThat(stack.functionPolicies()).hasSize(1);
        assertThat(grants(stack.policyDocument(stack.functionPolicies().get(0))))
                .containsExactlyElementsOf(published("cleanup", outputs));
        assertThat(grants(stack.policyDocument(outputs.get("ApplicationPolicyArn"))))
                .containsExactlyElementsOf(published("application", outputs));
        assertThat(outputs.containsKey("PartsTableName")).isEqualTo(partsTable);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void theScheduleInvokesTheFunctionOnceForEachShard(int shards) throws IOException {
        stack.create(Map.of("Shards", String.valueOf(shards)));

        List<Target> targets = stack.scheduledTargets();
        assertThat(targets)
                .hasSize(shards)
                .extracting(Target::arn)
                .containsOnly(stack.function().functionArn());
        for (int index = 0; index < shards; index++) {
            assertThat(event(targets.get(index))).isEqualTo(Map.of("shard", index + "/" + shards));
        }
    }

    @Test
    void theFunctionsSettingsCleanUpWhatAClientWithTheOutputsReplaced() throws IOException {
        Map<String, String> outputs = stack.create(Map.of("CreatePartsTable", "true", "RetentionDays", "40"));
        OutsizeClient writer = OutsizeClient.builder()
                .dynamoDbClient(stack.servers.dynamoDb())
                .objectStore(S3ObjectStore.create(stack.s3, outputs.get("BucketName")))
                .table(
                        stack.table,
                        table -> table.partsTable(outputs.get("PartsTableName"))
                                .rule("reviews", Rule.split(100))
                                .rule("image", Rule.offloaded(100)))
                .build();
        Map<String, AttributeValue> current = Shop.item(Shop.key("a"), new Random(2));
        for (var item : List.of(Shop.item(Shop.key("a"), new Random(1)), current)) {
            writer.dynamoDbClient().putItem(put -> put.tableName(stack.table).item(item));
        }

        assertThat(stack.function().handler()).isEqualTo(CleanupHandler.class.getName());
        assertThat(invoke(1)).containsEntry("markedParts", 2L).containsEntry("warnings", List.of());
        assertThat(invoke(39)).containsEntry("deletedParts", 0L);
        assertThat(invoke(42)).containsEntry("deletedParts", 2L);
        assertThat(writer.dynamoDbClient()
                        .getItem(get -> get.tableName(stack.table).key(Shop.key("a")))
                        .item())
                .isEqualTo(current);
    }

    /** {@code PolicyTest} has too few items for the job to keep a list of their keys. */
    @Test
    void theFunctionMayKeepReadAndReplaceItsKeyLists() throws IOException {
        Map<String, String> outputs = stack.create(Map.of());
        String bucket = outputs.get("BucketName");
        DynamoDbClient writer = OutsizeClient.builder()
                .dynamoDbClient(stack.servers.dynamoDb())
                .objectStore(S3ObjectStore.create(stack.s3, bucket))
                .table(stack.table, table -> table.rule("image", Rule.offloaded(100)))
                .build()
                .dynamoDbClient();
        RequestRecorder recorder = new RequestRecorder();
        try (S3Client s3 = stack.onMoto(S3Client.builder().addPlugin(recorder))) {
            for (int items : List.of(32, 1)) {
                for (int n = 0; n < items; n++) {
                    var item = Shop.item(Shop.key(items + "-" + n), new Random(n));
                    writer.putItem(put -> put.tableName(stack.table).item(item));
                }
                invoke(1, s3);
            }
        }

        String folder = "outsize/" + stack.table + "/";
        Map<String, Stream<String>> touched = Map.of(
                "PutObject", recorder.requests(PutObjectRequest.class).stream().map(PutObjectRequest::key),
                "GetObject", recorder.requests(GetObjectRequest.class).stream().map(GetObjectRequest::key),
                "DeleteObject",
                        recorder.requests(DeleteObjectsRequest.class).stream()
                                .flatMap(request -> request.delete().objects().stream())
                                .map(ObjectIdentifier::key));
        Set<String> grants =
                grants(stack.policyDocument(stack.functionPolicies().get(0)));
        touched.forEach((action, keys) -> {
            assertThat(keys)
                    .as(action)
                    .allMatch(key -> key.startsWith(folder))
                    .anyMatch(key -> key.contains("/notes/keys."));
            assertThat(grants).contains("Allow s3:" + action + " on arn:aws:s3:::" + bucket + "/" + folder + "*");
        });
        assertThat(recorder.operations())
                .isSubsetOf(
                        "PutObject",
                        "GetObject",
                        "HeadObject",
                        "DeleteObjects",
                        "ListObjectsV2",
                        "ListObjectVersions",
                        "ListMultipartUploads");
    }

    /** moto does not create these, and cfn-lint would pass a template that had lost them. */
    @Test
    void theBucketIsDeclaredPrivateAndTlsOnly() throws IOException {
        assertThat(Files.readString(Path.of("template.yaml"))).containsIgnoringWhitespaces("""
                PublicAccessBlockConfiguration:
                  BlockPublicAcls: true
                  BlockPublicPolicy: true
                  IgnorePublicAcls: true
                  RestrictPublicBuckets: true""", """
                Effect: Deny
                Principal: "*"
                Action: s3:*
                Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
                Condition:
                  Bool: {"aws:SecureTransport": "false"}""");
    }

    @Test
    void thePartsTableIsTheOneThatAClientWouldCreate() throws IOException {
        TableDescription actual =
                describe(stack.create(Map.of("CreatePartsTable", "true")).get("PartsTableName"));
        OutsizeClient.builder()
                .dynamoDbClient(stack.servers.dynamoDb())
                .build()
                .createPartsTable(stack.table + "-parts");
        TableDescription expected = describe(stack.table + "-parts");

        assertThat(actual.keySchema()).isEqualTo(expected.keySchema());
        assertThat(actual.attributeDefinitions()).hasSameElementsAs(expected.attributeDefinitions());
        assertThat(actual.globalSecondaryIndexes())
                .usingRecursiveFieldByFieldElementComparatorOnFields("indexName", "keySchema", "projection")
                .isEqualTo(expected.globalSecondaryIndexes());
    }

    @Test
    void theEncryptedBucketAndThePartsTableOutliveTheStack() throws IOException {
        Map<String, String> outputs = stack.create(Map.of("CreatePartsTable", "true"));

        stack.delete();

        assertThat(encryption(outputs).sseAlgorithm()).isEqualTo(ServerSideEncryption.AES256);
        assertThat(describe(outputs.get("PartsTableName")).deletionProtectionEnabled())
                .isTrue();
    }

    @Test
    void aKeyEncryptsTheBucketAndBothRolesMayUseIt() throws IOException {
        String key = "arn:aws:kms:us-east-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab";

        Map<String, String> outputs = stack.create(Map.of("KmsKeyArn", key));

        assertThat(encryption(outputs).kmsMasterKeyID()).isEqualTo(key);
        assertThat(stack.functionPolicies()).contains(outputs.get("KeyPolicyArn"));
        assertThat(stack.policyDocument(outputs.get("KeyPolicyArn")))
                .contains(key, "kms:Decrypt", "kms:GenerateDataKey");
    }

    private Map<String, Object> invoke(int daysLater) {
        return invoke(daysLater, stack.s3);
    }

    private Map<String, Object> invoke(int daysLater, S3Client s3) {
        Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(daysLater));
        return new CleanupHandler(
                        stack.function().environment().variables(),
                        OutsizeClient.builder().clock(later),
                        stack.servers.dynamoDb(),
                        () -> s3)
                .handleRequest(event(stack.scheduledTargets().get(0)), new Invocation(900_000));
    }

    private static Map<String, Object> event(Target target) {
        Map<String, Object> event = new HashMap<>();
        JsonNode.parser().parse(target.input()).asObject().forEach((name, value) -> event.put(name, value.text()));
        return event;
    }

    private TableDescription describe(String table) {
        return stack.servers
                .dynamoDb()
                .describeTable(describe -> describe.tableName(table))
                .table();
    }

    private ServerSideEncryptionByDefault encryption(Map<String, String> outputs) {
        return stack.s3
                .getBucketEncryption(get -> get.bucket(outputs.get("BucketName")))
                .serverSideEncryptionConfiguration()
                .rules()
                .get(0)
                .applyServerSideEncryptionByDefault();
    }

    /** A published policy's grants under the stack's names, without those on a parts table that the stack lacks. */
    private Set<String> published(String name, Map<String, String> outputs) throws IOException {
        Set<String> grants = grants(Files.readString(Path.of("..", "docs", "iam", name + ".json"))
                .replace("products-parts", outputs.getOrDefault("PartsTableName", "no-parts-table"))
                .replace("products", stack.table)
                .replace("my-bucket", outputs.get("BucketName")));
        grants.removeIf(grant -> grant.contains("no-parts-table"));
        return grants;
    }

    private static Set<String> grants(String policy) {
        Set<String> grants = new TreeSet<>();
        for (JsonNode node :
                JsonNode.parser().parse(policy).asObject().get("Statement").asArray()) {
            Map<String, JsonNode> statement = node.asObject();
            assertThat(statement).containsOnlyKeys("Sid", "Effect", "Action", "Resource");
            JsonNode resources = statement.get("Resource");
            for (JsonNode resource : resources.isArray() ? resources.asArray() : List.of(resources)) {
                for (JsonNode action : statement.get("Action").asArray()) {
                    grants.add(statement.get("Effect").asString() + " " + action.asString() + " on "
                            + resource.asString());
                }
            }
        }
        return grants;
    }
}
